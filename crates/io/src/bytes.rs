//! Numbers and runs read off the front of a slice.

/// Every read gives `None` if the slice is too short.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a> {
    pub rest: &'a [u8],
    pub big_endian: bool,
}

#[allow(dead_code, reason = "each format feature uses its own part of this")]
impl<'a> Bytes<'a> {
    pub fn little(rest: &'a [u8]) -> Self {
        Self { rest, big_endian: false }
    }

    pub fn big(rest: &'a [u8]) -> Self {
        Self { rest, big_endian: true }
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    /// The reader `offset` bytes further on.
    pub fn at(self, offset: usize) -> Option<Self> {
        Some(Self { rest: self.rest.get(offset..)?, ..self })
    }

    fn number<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut raw: [u8; N] = self.take(N)?.try_into().ok()?;
        if self.big_endian {
            raw.reverse();
        }
        Some(raw)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.number().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.number().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.number().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.number().map(u64::from_le_bytes)
    }

    /// A run that follows its 32-bit length.
    pub fn sized(&mut self) -> Option<&'a [u8]> {
        let size = self.u32()?;
        self.take(size as usize)
    }
}
