//! A tile of fractal noise, kept at every resolution along each axis so that a pixel can average
//! just the patch that it covers. Unfiltered, far and slanted surfaces would differ between the
//! two cameras and from frame to frame, as real ones do not.

use crate::dice::Dice;

/// The tile is 2 to this power texels across.
const LEVELS: usize = 9;
const SIDE: usize = 1 << LEVELS;

/// The halvings lie side by side along each axis: full size first, then half, and so on.
#[derive(Clone, Debug)]
pub(super) struct Texture(Vec<f32>);

/// The two texels on either side of a place along one axis, and the second one's weight.
type Straddle = ([usize; 2], f32);

/// Where the halving numbered `level` starts along an axis.
fn start(level: usize) -> usize {
    2 * SIDE - ((2 * SIDE) >> level)
}

/// `value` rounded down, and what is left over. `f32::floor` is a library call on plain x86-64.
#[inline(always)]
pub(super) fn split(value: f32) -> (i32, f32) {
    let whole = (value as i32).wrapping_sub(i32::from(value < 0.0));
    (whole, value - whole as f32)
}

/// Straddles `place` in the halving whose texels are nearest to `footprint` in size.
#[inline(always)]
fn straddle(place: f32, footprint: f32) -> Straddle {
    let level = ((1.6 * footprint) as u32 | 1).ilog2().min(LEVELS as u32) as usize;
    let (whole, part) = split(place / (1 << level) as f32 - 0.5);
    let wrap = |texel: i32| start(level) + (texel as usize & ((SIDE >> level) - 1));
    ([wrap(whole), wrap(whole.wrapping_add(1))], part)
}

impl Texture {
    /// Every octave is as strong as the next, as in photographs; the whole has a deviation near 1.
    pub fn new() -> Self {
        let (dice, width) = (&mut Dice::new(0, 7), 2 * SIDE);
        let mut octaves = Self(vec![0.0; width * width]);
        let octave_texels = |level| start(level)..start(level + 1);
        for level in 0..LEVELS - 2 {
            for y in octave_texels(level) {
                octave_texels(level).for_each(|x| octaves.0[y * width + x] = dice.normal(0.5));
            }
        }
        let mut texels = vec![0.0; width * width];
        for (y, x) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (y, x))) {
            let place = [x, y].map(|texel| texel as f32 + 0.5);
            let octave = |level: usize| octaves.sample(place, [(1 << level) as f32; 2]);
            texels[y * width + x] = (0..LEVELS - 2).map(octave).sum();
        }
        // In this layout the texel at `SIDE + i` is the mean of those at `2i` and `2i + 1`.
        for (y, x) in (0..width - 1).flat_map(|y| (0..width - 1).map(move |x| (y, x))) {
            let pair = match (x.checked_sub(SIDE), y.checked_sub(SIDE)) {
                (Some(x), _) => [y * width + 2 * x, y * width + 2 * x + 1],
                (None, Some(y)) => [2 * y * width + x, (2 * y + 1) * width + x],
                (None, None) => continue,
            };
            texels[y * width + x] = (texels[pair[0]] + texels[pair[1]]) / 2.0;
        }
        Self(texels)
    }

    /// The mean over a patch of size `footprint` around `place`, both in texels.
    #[inline(always)]
    pub fn sample(&self, place: [f32; 2], footprint: [f32; 2]) -> f32 {
        let (([left, right], across), (rows, down)) =
            (straddle(place[0], footprint[0]), straddle(place[1], footprint[1]));
        let [upper, lower] = rows.map(|row| {
            let (a, b) = (self.0[row * 2 * SIDE + left], self.0[row * 2 * SIDE + right]);
            a + (b - a) * across
        });
        upper + (lower - upper) * down
    }
}
