//! How scoring and the replay grow with their input.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use perception_core::{Box3, Scan, Timestamp, Track, TrackId};
use perception_metrics::{GroundDistance, Sequence, Truth};
use perception_viz::{Moment, Replay};

/// Walkers on a square lattice 1.5 m apart, so that each is near several others.
fn crowd(count: u64, frame: u64, offset: f64) -> impl Iterator<Item = (u64, Box3)> {
    let side = count.isqrt();
    (0..count).map(move |id| {
        let [x, y] = [id % side, id / side].map(|index| 1.5 * index as f64);
        let x = x + 0.1 * frame as f64 + offset * ((id * 7 + frame) as f64).sin();
        (id, Box3::new([x, y, 0.9], [0.6, 0.6, 1.8], 0.0))
    })
}

fn score(criterion: &mut Criterion) {
    for count in [100, 1000, 10_000] {
        let frames: Vec<(Vec<_>, Vec<_>)> = (0..20)
            .map(|frame| {
                let truth = crowd(count, frame, 0.0).map(|(id, shape)| Truth::new(id, shape));
                (truth.collect(), crowd(count, frame, 0.8).collect())
            })
            .collect();
        criterion.bench_function(&format!("score 20 frames/{count} objects"), |bencher| {
            bencher.iter(|| {
                let mut sequence = Sequence::new(GroundDistance::new(1.0).expect("it is in range"));
                for (frame, (truth, tracks)) in (0..).zip(&frames) {
                    sequence.push(frame, truth, tracks).expect("the frames are valid");
                }
                sequence.score()
            });
        });
    }
}

fn replay(criterion: &mut Criterion) {
    let points: Vec<_> = (0..120_000)
        .map(|index| {
            let (range, (sin, cos)) =
                (3.0 + (index % 64) as f32, (index as f32 * 5.2e-5).sin_cos());
            [range * cos, range * sin, -2.0]
        })
        .collect();
    let foreground: Vec<u32> = (0..5000).collect();
    let tracks: Vec<_> =
        crowd(20, 0, 0.0).map(|(id, shape)| Track::new(TrackId(id), shape)).collect();
    let record = |frames: u32| {
        let mut replay = Replay::new("bench");
        for frame in 0..frames {
            let scan = Scan::new(&points, Timestamp::from_seconds(0.1 * f64::from(frame)));
            replay.push(&Moment::new(&scan, &tracks).with_foreground(&foreground));
        }
        replay
    };
    let mut group = criterion.benchmark_group("replay");
    for frames in [300, 30_000] {
        let full = record(frames);
        let id = |name| BenchmarkId::new(name, frames);
        group.bench_function(id("push"), |bencher| bencher.iter(|| record(frames)));
        group.bench_function(id("page"), |bencher| {
            bencher.iter(|| full.write_html(black_box(Vec::new())))
        });
        group.bench_function(id("overview"), |bencher| bencher.iter(|| full.overview()));
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    score(&mut criterion);
    replay(&mut criterion);
    criterion.final_summary();
}
