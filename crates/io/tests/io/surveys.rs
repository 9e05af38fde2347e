//! LAS and LAZ.

use std::io::Cursor;

use approx::assert_abs_diff_eq;
use laz::encoders::ArithmeticEncoder;
use laz::models::ArithmeticModelBuilder;
use laz::record::FieldCompressor;
use laz::{LasZipCompressor, LazVlrBuilder};
use perception_core::Origin;
use proptest::prelude::*;

use crate::scratch::{assert_fails_with, cases, cloud, las_bytes};

const POINT: [f64; 3] = [1.0, 2.0, 3.0];

fn points_start(file: &[u8]) -> usize {
    u32::from_le_bytes(*file[96..].first_chunk().unwrap()) as usize
}

/// The start of a LAZ file of `count` points, up to its compression record's content, and that content.
fn laz_header(format: u8, count: usize) -> (Vec<u8>, Vec<u8>) {
    let mut file = las_bytes(&vec![POINT; count], format, true);
    file.truncate(points_start(&file));
    // The record follows LAS 1.4's header and its own.
    let record = file.split_off(375 + 54);
    (file, record)
}

#[test]
fn las_and_laz_keep_millimetres_in_sensor_and_in_map_coordinates() {
    for (east, format, compressed) in
        [(0.0, 0, false), (0.0, 0, true), (6e5, 1, true), (6e5, 6, true)]
    {
        let points: Vec<[f64; 3]> =
            (0..300).map(|i| [east + f64::from(i) * 0.101, 2.003, -1.5]).collect();
        let cloud = cloud("a.laz", las_bytes(&points, format, compressed)).unwrap();
        assert_eq!(cloud.origin == Origin::default(), east == 0.0);
        assert_eq!(cloud.intensity.as_ref().unwrap()[299], 299.0);
        for (index, &point) in points.iter().enumerate() {
            assert_abs_diff_eq!(cloud.position(index).as_slice(), &point[..], epsilon = 1e-5);
        }
    }
}

#[test]
fn a_laz_from_before_there_were_chunks_is_read() {
    let chunked = las_bytes(&[POINT, [4.0, 5.0, 6.0]], 1, true);
    let (header, mut record) = laz_header(1, 2);
    record[0] = 1;
    // Its points do not start with the offset of a chunk table.
    let file = [&header, &record, &chunked[points_start(&chunked) + 8..]].concat();
    assert_eq!(cloud("a.laz", file).unwrap().points, [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
}

#[test]
fn a_layer_larger_than_its_file_is_refused_in_any_chunk() {
    let mut bytes = las_bytes(&[POINT; 50_009], 6, true);
    let start = points_start(&bytes) + 8;
    // A chunk's first point and its count come before the sizes of its nine layers.
    let sizes = bytes[start + 34..][..36].as_chunks().0.iter();
    let second = start + 70 + sizes.map(|size| u32::from_le_bytes(*size) as usize).sum::<usize>();
    assert_eq!(cloud("a.laz", &bytes).unwrap().points.len(), 50_009);
    // The first chunk claims to hold every point.
    bytes[start + 30..][..4].fill(0xff);
    for chunk in [second, start] {
        bytes[chunk + 34..][..4].fill(0xff);
        assert_fails_with(cloud("a.laz", &bytes), "runs past the end of the file");
    }
}

/// Each point switches a little more often than the last, until the coder expects nothing else and
/// tens of thousands of switches fit between two bytes.
#[test]
fn a_time_that_switches_sequence_without_end_does_not_overflow_the_stack() {
    let runs = (1..=400).map(|point| 2 * point).chain([1_000_000]);
    let (header, record) = laz_header(1, 402);
    let mut file = [header, record, vec![0xff; 8]].concat();
    let mut place = laz::las::v2::LasPoint0Compressor::default();
    place.compress_first(&mut file, &[0; 20]).unwrap();
    file.extend([0; 8]);
    let (mut encoder, mut time) =
        (ArithmeticEncoder::new(file), ArithmeticModelBuilder::new(6).build());
    for switches in runs {
        place.compress_with(&mut encoder, &[0; 20]).unwrap();
        for symbol in std::iter::repeat_n(5, switches).chain([0]) {
            encoder.encode_symbol(&mut time, symbol).unwrap();
        }
    }
    encoder.done().unwrap();
    // An empty chunk table.
    let mut file = encoder.into_inner();
    let table = file.len() as u64;
    file.extend([[0; 8], table.to_le_bytes()].concat());
    assert_fails_with(cloud("a.laz", file), "time never ends");
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn neither_the_times_nor_the_chunks_change_the_points(
        format in prop::sample::select(vec![1, 6]),
        (chunk, is_variable) in (1..400_usize, any::<bool>()),
        // A sequence of times, and its change: some multiple of the usual step, or anything.
        changes in prop::collection::vec((
            prop_oneof![9 => Just(0), 1 => 0..6_usize],
            prop_oneof![(-12..12_i64).prop_map(|n| 100 * n), Just(100), -2000..60_000_i64, -(1_i64 << 29)..1 << 29],
        ), 1..400),
    ) {
        let layout = LazVlrBuilder::default().with_point_format(format, 0).unwrap();
        let layout = match is_variable {
            true => layout.with_variable_chunk_size().build(),
            false => layout.with_fixed_chunk_size(chunk as u32).build(),
        };
        let mut file = Cursor::new(laz_header(format, changes.len()).0);
        file.set_position(file.get_ref().len() as u64);
        layout.write_to(&mut file).unwrap();
        let mut compressor = LasZipCompressor::new(&mut file, layout).unwrap();
        let mut times: [i64; 6] = std::array::from_fn(|sequence| (4000 + sequence as i64) << 50);
        let intensity = |index: usize| (index * index % 997) as u16;
        for (index, &(sequence, change)) in changes.iter().enumerate() {
            if is_variable && index > 0 && index % chunk == 0 {
                compressor.finish_current_chunk().unwrap();
            }
            times[sequence] += change;
            let rest = vec![0; if format == 1 { 6 } else { 8 }];
            let point = [&[0; 12][..], &intensity(index).to_le_bytes(), &rest, &times[sequence].to_le_bytes()];
            compressor.compress_one(&point.concat()).unwrap();
        }
        compressor.done().unwrap();
        drop(compressor);
        let read = cloud("a.laz", file.into_inner()).unwrap();
        prop_assert!(read.points.iter().all(|point| *point == [1.0, 2.0, 3.0]));
        let written = (0..changes.len()).map(|index| f32::from(intensity(index)));
        prop_assert!(read.intensity.unwrap().into_iter().eq(written));
    }
}
