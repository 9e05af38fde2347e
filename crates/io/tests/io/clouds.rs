use approx::assert_abs_diff_eq;
use perception_core::{Origin, PointCloud};
use perception_io::{Coordinates, MAX_FILE_BYTES, read_cloud, write_pcd};
use proptest::prelude::*;

use crate::scratch::{Scratch, assert_fails_with, cases, cloud, floats, packed};

const POINTS: [[f32; 3]; 2] = [[1.0, 2.0, 3.0], [4.0, 5.0, -6.5]];

fn pcd(header: &str, encoding: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("VERSION 0.7\n{header}\nDATA {encoding}\n").as_bytes(), body.as_ref()].concat()
}

#[test]
fn a_pcd_with_repeated_padding_and_empty_fields_is_read() {
    let header = "FIELDS _ x y z _ intensity _\nSIZE 1 4 4 4 1 4 1\nTYPE U F F F U F U\n\
                  COUNT 0 1 1 1 4 1 0\nPOINTS 2";
    let binary = pcd(header, "binary", floats(&[1., 2., 3., 0., 7., 4., 5., -6.5, 0., 8.]));
    let text = pcd(header, "ascii", "1 2 3 0 0 0 0 7\r\n4 5 -6.5 0 0 0 0 8\r\n");
    for file in [binary, text] {
        let cloud = cloud("a.pcd", file).unwrap();
        assert_eq!((cloud.points, cloud.intensity), (POINTS.to_vec(), Some(vec![7.0, 8.0])));
    }
}

#[test]
fn a_compressed_organised_pcd_of_doubles_is_read() {
    let header = "FIELDS x y z\nSIZE 8 8 8\nTYPE F F F\nWIDTH 1\nHEIGHT 2";
    let columns = [1.0, 4.0, 2.0, 5.0, 3.0, -6.5].map(f64::to_le_bytes).concat();
    let file = pcd(header, "binary_compressed", packed(&columns));
    assert_eq!(cloud("a.PCD", file).unwrap().points, POINTS);
}

#[test]
fn a_back_reference_may_overlap_what_it_writes() {
    // Four literal bytes, then 20 bytes copied from four back.
    let stream = [&[3][..], &1.5_f32.to_le_bytes(), &[7 << 5, 11, 3]].concat();
    let body = [&8_u32.to_le_bytes(), &24_u32.to_le_bytes(), &stream[..]].concat();
    let file = pcd("FIELDS x y z\nPOINTS 2", "binary_compressed", body);
    assert_eq!(cloud("a.pcd", file).unwrap().points, [[1.5; 3]; 2]);
}

#[test]
fn points_are_measured_from_the_viewpoint() {
    let file = pcd("FIELDS x y z\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS 1", "ascii", "4 5 6");
    let cloud = cloud("a.pcd", file).unwrap();
    assert_eq!((cloud.origin, cloud.points), (Origin::Sensor([1., 2., 3.].into()), vec![[3.0; 3]]));
}

#[test]
fn a_viewpoint_far_from_the_points_is_not_taken_off() {
    let file = pcd("FIELDS x y z\nVIEWPOINT 5e5 6e6 0 1 0 0 0\nPOINTS 1", "ascii", "4 5 6");
    assert_eq!(cloud("a.pcd", file).unwrap(), PointCloud::new(vec![[4.0, 5.0, 6.0]]));
}

#[test]
fn map_coordinates_lose_nothing_even_among_empty_beams() {
    let cloud = cloud("a.xyz", "0 0 0\n500000.123 6000000.456 12.789\n500020 6000010 11").unwrap();
    assert!(matches!(cloud.origin, Origin::Map(_)));
    assert_abs_diff_eq!(cloud.position(1).y, 6_000_000.456, epsilon = 1e-5);
}

#[test]
fn a_given_sensor_position_replaces_the_map_origin() {
    let scratch = Scratch::new();
    let sensor = [500_000.0, 6_000_000.0, 10.0];
    let coordinates = Coordinates { sensor_position: Some(sensor), ..Coordinates::default() };
    let cloud = read_cloud(scratch.file("a.xyz", "500001 6000002 13"), &coordinates).unwrap();
    assert_eq!((cloud.origin, cloud.points[0]), (Origin::Sensor(sensor.into()), POINTS[0]));
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let claim = |count, encoding, body: &[u8]| {
        cloud("a.pcd", pcd(&format!("FIELDS x y z\nPOINTS {count}"), encoding, body))
    };
    let one = floats(&[1.0; 3]);
    assert_fails_with(
        claim(30_000_000, "binary", &one),
        "claims 30000000 points, the file holds 1",
    );
    assert_fails_with(claim(30_000_000, "ascii", b"1 2 3"), "the file holds 1");
    assert_fails_with(claim(30_000_000, "binary_compressed", &packed(&one)), "the file holds 1");
    assert_fails_with(claim(u64::MAX, "binary", &one), "more than the limit");
    let bomb = [1, 360_000_000, 0].map(u32::to_le_bytes).concat();
    assert_fails_with(claim(30_000_000, "binary_compressed", &bomb), "damaged");
}

