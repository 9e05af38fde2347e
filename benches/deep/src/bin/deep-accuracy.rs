//! Prints the tables of docs/deep-tracker.md.
//!
//! `deep-accuracy thesis [PUBLISHED_WEIGHTS]`, `deep-accuracy hour`, `deep-accuracy real [WEIGHTS]`

use anyhow::{Result, bail};
use deep_tracker::published::{PublishedNetwork, PublishedTracker};
use deep_tracker::{LearnedModel, LearnedTracker, MotionNetwork};
use kalman_assoc::{Baseline, BoxModel, BoxMotion, BoxTracker};
use perception_bench_deep::constant_velocity::ConstantVelocity;
use perception_bench_deep::forecast::{Scene, known_association, mean};
use perception_bench_deep::real::{Comparison, KITTI_TRAIN, KITTI_VAL, eth_ucy, kitti};
use perception_bench_deep::thesis::{Row, sequences, shares};
use perception_bench_deep::{hour, score};
use perception_metrics::TrackingScores;
use perception_sim::tracks::Observer;

fn main() -> Result<()> {
    let (table, weights) = (std::env::args().nth(1), std::env::args().nth(2));
    match table.as_deref() {
        Some("thesis") => thesis(weights.map(PublishedNetwork::load).transpose()?),
        Some("real") => real(weights.map(MotionNetwork::load).transpose()?.unwrap_or_default()),
        Some("hour") => {
            let frames = hour::street()?;
            println!("Kalman default  {:.4?}", hour::errors(BoxTracker::default(), &frames)?);
            println!("learned default {:.4?}", hour::errors(LearnedTracker::default(), &frames)?);
            Ok(())
        }
        _ => bail!("give a table: thesis, hour or real"),
    }
}

fn thesis(published: Option<PublishedNetwork>) -> Result<()> {
    println!(
        "| Tracker | Accuracy | Precision | Recall | F1 | One-to-one | MT | ML | MOTA | MT, 2 s | ML, 2 s | MOTA, 2 s |"
    );
    let print = |name: &str, Row { association, picks, uniqueness, all, lasting }| {
        let picking = [association.accuracy(), picks.precision(), picks.recall(), picks.f1()];
        print!("| {name} | {} | ", picking.map(|share| format!("{share:.3}")).join(" | "));
        print!("{:.1}% |", 100.0 * uniqueness.one_to_one_share());
        for scores in [all, lasting] {
            let [tracked, lost] = shares(&scores).map(|share| 100.0 * share);
            print!(" {tracked:.1}% | {lost:.1}% | {:.3} |", scores.clear.mota());
        }
        println!();
    };
    let (sequences, kalman) = (sequences(100), BoxModel::<6>::new(BoxMotion::default())?);
    for (name, baseline) in
        [("`kalman_hu`", Baseline::KalmanHu), ("`kalman_hu_adj`", Baseline::KalmanHuAdj)]
    {
        print(name, Row::measure(&sequences, &kalman, |model| Ok(baseline.tracker(model)))?);
    }
    let learned = LearnedModel::new(MotionNetwork::default(), BoxMotion::default())?;
    print("Kalman default", Row::with_defaults(&sequences, &kalman)?);
    print("Learned default", Row::with_defaults(&sequences, &learned)?);
    let Some(network) = published else { return Ok(()) };
    print(
        "`kalman_lstm`",
        Row::measure(&sequences, &kalman, |it| Ok(network.clone().kalman_lstm(it)))?,
    );
    let mut whole = TrackingScores::default();
    for frames in &sequences[..10] {
        whole += &score(PublishedTracker::new(network.clone()), frames)?;
    }
    let errors = hour::errors(PublishedTracker::new(network), &sequences[0])?;
    println!(
        "the whole published network: MT and ML {:.3?}, metres off {errors:.1?}",
        shares(&whole)
    );
    Ok(())
}

fn real(network: MotionNetwork) -> Result<()> {
    let learned = LearnedModel::new(network, BoxMotion::default())?;
    let tuned = ConstantVelocity::tuned(&Scene::like_training(150)?);
    println!("{tuned:?}");
    let usual = Observer::default();
    let [slow, sharp, rough] = [(2.5, 0.1), (10.0, 0.03), (10.0, 0.25)]
        .map(|(rate, noise)| Observer { rate, noise, ..usual });
    for (name, scenes) in [
        ("ETH and UCY", eth_ucy(&usual)?),
        ("ETH and UCY, 2.5 Hz", eth_ucy(&slow)?),
        ("KITTI train", kitti(&KITTI_TRAIN, &usual)?),
        ("KITTI val", kitti(&KITTI_VAL, &usual)?),
        ("KITTI val, 0.03 m", kitti(&KITTI_VAL, &sharp)?),
        ("KITTI val, 0.25 m", kitti(&KITTI_VAL, &rough)?),
    ] {
        let Comparison { known, own, hota } = Comparison::new(&tuned, &learned, &scenes)?;
        print!("| {name} |");
        for [tuned, kalman, learned] in [known, own] {
            print!(
                " {tuned:.3} | {kalman:.3} | {learned:.3} ({:+.0}%) |",
                100.0 * (learned / tuned - 1.0)
            );
        }
        let hindsight =
            mean(known_association(&ConstantVelocity::tuned(&scenes), &scenes).values());
        println!(
            " {:.1} | {:.1} | tuned on these paths: {hindsight:.3}",
            100.0 * hota[0],
            100.0 * hota[1]
        );
    }
    Ok(())
}
