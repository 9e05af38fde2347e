//! The lidar packets of Ouster's sensors.

use std::f64::consts::TAU;
use std::path::Path;

use perception_core::PointCloud;
use perception_core::nalgebra::{Matrix3x4, Vector3};

use super::beams::{Beams, LANES, drop_repeats, turned};
use super::ouster_metadata::Metadata;
use super::{Sensor, Turn};
use crate::bytes::Bytes;
use crate::{Error, Result};

/// A frame id that goes back further than this is a sensor that has restarted.
const MOST_LATE_FRAMES: i64 = 5;

/// How a pixel is laid out. The range of each return is in a 32-bit word of its own.
#[derive(Clone, Copy)]
struct Profile {
    pixel_bytes: usize,
    range_bits: u32,
    metres_a_step: f32,
    /// The offset of each return's reflectivity.
    reflectivity: &'static [usize],
}

impl Profile {
    fn named(name: &str) -> Option<Self> {
        let (pixel_bytes, range_bits, reflectivity): (_, _, &[usize]) = match name {
            "LEGACY" => (12, 20, &[4]),
            "RNG19_RFL8_SIG16_NIR16" | "RNG19_RFL8_SIG16_NIR16_ZONE16" => (12, 19, &[4]),
            "RNG19_RFL8_SIG16_NIR16_DUAL" | "RNG19_RFL8_SIG16_ZONE16_DUAL" => (16, 19, &[3, 7]),
            "FIVE_WORD_PIXEL" => (20, 19, &[3, 7]),
            "RNG15_RFL8_NIR8" | "RNG15_RFL8_WIN8" => (4, 15, &[2]),
            "RNG15_RFL8_NIR8_ZONE16" => (8, 15, &[2]),
            "RNG15_RFL8_NIR8_DUAL" | "FUSA_RNG15_RFL8_NIR8_DUAL" => (8, 15, &[2, 6]),
            _ => return None,
        };
        let metres_a_step = if range_bits == 15 { 0.008 } else { 0.001 };
        Some(Self { pixel_bytes, range_bits, metres_a_step, reflectivity })
    }

    /// The ranges and reflectivities of return number `echo` in up to [`LANES`] pixels.
    #[inline(always)]
    fn read(&self, pixels: &[u8], echo: usize) -> ([f32; LANES], [f32; LANES]) {
        let (mut ranges, mut strengths) = ([0.0; LANES], [0.0; LANES]);
        let (mask, reflectivity) = ((1 << self.range_bits) - 1, self.reflectivity[echo]);
        let lanes = ranges.iter_mut().zip(&mut strengths);
        for ((range, strength), pixel) in lanes.zip(pixels.chunks_exact(self.pixel_bytes)) {
            let word = i32::from_le_bytes(pixel.as_chunks().0[echo]);
            *range = (word & mask) as f32 * self.metres_a_step;
            *strength = pixel[reflectivity].into();
        }
        (ranges, strengths)
    }
}

/// One firing of all beams.
struct Column<'a> {
    nanos: i64,
    index: usize,
    /// Meaningful in the legacy format only.
    frame: u16,
    pixels: &'a [u8],
}

pub(super) struct Ouster {
    metadata: Metadata,
    profile: Profile,
    /// The legacy format has no packet header or footer, and the status after each column.
    is_legacy: bool,
    beams: Vec<Beams>,
    /// The pose of the head at each column.
    heads: Vec<Matrix3x4<f32>>,
    /// How many of a frame's packets are sent before each one, and then in all.
    sent_before: Vec<i64>,
    /// The last packet's frame id, and its place in that frame.
    last: Option<(u16, i64)>,
}

impl Ouster {
    pub fn new(path: &Path) -> Result<Self> {
        let metadata = Metadata::read(path)?;
        let Metadata { columns, columns_per_packet, window: [first, last], .. } = metadata;
        let profile = Profile::named(&metadata.profile).ok_or_else(|| {
            Error::invalid(path, format!("the profile {:.60} is not supported", metadata.profile))
        })?;
        let mount: Matrix3x4<f32> = metadata.lidar_to_sensor.fixed_rows::<3>(0).into_owned().cast();
        let heads = (0..columns).map(|column| {
            let mut head =
                mount.fixed_columns::<3>(0) * turned((TAU * column as f64 / columns as f64) as f32);
            head.set_column(3, &mount.column(3));
            head
        });
        let is_sent =
            |column| (column + columns - first) % columns <= (last + columns - first) % columns;
        let mut sent_before = vec![0];
        for start in (0..columns).step_by(columns_per_packet) {
            let sent = (start..start + columns_per_packet).any(is_sent);
            sent_before.push(sent_before[sent_before.len() - 1] + i64::from(sent));
        }
        Ok(Self {
            profile,
            is_legacy: metadata.profile == "LEGACY",
            beams: metadata.beams.chunks(LANES).map(|angles| fan(angles, &metadata)).collect(),
            heads: heads.collect(),
            sent_before,
            last: None,
            metadata,
        })
    }

