//! Calibration files, images, disparity maps and flow fields.

use approx::assert_relative_eq;
use perception_core::nalgebra::{Rotation3, Vector3};
use perception_core::{Distortion, Image, ImageSize, StereoCalibration};
use perception_io::Result;
use perception_io::camera::*;
use proptest::prelude::*;

use crate::scratch::{Scratch, assert_fails_with, cases, floats};

const KITTI: &str = "P0: 1 0 0 0 0 1 0 0 0 0 1 0\n\
    P2: 7e+02 0 600 40 0 700 180 0 0 0 1 0\n\
    P3: 700 0 600 -338 0 700 180 0 0 0 1 0\n\
    R0_rect: 0 1 0 -1 0 0 0 0 1\n\
    Tr_velo_to_cam: 1 0 0 5 0 1 0 6 0 0 1 7\n";

const MIDDLEBURY: &str = "cam0=[1000 0 290; 0 1000 250; 0 0 1]\ncam1=[1000 0 320; 0 1000 250; 0 0 1]\n\
    doffs=30\nbaseline=200\nwidth=740\nheight=500\n";

fn calibration(text: &str) -> Result<StereoCalibration> {
    read_calibration(Scratch::new().file("calib.txt", text))
}

fn opencv(matrices: &[(&str, &str)]) -> String {
    let matrix = |(name, data): &(&str, &str)| {
        format!("{name}: !!opencv-matrix\n   rows: 1\n   cols: 1\n   dt: d\n   data: [ {data} ]\n")
    };
    format!("%YAML:1.0\n---\n{}", matrices.iter().map(matrix).collect::<String>())
}

fn intrinsics() -> String {
    let (matrix, distortion) =
        ("500., 0., 320., 0., 500.,\n       240., 0., 0., 1.", "-0.2, 0.1, 0., 0., 0.");
    opencv(&[("M1", matrix), ("D1", distortion), ("M2", matrix), ("D2", distortion)])
}

fn ros(model: &str, shift: f64) -> String {
    format!(
        "image_width: 640\nimage_height: 480\ncamera_name: a\ncamera_matrix:\n  rows: 3\n  cols: 3\n  \
         data: [500, 0, 320, 0, 500, 240, 0, 0, 1]\ndistortion_model: {model}\ndistortion_coefficients:\n  \
         data:\n  - 0.1\n  - 0.2\n  - 0.3\n  - 0.4\nrectification_matrix:\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n\
         projection_matrix:\n  data: [450, 0, 320, {shift}, 0, 450, 240, 0, 0, 0, 1, 0]\n"
    )
}

#[test]
fn kitti_calibration_reads_alike_in_every_spelling() {
    let clean = calibration(KITTI).unwrap();
    assert_eq!((clean.left.m11, clean.right.m14), (700.0, -338.0));
    assert_eq!(clean.lidar_to_camera.unwrap().column(3), Vector3::new(6.0, -5.0, 7.0));
    for text in [
        KITTI.replace("R0_rect:", "R_rect").replace("Tr_velo_to_cam:", "Tr_velo_cam"),
        KITTI.replace('\n', "  \r\n\r\n"),
        format!("\u{feff}calib_time: 09-Jan-2012 13:58:50\n{}", KITTI.replace(' ', "\t")),
    ] {
        assert_eq!(calibration(&text).unwrap(), clean);
    }
}

#[test]
fn kitti_raw_calibration_has_lenses_and_both_sizes() {
    let camera = |n: u8| {
        format!(
            "S_0{n}: 1.392e+03 5.12e+02\nK_0{n}: 950 0 690 0 950 240 0 0 1\nD_0{n}: -0.3 0.2 0 0 0.{n}\n\
             S_rect_0{n}: 1224 370\nR_rect_0{n}: 1 0 0 0 1 0 0 0 1\nP_rect_0{n}: 700 0 600 -{n} 0 700 180 0 0 0 1 0\n"
        )
    };
    let read = calibration(&(camera(2) + &camera(3))).unwrap();
    let [left, right] = read.lenses.unwrap();
    assert_eq!(
        (read.size, left.size),
        (Some(ImageSize::new(1224, 370)), Some(ImageSize::new(1392, 512)))
    );
    assert_eq!(
        right.distortion,
        Distortion::RadialTangential([-0.3, 0.2, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0])
    );
}

