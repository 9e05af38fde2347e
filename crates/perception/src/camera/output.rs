use perception_core::{Class, Event, Health, ImageBox, Plane, Pose, RgbImage, Timestamp, Track};
use stereo_geom::{FootPoint, StereoRig};
use stereo_track::Figure;

use super::{CameraError, reshaped};
use crate::site::Watch;

/// Metres a second from which a person is taken to face the way that they move.
const WALKING: f64 = 0.4;

/// What the pipeline made of one pair.
#[derive(Clone, Debug)]
pub struct StereoOutput {
    pub(super) tracks: Vec<Track>,
    pub(super) outlines: Vec<Outline>,
    pub(super) events: Vec<Event>,
    pub(super) health: Health,
    pub(super) view: View,
    pub(super) rectified: Option<RgbImage>,
}

/// Where the two rectified images show a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    /// Its box in the left image.
    pub left: ImageBox,
    /// Its box in the right image.
    pub right: ImageBox,
    /// The ground under it, once the ground has been found. The position is in the tracks' axes.
    pub foot: Option<FootPoint>,
}

impl StereoOutput {
    /// The confirmed tracks, with their centres and velocities and the covariances of both. An object
    /// that has never had a depth is left out.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The image boxes and the foot point of each of [`tracks`](Self::tracks).
    pub fn outlines(&self) -> &[Outline] {
        &self.outlines
    }

    /// The ground in the rig's axes, once it has been found.
    pub fn ground(&self) -> Option<&Plane> {
        self.view.ground.as_ref()
    }

    /// The pair's time.
    pub fn time(&self) -> Timestamp {
        self.view.time
    }

    /// From the rig's axes to those of the tracks.
    pub fn pose(&self) -> &Pose {
        &self.view.pose
    }

    /// What happened in the site's zones, at its lines and to the camera.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Whether no tracks means an empty scene.
    pub fn health(&self) -> Health {
        self.health
    }

    /// The rectified left image, if the pair was raw.
    pub fn rectified(&self) -> Option<&RgbImage> {
        self.rectified.as_ref()
    }
}

/// How the rig stood in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub time: Timestamp,
    pub pose: Pose,
    pub health: Health,
    pub ground: Option<Plane>,
}

impl View {
    /// Shows `tracks` to the site's watch, too.
    pub fn describe(
        self,
        rig: &StereoRig,
        tracks: &[Track<Figure>],
        watch: &mut Watch,
    ) -> Result<StereoOutput, CameraError> {
        let (tracks, outlines): (Vec<_>, _) =
            tracks.iter().filter_map(|track| self.in_space(rig, track)).unzip();
        let events = watch.observe(self.time, self.health, &tracks)?;
        Ok(StereoOutput {
            tracks,
            outlines,
            events,
            health: watch.health(),
            view: self,
            rectified: None,
        })
    }

    fn in_space(&self, rig: &StereoRig, track: &Track<Figure>) -> Option<(Track, Outline)> {
        let (place, left) = (track.shape.place?, track.shape.image_box);
        let mut body = place.body;
        if track.class == Class::Pedestrian && place.velocity.xy().norm() > WALKING {
            body.yaw = place.velocity.y.atan2(place.velocity.x);
        }
        let center = self.pose.inverse_transform_point(&body.center.into()).coords;
        let depth = Some(rig.left().depth(center)).filter(|depth| *depth > 0.0)?;
        let foot =
            self.ground.and_then(|ground| FootPoint::under(rig, &ground, center)).map(|foot| {
                FootPoint {
                    position: self.pose.transform_point(&foot.position.into()).coords,
                    ..foot
                }
            });
        let track = Track {
            velocity: place.velocity,
            position_covariance: place.covariance,
            velocity_covariance: place.velocity_covariance,
            ..reshaped(track, body)
        };
        Some((track, Outline { left, right: rig.right_box(&left, rig.disparity(depth)), foot }))
    }
}
