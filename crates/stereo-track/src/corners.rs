//! Corners to track: Shi and Tomasi's (1994), or Harris and Stephens's (1988).

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use perception_core::{Image, ImageSize, ImageView, Mask, SettingError, check_range};
use serde::{Deserialize, Serialize};

/// A corner's response and its neighbours' need this many pixels on every side.
const BORDER: usize = 3;
/// Sobel's gain of eight, squared, times the nine pixels summed.
const TENSOR_GAIN: f32 = 64.0 * 9.0;

/// How the structure tensor of 3x3 pixels is turned into a corner's strength.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum CornerResponse {
    /// The smaller eigenvalue.
    #[default]
    ShiTomasi,
    /// The determinant less `k` times the squared trace.
    Harris {
        /// Usually 0.04.
        k: f32,
    },
}

/// The settings of [`CornerDetector`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CornerConfig {
    /// The measure of strength.
    pub response: CornerResponse,
    /// The most corners given.
    pub max_corners: usize,
    /// A corner must be stronger than this share of the strongest.
    pub quality: f32,
    /// The least distance between corners, in pixels.
    pub min_distance: f32,
}

impl Default for CornerConfig {
    fn default() -> Self {
        Self {
            response: CornerResponse::default(),
            max_corners: 1000,
            quality: 0.01,
            min_distance: 5.0,
        }
    }
}

/// A pixel that can be told from its neighbours in every direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Its column and row.
    pub position: [f32; 2],
    /// Its response, from gradients in grey levels a pixel.
    pub strength: f32,
}

/// Finds corners. It keeps its buffers from one call to the next.
#[derive(Clone, Debug)]
pub struct CornerDetector {
    config: CornerConfig,
    /// The last three rows of gx², gx gy and gy².
    products: [[Vec<f32>; 3]; 3],
    sums: [Vec<f32>; 3],
    /// The last three rows of responses.
    responses: [Vec<f32>; 3],
    peaks: Vec<u8>,
    /// Each peak's strength above its inverted index: they sort by strength, then in reading order.
    candidates: Vec<u64>,
    crowded: Image<bool>,
}

impl CornerDetector {
    /// A detector with these settings, if they are in range.
    pub fn new(config: CornerConfig) -> Result<Self, SettingError> {
        check_range("quality", config.quality, 0.0..=1.0)?;
        check_range("min_distance", config.min_distance, 0.0..=10_000.0)?;
        if let CornerResponse::Harris { k } = config.response {
            check_range("response.harris.k", k, 0.0..=0.25)?;
        }
        let (products, sums, responses, peaks, candidates, crowded) = Default::default();
        Ok(Self { config, products, sums, responses, peaks, candidates, crowded })
    }

    /// The corners inside `mask`, or anywhere, strongest first. None is within three pixels of the
    /// image's edge. The time goes by the area of the mask's window.
    pub fn detect(&mut self, image: ImageView<u8>, mask: Option<&Mask>) -> Vec<Corner> {
        let (columns, rows) = mask.map_or((0..image.width(), 0..image.height()), Mask::window);
        let inner = |span: Range<usize>, length: usize| {
            span.start.max(BORDER)..span.end.min(length.saturating_sub(BORDER))
        };
        let (columns, rows) = (inner(columns, image.width()), inner(rows, image.height()));
        if columns.is_empty() || rows.is_empty() {
            return Vec::new();
        }
        let floor = dispatch!(Level::new(), _simd => self.find_peaks(image, mask, &columns, &rows));
        self.candidates.retain(|candidate| f32::from_bits((candidate >> 32) as u32) > floor);
        self.candidates.sort_unstable();
        self.spread_out(columns, rows)
    }

    /// Fills `candidates`, and returns the strength that they must pass.
    #[inline(always)]
    fn find_peaks(
        &mut self,
        image: ImageView<u8>,
        mask: Option<&Mask>,
        columns: &Range<usize>,
        rows: &Range<usize>,
    ) -> f32 {
        let width = columns.len();
        self.candidates.clear();
        self.peaks.clear();
        self.peaks.resize(width.next_multiple_of(8), 0);
        let mut floor = 0.0f32;
        for y in rows.start - 2..rows.end + 2 {
            self.products.rotate_left(1);
            let source = [y - 1, y, y + 1]
                .map(|y| &image.row(y)[columns.start - BORDER..columns.end + BORDER]);
            gradient_products(source, &mut self.products[2]);
            if y < rows.start {
                continue;
            }
            self.respond(width + 2);
            if y < rows.start + 2 {
                continue;
            }
            let [above, here, below] = self.responses.each_ref().map(|row| &row[..width + 2]);
            for (x, peak) in self.peaks[..width].iter_mut().enumerate() {
                let larger = |a: f32, b: f32| if a > b { a } else { b };
                let most = |row: &[f32]| larger(larger(row[x], row[x + 1]), row[x + 2]);
                let around = larger(larger(most(above), most(below)), most(here));
                *peak = u8::from((here[x + 1] >= around) & (here[x + 1] > floor));
            }
            for (start, flags) in (0..).step_by(8).zip(self.peaks.as_chunks().0) {
                let mut flags = u64::from_le_bytes(*flags);
                while flags != 0 {
                    let x = start + flags.trailing_zeros() as usize / 8;
                    flags &= flags - 1;
                    if mask.is_none_or(|mask| mask.contains(columns.start + x, y - 2)) {
                        let index = ((y - 2 - rows.start) * width + x) as u32;
                        self.candidates
                            .push(u64::from(here[x + 1].to_bits()) << 32 | u64::from(!index));
                        floor = floor.max(here[x + 1] * self.config.quality);
                    }
                }
            }
        }
        floor
    }

