//! Semi-global matching (Hirschmüller 2005).

mod block;
mod census;
mod config;
mod cost;
mod order;
mod path;
mod strip;
mod subpixel;
mod winner;

use fearless_simd::{Level, dispatch};
use perception_core::{
    DisparityMap, Image, ImageBox, ImageSize, ImageView, StageError, StereoMatcher,
};

use self::block::LANES;
use self::census::Census;
pub use self::config::{Paths, SgmConfig};
use self::path::Penalties;
use self::strip::{Pair, StripMatcher, Tile, strip_height};
use self::subpixel::Refiner;
use self::winner::NO_LANE;
use crate::speckle::SpeckleFilter;
use crate::{Error, fill_holes, workers};

/// Neighbours belong to one patch, for the speckle filter, if their disparities are this close.
const SPECKLE_STEP: f32 = 2.0;

/// A semi-global matcher for rectified pairs. It keeps its buffers from one pair to the next.
pub struct SemiGlobalMatcher {
    config: SgmConfig,
    level: Level,
    penalties: Penalties,
    census: Census,
    /// Each pixel's winner, counted from `min_disparity`.
    lanes: Image<i16>,
    workers: Vec<(StripMatcher, Refiner)>,
    speckles: SpeckleFilter,
}

impl SemiGlobalMatcher {
    /// A matcher with these settings, if they are in range.
    pub fn new(config: SgmConfig) -> Result<Self, Error> {
        config.check()?;
        Ok(Self {
            level: config.instruction_set.level(),
            penalties: Penalties::new(&config),
            config,
            census: Census::default(),
            lanes: Image::default(),
            workers: Vec::new(),
            speckles: SpeckleFilter::default(),
        })
    }

    /// Its settings.
    pub fn config(&self) -> &SgmConfig {
        &self.config
    }

    /// The left image's disparities.
    pub fn compute(
        &mut self,
        left: ImageView<u8>,
        right: ImageView<u8>,
    ) -> Result<DisparityMap, Error> {
        let mut disparity = DisparityMap::default();
        self.compute_regions(left, right, &[left.size().bounds()], &mut disparity)?;
        Ok(disparity)
    }

    /// Replaces `disparity` with a map that is known only inside `regions` of the left image, in
    /// time that goes by their area. An error leaves it as it was.
    pub fn compute_regions(
        &mut self,
        left: ImageView<u8>,
        right: ImageView<u8>,
        regions: &[ImageBox],
        disparity: &mut DisparityMap,
    ) -> Result<(), Error> {
        let size = left.size();
        if size != right.size() {
            return Err(Error::SizesDiffer { left: size, right: right.size() });
        }
        let threads = self.threads_for(size)?;
        // With negative disparities in the range, either order may be meant.
        if self.config.check_order && self.config.min_disparity >= 0 {
            let range = self.config.min_disparity as usize + self.config.disparities;
            dispatch!(self.level, _simd => order::check_order(left, right, range))?;
        }
        disparity.reset(size, f32::NAN);
        if size.area() == 0 {
            return Ok(());
        }
        self.workers.resize_with(threads, Default::default);
        dispatch!(self.level, _simd => self.census.compute(left, right, &self.config));
        self.match_strips(left, regions);
        self.refine_strips(regions, disparity);
        let (area, speckles) = (self.config.speckle_area, &mut self.speckles);
        speckles.run(self.level, disparity, area, SPECKLE_STEP);
        if self.config.fill_holes {
            fill_holes(disparity);
        }
        clear_outside(regions, disparity);
        Ok(())
    }

    /// The most bytes that a pair of `size` can take on `threads` threads, the result included.
    pub fn memory_needed(&self, size: ImageSize, threads: usize) -> usize {
        // Left codes, winners and result; and for a column, each thread's rows of small sums.
        const PIXEL_BYTES: usize = 1 + 2 + 4 + SpeckleFilter::MAX_PIXEL_BYTES;
        const COLUMN_BYTES: usize = 256;
        let [width, height] = [size.width, size.height].map(|length| length.min(1 << 40) as u128);
        let right_codes = (width + Census::padded_width(0, &self.config) as u128) * height;
        let rows = StripMatcher::block_rows(&self.config, size.height);
        let thread = width * (rows * self.config.blocks() * LANES + COLUMN_BYTES) as u128;
        let bytes = width * height * PIXEL_BYTES as u128 + right_codes + thread * threads as u128;
        bytes.try_into().unwrap_or(usize::MAX)
    }

