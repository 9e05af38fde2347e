//! Sampling, classification and segmentation at several sizes.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{Criterion, criterion_group, criterion_main};
use perception::Point;
use perception::pointnet::{Architecture, PointClassifier, Segmenter, farthest_points};
use perception_bench_pointnet::inputs;

/// Objects in rows five metres apart, `points` points in all.
fn yard(points: usize) -> Vec<Point> {
    let objects = inputs::objects(256).unwrap();
    let placed = objects.iter().cycle().zip(0_u16..).flat_map(|(object, place)| {
        let [x, y] = [place % 40, place / 40].map(|step| 5.0 * f32::from(step));
        object
            .iter()
            .map(move |point| [point[0] - object[0][0] + x, point[1] - object[0][1] + y, point[2]])
    });
    placed.take(points).collect()
}

fn networks(criterion: &mut Criterion) {
    for (count, points) in [(256, 512), (4096, 50_000), (40_960, 500_000)] {
        let cloud = yard(points);
        criterion.bench_function(&format!("sample/{count} of {points}"), |b| {
            b.iter(|| farthest_points(&cloud, count))
        });
    }
    for architecture in
        Architecture::ALL.into_iter().filter(|architecture| !architecture.design().segments())
    {
        let mut classifier = PointClassifier::new(&inputs::untrained(architecture)).unwrap();
        for points in [50, 512] {
            let objects = inputs::objects(points).unwrap();
            let mut objects = objects.iter().cycle();
            criterion.bench_function(&format!("classify/{architecture}/{points}"), |b| {
                b.iter(|| classifier.scores(objects.next().unwrap()));
            });
        }
    }
    let mut segmenter = Segmenter::embedded();
    for points in [2048, 20_480, 204_800] {
        let cloud = yard(points);
        criterion.bench_function(&format!("segment/{points}"), |b| {
            b.iter(|| segmenter.segment(&cloud).is_ok())
        });
    }
    criterion.bench_function("start-up", |b| b.iter(PointClassifier::embedded));
}

criterion_group!(benches, networks);
criterion_main!(benches);