#[test]
fn a_written_calibration_reads_back() {
    let scratch = Scratch::new();
    let (path, ideal) = (
        scratch.path().join("calib.txt"),
        StereoCalibration::ideal(ImageSize::new(641, 480), 512.3, 0.12),
    );
    write_kitti_calibration(&path, &ideal).unwrap();
    assert_eq!(
        StereoCalibration { lidar_to_camera: None, ..read_calibration(&path).unwrap() },
        ideal
    );
}

#[test]
fn middleburys_baseline_is_in_millimetres() {
    let read = calibration(MIDDLEBURY).unwrap();
    assert_eq!(
        (read.right.m13, read.right.m14, read.size),
        (320.0, -200.0, Some(ImageSize::new(740, 500)))
    );
}

#[test]
fn opencv_extrinsics_are_turned_into_a_rectification() {
    let scratch = Scratch::new();
    let extrinsics = opencv(&[("R", "0.01, -0.03, 0.02"), ("T", "-0.12, 0.004, 0.003")]);
    let read = read_calibration_pair(
        scratch.file("in.yml", intrinsics()),
        scratch.file("ex.yml", extrinsics),
    )
    .unwrap();
    let [left, right] = read.lenses.unwrap().map(|lens| lens.rectification);
    let (point, translation) = (Vector3::new(1.0, -0.5, 4.0), Vector3::new(-0.12, 0.004, 0.003));
    let in_right = Rotation3::new(Vector3::new(0.01, -0.03, 0.02)) * point + translation;
    assert_relative_eq!(
        left * point - right * in_right,
        Vector3::x() * translation.norm(),
        epsilon = 1e-12
    );
    assert_relative_eq!(read.right.m14, -500.0 * translation.norm());
}

#[test]
fn opencv_projections_are_taken_as_given() {
    let (turn, projection) = ("1, 0, 0, 0, 1, 0, 0, 0, 1", |x: i32| {
        format!("400, 0, 300, {x}, 0, 400, 200, 0, 0, 0, 1, 0")
    });
    let rest =
        opencv(&[("R1", turn), ("R2", turn), ("P1", &projection(0)), ("P2", &projection(-48))]);
    let read = calibration(
        &(intrinsics() + "imageSize: [ 640, 480 ]\n" + &rest["%YAML:1.0\n---\n".len()..]),
    )
    .unwrap();
    assert_eq!(
        (read.left.m14, read.right.m14, read.size),
        (0.0, -48.0, Some(ImageSize::new(640, 480)))
    );
    assert_eq!(read.lenses.unwrap()[1].intrinsics.m23, 240.0);
}

#[test]
fn ros_calibration_comes_from_two_files() {
    let scratch = Scratch::new();
    let (left, right) = (
        scratch.file("left.yaml", ros("equidistant", 0.0)),
        scratch.file("right.yaml", ros("plumb_bob", -54.0)),
    );
    let read = read_calibration_pair(&left, &right).unwrap();
    assert_eq!((read.right.m14, read.size), (-54.0, Some(ImageSize::new(640, 480))));
    assert_eq!(read.lenses.unwrap()[0].distortion, Distortion::Fisheye([0.1, 0.2, 0.3, 0.4]));
    assert_fails_with(read_calibration(&left), "give the left and the right file");
    assert_fails_with(
        read_calibration_pair(&left, scratch.file("odd.yaml", ros("omni", 0.0))),
        "line 8: `distortion_model` is `omni`",
    );
}

#[test]
fn a_faulty_calibration_names_the_line_and_the_value() {
    for (text, cause) in [
        (KITTI.replace("-338", "-338,5"), "line 3: `P3` holds `-338,5`"),
        (KITTI.replace("-338", "nan"), "not a finite number"),
        (KITTI.replace(" -338", ""), "line 3: `P3` has 11 numbers, but needs 12"),
        (KITTI.replace("P3", "P4"), "`P3` or `P_rect_03` is missing"),
        (format!("{KITTI}P2: 1\n"), "line 6: `P2` differs from the one on line 2"),
        (MIDDLEBURY.replace("740", "-1"), "`width` is -1, which is not an image size"),
        (intrinsics(), "`T` is missing"),
        (String::new(), "not a stereo calibration"),
    ] {
        assert_fails_with(calibration(&text), cause);
    }
}

