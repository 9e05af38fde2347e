//! The data packets of Velodyne's VLP-16 and HDL-32E.

use perception_core::PointCloud;

use super::beams::{Beams, LANES, drop_repeats, turned};
use super::{Sensor, Turn};
use crate::bytes::Bytes;

const PACKET_BYTES: usize = 1206;
const BLOCKS: usize = 12;
const BLOCK_BYTES: usize = 100;
const BLOCK_FLAG: [u8; 2] = [0xff, 0xee];
const DUAL_RETURN: u8 = 0x39;
const METRES_A_STEP: f32 = 0.002;
/// Nearer returns are the sensor's own window.
const LEAST_RANGE_STEPS: u16 = 50;
/// Azimuths are in hundredths of a degree.
const FULL_TURN: i32 = 36_000;
/// Twice what the head turns between blocks at 1200 rpm: more is the edge of a field of view.
const WIDEST_STEP: i32 = 160;
/// The clock counts microseconds past the hour.
const HOUR: i64 = 3_600_000_000;
/// A turn at the lowest speed, 300 rpm, in microseconds.
const SLOWEST_TURN: i64 = 200_000;
/// A clock that goes back further than this was set, and the packet is not late.
const MOST_LATENESS: i64 = 500_000;

struct Model {
    product: u8,
    /// Each laser's elevation in degrees, in firing order.
    elevations: &'static [f32],
    /// Metres from the axis to where the beams fan out.
    focus: f32,
    /// Microseconds from one laser to the next.
    firing: f32,
    /// Microseconds from one firing of all lasers to the next.
    cycle: f32,
}

const MODELS: [Model; 2] = [
    Model {
        product: 0x22,
        elevations: &[-15., 1., -13., 3., -11., 5., -9., 7., -7., 9., -5., 11., -3., 13., -1., 15.],
        focus: 0.04191,
        firing: 2.304,
        cycle: 55.296,
    },
    Model {
        product: 0x21,
        elevations: &[
            -30.67, -9.33, -29.33, -8.0, -28.0, -6.67, -26.67, -5.33, -25.33, -4.0, -24.0, -2.67,
            -22.67, -1.33, -21.33, 0.0, -20.0, 1.33, -18.67, 2.67, -17.33, 4.0, -16.0, 5.33,
            -14.67, 6.67, -13.33, 8.0, -12.0, 9.33, -10.67, 10.67,
        ],
        focus: 0.02895,
        firing: 1.152,
        cycle: 46.08,
    },
];

impl Model {
    fn block_micros(&self) -> f32 {
        self.cycle * (LANES / self.elevations.len()) as f32
    }
}

struct Packet<'a> {
    blocks: &'a [[u8; BLOCK_BYTES]],
    micros: i64,
    /// Blocks for each firing: 2 in dual return mode.
    returns: usize,
    model: &'static Model,
}

impl<'a> Packet<'a> {
    fn parse(packet: &'a [u8]) -> Option<Self> {
        let (blocks, tail) = <&[u8; PACKET_BYTES]>::try_from(packet).ok()?.as_chunks();
        let mut tail = Bytes::little(tail);
        let (micros, mode, product) = (tail.u32()?.into(), tail.u8()?, tail.u8()?);
        let model = MODELS.iter().find(|model| model.product == product)?;
        let returns = if mode == DUAL_RETURN { 2 } else { 1 };
        let packet = Self { blocks, micros, returns, model };
        blocks.iter().all(|block| block.starts_with(&BLOCK_FLAG)).then_some(packet)
    }

    fn azimuth(&self, block: usize) -> i32 {
        u16::from_le_bytes([self.blocks[block][2], self.blocks[block][3]]).into()
    }

    /// Radians that the head turns in a microsecond.
    fn spin(&self) -> f32 {
        let steps = (self.returns..BLOCKS)
            .map(|block| clockwise(self.azimuth(block - self.returns), self.azimuth(block)))
            .filter(|&step| step < WIDEST_STEP);
        let (sum, count) = steps.fold((0, 0), |(sum, count), step| (sum + step, count + 1));
        radians(sum) / count.max(1) as f32 / self.model.block_micros()
    }
}

fn clockwise(from: i32, to: i32) -> i32 {
    (to - from).rem_euclid(FULL_TURN)
}

fn radians(azimuth: i32) -> f32 {
    (azimuth as f32 / 100.0).to_radians()
}

/// The beams of one block of a head at rest, and how many microseconds into the block each fires.
struct Fan {
    product: u8,
    beams: Beams,
    delays: [f32; LANES],
}

