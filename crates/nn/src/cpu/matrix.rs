/// Floats in a cache line, and in the widest SIMD register.
pub(super) const LINE: usize = 16;

/// A matrix in main memory. Rows start on cache lines, so that kernels need no remainder loop.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    buffer: Vec<f32>,
    start: usize,
    rows: usize,
    columns: usize,
}

impl Matrix {
    /// The same memory in another shape, holding whatever it held.
    pub(super) fn reshaped(mut self, rows: usize, columns: usize) -> Self {
        (self.rows, self.columns) = (rows, columns);
        let needed = rows * self.stride() + LINE;
        if self.buffer.len() < needed {
            self.buffer.resize(needed, 0.0);
        }
        self.start = self.buffer.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        self
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.padded().chunks_exact(self.stride()).map(|row| &row[..self.columns])
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let (stride, columns) = (self.stride(), self.columns);
        self.padded_mut().chunks_exact_mut(stride).map(move |row| &mut row[..columns])
    }

    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.columns.next_multiple_of(LINE)
    }

    #[inline]
    pub(super) fn padded(&self) -> &[f32] {
        &self.buffer[self.start..][..self.rows * self.stride()]
    }

    #[inline]
    pub(super) fn padded_mut(&mut self) -> &mut [f32] {
        let len = self.rows * self.stride();
        &mut self.buffer[self.start..][..len]
    }
}
