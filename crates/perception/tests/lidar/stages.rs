use perception::lidar::{ClustererChoice, FilterChoice, LidarError, TrackerChoice};
use perception::sim::{Actor, Kind, LidarSim};
use perception::{
    Cluster, Clusterer, Filter, Frame, LidarConfig, LidarPipeline, Origin, Prediction, Scan,
    StageError,
};

use crate::{open_ground, paths};

#[derive(Debug, thiserror::Error)]
#[error("out of coffee")]
struct OutOfCoffee;

struct FailsOnce(bool);

impl Clusterer for FailsOnce {
    fn cluster(&mut self, _: &Scan, _: &[Prediction]) -> Result<Vec<Cluster>, StageError> {
        if std::mem::take(&mut self.0) { Err(OutOfCoffee.into()) } else { Ok(Vec::new()) }
    }
}

struct KeepsTooMuch;

impl Filter for KeepsTooMuch {
    fn filter(&mut self, _: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        Ok(vec![3, u32::MAX])
    }
}

fn frame() -> Frame {
    LidarSim::new(open_ground(Vec::new())).unwrap().step().frame
}

#[test]
fn an_outside_stage_returns_its_own_error_and_the_pipeline_goes_on() {
    let mut pipeline = LidarPipeline::builder().clusterer(FailsOnce(true)).build().unwrap();
    let Err(LidarError::Stage { stage: "cluster", source }) = pipeline.process(&frame()) else {
        panic!()
    };
    assert!(source.is::<OutOfCoffee>());
    std::thread::spawn(move || pipeline.process(&frame()).unwrap()).join().unwrap();
}

#[test]
fn an_outside_stage_need_not_save_its_state_or_keep_its_indices_in_range() {
    let mut pipeline = LidarPipeline::builder().filter(KeepsTooMuch).build().unwrap();
    assert_eq!(pipeline.process(&frame()).unwrap().foreground(), [3]);
    assert!(pipeline.snapshot().unwrap_err().to_string().contains("KeepsTooMuch cannot save"));
}

#[test]
fn a_cloud_in_map_coordinates_without_its_sensor_is_refused() {
    let mut frame = frame();
    frame.cloud.origin = Origin::Map([6e5, 5e6, 0.0].into());
    assert!(matches!(
        LidarPipeline::builder().build().unwrap().process(&frame),
        Err(LidarError::SensorPosition(_))
    ));
}

#[test]
fn the_thesis_stages_track_a_walker_who_comes_after_the_calibration() {
    let filter = FilterChoice::MaxDistance(Default::default());
    let config = LidarConfig {
        filter,
        cluster: ClustererChoice::Dbscan(Default::default()),
        ..Default::default()
    };
    let paths = paths(
        open_ground(vec![Actor::new(Kind::Adult, [[5.5, 9.0, -4.0], [11.0, 9.0, 3.0]])]),
        config,
        10.0,
    );
    assert!(paths.len() == 1 && paths[0].len() > 30);
}

#[test]
fn the_learned_tracker_can_stand_in() {
    let config =
        LidarConfig { track: TrackerChoice::Learned(Box::default()), ..Default::default() };
    let paths = paths(
        open_ground(vec![Actor::new(Kind::Adult, [[2.0, 9.0, -4.0], [8.0, 9.0, 3.0]])]),
        config,
        7.0,
    );
    assert!(paths.len() == 1 && paths[0].len() > 40, "{paths:?}");
}
