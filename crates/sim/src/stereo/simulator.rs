use perception_core::nalgebra::{Translation3, Vector3};
use perception_core::{Image, Pose, RgbImage, SettingError, StereoCalibration, Timestamp};

use super::eye::Eye;
use super::shading::{Exposure, develop};
use super::texture::Texture;
use super::{StereoConfig, StereoFrame, StereoObject};
use crate::Mount;
use crate::dice::Dice;
use crate::geometry::{Colour, Finish, Hits, Solid};
use crate::world::World;

/// No two cameras expose alike: the right one's gain against the left's.
const RIGHT_GAIN: f32 = 0.97;
/// Netting and spokes that stop less light than this are not drawn.
const FAINTEST_MESH: f32 = 0.5;

/// A stereo camera in the world: an endless iterator of rectified pairs.
#[derive(Clone, Debug)]
pub struct StereoSim {
    config: StereoConfig,
    world: World,
    dice: Dice,
    pair: u64,
    eye: Eye,
    texture: Texture,
    solids: Vec<Solid>,
    hits: Hits,
    radiance: Vec<Colour>,
}

impl StereoSim {
    /// Checks the settings and builds the world, already busy.
    pub fn new(config: StereoConfig) -> Result<Self, SettingError> {
        config.check()?;
        let calibration =
            StereoCalibration::ideal(config.size, config.focal_length, config.baseline);
        Ok(Self {
            world: World::new(&config.world, config.seed, config.mount.position.into())?,
            dice: Dice::new(config.seed, 4),
            pair: 0,
            eye: Eye::new(calibration.left_camera(), config.size),
            texture: Texture::new(),
            solids: Vec::new(),
            hits: Hits::default(),
            radiance: Vec::new(),
            config,
        })
    }

    /// The cameras' true calibration.
    pub fn calibration(&self) -> StereoCalibration {
        StereoCalibration::ideal(self.config.size, self.config.focal_length, self.config.baseline)
    }

    /// The next pair.
    pub fn step(&mut self) -> StereoFrame {
        let time = self.pair as f64 / self.config.rate;
        self.pair += 1;
        self.world.advance_to(time);
        let pose = self.pose(time);
        let right =
            self.shoot(&(pose * Translation3::new(0.0, -self.config.baseline, 0.0)), RIGHT_GAIN).0;
        let (left, mut objects) = self.shoot(&pose, 1.0);

        let (size, scale) =
            (self.eye.size, (self.config.focal_length * self.config.baseline) as f32);
        let shown = |x, y| {
            let pixel = y * size.width + x;
            self.solids
                .get(self.hits.solid[pixel] as usize)
                .map(|solid| (solid, self.hits.distance[pixel]))
        };
        let disparity =
            Image::from_fn(size, |x, y| shown(x, y).map_or(f32::NAN, |(_, depth)| scale / depth));
        let owners = Image::from_fn(size, |x, y| shown(x, y)?.0.owner);
        owners.pixels().iter().flatten().for_each(|&owner| objects[owner as usize].pixels += 1);
        for (owner, outline) in self.eye.outlines(&self.solids, &mut self.hits) {
            objects[owner].image_box = Some(outline.image_box);
            objects[owner].visible_share =
                (objects[owner].pixels as f64 / outline.pixels as f64).min(1.0);
        }
        StereoFrame {
            time: Timestamp::from_seconds(time),
            left,
            right,
            disparity,
            owners,
            objects,
            pose,
        }
    }

    fn pose(&self, time: f64) -> Pose {
        let (mount, travelled) = (self.config.mount, self.config.speed * time);
        let rocked = Mount {
            position: [
                mount.position[0] + travelled * mount.yaw.cos(),
                mount.position[1] + travelled * mount.yaw.sin(),
            ],
            yaw: mount.yaw + 0.04 * (0.5 * travelled).sin(),
            tilt: mount.tilt + 0.004 * (2.3 * travelled).sin(),
            ..mount
        };
        rocked.pose(&self.world)
    }

    /// The picture from `pose` and the actors, not yet measured. What each pixel shows stays in `hits`.
    fn shoot(&mut self, pose: &Pose, gain: f32) -> (RgbImage, Vec<StereoObject>) {
        let present = self.world.seen_from(pose, &mut self.solids);
        (self.solids).retain(
            |solid| !matches!(solid.surface.finish, Finish::Mesh(cover) if cover < FAINTEST_MESH),
        );
        self.eye.look(&self.solids, &mut self.hits);
        let sun = pose.inverse_transform_vector(&Vector3::new(-0.5, -0.4, 0.77)).cast();
        let exposure =
            Exposure { sun, gain, noise: self.config.noise, noise_seed: self.dice.seed() as u32 };
        let image = develop(
            &self.eye,
            (&self.solids, &self.hits),
            (&self.texture, &exposure),
            &mut self.radiance,
        );
        let objects = present.into_iter().map(|actor| StereoObject {
            truncated_share: self.eye.truncation(&actor.track.shape),
            track: actor.track,
            kind: actor.kind,
            image_box: None,
            pixels: 0,
            visible_share: 0.0,
        });
        (image, objects.collect())
    }
}

impl Iterator for StereoSim {
    type Item = StereoFrame;

    fn next(&mut self) -> Option<StereoFrame> {
        Some(self.step())
    }
}