    /// Adds a row of `width` responses from the three rows of products.
    #[inline(always)]
    fn respond(&mut self, width: usize) {
        for (entry, sums) in self.sums.iter_mut().enumerate() {
            let [above, here, below] = self.products.each_ref().map(|row| &row[entry]);
            sums.resize(width + 2, 0.0);
            for ((sum, above), (here, below)) in
                sums.iter_mut().zip(above).zip(here.iter().zip(below))
            {
                *sum = above + here + below;
            }
        }
        self.responses.rotate_left(1);
        self.responses[2].resize(width, 0.0);
        let [xx, xy, yy] = self.sums.each_ref().map(|sums| &sums[..width + 2]);
        for (x, response) in self.responses[2][..width].iter_mut().enumerate() {
            let across = |sums: &[f32]| (sums[x] + sums[x + 1] + sums[x + 2]) * (1.0 / TENSOR_GAIN);
            let (a, b, c) = (across(xx), across(xy), across(yy));
            *response = match self.config.response {
                CornerResponse::ShiTomasi => {
                    (a + c) / 2.0 - ((a - c) * (a - c) / 4.0 + b * b).sqrt()
                }
                CornerResponse::Harris { k } => a * c - b * b - k * (a + c) * (a + c),
            };
        }
    }

    /// Takes the sorted candidates, strongest first, that no corner already taken is too near.
    fn spread_out(&mut self, columns: Range<usize>, rows: Range<usize>) -> Vec<Corner> {
        let CornerConfig { max_corners, min_distance, .. } = self.config;
        let (width, height) = (columns.len(), rows.len());
        // For each row of the disc round a corner, the columns that it reaches to either side.
        let reaches: Vec<_> = (0..min_distance.ceil() as usize)
            .map(|down| {
                ((min_distance.powi(2) - (down * down) as f32).sqrt().ceil() as usize)
                    .saturating_sub(1)
            })
            .collect();
        self.crowded.reset(ImageSize::new(width, height), false);
        let mut corners = Vec::new();
        for &candidate in self.candidates.iter().rev() {
            let index = !(candidate as u32) as usize;
            if corners.len() == max_corners {
                break;
            } else if self.crowded.pixels()[index] {
                continue;
            }
            let (x, y) = (index % width, index / width);
            for (down, &reach) in reaches.iter().enumerate() {
                for row in [y.wrapping_sub(down), y + down].into_iter().filter(|&row| row < height)
                {
                    self.crowded.row_mut(row)[x.saturating_sub(reach)..width.min(x + reach + 1)]
                        .fill(true);
                }
            }
            let position = [(columns.start + x) as f32, (rows.start + y) as f32];
            corners.push(Corner { position, strength: f32::from_bits((candidate >> 32) as u32) });
        }
        corners
    }
}

/// gx², gx gy and gy² by Sobel's operator, for all but the first and last pixel of the middle row.
#[inline(always)]
fn gradient_products(rows: [&[u8]; 3], products: &mut [Vec<f32>; 3]) {
    let width = rows[1].len() - 2;
    let [above, here, below] = rows.map(|row| &row[..width + 2]);
    products.iter_mut().for_each(|row| row.resize(width, 0.0));
    let [xx, xy, yy] = products;
    for (x, (xx, (xy, yy))) in (0..width).zip(xx.iter_mut().zip(xy.iter_mut().zip(yy))) {
        let slope = |row: &[u8]| i16::from(row[x + 2]) - i16::from(row[x]);
        let smooth =
            |row: &[u8]| i16::from(row[x]) + 2 * i16::from(row[x + 1]) + i16::from(row[x + 2]);
        let gx = f32::from(slope(above) + 2 * slope(here) + slope(below));
        let gy = f32::from(smooth(below) - smooth(above));
        (*xx, *xy, *yy) = (gx * gx, gx * gy, gy * gy);
    }
}
