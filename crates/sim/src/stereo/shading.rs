//! From what each ray met to a picture.

use perception_core::RgbImage;
use perception_core::nalgebra::Matrix3;

use super::eye::Eye;
use super::texture::{Texture, split};
use crate::dice::{fraction, hash};
use crate::geometry::{Colour, Finish, Hits, Solid, Surface, Vec3};

/// The size of a texel in metres.
const TEXEL: f32 = 0.012;
const SKY: Colour = [0.74, 0.83, 0.94];
/// The share of the light that reaches surfaces which face away from the sun.
const AMBIENT: f32 = 0.75;
/// The spacing of windows along a wall and up it, in metres.
const WINDOW_PITCH: [f32; 2] = [2.6, 3.2];
/// The share of a pixel's light that the lens spreads to each neighbour.
const BLUR: f32 = 0.14;

/// The light, and the camera's response to it.
pub(super) struct Exposure {
    /// The unit vector towards the sun, in the camera's axes.
    pub sun: Vec3,
    pub gain: f32,
    /// The standard deviation of the noise, in levels out of 255.
    pub noise: f32,
    pub noise_seed: u32,
}

/// What is needed to shade any point of one solid.
struct Skin<'a> {
    solid: &'a Solid,
    inverse: Matrix3<f32>,
    half_size: Vec3,
    contrast: f32,
    offset: [f32; 2],
}

impl<'a> Skin<'a> {
    fn new(solid: &'a Solid) -> Self {
        let contrast = match solid.surface.finish {
            Finish::Foliage(_) => 0.3,
            Finish::Cloth | Finish::Mesh(_) | Finish::Glass => 0.14,
            Finish::Matt | Finish::Facade => 0.09,
            Finish::Gloss => 0.05,
        };
        let half_size = Vec3::from_fn(|axis, _| solid.place.linear.column(axis).norm());
        let offset = [solid.grain, solid.grain >> 16].map(|bits| 512.0 * fraction(bits));
        Self { solid, inverse: solid.inverse(), half_size, contrast, offset }
    }

    /// The colour at `depth` along `ray`, where a pixel is `pixel` metres across.
    #[inline(always)]
    fn colour(&self, ray: Vec3, depth: f32, pixel: f32, sun: Vec3, texture: &Texture) -> Colour {
        let local = self.inverse * (ray * depth - self.solid.place.shift);
        let outward = self.solid.form.normal(local);
        let normal = self.inverse.tr_mul(&outward);
        // The texture is laid on along the solid's own axis that the surface faces most.
        let axes = [[1, 2], [0, 2], [0, 1]][outward.component_div(&self.half_size).iamax()];
        let (slant, along_ray) = (normal / normal.dot(&ray), self.inverse * ray);
        let place = axes.map(|axis| local[axis] * self.half_size[axis]);
        let footprint = axes.map(|axis| {
            let step =
                |way: usize| (self.inverse[(axis, way)] - along_ray[axis] * slant[way]).abs();
            step(1).max(step(2)) * self.half_size[axis] * pixel
        });
        let texels = [0, 1].map(|i| place[i] / TEXEL + self.offset[i]);
        let grain = texture.sample(texels, footprint.map(|metres| metres / TEXEL));

        let mut colour = self.solid.surface.colour;
        if self.solid.surface.finish == Finish::Facade {
            let [across, up] = [0, 1].map(|i| {
                let from_middle = (split(place[i] / WINDOW_PITCH[i]).1 - 0.5).abs();
                (0.5 + (0.24 - from_middle) * WINDOW_PITCH[i] / footprint[i]).clamp(0.0, 1.0)
            });
            colour =
                [0, 1, 2].map(|i| colour[i] + (Surface::GLASS.colour[i] - colour[i]) * across * up);
        }
        let light = AMBIENT + 0.3 * normal.dot(&sun) / normal.norm();
        // Dark cloth still shows its folds, so part of the pattern does not scale with the colour.
        colour.map(|channel| light * (channel + (channel + 0.15) * self.contrast * grain))
    }
}

/// Shades, blurs and quantises what `eye` saw. `radiance` is scratch space.
pub(super) fn develop(
    eye: &Eye,
    (solids, hits): (&[Solid], &Hits),
    (texture, exposure): (&Texture, &Exposure),
    radiance: &mut Vec<Colour>,
) -> RgbImage {
    let skins: Vec<_> = solids.iter().map(Skin::new).collect();
    let pixel_angle = 1.0 / eye.focal_length;
    radiance.clear();
    radiance.extend(hits.solid.iter().zip(&hits.distance).enumerate().map(
        |(pixel, (&solid, &depth))| {
            skins.get(solid as usize).map_or(SKY, |skin| {
                skin.colour(
                    eye.directions.get(pixel),
                    depth,
                    depth * pixel_angle,
                    exposure.sun,
                    texture,
                )
            })
        },
    ));

    let (length, last) = (3 * eye.size.width, eye.size.height - 1);
    let row = |y: usize| &radiance.as_flattened()[y * length..][..length];
    let mut image = RgbImage::filled(eye.size, [0; 3]);
    for (y, pixels) in image.rows_mut().enumerate() {
        let (above, middle, below) = (row(y.saturating_sub(1)), row(y), row((y + 1).min(last)));
        let padded = [&middle[..3], middle, &middle[length - 3..]].concat();
        let (left, right) = (&padded[..length], &padded[6..][..length]);
        let key = exposure.noise_seed.wrapping_add((y * length) as u32);
        for (i, level) in pixels.as_flattened_mut()[..length].iter_mut().enumerate() {
            let blurred =
                (1.0 - 4.0 * BLUR) * middle[i] + BLUR * (above[i] + below[i] + left[i] + right[i]);
            let luck = hash(key.wrapping_add(i as u32));
            // The difference of two uniform draws has a variance of one sixth.
            let noise = (fraction(luck) - fraction(luck >> 16)) * 6_f32.sqrt() * exposure.noise;
            *level = (255.0 * exposure.gain * blurred + noise + 0.5) as u8;
        }
    }
    image
}
