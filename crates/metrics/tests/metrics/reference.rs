//! HOTA, MOTA and IDF1 straight from their definitions, trying every matching.

use approx::assert_abs_diff_eq;
use perception_core::ImageBox;
use perception_metrics::{Hota, Iou, Sequence, Truth};
use proptest::prelude::*;

use crate::{seeded, square};

const IDS: usize = 4;

/// Each id's box, where it is present: the truth, then the tracks.
type Frame = [[Option<ImageBox>; IDS]; 2];
type Grid = [[f64; IDS]; IDS];

fn grid(value: impl Fn(usize, usize) -> f64) -> Grid {
    std::array::from_fn(|truth| std::array::from_fn(|track| value(truth, track)))
}

fn similarities([truth, tracks]: &Frame) -> Grid {
    grid(|i, j| truth[i].zip(tracks[j]).map_or(0.0, |(a, b)| a.iou(&b)))
}

fn best_matching(weights: &Grid) -> Vec<(usize, usize)> {
    let total =
        |pairs: &Vec<(usize, usize)>| pairs.iter().map(|&(i, j)| weights[i][j]).sum::<f64>();
    let mut best = (0..IDS.pow(IDS as u32))
        .map(|code| (0..IDS).map(|i| (i, code / IDS.pow(i as u32) % IDS)).collect::<Vec<_>>())
        .filter(|pairs| (0..IDS).all(|j| pairs.iter().any(|pair| pair.1 == j)))
        .max_by(|a, b| total(a).total_cmp(&total(b)))
        .unwrap();
    best.retain(|&(i, j)| weights[i][j] > 0.0);
    best
}

fn life(frames: &[Frame], side: usize, id: usize) -> f64 {
    frames.iter().filter(|frame| frame[side][id].is_some()).count() as f64
}

fn boxes(frames: &[Frame], side: usize) -> f64 {
    (0..IDS).map(|id| life(frames, side, id)).sum()
}

fn hota(frames: &[Frame], threshold: f64) -> f64 {
    let all: Vec<_> = frames.iter().map(similarities).collect();
    let jaccard =
        |i, j, both: f64| both / (life(frames, 0, i) + life(frames, 1, j) - both).max(1.0);
    let alignment = grid(|i, j| {
        let share =
            |s: &Grid| s[i][j] / ((0..IDS).map(|k| s[i][k] + s[k][j]).sum::<f64>() - s[i][j]);
        jaccard(i, j, all.iter().filter(|s| s[i][j] > 0.0).map(share).sum())
    });
    let mut matches = Vec::new();
    for s in &all {
        let pairs = best_matching(&grid(|i, j| alignment[i][j] * s[i][j]));
        matches.extend(pairs.into_iter().filter(|&(i, j)| s[i][j] >= threshold));
    }
    let together = |pair| matches.iter().filter(|&&other| other == pair).count() as f64;
    let association: f64 = matches.iter().map(|&(i, j)| jaccard(i, j, together((i, j)))).sum();
    (association / (boxes(frames, 0) + boxes(frames, 1) - matches.len() as f64).max(1.0)).sqrt()
}

fn mota(frames: &[Frame]) -> f64 {
    let (mut previous, mut last_track, mut gain) = (Vec::new(), [None; IDS], -boxes(frames, 1));
    for frame in frames.iter().filter(|it| it.iter().all(|side| side.iter().any(Option::is_some))) {
        let s = similarities(frame);
        let bonus = |i, j| if previous.contains(&(i, j)) { 1000.0 } else { 0.0 };
        previous =
            best_matching(&grid(|i, j| if s[i][j] < 0.5 { 0.0 } else { s[i][j] + bonus(i, j) }));
        for &(i, j) in &previous {
            gain += if last_track[i].replace(j).is_some_and(|last| last != j) { 1.0 } else { 2.0 };
        }
    }
    if boxes(frames, 0) > 0.0 { gain / boxes(frames, 0) } else { 0.0 }
}

fn idf1(frames: &[Frame]) -> f64 {
    let shared =
        grid(|i, j| frames.iter().filter(|it| similarities(it)[i][j] >= 0.5).count() as f64);
    let matched: f64 = best_matching(&shared).iter().map(|&(i, j)| shared[i][j]).sum();
    2.0 * matched / (boxes(frames, 0) + boxes(frames, 1)).max(1.0)
}

fn frames() -> impl Strategy<Value = Vec<Frame>> {
    let side = || prop::array::uniform(prop::option::weighted(0.6, (0.0..70.0).prop_map(square)));
    prop::collection::vec([side(), side()], 0..10)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_tracking_scores_equal_their_definitions(frames in frames()) {
        let mut sequence = Sequence::new(Iou);
        for (number, frame) in (0..).zip(&frames) {
            let [truth, tracks] = frame.map(|side| {
                (0..).zip(side).filter_map(|(id, shape)| Some((id, shape?))).collect::<Vec<_>>()
            });
            let truth: Vec<_> = truth.into_iter().map(|(id, shape)| Truth::new(id, shape)).collect();
            sequence.push(number, &truth, &tracks).unwrap();
        }
        let scores = sequence.score();
        for (level, threshold) in scores.hota.levels.iter().zip(Hota::thresholds()).step_by(6) {
            assert_abs_diff_eq!(level.hota(), hota(&frames, threshold), epsilon = 1e-9);
        }
        assert_abs_diff_eq!(scores.clear.mota(), mota(&frames), epsilon = 1e-9);
        assert_abs_diff_eq!(scores.identity.f1(), idf1(&frames), epsilon = 1e-9);
    }
}
