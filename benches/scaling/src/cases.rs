//! The table of cases. A stage that learns starts afresh in each run; the others keep their buffers.

use perception::camera::StereoPair;
use perception::cluster::{Dbscan, ObjectClusterer};
use perception::deep_tracker::LearnedTracker;
use perception::filter::{
    AdaptiveBackground, GroundFilter, MaxDistanceConfig, MaxDistanceFilter, OutlierFilter,
    VoxelFilter,
};
use perception::metrics::{GroundDistance, Sequence, Truth};
use perception::pointnet::{PointClassifier, Segmenter};
use perception::reid::ColourStripes;
use perception::scene_events::{Monitor, Settings};
use perception::sim::{self, Actor, Kind, LidarSim, ObjectGenerator, WorldConfig};
use perception::stereo_geom::{GroundEstimator, SemiGlobalMatcher, StereoRig};
use perception::stereo_track::{CornerConfig, CornerDetector, OpticalFlow, Pyramid};
use perception::tracking::assign::{Goal, Pair, Solver};
use perception::tracking::{BoxTracker, OutlineTracker, Refiner};
use perception::viz::{Moment, Replay};
use perception::{
    Classifier, Clusterer, CountingLine, Detection, Embedder, Filter, Frame, Health, ImageBox,
    LidarPipeline, Prediction, Scan, SettingError, Sighting, StereoPipeline, Timestamp, Track,
    TrackId, Tracker, Zone,
};
use perception_bench_tracking::{crowd, track};
use rand::RngExt;

use crate::Result;
use crate::inputs::{at_10_hz, bodies, pairs, random, rig, tracks, yard};

/// What is timed. It counts what the stage gave.
pub type Work = Box<dyn FnMut() -> Result<usize> + Send>;

/// Prepares the work for 1 or 10 times the input that the case's name gives first.
type Make = fn(usize) -> Result<Work>;

