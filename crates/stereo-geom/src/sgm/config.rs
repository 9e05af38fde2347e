use perception_core::{SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::InstructionSet;

/// The directions along which costs are gathered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paths {
    /// From the left, the right and above, in one pass with the least memory.
    Three,
    /// From the left, the right, above and below.
    #[default]
    Four,
    /// [`Three`](Self::Three) and the two diagonals from above, which count half.
    Five,
    /// [`Four`](Self::Four) and all four diagonals, which count half.
    Eight,
}

impl Paths {
    pub(super) fn has_upward(self) -> bool {
        matches!(self, Self::Four | Self::Eight)
    }

    /// The columns by which each path of one vertical pass moves from row to row.
    pub(super) fn slants(self) -> &'static [isize] {
        if matches!(self, Self::Five | Self::Eight) { &[0, 1, -1] } else { &[0] }
    }
}

/// The settings of [`SemiGlobalMatcher`](crate::SemiGlobalMatcher).
/// Penalties are on the scale of one pixel's cost, which runs from 0 to 18.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SgmConfig {
    /// How many disparities are searched. Time goes by this rounded up to a multiple of 64.
    pub disparities: usize,
    /// The first disparity searched; negative for cameras that converge.
    pub min_disparity: i32,
    /// The directions along which costs are gathered.
    pub paths: Paths,
    /// The penalty for a change of one disparity between neighbours (Hirschmüller's P1).
    pub step_penalty: u8,
    /// The penalty for a larger change between neighbours of equal brightness (P2).
    pub jump_penalty: u8,
    /// The difference in brightness that halves `jump_penalty`; zero keeps it constant.
    pub edge_contrast: u8,
    /// By how many percent the winner must beat each disparity over two away; zero turns this off.
    pub uniqueness: u8,
    /// Whether to drop a pixel whose place in the right image another pixel matches better.
    pub left_right_check: bool,
    /// By how many census bits a pixel, on average, a window must match better than it does three
    /// disparities away. It drops blank and noise-only areas; zero turns it off.
    pub min_texture: f32,
    /// Whether to give fractions of a pixel.
    pub subpixel: bool,
    /// Connected patches of at most this many pixels are dropped; zero turns this off.
    pub speckle_area: usize,
    /// Whether to fill unknown pixels as [`fill_holes`](crate::fill_holes) does.
    pub fill_holes: bool,
    /// Whether to refuse a pair that matches far better with left and right swapped.
    pub check_order: bool,
    /// The most memory to use, in megabytes, the result included. Fewer threads work if all would not fit.
    pub memory_limit_mb: usize,
    /// The widest vector instructions to use. The result is the same with any.
    pub instruction_set: InstructionSet,
}

impl Default for SgmConfig {
    fn default() -> Self {
        Self {
            disparities: 128,
            min_disparity: 0,
            paths: Paths::default(),
            step_penalty: 18,
            jump_penalty: 90,
            edge_contrast: 16,
            uniqueness: 5,
            left_right_check: true,
            min_texture: 0.2,
            subpixel: true,
            speckle_area: 200,
            fill_holes: false,
            check_order: true,
            memory_limit_mb: 2048,
            instruction_set: InstructionSet::default(),
        }
    }
}

impl SgmConfig {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("disparities", self.disparities, 1..=2048)?;
        check_range("min_disparity", self.min_disparity, -2048..=2048)?;
        // Above this, a path's costs would no longer fit in a byte.
        check_range("jump_penalty", self.jump_penalty, 0..=200)?;
        check_range("step_penalty", self.step_penalty, 0..=self.jump_penalty)?;
        check_range("uniqueness", self.uniqueness, 0..=100)?;
        check_range("min_texture", self.min_texture, 0.0..=8.0)?;
        check_range("memory_limit_mb", self.memory_limit_mb, 1..=1 << 20)
    }

    /// The number of blocks that hold one pixel's disparities.
    pub(super) fn blocks(&self) -> usize {
        self.disparities.div_ceil(super::block::LANES)
    }
}
