//! How far a model's forecast for a second ahead is from the truth.

use std::collections::BTreeMap;

use anyhow::Result;
use kalman_assoc::{Box3, Expectation, MotionModel};
use perception_sim::tracks::{Observer, Path, Scenery, TrackFrame};

/// Seconds ahead.
const HORIZON: f64 = 1.0;
/// Detections of an object before its forecasts count.
const LEAST_HITS: u32 = 3;

/// True paths, and what a detector made of them.
pub struct Scene {
    /// The paths, whose indices are the objects' ids.
    pub paths: Vec<Path>,
    /// The frames.
    pub frames: Vec<TrackFrame>,
}

impl Scene {
    /// `paths` as `observer` sees them.
    pub fn new(paths: Vec<Path>, observer: &Observer, seed: u64) -> Result<Self> {
        Ok(Self { frames: observer.watch(&paths, seed)?, paths })
    }

    /// Scenes drawn as the learned tracker's training scenes are.
    pub fn like_training(count: u64) -> Result<Vec<Self>> {
        let scene = |seed| {
            Self::new(Scenery::in_turn(seed).paths(12.0, seed), &Observer::random(seed), seed)
        };
        (1000..1000 + count).map(scene).collect()
    }

    fn error(&self, frame: &TrackFrame, id: u64, forecast: Box3) -> Option<f64> {
        let truth = self.paths[id as usize].at(frame.time.seconds() + HORIZON)?;
        Some((forecast.center.xy() - truth).norm())
    }
}

/// Errors in metres, by scene, frame and object.
pub type Errors = BTreeMap<(usize, usize, u64), f64>;

/// The mean of `errors`.
pub fn mean<'a>(errors: impl Iterator<Item = &'a f64>) -> f64 {
    let (sum, count) = errors.fold((0.0, 0.0), |(sum, count), error| (sum + error, count + 1.0));
    sum / count
}

/// Each one's mean error over the forecasts that all of them made.
pub fn shared_means<const N: usize>(all: [Errors; N]) -> [f64; N] {
    let is_shared = |key| all.iter().all(|errors| errors.contains_key(key));
    all.each_ref().map(|errors| mean(errors.iter().filter(|it| is_shared(it.0)).map(|it| it.1)))
}

/// With every detection given to its own object's track, so that only the motion model is measured.
pub fn known_association<M: MotionModel<Shape = Box3>>(model: &M, scenes: &[Scene]) -> Errors {
    let mut errors = Errors::new();
    for (number, scene) in scenes.iter().enumerate() {
        let (mut followed, mut states) = (Vec::<(u64, u32)>::new(), Vec::new());
        for (index, frame) in scene.frames.iter().enumerate() {
            let is_there = |id| frame.objects.iter().any(|object| object.0 == id);
            (followed, states) =
                followed.into_iter().zip(states).filter(|it| is_there(it.0.0)).unzip();
            let seen =
                |id| Some(&frame.detections[frame.sources.iter().position(|it| *it == Some(id))?]);
            model.predict(
                &mut states,
                frame.time.seconds_since(scene.frames[index.max(1) - 1].time),
            );
            model.update(&mut states, followed.iter().map(|it| seen(it.0)));
            let mut ahead = states.clone();
            model.predict(&mut ahead, HORIZON);
            for ((id, hits), state) in
                followed.iter_mut().zip(&ahead).filter(|it| seen(it.0.0).is_some())
            {
                *hits += 1;
                let error = scene.error(frame, *id, model.estimate(state).shape);
                errors.extend(
                    error.filter(|_| *hits >= LEAST_HITS).map(|it| ((number, index, *id), it)),
                );
            }
            let is_new = |id: &u64| followed.iter().all(|it| it.0 != *id);
            let new: Vec<u64> = frame.sources.iter().flatten().copied().filter(is_new).collect();
            let started =
                Vec::from_iter(model.start(&states, new.iter().filter_map(|id| seen(*id))));
            states.extend(started);
            followed.extend(new.into_iter().map(|id| (id, 1)));
        }
    }
    errors
}

/// Inside the default life cycle, which must find the matches among the clutter. A forecast is held
/// to the object whose detection has just fed the track.
pub fn own_association<M>(model: &M, scenes: &[Scene]) -> Result<Errors>
where
    M: Expectation<Shape = Box3> + Clone,
{
    let mut errors = Errors::new();
    for (number, scene) in scenes.iter().enumerate() {
        let mut tracker = crate::default_tracker(model.clone())?;
        for (index, frame) in scene.frames.iter().enumerate() {
            let tracks = tracker.update(frame.time, &frame.detections)?;
            let forecasts = tracker.predict(frame.time.after(HORIZON));
            errors.extend(tracks.iter().filter_map(|track| {
                let id = frame.sources[track.detection?]?;
                let forecast = forecasts.iter().find(|it| it.id == Some(track.id))?;
                Some(((number, index, id), scene.error(frame, id, forecast.shape)?))
            }));
        }
    }
    Ok(errors)
}
