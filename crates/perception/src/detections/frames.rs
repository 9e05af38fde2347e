//! A file's rows as frames with times, and the frames between them in which nothing was found.

use perception_core::Timestamp;
use perception_io::detections_csv::Row;
use perception_io::{Error, Result};

use super::DetectionFile;

/// Frames needed before an even step between them is taken for the detector's pace, not for chance.
const ENOUGH_FOR_A_STRIDE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame<'a> {
    pub number: u64,
    pub time: Timestamp,
    pub rows: &'a [Row],
}

pub(super) struct Frames<'a> {
    /// The frames that have rows. Their numbers and times rise.
    pub listed: Vec<Frame<'a>>,
    /// The step in frame numbers at which the detector ran.
    stride: u64,
}

impl<'a> Frames<'a> {
    pub fn new(file: &'a DetectionFile, rate: f64) -> Result<Self> {
        let mut listed: Vec<Frame> = Vec::new();
        for rows in file.rows.chunk_by(|a, b| a.frame == b.frame) {
            let number = rows[0].frame;
            let counted = number.saturating_sub(file.rows[0].frame) as f64 / rate;
            let time = rows[0].time.unwrap_or(Timestamp::from_seconds(counted));
            if let Some(last) =
                listed.last().filter(|last| time <= last.time || number < last.number)
            {
                let cause = format!(
                    "frame {number} at time {time} s does not come after frame {} at time {} s",
                    last.number, last.time
                );
                return Err(Error::at_line(&file.path, rows[0].line, cause));
            }
            listed.push(Frame { number, time, rows });
        }
        let steps = listed.windows(2).map(|pair| pair[1].number - pair[0].number);
        let stride =
            if listed.len() < ENOUGH_FOR_A_STRIDE { 1 } else { steps.fold(0, common_divisor) };
        Ok(Self { listed, stride })
    }

    /// The empty frames that follow `listed[index]`, evenly spread in time.
    pub fn empty_after(&self, index: usize) -> impl Iterator<Item = Frame<'a>> {
        let (from, stride) = (self.listed[index], self.stride);
        let to = *self.listed.get(index + 1).unwrap_or(&from);
        let (steps, seconds) =
            ((to.number - from.number) / stride, to.time.seconds_since(from.time));
        // Numbers that leap by millions in a second are stamps of some kind, not counts of frames.
        let count = if steps as f64 <= seconds * super::MAX_RATE { steps } else { 0 };
        (1..count).map(move |step| Frame {
            number: from.number + step * stride,
            time: from.time.after(seconds * step as f64 / steps as f64),
            rows: &[],
        })
    }
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
