//! The accuracy figures on real data. Run with `PERCEPTION_DATA` set and `--ignored`.

use perception_bench_stereo::data;
use perception_bench_stereo::disparity::Pair;
use perception_bench_stereo::scene::Scene;
use perception_core::{FlowField, ImageSize};
use perception_io::camera::{read_calibration, read_flo, read_gray, read_kitti_flow};
use perception_metrics::{PixelError, Tolerance};
use stereo_geom::{Error, Rectifier, SemiGlobalMatcher, StereoRig};
use stereo_track::{CornerConfig, CornerDetector, FlowConfig, OpticalFlow, Pyramid};

/// The mean D1 of OpenCV's best mode on these pairs.
const OPENCV_D1: f64 = 0.116;

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn kitti_d1_is_under_three_quarters_of_opencvs() {
    let (pairs, mut matcher) = (Pair::kitti().unwrap(), SemiGlobalMatcher::default());
    let scores: Vec<_> = pairs.iter().map(|pair| pair.score(&mut matcher).unwrap()).collect();
    let d1 = scores.iter().map(|score| score.bad).sum::<f64>() / scores.len() as f64;
    let density = scores.iter().map(|score| score.density).sum::<f64>() / scores.len() as f64;
    assert!(d1 <= 0.75 * OPENCV_D1 && density > 0.85, "D1 {d1}, density {density}");
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_same_defaults_serve_middlebury() {
    for pair in Pair::middlebury().unwrap() {
        let score = pair.score(&mut SemiGlobalMatcher::default()).unwrap();
        assert!(score.bad < 0.08 && score.density > 0.93, "{}: {}", pair.name, score.bad);
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn every_real_pair_is_noticed_when_swapped() {
    for pair in Pair::kitti().unwrap().into_iter().chain(Pair::middlebury().unwrap()) {
        let result = SemiGlobalMatcher::default().compute(pair.right.view(), pair.left.view());
        assert!(matches!(result, Err(Error::Swapped { .. })), "{}", pair.name);
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_pedestrian_is_placed_within_20_cm_from_a_box() {
    let scene = Scene::load("000000").unwrap();
    assert!(scene.offset(&scene.labels[0]).unwrap() <= 0.2);
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_plane_is_within_10_cm_of_the_lidars_road() {
    for (name, reach) in [("000000", 10.0), ("000001", 24.0)] {
        let heights = Scene::load(name).unwrap().road_heights();
        assert!(
            heights.last().unwrap().0 >= reach
                && heights.iter().all(|(_, height)| height.abs() <= 0.1),
            "{heights:?}"
        );
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn flow_errs_less_than_opencv_with_the_same_backward_check() {
    let path = |name: &str| data(&format!("optical-flow/{name}")).unwrap();
    let check = |frames: [&str; 2], truth: FlowField, opencv: f64, density: f64| {
        let images = frames.map(|name| read_gray(path(name)).unwrap());
        let corners =
            CornerDetector::new(CornerConfig::default()).unwrap().detect(images[0].view(), None);
        let points: Vec<_> = corners.iter().map(|corner| corner.position).collect();
        let [from, to] = images.map(|image| Pyramid::new(image.view()));
        let ends =
            OpticalFlow::new(FlowConfig::default()).unwrap().track(&from, &to, &points).unwrap();
        let moves = points
            .iter()
            .zip(ends)
            .map(|([x, y], end)| end.ok().map(|end| [end[0] - x, end[1] - y]));
        let mut errors = PixelError::new(Tolerance::KITTI);
        errors
            .push_flow(points.iter().map(|&[x, y]| truth[(x as usize, y as usize)]), moves)
            .unwrap();
        assert!(errors.mean_error() <= opencv && errors.density() >= density, "{errors:?}");
    };
    check(
        ["kitti/frame1.png", "kitti/frame2.png"],
        read_kitti_flow(path("kitti/flow_gt.png")).unwrap(),
        0.99,
        0.55,
    );
    check(
        ["RubberWhale/frame10.png", "RubberWhale/frame11.png"],
        read_flo(path("RubberWhale/flow10.flo")).unwrap(),
        0.165,
        0.98,
    );
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn real_calibrations_make_rigs() {
    let read = |name: &str| read_calibration(data(name).unwrap()).unwrap();
    let raw = read("kitti-tracking/calib_cam_to_cam_2011_09_28.txt");
    assert_eq!(raw.left, read("kitti-object/calib/000000.txt").left);
    assert!(Rectifier::new(&raw, ImageSize::new(1392, 512)).unwrap().is_some());
    for sequence in 0..21 {
        let rig =
            StereoRig::new(&read(&format!("kitti-tracking/calib/{sequence:04}.txt"))).unwrap();
        assert!(
            (rig.baseline() - 0.535).abs() < 0.01
                && rig.check_size(ImageSize::new(1242, 375)).is_ok()
        );
    }
    let motorcycle = StereoRig::new(&read("middlebury-stereo/Motorcycle/calib.txt")).unwrap();
    assert!((motorcycle.depth(40.0).unwrap() - 0.193001 * 999.421 / (40.0 + 32.778)).abs() < 1e-9);
}