pub const CASES: &[(&str, Make)] = &[
    ("Adaptive background, 23,000 points, 50 frames", |scale| {
        background(scale, || AdaptiveBackground::new(Default::default()))
    }),
    ("Max-distance background, 23,000 points, 50 frames", |scale| {
        background(scale, || {
            MaxDistanceFilter::new(MaxDistanceConfig {
                calibration_frames: 10,
                ..Default::default()
            })
        })
    }),
    ("Ground filter, 115,000 points", |scale| {
        filter(scale, GroundFilter::new(Default::default())?)
    }),
    ("Voxel filter, 115,000 points", |scale| filter(scale, VoxelFilter::new(0.2)?)),
    ("Outlier filter, 115,000 points", |scale| {
        filter(scale, OutlierFilter::new(Default::default())?)
    }),
    ("DBSCAN, 100,000 points", |scale| {
        let points = bodies(&crowd(525 * scale)[0], 200);
        let mut dbscan = Dbscan::new(Default::default())?;
        work(move || Ok(dbscan.label(&points)?.members().len()))
    }),
    ("Object clusterer, 100 people with predictions", |scale| {
        let people = crowd(100 * scale).swap_remove(0);
        let (points, mut clusterer) =
            (bodies(&people, 200), ObjectClusterer::new(Default::default())?);
        let clusters = clusterer.cluster(&Scan::new(&points, Timestamp::ZERO), &[])?;
        let predicted: Vec<_> = (clusters.iter().zip(1..))
            .map(|(it, id)| Prediction {
                id: Some(TrackId(id)),
                ..Prediction::new(it.detection.shape)
            })
            .collect();
        work(move || Ok(clusterer.cluster(&Scan::new(&points, Timestamp::ZERO), &predicted)?.len()))
    }),
    ("Kalman tracker, 200 objects, 50 frames", |scale| {
        tracker(scale, || Ok(BoxTracker::default()))
    }),
    ("Outline tracker, 200 objects, 50 frames", |scale| {
        tracker(scale, || OutlineTracker::new(Default::default()))
    }),
    ("Learned tracker, 200 objects, 50 frames", |scale| {
        tracker(scale, || Ok(LearnedTracker::default()))
    }),
    ("Offline tracker, 200 objects, 50 frames", |scale| {
        let frames = crowd(200 * scale);
        work(move || {
            let (mut tracker, mut refiner) =
                (BoxTracker::default(), Refiner::new(Default::default())?);
            for (time, detections) in at_10_hz(&frames) {
                tracker.update(time, detections)?;
                refiner.record(&tracker);
            }
            Ok(refiner.finish(&tracker).iter().map(Vec::len).sum())
        })
    }),
    ("Dense assignment, 100,000 random costs", |scale| {
        let (side, mut random, mut solver) = ((100_000 * scale).isqrt(), random(), Solver::new());
        let costs: Vec<f64> = (0..side * side).map(|_| random.random()).collect();
        work(move || Ok(solver.dense(side, side, &costs, Goal::MostPairs)?.pairs().count()))
    }),
    ("Sparse assignment, 10,000 rows of 5 pairs", |scale| {
        let (rows, mut random, mut solver) = (10_000 * scale, random(), Solver::new());
        let near = (0..rows).flat_map(|row| (row..row + 5).map(move |column| (row, column % rows)));
        let near: Vec<_> =
            near.map(|(row, column)| Pair::new(row, column, random.random())).collect();
        work(move || Ok(solver.sparse(rows, rows, &near, Goal::Below(0.5))?.pairs().count()))
    }),
    ("Classifier, 100 objects", |scale| classifier(scale, PointClassifier::embedded())),
    ("Segmenter, 20,000 points", |scale| classifier(scale, Segmenter::embedded())),
    ("LiDAR pipeline, 23,000 points, 50 frames", |scale| lidar(yard(30, scale))),
    ("LiDAR pipeline, 50 people, 50 frames", |scale| lidar(yard(50 * scale, 1))),
    ("Saving and restoring state, 50 people", |scale| {
        let pipeline = followed(&yard(50 * scale, 1))?.0;
        work(move || {
            Ok(LidarPipeline::builder().resume(pipeline.snapshot()?).build()?.frames() as usize)
        })
    }),
    ("Stereo matcher, 1242x375", |scale| {
        let (pair, mut matcher) = (rig(scale)?.step(), SemiGlobalMatcher::default());
        let [left, right] = [pair.left, pair.right].map(|image| image.to_gray());
        work(move || Ok(matcher.compute(left.view(), right.view())?.pixels().len()))
    }),
    ("Ground plane, 1242x375", |scale| {
        let (calibration, pairs) = pairs(scale, 1)?;
        let mut ground = GroundEstimator::new(StereoRig::new(&calibration)?, Default::default())?;
        work(move || Ok(ground.update(pairs[0].disparity.view()).iter().count()))
    }),
    ("Corners and flow, 1242x375 with 1,000 corners", |scale| {
        let images: Vec<_> = rig(scale)?.take(2).map(|pair| pair.left.to_gray()).collect();
        let most = CornerConfig { max_corners: 1000 * scale, quality: 0.0, ..Default::default() };
        let (mut corners, flow) =
            (CornerDetector::new(most)?, OpticalFlow::new(Default::default())?);
        work(move || {
            let found = corners.detect(images[0].view(), None);
            let starts: Vec<_> = found.iter().map(|corner| corner.position).collect();
            let [from, to] = [0, 1].map(|index| Pyramid::new(images[index].view()));
            Ok(flow.track(&from, &to, &starts)?.iter().flatten().count())
        })
    }),
    ("Stereo pipeline, 1242x375, 3 pairs", |scale| {
        let (calibration, pairs) = pairs(scale, 3)?;
        work(move || {
            let mut pipeline = StereoPipeline::builder(calibration.clone()).build()?;
            let pairs =
                pairs.iter().map(|pair| StereoPair::new(pair.time, &pair.left, &pair.right));
            pairs.map(|pair| Ok(pipeline.process(&pair)?.tracks().len())).sum()
        })
    }),
    ("Embedder, 200 crops", |scale| {
        let (image, mut random) = (rig(1)?.step().left, random());
        let mut corner = || [1100.0, 240.0].map(|most| random.random_range(0.0..most));
        let crops: Vec<Sighting> = (0..200 * scale)
            .map(|_| corner())
            .map(|[left, top]| Detection::new(ImageBox::from_corner(left, top, 64.0, 128.0)).into())
            .collect();
        work(move || Ok(ColourStripes.embed(image.view(), &Vec::from_iter(&crops))?.len()))
    }),
    ("Tracking scores, 200 objects, 50 frames", |scale| scores(tracks(200 * scale)?, 1)),
    ("Tracking scores, 500 frames, 20 objects", |scale| scores(tracks(20)?, 10 * scale)),
    ("Zones and lines, 1,000 of each and of tracks, 50 frames", |scale| {
        let (frames, mut monitor) = (tracks(1000 * scale)?, Monitor::new(site(1000 * scale))?);
        work(move || {
            monitor.finish();
            (at_10_hz(&frames))
                .map(|(time, tracks)| Ok(monitor.update(time, Health::Ready, tracks)?.len()))
                .sum()
        })
    }),
    ("Replay, 200 frames, recorded and written", |scale| {
        let (frames, tracks) = (yard(30, 1), tracks(30)?);
        work(move || {
            let mut page = Vec::new();
            replay(&frames, &tracks, 200 * scale).write_html(&mut page)?;
            Ok(page.len())
        })
    }),
    ("Overview, 100 tracks", |scale| {
        let replay = replay(&yard(100 * scale, 1), &tracks(100 * scale)?, 50);
        work(move || Ok(replay.overview().height()))
    }),
    ("Simulated LiDAR, 100 people", |scale| {
        let people = crowd(100 * scale).swap_remove(0);
        let places = people.iter().map(|person| person.shape.center);
        let actors = places.map(|at| Actor::new(Kind::Adult, [[0.0, at.x, at.y], [1e6, 0.0, 0.0]]));
        let world = WorldConfig::open_ground(actors.collect());
        let mut lidar = LidarSim::new(sim::LidarConfig { world, ..Default::default() })?;
        work(move || Ok(lidar.step().objects.len()))
    }),
    ("Simulated stereo, 1242x375", |scale| {
        let mut rig = rig(scale)?;
        work(move || Ok(rig.step().objects.len()))
    }),
    ("Simulated objects, 100 cars", |scale| {
        let (generator, seeds) = (ObjectGenerator::default(), 0..100 * scale as u64);
        let points = move |seed| generator.generate(&perception::Class::Car, seed).points.len();
        work(move || Ok(seeds.clone().map(&points).sum()))
    }),
];

