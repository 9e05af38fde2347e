//! The accuracy that docs/stereo.md claims.

use perception::camera::{CameraConfig, ImagePipeline};
use perception::detections::TrackJob;
use perception_bench_camera::pets::Pets;
use perception_bench_camera::{data, depths, pairs, rendered};

#[test]
#[ignore = "renders for half a minute"]
fn rendered_crossings_are_tracked() {
    let (seed, speed) = rendered::SEQUENCES[0];
    let [online, _] =
        &rendered::run(seed, speed, rendered::FRAMES, &[CameraConfig::default()]).unwrap()[0];
    let summary = online.scores().summary();
    assert!(
        summary.mota >= 0.85 && summary.idf1 >= 0.85 && online.mean_offset() <= 0.15,
        "{summary}"
    );
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn real_stereo_depths_are_tracked() {
    for (offline, least) in [(false, 0.38), (true, 0.43)] {
        let (summary, error) = depths::run(TrackJob { offline, ..TrackJob::default() }).unwrap();
        assert!(summary.hota >= least && error <= 0.25, "{summary} {error}");
    }
}

#[test]
#[ignore = "needs PERCEPTION_DATA, ffmpeg and ONNX Runtime"]
fn pets_is_tracked_with_stripes_with_flow_and_with_osnet() {
    let pets = Pets::load().unwrap();
    let run = |builder, key_frames, start| {
        let scores = pets
            .run(builder, CameraConfig { key_frames, ..Default::default() }, false, start)
            .unwrap();
        (scores.online.hota, scores.repaired.hota)
    };
    let every = run(ImagePipeline::builder(), 1, 0);
    assert!(every.0 >= 0.44 && every.1 >= 0.49, "{every:?}");
    let third = (0..3).map(|start| run(ImagePipeline::builder(), 3, start).0).sum::<f64>() / 3.0;
    assert!(every.0 - third < 0.03, "{every:?} {third}");
    let osnet =
        perception::models::embedder(data("models/osnet_x0_25_msmt17.onnx").unwrap()).unwrap();
    let learned = run(ImagePipeline::builder().boxed_embedder(osnet), 1, 0);
    assert!(learned.0 >= 0.48 && learned.1 >= 0.53, "{learned:?}");
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn the_built_in_detector_finds_kittis_pedestrian_and_follows_the_car_ahead() {
    let frame = pairs::pedestrian(CameraConfig::default()).unwrap();
    let (track, metres) = frame.nearest(&frame.labels[0]).unwrap();
    assert!(metres <= 0.3, "{track:?}");
    for frame in pairs::road(CameraConfig::default()).unwrap() {
        let (track, metres) = frame.nearest(&frame.labels[0]).unwrap();
        assert!(track.id.0 == 1 && metres <= 1.0, "{track:?}");
    }
}
