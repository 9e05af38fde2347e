//! Removes small connected patches, by union-find over runs of pixels.

use fearless_simd::{Level, dispatch};
use perception_core::DisparityMap;

/// Makes unknown every patch of at most `max_area` pixels. Pixels side by side or one above the
/// other belong to one patch if their disparities differ by at most `max_step`.
pub fn remove_speckles(disparity: &mut DisparityMap, max_area: usize, max_step: f32) {
    SpeckleFilter::default().run(Level::new(), disparity, max_area, max_step);
}

/// Connected pixels of one row, or unknown ones. It ends where the next run starts.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    parent: u32,
    /// At a root, the pixels of the whole patch.
    area: u32,
}

#[derive(Default)]
pub(crate) struct SpeckleFilter {
    runs: Vec<Run>,
    starts: Vec<u8>,
    joins: Vec<u8>,
}

impl SpeckleFilter {
    /// When every pixel is a run of its own.
    pub const MAX_PIXEL_BYTES: usize = size_of::<Run>();

    pub fn run(
        &mut self,
        level: Level,
        disparity: &mut DisparityMap,
        max_area: usize,
        max_step: f32,
    ) {
        if max_area == 0 {
            return;
        }
        dispatch!(level, _simd => self.link(disparity, max_step));
        let pixels = disparity.pixels_mut();
        for index in 0..self.runs.len() {
            let root = self.root(index);
            if self.runs[root].area as usize <= max_area {
                let end = self.runs.get(index + 1).map_or(pixels.len(), |next| next.start as usize);
                pixels[self.runs[index].start as usize..end].fill(f32::NAN);
            }
        }
    }

    #[inline(always)]
    fn link(&mut self, disparity: &DisparityMap, max_step: f32) {
        let width = disparity.width();
        self.runs.clear();
        self.starts.resize(width, 0);
        self.joins.resize(width, 0);
        let mut first_above = 0;
        for (y, row) in disparity.rows().enumerate() {
            self.starts[0] = 1;
            for (start, (before, here)) in
                self.starts[1..].iter_mut().zip(row.iter().zip(&row[1..]))
            {
                *start = u8::from(
                    !(((before - here).abs() <= max_step) | (before.is_nan() & here.is_nan())),
                );
            }
            let (first, origin) = (self.runs.len(), y * width);
            let mut x = 0;
            while x < width {
                let length = 1 + first_set(&self.starts[x + 1..]);
                let parent = self.runs.len() as u32;
                self.runs.push(Run { start: (origin + x) as u32, parent, area: length as u32 });
                x += length;
            }
            if y > 0 {
                for (join, (above, here)) in
                    self.joins.iter_mut().zip(disparity.row(y - 1).iter().zip(row))
                {
                    *join = u8::from((above - here).abs() <= max_step);
                }
                self.join_rows(first_above, first, origin);
            }
            first_above = first;
        }
    }

    /// Walks the runs of two rows together; `origin` is the lower row's first pixel.
    #[inline(always)]
    fn join_rows(&mut self, mut upper: usize, first_lower: usize, origin: usize) {
        let width = self.joins.len();
        let (mut lower, mut x) = (first_lower, 0);
        while x < width {
            let upper_end = self.runs[upper + 1].start as usize + width - origin;
            let lower_end =
                self.runs.get(lower + 1).map_or(width, |next| next.start as usize - origin);
            let end = upper_end.min(lower_end);
            if self.joins[x..end].iter().any(|&join| join != 0) {
                let (a, b) = (self.root(upper), self.root(lower));
                if a != b {
                    self.runs[a.max(b)].parent = a.min(b) as u32;
                    self.runs[a.min(b)].area += self.runs[a.max(b)].area;
                }
            }
            upper += usize::from(upper_end == end);
            lower += usize::from(lower_end == end);
            x = end;
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.runs[run].parent as usize != run {
            self.runs[run].parent = self.runs[self.runs[run].parent as usize].parent;
            run = self.runs[run].parent as usize;
        }
        run
    }
}

/// The index of the first byte that is not zero, or the length. Eight are tried at a time.
#[inline(always)]
fn first_set(flags: &[u8]) -> usize {
    let (words, rest) = flags.as_chunks();
    match words.iter().position(|word| *word != [0; 8]) {
        Some(index) => 8 * index + u64::from_le_bytes(words[index]).trailing_zeros() as usize / 8,
        None => 8 * words.len() + rest.iter().take_while(|&&flag| flag == 0).count(),
    }
}
