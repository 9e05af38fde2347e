//! The filters, the clusterers and the whole pipeline on simulated frames.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use perception::cluster::Dbscan;
use perception::filter::{GroundFilter, VoxelFilter};
use perception::sim::{LidarConfig, LidarSim, Sensor};
use perception::{Filter, Frame, LidarPipeline, Scan};

fn frames(sensor: Sensor) -> impl Iterator<Item = Frame> {
    LidarSim::new(LidarConfig { sensor, ..Default::default() }).unwrap().map(|frame| frame.frame)
}

fn single_scans(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("single scan");
    for (sensor, sweeps) in
        [(Sensor::Spinning16, 1), (Sensor::Spinning128, 1), (Sensor::Spinning128, 10)]
    {
        let points: Vec<_> =
            frames(sensor).take(sweeps).flat_map(|frame| frame.cloud.points).collect();
        let (scan, id) =
            (Scan::new(&points, Default::default()), |name| BenchmarkId::new(name, points.len()));
        group.throughput(Throughput::Elements(points.len() as u64));
        let mut dbscan = Dbscan::new(Default::default()).unwrap();
        group.bench_function(id("dbscan"), |bencher| {
            bencher.iter(|| dbscan.label(&points).unwrap().count)
        });
        let mut ground = GroundFilter::new(Default::default()).unwrap();
        group.bench_function(id("ground"), |bencher| {
            bencher.iter(|| ground.filter(&scan, &[]).unwrap())
        });
        let mut voxels = VoxelFilter::new(0.2).unwrap();
        group.bench_function(id("voxels"), |bencher| {
            bencher.iter(|| voxels.filter(&scan, &[]).unwrap())
        });
    }
}

fn pipeline(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ten seconds of the street");
    group.sample_size(10);
    for sensor in Sensor::ALL {
        let frames: Vec<_> = frames(sensor).take(100).collect();
        group.bench_function(format!("{sensor:?}"), |bencher| {
            bencher.iter(|| {
                let mut pipeline = LidarPipeline::builder().build().unwrap();
                frames
                    .iter()
                    .map(|frame| pipeline.process(frame).unwrap().tracks().len())
                    .sum::<usize>()
            })
        });
    }
}

criterion_group!(benches, single_scans, pipeline);
criterion_main!(benches);