#[test]
fn a_file_over_the_size_limit_is_refused_unread() {
    let scratch = Scratch::new();
    let path = scratch.path().join("a.bin");
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 16).unwrap();
    assert_fails_with(read_cloud(path, &Coordinates::default()), "larger than the limit");
}

#[test]
fn kitti_and_nuscenes_floats_are_told_apart() {
    let points: Vec<[f32; 3]> = (0..80).map(|i| [i as f32 + 0.5, -1.25, 0.75]).collect();
    let bytes = |extra: &[f32]| {
        floats(&points.iter().flat_map(|p| [p, extra].concat()).collect::<Vec<_>>())
    };
    assert_eq!(cloud("a.bin", bytes(&[0.0])).unwrap().points, points);
    assert_eq!(cloud("a.pcd.bin", bytes(&[9.0, 0.5])).unwrap().points, points);
    assert_eq!(cloud("renamed.bin", bytes(&[9.0, 31.0])).unwrap().points, points);
    assert_fails_with(cloud("a.bin", &bytes(&[0.0])[..1260]), "cut off");
}

#[test]
fn a_ply_may_have_any_comment_and_property_names() {
    let file = b"ply\nformat ascii 1.0\ncomment caf\xe9\nelement vertex 1\nproperty double x\n\
        property double y\nproperty double z\nproperty float scalar_Roughness_(0.5)\n\
        property ushort scalar_Intensity\nend_header\n1 2 3 4 5\n";
    let cloud = cloud("a.ply", file).unwrap();
    assert_eq!((cloud.points, cloud.intensity), (vec![POINTS[0]], Some(vec![5.0])));
}

#[test]
fn ply_vertices_are_read_behind_faces_in_every_encoding() {
    let file = |format: &str, body: &[u8]| {
        let header = format!(
            "ply\r\nformat {format} 1.0\r\nelement face 1\r\nproperty list uchar uchar vertex_indices\r\n\
             element vertex 2\r\nproperty float x\r\nproperty float y\r\nproperty float z\r\nend_header\r\n"
        );
        cloud("a.ply", [header.as_bytes(), body].concat())
    };
    let binary = |bytes: fn(f32) -> [u8; 4]| {
        [2, 0, 1]
            .into_iter()
            .chain(POINTS.concat().into_iter().flat_map(bytes))
            .collect::<Vec<u8>>()
    };
    assert_eq!(file("ascii", b"2 0 1\n1 2 3\n4 5 -6.5\n").unwrap().points, POINTS);
    assert_eq!(file("binary_little_endian", &binary(f32::to_le_bytes)).unwrap().points, POINTS);
    assert_eq!(file("binary_big_endian", &binary(f32::to_be_bytes)).unwrap().points, POINTS);
    assert_fails_with(
        file("ascii", b"2 0 1\n1 2 3\n4 five 6\n"),
        "line 12: y (column 2) is `five`",
    );
    assert_fails_with(
        file("binary_big_endian", &binary(f32::to_be_bytes)[..20]),
        "the file holds 1",
    );
}

#[test]
fn labels_follow_each_point_and_must_match_the_cloud() {
    let scratch = Scratch::new();
    let (path, cloud) = (scratch.path().join("a.pcd"), PointCloud::new(POINTS.to_vec()));
    write_pcd(&path, &cloud, &[("label", &[40, 48])]).unwrap();
    let written = std::fs::read(&path).unwrap();
    assert!(written.starts_with(b"VERSION 0.7\nFIELDS x y z label\nSIZE 4 4 4 4\nTYPE F F F U\n"));
    assert!(written.ends_with(&[floats(&POINTS[1]), 48_u32.to_le_bytes().into()].concat()));

    assert_fails_with(write_pcd(&path, &cloud, &[("label", &[40])]), "1 values for 2 points");
    assert_fails_with(write_pcd(&path, &cloud, &[("x", &[1, 2])]), "is taken");
    assert_eq!(std::fs::read(&path).unwrap(), written);
}

proptest! {
    #![proptest_config(cases(32))]

    #[test]
    fn a_written_cloud_reads_back(
        points in prop::collection::vec(prop::array::uniform3(-200.0_f32..200.0), 1..50),
        sensor in prop::sample::select(vec![[0.0; 3], [5e5, 6e6, 80.0]]),
    ) {
        let scratch = Scratch::new();
        let path = scratch.path().join("a.pcd");
        let intensity = Some(points.iter().map(|point| point[0].abs()).collect());
        let cloud = PointCloud { points, intensity, origin: Origin::Sensor(sensor.into()) };
        write_pcd(&path, &cloud, &[]).unwrap();
        let read = read_cloud(&path, &Coordinates::default()).unwrap();
        prop_assert_eq!((read.origin, &read.intensity), (cloud.origin, &cloud.intensity));
        assert_abs_diff_eq!(read.points.as_flattened(), cloud.points.as_flattened(), epsilon = 1e-6);
    }
}
