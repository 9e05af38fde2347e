/// Every `stride`th item of a stream. Halving it keeps the items evenly spread over the whole stream.
#[derive(Clone, Debug)]
pub(crate) struct Thinned<T> {
    pub items: Vec<T>,
    pub stride: u64,
    pub offered: u64,
}

impl<T> Default for Thinned<T> {
    fn default() -> Self {
        Self { items: Vec::new(), stride: 1, offered: 0 }
    }
}

impl<T> Thinned<T> {
    /// Makes and keeps the next item only if it is due.
    pub fn offer(&mut self, make: impl FnOnce() -> T) {
        if self.offered.is_multiple_of(self.stride) {
            self.items.push(make());
        }
        self.offered += 1;
    }

    pub fn halve(&mut self) {
        self.items = std::mem::take(&mut self.items).into_iter().step_by(2).collect();
        self.stride *= 2;
    }
}