    fn threads_for(&self, size: ImageSize) -> Result<usize, Error> {
        let SgmConfig { disparities, memory_limit_mb: limit_mb, .. } = self.config;
        let megabytes = |threads| self.memory_needed(size, threads).div_ceil(1_000_000);
        let strips = size.height.div_ceil(strip_height(size.height).max(1)).max(1);
        (1..=workers::available().min(strips))
            .rfind(|&threads| megabytes(threads) <= limit_mb)
            .ok_or(Error::TooLarge { size, disparities, needed_mb: megabytes(1), limit_mb })
    }

    fn match_strips(&mut self, left: ImageView<u8>, regions: &[ImageBox]) {
        let Self { config, level, penalties, census, lanes, workers, .. } = self;
        let pair = Pair { config, penalties, census, left };
        lanes.reset(left.size(), NO_LANE);
        for_each_tile(workers, regions, lanes, |(matcher, _), tile, lanes| match config.blocks() {
            1 => dispatch!(*level, simd => matcher.run::<_, 1>(simd, &pair, tile, lanes)),
            2 => dispatch!(*level, simd => matcher.run::<_, 2>(simd, &pair, tile, lanes)),
            4 => dispatch!(*level, simd => matcher.run::<_, 4>(simd, &pair, tile, lanes)),
            _ => dispatch!(*level, simd => matcher.run::<_, 0>(simd, &pair, tile, lanes)),
        });
    }

    fn refine_strips(&mut self, regions: &[ImageBox], disparity: &mut DisparityMap) {
        let Self { config, level, census, lanes, workers, .. } = self;
        for_each_tile(workers, regions, disparity, |(_, refiner), tile, output| {
            dispatch!(*level, _simd => refiner.run(config, census, lanes.view(), tile, output));
        });
    }
}

impl Default for SemiGlobalMatcher {
    fn default() -> Self {
        Self::new(SgmConfig::default()).expect("the default settings are in range")
    }
}

impl StereoMatcher for SemiGlobalMatcher {
    fn match_pair(
        &mut self,
        left: ImageView<u8>,
        right: ImageView<u8>,
        disparity: &mut DisparityMap,
    ) -> Result<(), StageError> {
        Ok(self.compute_regions(left, right, &[left.size().bounds()], disparity)?)
    }
}

/// Runs each tile with `output` from the tile's first row on. Strips go to different threads.
fn for_each_tile<Worker: Send, T: Send>(
    workers: &mut [Worker],
    regions: &[ImageBox],
    output: &mut Image<T>,
    run: impl Fn(&mut Worker, &Tile, &mut [T]) + Sync,
) {
    let (size, height) = (output.size(), strip_height(output.height()));
    let strips = (0..).step_by(height).zip(output.pixels_mut().chunks_mut(height * size.width));
    workers::share(workers, strips, |worker, (top, strip)| {
        for tile in Tile::covering(regions, size, top..top + strip.len() / size.width) {
            run(worker, &tile, &mut strip[(tile.rows.start - top) * size.width..]);
        }
    });
}

fn clear_outside(regions: &[ImageBox], disparity: &mut DisparityMap) {
    let mut windows: Vec<_> =
        regions.iter().map(|region| disparity.size().window(region)).collect();
    windows.sort_by_key(|(columns, _)| columns.start);
    for (y, row) in disparity.rows_mut().enumerate() {
        let mut covered = 0;
        for (columns, _) in windows.iter().filter(|(_, rows)| rows.contains(&y)) {
            row[covered..columns.start.max(covered)].fill(f32::NAN);
            covered = covered.max(columns.end);
        }
        row[covered..].fill(f32::NAN);
    }
}
