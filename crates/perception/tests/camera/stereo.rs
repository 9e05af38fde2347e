use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use perception::camera::{CameraConfig, Source, StereoOutput, StereoPair, StereoPipeline};
use perception::sim::{Actor, Kind, Mount, StereoConfig, StereoFrame, StereoSim, WorldConfig};
use perception::{Class, Detection, Image, ImageBox, ImageSize, StereoCalibration};

use crate::time;

const SIZE: ImageSize = ImageSize::new(512, 256);

/// A camera that moves at 1 m/s towards someone who crosses at 1.2 m/s, 9 m ahead.
static FRAMES: LazyLock<Vec<StereoFrame>> = LazyLock::new(|| {
    let world = WorldConfig::open_ground(vec![Actor::new(
        Kind::Adult,
        [[0.0, 9.0, -1.0], [5.0, 9.0, 5.0]],
    )]);
    let config = StereoConfig {
        size: SIZE,
        focal_length: 500.0,
        speed: 1.0,
        mount: Mount::at_height(1.6),
        world,
        ..Default::default()
    };
    StereoSim::new(config).unwrap().take(15).collect()
});

fn pipeline(config: CameraConfig) -> StereoPipeline {
    StereoPipeline::builder(StereoCalibration::ideal(SIZE, 500.0, 0.54))
        .config(config)
        .build()
        .unwrap()
}

fn pair(frame: &StereoFrame) -> StereoPair<'_> {
    StereoPair::new(frame.time, &frame.left, &frame.right)
}

fn last(process: impl FnMut(&StereoFrame) -> StereoOutput) -> StereoOutput {
    FRAMES.iter().map(process).reduce(|_, output| output).unwrap()
}

#[test]
fn a_walker_gets_boxes_in_both_images_a_foot_point_and_a_velocity() {
    for key_frames in [1, 3] {
        let mut pipeline = pipeline(CameraConfig { key_frames, ..Default::default() });
        let output = last(|frame| pipeline.process(&pair(frame)).unwrap());
        let ([track], [outline]) = (output.tracks(), output.outlines()) else {
            panic!("{:?}", output.tracks())
        };
        let truth = &FRAMES[14].objects[0];
        assert_eq!((track.id.0, &track.class), (1, &Class::Pedestrian));
        assert_abs_diff_eq!(track.shape.center, truth.track.shape.center, epsilon = 0.15);
        assert!(
            track.velocity.x < -0.6 && track.velocity_covariance.m11 > 0.0,
            "{}",
            track.velocity
        );
        assert!(outline.left.iou(&truth.image_box.unwrap()) > 0.5);
        assert_abs_diff_eq!(
            outline.left.left - outline.right.left,
            270.0 / truth.track.shape.center.x,
            epsilon = 1.0
        );
        assert_abs_diff_eq!(
            outline.foot.unwrap().position.z,
            truth.track.shape.bottom(),
            epsilon = 0.05
        );
    }
}

#[test]
fn with_poses_tracks_are_in_the_world() {
    let mut pipeline = pipeline(CameraConfig::default());
    let output = last(|frame| pipeline.process(&pair(frame).with_pose(frame.pose)).unwrap());
    let (track, truth) = (&output.tracks()[0], &FRAMES[14].world_truth(0.0, 100.0)[0]);
    assert_abs_diff_eq!(track.shape.center, truth.shape.center, epsilon = 0.15);
    assert_abs_diff_eq!(track.velocity, truth.velocity, epsilon = 0.4);
}

#[test]
fn a_box_without_legs_or_mask_is_placed_and_drawn_down_to_the_feet() {
    let (frame, truth) = (&FRAMES[0], &FRAMES[0].objects[0]);
    let whole = truth.image_box.unwrap();
    let upper = Detection::new(ImageBox { bottom: whole.center().y, ..whole });
    let output = pipeline(CameraConfig::default())
        .process_from(&pair(frame), Source::Sightings(vec![upper.into()]))
        .unwrap();
    assert_abs_diff_eq!(output.tracks()[0].shape.center, truth.track.shape.center, epsilon = 0.2);
    assert_abs_diff_eq!(output.outlines()[0].left.bottom, whole.bottom, epsilon = 4.0);
}

#[test]
fn the_thesis_preset_draws_carried_boxes_three_to_one_and_repairs_afterwards() {
    let mut pipeline = pipeline(CameraConfig::thesis());
    let area = last(|frame| pipeline.process(&pair(frame)).unwrap()).outlines()[0].left;
    assert_abs_diff_eq!(area.height() / area.width(), 3.0, epsilon = 1e-6);
    let frames = pipeline.finish().unwrap();
    assert!(frames.len() == 15 && frames.iter().all(|frame| frame.tracks()[0].id.0 == 1));
}

#[test]
fn images_that_do_not_fit_are_refused_by_name_and_blank_ones_give_nothing() {
    let mut pipeline = pipeline(CameraConfig::default());
    let (small, blank) =
        (Image::filled(ImageSize::new(64, 48), [9; 3]), Image::filled(SIZE, [9; 3]));
    let mut message = |left, right| {
        pipeline.process(&StereoPair::new(time(0), left, right)).unwrap_err().to_string()
    };
    assert_eq!(message(&small, &small), "the images are 64x48, but the calibration is for 512x256");
    assert_eq!(message(&blank, &small), "the left image is 512x256 but the right one is 64x48");
    assert!(
        pipeline.process(&StereoPair::new(time(0), &blank, &blank)).unwrap().tracks().is_empty()
    );
}