    /// The bytes of the packet's header, and as many of its footer; of a column's header; and of a column.
    fn sizes(&self) -> (usize, usize, usize) {
        let pixels = self.metadata.beams.len() * self.profile.pixel_bytes;
        if self.is_legacy { (0, 16, 16 + pixels + 4) } else { (32, 12, 12 + pixels) }
    }

    fn packet_bytes(&self) -> usize {
        let (header, _, column) = self.sizes();
        2 * header + column * self.metadata.columns_per_packet
    }

    /// The valid columns of a packet of the right size.
    fn columns<'a>(&self, packet: &'a [u8]) -> impl Iterator<Item = Column<'a>> {
        let (header, column_header, size) = self.sizes();
        packet[header..packet.len() - header].chunks_exact(size).filter_map(move |column| {
            let mut bytes = Bytes::little(column);
            let (nanos, index, word) = (bytes.u64()? as i64, bytes.u16()?.into(), bytes.u16()?);
            let is_valid =
                if self.is_legacy { column.ends_with(&[0xff; 4]) } else { word & 1 == 1 };
            let pixels =
                &column[column_header..][..self.metadata.beams.len() * self.profile.pixel_bytes];
            (is_valid && index < self.heads.len()).then_some(Column {
                nanos,
                index,
                frame: word,
                pixels,
            })
        })
    }

    /// The frame id in the packet's header, if the packet is this sensor's.
    fn frame_id(&self, header: Bytes) -> Option<u16> {
        let (frame, serial_number) = if self.metadata.safety_header { (4, 11) } else { (2, 7) };
        let serial_number = header.at(serial_number)?.u64()? & ((1 << 40) - 1);
        let is_ours = self.metadata.serial_number.is_none_or(|n| n == 0 || n == serial_number);
        header.at(frame)?.u16().filter(|_| is_ours)
    }
}

/// Ranges are measured from the axis, but the beams start on the rim of the head.
fn fan(angles: &[(f64, f64)], Metadata { beam_origin, .. }: &Metadata) -> Beams {
    let mut beams = Beams::default();
    for (lane, (altitude, azimuth)) in angles.iter().enumerate() {
        let level = altitude.cos();
        let direction = Vector3::new(level * azimuth.cos(), -level * azimuth.sin(), altitude.sin());
        let start =
            Vector3::new(beam_origin.x, 0.0, beam_origin.y) - direction * beam_origin.norm();
        for axis in 0..3 {
            beams.direction[axis][lane] = direction[axis] as f32;
            beams.start[axis][lane] = start[axis] as f32;
        }
    }
    beams
}

impl Sensor for Ouster {
    fn admit(&mut self, packet: &[u8]) -> Option<Turn> {
        if packet.len() != self.packet_bytes() {
            return None;
        }
        let Column { nanos, index, frame, .. } = self.columns(packet).next()?;
        let frame = if self.is_legacy { frame } else { self.frame_id(Bytes::little(packet))? };
        let place = self.sent_before[index / self.metadata.columns_per_packet];
        let (mut lost, mut starts_sweep) = (0, true);
        if let Some((last_frame, last_place)) = self.last {
            let frames = i64::from(frame.wrapping_sub(last_frame) as i16);
            let step = frames * self.sent_before.last()? + place - last_place;
            if step <= 0 && frames >= -MOST_LATE_FRAMES {
                return Some(Turn::Late);
            }
            (lost, starts_sweep) = ((step - 1).max(0) as u64, frames != 0);
        }
        self.last = Some((frame, place));
        Some(Turn::Next { lost, starts_sweep, nanos })
    }

    fn decode(&mut self, packet: &[u8], cloud: &mut PointCloud) {
        let profile = self.profile;
        for column in self.columns(packet) {
            let head = &self.heads[column.index];
            for (beams, pixels) in
                self.beams.iter().zip(column.pixels.chunks(LANES * profile.pixel_bytes))
            {
                let (first, strengths) = profile.read(pixels, 0);
                beams.fire(head, &first, &strengths, cloud);
                if profile.reflectivity.len() == 2 {
                    let (mut second, strengths) = profile.read(pixels, 1);
                    drop_repeats(&mut second, &first);
                    beams.fire(head, &second, &strengths, cloud);
                }
            }
        }
    }

    fn expectation(&self) -> String {
        let serial_number = self.metadata.serial_number.map(|n| format!(" with serial number {n}"));
        let (sensor, size) = (serial_number.unwrap_or_default(), self.packet_bytes());
        format!("the metadata's Ouster{sensor} sends {size} bytes")
    }
}
