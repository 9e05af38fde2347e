//! An embedding that needs no model: the colours of a body, stripe by stripe.

use perception_core::{Embedder, ImageBox, ImageView, Sighting, StageError};

use crate::looks::normalise;

/// Roughly head, chest, waist, thighs and shins, with the weight of each. A head and shins are
/// narrow, so their stripes hold the most background.
const STRIPES: [f32; 5] = [0.6, 1.0, 1.0, 1.0, 0.7];
/// The bins of brightness, and of each of two opponent colours.
const LEVELS: usize = 5;
const BINS: usize = LEVELS.pow(3);
/// The samples across and down one stripe, whatever the size of the box.
const SAMPLES: (usize, usize) = (16, 8);
/// Added to the sum of the channels before dividing by it, so that the noise of black is no colour.
const DARKNESS: f32 = 60.0;
/// Spreads the colours of ordinary clothes, which are dull, over the bins.
const SATURATION: f32 = 3.5;
/// How far beside a box its background is sampled, in widths.
const SURROUND: f64 = 0.4;

type Histogram = [f32; BINS];

/// Describes a person by a colour histogram of each of five horizontal stripes.
///
/// Only the pixels of a mask are used. Without one, the middle of the box counts most, and colours
/// that also lie beside the box count less. The cosine of two embeddings is a weighted mean of the
/// stripes' Bhattacharyya coefficients.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColourStripes;

impl ColourStripes {
    /// The numbers in one embedding.
    pub const LENGTH: usize = STRIPES.len() * BINS;

    /// The embedding of `object`: of unit length, or zeros if it holds no pixel of `image`.
    pub fn describe(&self, image: ImageView<[u8; 3]>, object: &Sighting) -> Vec<f32> {
        let area = object.detection.shape;
        let mut embedding = Vec::with_capacity(Self::LENGTH);
        for (index, weight) in STRIPES.into_iter().enumerate() {
            let height = area.height() / STRIPES.len() as f64;
            let top = area.top + index as f64 * height;
            let stripe = |left, width| ImageBox::from_corner(left, top, width, height);
            let (own, beside) = (stripe(area.left, area.width()), SURROUND * area.width());
            let mut colours;
            if let Some(mask) = &object.mask {
                colours = histogram(image, &[own], |x, y, _| f32::from(mask.contains(x, y)));
            } else {
                colours = histogram(image, &[own], |_, _, across| (1.0 - across * across).powi(2));
                let sides = [stripe(area.left - beside, beside), stripe(area.right, beside)];
                let background = histogram(image, &sides, |_, _, _| 1.0);
                for (share, behind) in colours.iter_mut().zip(background) {
                    *share *= *share / (*share + behind).max(f32::MIN_POSITIVE);
                }
            }
            let mut roots = colours.map(f32::sqrt);
            normalise(&mut roots);
            embedding.extend(roots.map(|root| weight * root));
        }
        normalise(&mut embedding);
        embedding
    }
}

impl Embedder for ColourStripes {
    fn embed(
        &mut self,
        image: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError> {
        Ok(objects.iter().map(|object| self.describe(image, object)).collect())
    }
}

/// The share of each colour in `areas`. `weight` is given a pixel, and where it lies across its
/// area from -1 to 1.
fn histogram(
    image: ImageView<[u8; 3]>,
    areas: &[ImageBox],
    weight: impl Fn(usize, usize, f32) -> f32,
) -> Histogram {
    let (mut bins, mut total) = ([0.0; BINS], 0.0);
    let spread = |count: usize| (0..count).map(move |step| (step as f64 + 0.5) / count as f64);
    for area in areas.iter().filter(|area| area.is_finite() && area.area() > 0.0) {
        for down in spread(SAMPLES.1) {
            for across in spread(SAMPLES.0 / areas.len()) {
                let (x, y) = (area.left + across * area.width(), area.top + down * area.height());
                let pixel = image.get(x as usize, y as usize).filter(|_| x >= 0.0 && y >= 0.0);
                if let Some(&pixel) = pixel {
                    let weight = weight(x as usize, y as usize, 2.0 * across as f32 - 1.0);
                    add(&mut bins, pixel, weight);
                    total += weight;
                }
            }
        }
    }
    bins.map(|count| count / total.max(f32::MIN_POSITIVE))
}

/// Shares a pixel among its eight nearest bins, so that a small change of light is a small change.
#[inline]
fn add(bins: &mut Histogram, pixel: [u8; 3], weight: f32) {
    let [red, green, blue] = pixel.map(f32::from);
    let sum = red + green + blue;
    let opponent = |difference: f32| 0.5 + SATURATION * difference / (sum + DARKNESS);
    let axes = [
        (sum / 765.0).sqrt() * 1.25 - 0.2,
        opponent(red - green),
        opponent((red + green) / 2.0 - blue),
    ];
    let [light, first, second] = axes.map(|value| {
        let place = value.clamp(0.0, 1.0) * (LEVELS - 1) as f32;
        let low = (place as usize).min(LEVELS - 2);
        [(low, low as f32 + 1.0 - place), (low + 1, place - low as f32)]
    });
    for (i, a) in light {
        for (j, b) in first {
            for (k, c) in second {
                bins[(i * LEVELS + j) * LEVELS + k] += weight * a * b * c;
            }
        }
    }
}
