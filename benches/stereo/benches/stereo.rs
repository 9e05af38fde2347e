//! Each stereo stage on one KITTI frame. Needs `PERCEPTION_DATA`.

use criterion::{Criterion, criterion_group, criterion_main};
use perception_bench_stereo::data;
use perception_core::{GrayImage, ImageBox, ImageSize};
use perception_io::camera::{read_calibration, read_gray};
use stereo_geom::{
    GroundConfig, GroundEstimator, Locator, LocatorConfig, ObstacleConfig, ObstacleMasks,
    Rectifier, SemiGlobalMatcher, Side, StereoCloud, StereoRig,
};

fn stages(criterion: &mut Criterion) {
    let Ok(folder) = data("kitti-object") else { return eprintln!("PERCEPTION_DATA is not set") };
    let [left, right] =
        [2, 3].map(|camera| read_gray(folder.join(format!("image_{camera}/000000.png"))).unwrap());
    let calibration =
        read_calibration(data("kitti-tracking/calib_cam_to_cam_2011_09_28.txt").unwrap()).unwrap();
    let (rig, person) =
        (StereoRig::new(&calibration).unwrap(), ImageBox::from_corner(712.0, 143.0, 98.0, 165.0));
    let mut matcher = SemiGlobalMatcher::default();
    let map = matcher.compute(left.view(), right.view()).unwrap();
    let mut time = |name: &str, work: &mut dyn FnMut()| {
        criterion.bench_function(name, |bencher| bencher.iter(&mut *work));
    };

    let mut output = map.clone();
    for (name, region) in [("match", left.size().bounds()), ("match one person", person)] {
        time(name, &mut || {
            matcher.compute_regions(left.view(), right.view(), &[region], &mut output).unwrap()
        });
    }
    let (raw, mut rectified) =
        (GrayImage::filled(ImageSize::new(1392, 512), 9), GrayImage::default());
    let rectifier = Rectifier::new(&calibration, raw.size()).unwrap().unwrap();
    time("rectify", &mut || rectifier.rectify(Side::Left, raw.view(), &mut rectified).unwrap());
    let mut ground = GroundEstimator::new(rig.clone(), GroundConfig::default()).unwrap();
    time("ground", &mut || assert!(ground.update(map.view()).is_some()));
    time("obstacles", &mut || {
        assert!(ObstacleMasks::new(&rig, map.view(), &ObstacleConfig::default()).is_ok())
    });
    let mut cloud = StereoCloud::default();
    time("cloud", &mut || cloud.refill(&rig, map.view(), 1, 40.0));
    let mut locator = Locator::new(rig.clone(), LocatorConfig::default()).unwrap();
    time("locate", &mut || assert!(locator.in_box(map.view(), &person, None).is_some()));
}

criterion_group!(benches, stages);
criterion_main!(benches);
