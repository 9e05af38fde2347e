//! Made-up input of any size.

use std::f32::consts::TAU;

use perception::sim::{StereoConfig, StereoFrame, StereoSim};
use perception::tracking::BoxTracker;
use perception::{
    Detection, Frame, ImageSize, Point, PointCloud, StereoCalibration, Timestamp, Track,
};
use perception_bench_tracking::crowd;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Result;

/// The sensor's height above the floor, in metres.
const HEIGHT: f32 = 3.0;

pub fn random() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(7)
}

/// Each of `frames` with its time, at 10 Hz.
pub fn at_10_hz<T>(frames: &[T]) -> impl Iterator<Item = (Timestamp, &T)> {
    (0..).map(|frame| Timestamp::from_seconds(f64::from(frame) / 10.0)).zip(frames)
}

/// Upright blobs of a person's size, one after the other.
pub fn bodies(people: &[Detection], points_each: usize) -> Vec<Point> {
    let mut random = random();
    let places = people.iter().map(|person| person.shape.center.cast::<f32>());
    (places.flat_map(|place| std::iter::repeat_n(place, points_each)))
        .map(|place| {
            let [x, y] = [place.x, place.y].map(|middle| middle + random.random_range(-0.2..0.2));
            [x, y, random.random_range(0.0..1.7) - HEIGHT]
        })
        .collect()
}

/// Five seconds of a floor of 20,000 points, over which people of 100 walk from the second second on.
/// `density` multiplies the points.
pub fn yard(people: usize, density: usize) -> Vec<Frame> {
    let mut random = random();
    let mut floor: Vec<_> = (0..20_000 * density)
        .map(|_| (random.random_range(0.0..TAU), random.random_range(0.03..0.8_f32)))
        .collect();
    // As a spinning sensor gives them.
    floor.sort_by(|a, b| a.0.total_cmp(&b.0));
    let floor = floor.iter().map(|(turn, dip)| (turn.sin_cos(), HEIGHT / dip.tan()));
    let floor: Vec<_> = floor.map(|((y, x), range)| [range * x, range * y, -HEIGHT]).collect();
    let frame = |(time, people): (Timestamp, &Vec<Detection>)| {
        let people = bodies(people, if time.seconds() < 1.0 { 0 } else { 100 * density });
        Frame { time, cloud: PointCloud::new([&floor[..], &people].concat()), ..Frame::default() }
    };
    at_10_hz(&crowd(people)).map(frame).collect()
}

/// The tracks of a [`crowd`], frame by frame.
pub fn tracks(people: usize) -> Result<Vec<Vec<Track>>> {
    let mut tracker = BoxTracker::default();
    at_10_hz(&crowd(people)).map(|(time, seen)| Ok(tracker.update(time, seen)?)).collect()
}

/// A rig with `scale` times KITTI's pixels, and the same view and disparities.
pub fn rig(scale: usize) -> Result<StereoSim> {
    let (usual, zoom) = (StereoConfig::crossings(77), (scale as f64).sqrt());
    let side = |pixels: usize| (pixels as f64 * zoom) as usize;
    Ok(StereoSim::new(StereoConfig {
        size: ImageSize::new(side(usual.size.width), side(usual.size.height)),
        focal_length: usual.focal_length * zoom,
        baseline: usual.baseline / zoom,
        ..usual
    })?)
}

/// The calibration of that [`rig`], and its first pairs.
pub fn pairs(scale: usize, count: usize) -> Result<(StereoCalibration, Vec<StereoFrame>)> {
    let rig = rig(scale)?;
    Ok((rig.calibration(), rig.take(count).collect()))
}
