use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use perception::camera::{
    CameraConfig, Source, StereoOutput, StereoPair, StereoPipeline, stereo_clusterer,
};
use perception::pointnet::PointClassifier;
use perception::sim::{Actor, Kind, Mount, StereoConfig, StereoFrame, StereoSim, WorldConfig};
use perception::stereo_track::{CloudDetector, PlacerConfig};
use perception::{
    Box3, Class, Depth, Detection, Image, ImageBox, ImageSize, Plane, Sighting, StereoCalibration,
};

use crate::time;

const SIZE: ImageSize = ImageSize::new(512, 256);

/// A camera that moves at 1 m/s towards someone who crosses at 1.2 m/s, 9 m ahead.
static FRAMES: LazyLock<Vec<StereoFrame>> =
    LazyLock::new(|| render(Actor::new(Kind::Adult, [[0.0, 9.0, -1.0], [5.0, 9.0, 5.0]]), 15));

fn render(actor: Actor, frames: usize) -> Vec<StereoFrame> {
    let config = StereoConfig {
        size: SIZE,
        focal_length: 500.0,
        speed: 1.0,
        mount: Mount::at_height(1.6),
        world: WorldConfig::open_ground(vec![actor]),
        ..Default::default()
    };
    StereoSim::new(config).unwrap().take(frames).collect()
}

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
fn a_car_keeps_its_place_size_and_heading_between_key_frames() {
    let car = Actor::new(Kind::Car, [[0.0, 14.0, 0.0], [5.0, 19.0, 1.0]]);
    let frames = render(car, 3);
    let mut pipeline = pipeline(CameraConfig::default());
    let truth = &frames[0].objects[0];
    let detection = Detection::new(truth.image_box.unwrap()).with_class(Class::Car);
    let first = Sighting { body: Some(truth.track.shape), ..detection.into() };
    let sources = [Source::Sightings(vec![first]), Source::Flow, Source::Flow];
    for (frame, source) in frames.iter().zip(sources) {
        let found = pipeline.process_from(&pair(frame), source).unwrap().tracks()[0].shape;
        let truth = frame.objects[0].track.shape;
        assert_abs_diff_eq!(found.center.xy(), truth.center.xy(), epsilon = 0.8);
        assert_abs_diff_eq!(found.size.xy(), truth.size.xy(), epsilon = 0.3);
        assert_abs_diff_eq!(found.yaw, truth.yaw, epsilon = 0.01);
    }
}

#[test]
fn what_unequal_principal_points_put_at_negative_disparities_is_found() {
    const OFFSET: usize = 40;
    let mut calibration = StereoCalibration::ideal(SIZE, 500.0, 0.54);
    calibration.right.m13 += OFFSET as f64;
    let mut pipeline = StereoPipeline::builder(calibration).build().unwrap();
    let output = last(|frame| {
        let right = Image::from_fn(SIZE, |x, y| frame.right[(x.saturating_sub(OFFSET), y)]);
        pipeline.process(&StereoPair::new(frame.time, &frame.left, &right)).unwrap()
    });
    let truth = FRAMES[14].objects[0].track.shape;
    assert_abs_diff_eq!(output.tracks()[0].shape.center, truth.center, epsilon = 0.15);
}

#[test]
fn a_track_names_the_sighting_that_fed_it_although_others_were_dropped() {
    let place = PlacerConfig { min_depth: 2.0, ..Default::default() };
    let mut pipeline = pipeline(CameraConfig { place, ..Default::default() });
    let walker = Sighting::from(Detection::new(FRAMES[0].objects[0].image_box.unwrap()));
    let too_near = Sighting { body: Some(Box3::point([1.0, 0.0, 0.0])), ..walker.clone() };
    let mut fed_by = |frame, source| {
        pipeline.process_from(&pair(&FRAMES[frame]), source).unwrap().tracks()[0].detection
    };
    assert_eq!(fed_by(0, Source::Sightings(vec![too_near, walker])), Some(1));
    assert_eq!(fed_by(1, Source::Flow), None);
}

#[test]
fn a_recording_whose_clock_was_reset_can_be_repaired() {
    let mut pipeline = pipeline(CameraConfig { offline: true, ..Default::default() });
    for _ in 0..2 {
        last(|frame| pipeline.process(&pair(frame)).unwrap());
        pipeline.reset();
    }
    let frames = pipeline.finish().unwrap();
    assert_eq!(frames.len(), 30);
    assert_eq!([14, 29].map(|frame| frames[frame].tracks()[0].id.0), [1, 2]);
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

#[test]
fn an_absurd_focal_length_gives_the_detector_no_candidates() {
    let stages = (Box::new(stereo_clusterer()), Box::new(PointClassifier::embedded()));
    let mut detector = CloudDetector::new(Default::default(), stages.0, stages.1).unwrap();
    let (map, calibration) =
        (Image::filled(SIZE, 20.0), &StereoCalibration::ideal(SIZE, 1e30, 0.5));
    let depth = Depth { disparity: map.view(), calibration, ground: Some(Plane::horizontal(-1.5)) };
    assert!(detector.candidates(&depth).unwrap().is_empty());
}
