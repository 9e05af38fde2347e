//! Puts a clusterer of our own into the pipeline, and scores it against the default.

use std::collections::BTreeMap;

use perception::cluster::fit_box;
use perception::lidar::StreetScore;
use perception::metrics::Summary;
use perception::sim::LidarSim;
use perception::{Cluster, Clusterer, Detection, LidarPipeline, Prediction, Scan, StageError};

/// Takes the points in each square of a 4 m grid for one object.
struct Squares;

impl Clusterer for Squares {
    fn cluster(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<Cluster>, StageError> {
        let mut squares = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for (index, &point) in (0..).zip(scan.points) {
            let square = [point[0], point[1]].map(|value| (value / 4.0).floor() as i32);
            squares.entry(square).or_default().extend([(index, point)]);
        }
        let clusters = squares.into_values().filter_map(|(points, positions)| {
            Some(Cluster { points, detection: Detection::new(fit_box(&positions)?) })
        });
        Ok(clusters.collect())
    }
}

fn main() -> anyhow::Result<()> {
    println!("{:8}{}", "", Summary::HEADER);
    for (name, builder) in [
        ("default", LidarPipeline::builder()),
        ("squares", LidarPipeline::builder().clusterer(Squares)),
    ] {
        let (mut pipeline, mut score) = (builder.build()?, StreetScore::default());
        for simulated in LidarSim::new(Default::default())?.take(600) {
            score.push(&simulated, pipeline.process(&simulated.frame)?.tracks())?;
        }
        println!("{name:8}{}", score.scores().summary());
    }
    Ok(())
}
