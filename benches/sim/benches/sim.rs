//! The time that the simulator takes for a frame, a pair, an object and a scene.
#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use criterion::{Criterion, criterion_group, criterion_main};
use perception_sim::{
    LidarConfig, LidarSim, ObjectGenerator, SceneGenerator, Sensor, StereoConfig, StereoSim,
    WorldConfig,
};

fn sensors(criterion: &mut Criterion) {
    let jam = WorldConfig { traffic: 5.0, ..WorldConfig::default() };
    let configs = Sensor::ALL
        .map(|sensor| (format!("{sensor:?}"), LidarConfig { sensor, ..LidarConfig::default() }));
    for (name, config) in configs
        .into_iter()
        .chain([("jam".into(), LidarConfig { world: jam, ..LidarConfig::default() })])
    {
        let mut lidar = LidarSim::new(config).expect("the settings are valid");
        criterion.bench_function(&format!("lidar/{name}"), |bencher| bencher.iter(|| lidar.step()));
    }
    let mut rig = StereoSim::new(StereoConfig::default()).expect("the settings are valid");
    criterion.bench_function("stereo", |bencher| bencher.iter(|| rig.step()));
}

fn datasets(criterion: &mut Criterion) {
    let (objects, scenes, mut seeds) = (ObjectGenerator::default(), SceneGenerator::default(), 0..);
    for class in ObjectGenerator::CLASSES {
        criterion.bench_function(&format!("object/{class}"), |bencher| {
            bencher.iter(|| seeds.next().map(|seed| objects.generate(&class, seed)));
        });
    }
    criterion.bench_function("scene", |bencher| {
        bencher.iter(|| seeds.next().map(|seed| scenes.generate(seed)))
    });
}

criterion_group!(benches, sensors, datasets);
criterion_main!(benches);
