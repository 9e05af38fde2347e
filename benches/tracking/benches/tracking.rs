//! Whole simulated scenes through both default trackers.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use kalman_assoc::{BoxTracker, ImageTracker};
use perception_bench_tracking::{FRAMES, crowd, image_crowd, track};

fn crowds(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("crowd");
    for people in [10, 100, 1000, 10_000] {
        group.sample_size(10).throughput(Throughput::Elements((people * FRAMES) as u64));
        group.bench_with_input(
            BenchmarkId::new("boxes", people),
            &crowd(people),
            |bencher, frames| {
                bencher.iter(|| track(BoxTracker::default(), frames, 10.0));
            },
        );
        group.bench_with_input(
            BenchmarkId::new("images", people),
            &image_crowd(people),
            |bencher, frames| {
                bencher.iter(|| track(ImageTracker::default(), frames, 10.0));
            },
        );
    }
}

criterion_group!(benches, crowds);
criterion_main!(benches);