#[test]
fn pfm_is_stored_from_the_bottom_row_up() {
    let scratch = Scratch::new();
    let path = scratch
        .file("a.pfm", [b"Pf\n1 3\n-0.004\n", &floats(&[f32::INFINITY, 2.0, 300.5])[..]].concat());
    let map = read_pfm(&path).unwrap();
    assert_eq!([0, 1, 2].map(|y| map.known(0, y)), [Some(300.5), Some(2.0), None]);
    write_pfm(&path, map.view()).unwrap();
    assert_eq!(
        std::fs::read(&path).unwrap(),
        [b"Pf\n1 3\n-1\n", &floats(&[f32::INFINITY, 2.0, 300.5])[..]].concat()
    );
}

#[test]
fn flo_marks_huge_values_unknown() {
    let bytes = [b"PIEH\x02\0\0\0\x01\0\0\0", &floats(&[1.5, -2.0, 1.7e9, 0.0])[..]].concat();
    let flow = read_flo(Scratch::new().file("a.flo", bytes)).unwrap();
    assert!(flow[(0, 0)] == [1.5, -2.0] && flow[(1, 0)][1].is_nan());
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let scratch = Scratch::new();
    assert_fails_with(read_pfm(scratch.file("a.pfm", "Pf\n99999 99999\n-1\n")), "99999x99999");
    assert_fails_with(
        read_pfm(scratch.file("a.pfm", "Pf\n9 9\n-1\nabcd")),
        "81 pixels, but 1 were given",
    );
}

#[test]
fn frames_are_paired_in_natural_order() {
    let (left, right) = (Scratch::new(), Scratch::new());
    for name in ["10.png", "2.JPG", "._2.JPG"] {
        left.file(name, "");
        right.file(name, "");
    }
    left.file("times.txt", "");
    let pairs = list_pairs(left.path(), right.path()).unwrap();
    assert_eq!(
        pairs,
        ["2.JPG", "10.png"].map(|name| [left.path().join(name), right.path().join(name)])
    );
    left.file("1.png", "");
    assert_fails_with(list_pairs(left.path(), right.path()), "holds 3 image(s)");
    right.file("11.png", "");
    assert_fails_with(list_pairs(left.path(), right.path()), "missing on one side");
}

#[cfg(feature = "image")]
#[test]
fn images_and_kitti_disparities_read_back() {
    let scratch = Scratch::new();
    let path = scratch.path().join("a.png");
    let image = Image::from_fn(ImageSize::new(5, 3), |x, y| [50 * x as u8, 80 * y as u8, 7]);
    write_rgb(&path, image.view()).unwrap();
    assert_eq!(
        (read_rgb(&path).unwrap(), read_gray(&path).unwrap()),
        (image.clone(), image.to_gray())
    );
    assert_fails_with(read_kitti_disparity(&path), "16-bit grey");

    let row =
        |values: &[f32]| Image::new(ImageSize::new(values.len(), 1), values.to_vec()).unwrap();
    write_kitti_disparity(&path, row(&[0.0, f32::NAN, 37.25]).view()).unwrap();
    assert_fails_with(write_kitti_disparity(&path, row(&[256.0]).view()), "not 256");
    let map = read_kitti_disparity(&path).unwrap();
    assert_eq!([0, 1, 2].map(|x| map.known(x, 0)), [Some(1.0 / 256.0), None, Some(37.25)]);
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn no_damage_to_a_camera_file_causes_a_panic(
        mut bytes in prop::sample::select(vec![
            KITTI.into(),
            MIDDLEBURY.into(),
            ros("plumb_bob", 0.0).into_bytes(),
            (intrinsics() + "R: [0, 0, 0.1]\nT: [-1, 0, 0]\n").into_bytes(),
            b"Pf\n1 2\n-1\n12345678".to_vec(),
            b"PIEH\x01\0\0\0\x01\0\0\x0012345678".to_vec(),
        ]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        let scratch = Scratch::new();
        let path = scratch.file("damaged", bytes);
        let errors = [read_calibration_pair(&path, &path).err(), read_pfm(&path).err(), read_flo(&path).err()];
        prop_assert!(errors.iter().flatten().all(|error| error.to_string().contains("damaged")));
    }
}
