//! Our side of benches/peers/pointnet.py. Prints JSON.
//!
//! `sample CLOUD COUNT` times farthest-point sampling. `classify ARCHITECTURE POINTS WEIGHTS` times
//! whole classifications, writes the weights used to WEIGHTS, and prints what a peer needs to run
//! the same layers.

use anyhow::{Result, bail};
use perception::io::{Coordinates, read_cloud};
use perception::pointnet::nn::Weights;
use perception::pointnet::{Architecture, Batch, PointClassifier, farthest_points};
use perception_bench_pointnet::inputs;
use perception_bench_tracking::best_ms;
use serde_json::{Value, json};

fn classify(architecture: Architecture, points: usize, weights_file: &str) -> Result<Value> {
    let weights = match architecture {
        Architecture::Classifier => Weights::from_bytes(PointClassifier::EMBEDDED)?,
        _ => inputs::untrained(architecture),
    };
    weights.save(weights_file)?;
    let (mut classifier, objects) = (PointClassifier::new(&weights)?, inputs::objects(points)?);
    let ms = best_ms(|| objects.iter().map(|object| classifier.scores(object)).collect::<Vec<_>>());

    let mut cases = Vec::new();
    for object in &objects {
        let mut batch = Batch::default();
        batch.push(&architecture.design(), object, &[]);
        let levels = batch.levels.iter().map(|level| {
            let scales = level.neighbourhoods.iter().map(|balls| {
                json!({ "members": balls.groups.members, "ends": balls.groups.ends, "offsets": balls.offsets })
            });
            json!({ "centres": level.centres, "scales": scales.collect::<Value>() })
        });
        let probabilities =
            classifier.scores(object)?.probabilities.into_iter().map(|(_, share)| share);
        cases.push(json!({
            "points": batch.sources.len(),
            "features": batch.features,
            "levels": levels.collect::<Value>(),
            "probabilities": probabilities.collect::<Value>(),
        }));
    }
    Ok(json!({ "ms": ms / objects.len() as f64, "design": architecture.design(), "cases": cases }))
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let answer = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sample", cloud, count] => {
            let (cloud, count) = (read_cloud(cloud, &Coordinates::default())?, count.parse()?);
            json!({ "ms": best_ms(|| farthest_points(&cloud, count)), "picks": farthest_points(&cloud, count) })
        }
        ["classify", architecture, points, weights] => {
            classify(architecture.parse()?, points.parse()?, weights)?
        }
        _ => bail!("usage: sample CLOUD COUNT | classify ARCHITECTURE POINTS WEIGHTS"),
    };
    println!("{answer}");
    Ok(())
}
