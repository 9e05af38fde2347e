//! An LZ4 frame, unpacked by liblz4 straight from one slice into another.
//!
//! The safe decoders, `lz4_flex` and `lz4`, pass every byte through buffers of their own, and take
//! a fifth to a third longer on a bag of clouds.
#![allow(unsafe_code, reason = "no safe binding of liblz4 decodes a frame without copies")]

use std::io::{self, ErrorKind, Read};
use std::ptr;

use lz4_sys::{
    LZ4F_VERSION, LZ4F_createDecompressionContext, LZ4F_decompress, LZ4F_freeDecompressionContext,
    LZ4F_isError, LZ4FDecompressionContext,
};

pub(super) struct Decoder<'a> {
    context: LZ4FDecompressionContext,
    /// `None` after the frame's end, or an error.
    rest: Option<&'a [u8]>,
}

fn checked(code: usize) -> io::Result<usize> {
    // SAFETY: it only compares the number.
    if unsafe { LZ4F_isError(code) } == 0 { Ok(code) } else { Err(ErrorKind::InvalidData.into()) }
}

impl<'a> Decoder<'a> {
    pub fn new(packed: &'a [u8]) -> io::Result<Self> {
        let mut context = LZ4FDecompressionContext(ptr::null_mut());
        // SAFETY: it writes one pointer to `context`.
        checked(unsafe { LZ4F_createDecompressionContext(&mut context, LZ4F_VERSION) })?;
        Ok(Self { context, rest: Some(packed) })
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(rest) = self.rest.take() else { return Ok(0) };
        let (mut written, mut read) = (buffer.len(), rest.len());
        // SAFETY: the context is live and has not failed, and each pointer comes with its slice's
        // length, which liblz4 keeps within on any input. Without options, it copies what it needs
        // of either slice for the next call.
        let awaited = checked(unsafe {
            let (to, from) = (buffer.as_mut_ptr(), rest.as_ptr());
            LZ4F_decompress(self.context, to, &mut written, from, &mut read, ptr::null())
        })?;
        self.rest = (awaited > 0).then(|| &rest[read..]);
        Ok(written)
    }
}

impl Drop for Decoder<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` made the context, and nothing else frees it.
        unsafe { LZ4F_freeDecompressionContext(self.context) };
    }
}