impl Fan {
    fn new(model: &Model) -> Self {
        let (mut beams, mut delays) = (Beams::default(), [0.0; LANES]);
        for (lane, delay) in delays.iter_mut().enumerate() {
            let (cycle, laser) = (lane / model.elevations.len(), lane % model.elevations.len());
            let (sin, cos) = model.elevations[laser].to_radians().sin_cos();
            (beams.direction[0][lane], beams.direction[2][lane]) = (cos, sin);
            beams.start[2][lane] = -model.focus * sin / cos;
            *delay = cycle as f32 * model.cycle + laser as f32 * model.firing;
        }
        Self { product: model.product, beams, delays }
    }

    /// The angles are under 2 degrees, where two terms of the cosine and one of the sine do.
    fn spinning(&self, spin: f32) -> Beams {
        let mut beams = self.beams.clone();
        let [forward, left, _] = &mut beams.direction;
        for ((forward, left), delay) in forward.iter_mut().zip(left).zip(self.delays) {
            let angle = spin * delay;
            (*forward, *left) = (*forward * (1.0 - angle * angle / 2.0), -*forward * angle);
        }
        beams
    }
}

#[derive(Default)]
pub(super) struct Velodyne {
    fan: Option<Fan>,
    /// The clock and first azimuth of the last packet.
    last: Option<(i64, i32)>,
    /// Microseconds since the first packet.
    elapsed: i64,
    /// The azimuth at which sweeps begin.
    seam: i32,
    /// Where the last long gap began and ended.
    gap: Option<[i32; 2]>,
}

impl Velodyne {
    /// A long gap that repeats is the part outside the field of view. It also makes the best seam.
    fn is_blind_sector(&mut self, gap: [i32; 2]) -> bool {
        let is_near = |a, b| clockwise(a, b).min(clockwise(b, a)) < BLOCKS as i32 * WIDEST_STEP / 2;
        let last = self.gap.replace(gap);
        let repeats = last.is_some_and(|last| is_near(last[0], gap[0]) && is_near(last[1], gap[1]));
        if repeats {
            self.seam = gap[0] + clockwise(gap[0], gap[1]) / 2;
        }
        repeats
    }
}

impl Sensor for Velodyne {
    fn admit(&mut self, packet: &[u8]) -> Option<Turn> {
        let packet = Packet::parse(packet)?;
        let (model, azimuth) = (packet.model, packet.azimuth(0));
        if self.fan.get_or_insert_with(|| Fan::new(model)).product != model.product {
            return None;
        }
        let (mut lost, mut starts_sweep) = (0, true);
        if let Some((last_micros, last_azimuth)) = self.last {
            let step = (packet.micros - last_micros + HOUR / 2).rem_euclid(HOUR) - HOUR / 2;
            if (-MOST_LATENESS..=0).contains(&step) {
                return Some(Turn::Late);
            }
            self.elapsed = self.elapsed.wrapping_add(step);
            let period = model.block_micros() * (BLOCKS / packet.returns) as f32;
            lost = ((step as f32 / period + 0.5) as u64).saturating_sub(1);
            if lost > BLOCKS as u64 && self.is_blind_sector([last_azimuth, azimuth]) {
                lost = 0;
            }
            starts_sweep = !(0..SLOWEST_TURN).contains(&step)
                || packet.spin() * step as f32 >= std::f32::consts::TAU
                || clockwise(self.seam, azimuth) < clockwise(self.seam, last_azimuth);
        } else {
            self.seam = azimuth;
        }
        self.last = Some((packet.micros, azimuth));
        Some(Turn::Next { lost, starts_sweep, nanos: self.elapsed.wrapping_mul(1000) })
    }

    fn decode(&mut self, packet: &[u8], cloud: &mut PointCloud) {
        let (Some(packet), Some(fan)) = (Packet::parse(packet), &self.fan) else { return };
        let beams = fan.spinning(packet.spin());
        let mut first = [0.0; LANES];
        for (index, block) in packet.blocks.iter().enumerate() {
            let (mut ranges, mut strengths) = ([0.0; LANES], [0.0; LANES]);
            for (lane, &[low, high, strength]) in block[4..].as_chunks().0.iter().enumerate() {
                let steps = u16::from_le_bytes([low, high]);
                ranges[lane] =
                    f32::from(steps * u16::from(steps >= LEAST_RANGE_STEPS)) * METRES_A_STEP;
                strengths[lane] = strength.into();
            }
            if index % packet.returns == 1 {
                drop_repeats(&mut ranges, &first);
            }
            first = ranges;
            beams.fire(&turned(radians(packet.azimuth(index))), &ranges, &strengths, cloud);
        }
    }

    fn expectation(&self) -> String {
        format!("a Velodyne VLP-16 or HDL-32E sends {PACKET_BYTES} bytes")
    }
}