fn work(work: impl FnMut() -> Result<usize> + Send + 'static) -> Result<Work> {
    Ok(Box::new(work))
}

/// Makes a stage that has learned nothing yet.
type Fresh<Stage> = fn() -> std::result::Result<Stage, SettingError>;

fn background<F: Filter + 'static>(scale: usize, fresh: Fresh<F>) -> Result<Work> {
    let frames = yard(30, scale);
    work(move || {
        let mut filter = fresh()?;
        frames.iter().map(|it| Ok(filter.filter(&it.cloud.scan(it.time)?, &[])?.len())).sum()
    })
}

fn filter(scale: usize, mut filter: impl Filter + 'static) -> Result<Work> {
    let frame = yard(30, 5 * scale).swap_remove(10);
    work(move || Ok(filter.filter(&frame.cloud.scan(frame.time)?, &[])?.len()))
}

fn tracker<T: Tracker + 'static>(scale: usize, fresh: Fresh<T>) -> Result<Work> {
    let frames = crowd(200 * scale);
    work(move || Ok(track(fresh()?, &frames, 10.0)))
}

fn classifier(scale: usize, mut classifier: impl Classifier + 'static) -> Result<Work> {
    let points = bodies(&crowd(105 * scale)[0], 200);
    let indices: Vec<u32> = (0..).take(points.len()).collect();
    work(move || {
        let objects: Vec<_> = indices.chunks(200).collect();
        let scores = classifier.classify(&Scan::new(&points, Timestamp::ZERO), &objects)?;
        Ok(scores.iter().filter_map(|scores| scores.best()).count())
    })
}

/// A pipeline that has seen `frames`, and the number of tracks that it gave.
fn followed(frames: &[Frame]) -> Result<(LidarPipeline, usize)> {
    let (mut pipeline, mut tracks) = (LidarPipeline::builder().build()?, 0);
    for frame in frames {
        tracks += pipeline.process(frame)?.tracks().len();
    }
    Ok((pipeline, tracks))
}

fn lidar(frames: Vec<Frame>) -> Result<Work> {
    work(move || Ok(followed(&frames)?.1))
}

/// Scores each frame's tracks against those of the frame before, `rounds` times over with new ids.
fn scores(frames: Vec<Vec<Track>>, rounds: usize) -> Result<Work> {
    let renamed = |round: usize, tracks: &[Track]| -> Vec<_> {
        tracks.iter().map(|track| (track.id.0 + ((round as u64) << 32), track.shape)).collect()
    };
    let rounds = (0..rounds).flat_map(|round| frames.iter().map(move |it| renamed(round, it)));
    let results: Vec<_> = rounds.collect();
    let truth: Vec<Vec<_>> = (results.iter().skip(1))
        .map(|frame| frame.iter().map(|&(id, shape)| Truth::new(id, shape)).collect())
        .collect();
    work(move || {
        let mut sequence = Sequence::new(GroundDistance::new(1.0)?);
        for (frame, (truth, results)) in (0..).zip(truth.iter().zip(&results)) {
            sequence.push(frame, truth, results)?;
        }
        Ok(sequence.score().identity.true_positives as usize)
    })
}

/// A diamond and a line for each square of the ground that a [`crowd`] of `count` walks on.
fn site(count: usize) -> Settings {
    let side = count.isqrt();
    let shapes = (0..count).map(|index| {
        let [x, y] = [index % side, index / side].map(|step| 5.0 * step as f64);
        let corners = [[x - 2.5, y], [x, y - 2.5], [x + 2.5, y], [x, y + 2.5]];
        let name = index.to_string();
        (Zone::new(&name, corners), CountingLine::new(name, corners[0], corners[2]))
    });
    let (zones, lines) = shapes.unzip();
    Settings { zones, lines, ..Settings::default() }
}

/// A replay of `count` frames, which goes through a [`yard`] again and again.
fn replay(frames: &[Frame], tracks: &[Vec<Track>], count: usize) -> Replay {
    let mut replay = Replay::new("Yard");
    for (number, (frame, tracks)) in frames.iter().zip(tracks).cycle().take(count).enumerate() {
        let scan = Scan::new(&frame.cloud.points, Timestamp::from_seconds(number as f64 / 10.0));
        let people: Vec<u32> =
            (frames[0].cloud.points.len() as u32..scan.points.len() as u32).collect();
        replay.push(&Moment::new(&scan, tracks).with_foreground(&people));
    }
    replay
}
