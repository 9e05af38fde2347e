//! Gets past the GPS time of a compressed point in formats 1, 3, 4 and 5.
//!
//! `laz` recurses each time that the time switches to another sequence. A damaged file can switch
//! tens of thousands of times within one byte and overflow the stack, which no handler catches.

use std::io::{self, Read};

use laz::decoders::ArithmeticDecoder;
use laz::decompressors::{IntegerDecompressor, IntegerDecompressorBuilder};
use laz::models::{ArithmeticModel, ArithmeticModelBuilder};
use laz::record::FieldDecompressor;

/// Times come in up to this many interleaved sequences. A writer switches once a point at most.
const SEQUENCES: usize = 4;
/// The symbols below this give the time's change as a multiple of its sequence's step.
const UNCHANGED: u32 = 511;
const NEW_SEQUENCE: u32 = 512;
/// A sequence takes a new step after this many changes that were far from its own.
const MISFITS_TO_ADAPT: u8 = 4;

/// The times themselves are not kept, only what decides how the next one is coded.
pub(super) struct SkippedTime {
    sequences: [Sequence; SEQUENCES],
    current: usize,
    newest: usize,
    with_step: ArithmeticModel,
    without_step: ArithmeticModel,
    integers: IntegerDecompressor,
}

#[derive(Clone, Copy, Default)]
struct Sequence {
    step: i32,
    misfits: u8,
}

impl SkippedTime {
    pub fn new() -> Self {
        Self {
            sequences: Default::default(),
            current: 0,
            newest: 0,
            with_step: ArithmeticModelBuilder::new(516).build(),
            without_step: ArithmeticModelBuilder::new(6).build(),
            integers: IntegerDecompressorBuilder::new().bits(32).contexts(9).build_initialized(),
        }
    }

    /// Reads a change that `symbol`, which is below [`UNCHANGED`], announced.
    fn change(
        &mut self,
        decoder: &mut ArithmeticDecoder<impl Read>,
        symbol: u32,
    ) -> io::Result<()> {
        let Sequence { step, misfits } = self.sequences[self.current];
        let multiple = if symbol <= 500 { symbol as i32 } else { 500 - symbol as i32 };
        let (context, fits) = match multiple {
            0 if step == 0 => (0, true),
            1 => (1, true),
            2..10 => (2, true),
            10..500 => (3, true),
            500.. => (4, false),
            -9..0 => (5, true),
            ..-9 => (6, false),
            0 => (7, false),
        };
        let change = self.integers.decompress(decoder, multiple.wrapping_mul(step), context)?;
        let misfits = if multiple == 1 { 0 } else { misfits + u8::from(!fits) };
        self.sequences[self.current] = match step == 0 || misfits == MISFITS_TO_ADAPT {
            true => Sequence { step: change, misfits: 0 },
            false => Sequence { step, misfits },
        };
        Ok(())
    }
}

impl<R: Read> FieldDecompressor<R> for SkippedTime {
    fn size_of_field(&self) -> usize {
        size_of::<f64>()
    }

    fn decompress_first(&mut self, source: &mut R, time: &mut [u8]) -> io::Result<()> {
        source.read_exact(time)
    }

    fn decompress_with(
        &mut self,
        decoder: &mut ArithmeticDecoder<R>,
        _: &mut [u8],
    ) -> io::Result<()> {
        for _ in 0..SEQUENCES {
            let symbol = match self.sequences[self.current].step {
                0 => match decoder.decode_symbol(&mut self.without_step)? {
                    0 => UNCHANGED,
                    1 => 0,
                    other => NEW_SEQUENCE + other - 2,
                },
                _ => decoder.decode_symbol(&mut self.with_step)?,
            };
            match symbol {
                ..UNCHANGED => return self.change(decoder, symbol),
                UNCHANGED => return Ok(()),
                NEW_SEQUENCE => {
                    self.newest = (self.newest + 1) % SEQUENCES;
                    self.current = self.newest;
                    self.sequences[self.current] = Sequence::default();
                    // The high half of its first time, and the low half.
                    self.integers.decompress(decoder, 0, 8)?;
                    return decoder.read_int().map(drop);
                }
                _ => self.current = (self.current + (symbol - NEW_SEQUENCE) as usize) % SEQUENCES,
            }
        }
        Err(io::Error::other("a point's time never ends"))
    }
}
