use approx::assert_abs_diff_eq;
use kalman_assoc::{BoxTracker, Detection, RefineSettings, Refiner, Track, TrackState};

use crate::{ids, noise, point, run};

/// The online tracks, then the refined ones.
fn both_ways(
    frames: u32,
    mut scene: impl FnMut(u32, f64) -> Vec<Detection>,
) -> [Vec<Vec<Track>>; 2] {
    let (mut tracker, mut refiner) =
        (BoxTracker::default(), Refiner::new(RefineSettings::default()).unwrap());
    let mut online = Vec::new();
    for frame in 0..frames {
        online.extend(run(&mut tracker, frame..frame + 1, &mut scene));
        refiner.record(&tracker);
    }
    [online, refiner.finish(&tracker)]
}

#[test]
fn a_track_runs_from_its_first_detection_to_its_last_with_its_gap_filled() {
    let [online, refined] = both_ways(40, |frame, t| {
        Vec::from_iter(matches!(frame, 5..15 | 21..30).then(|| point(3.0 * t, 0.0)))
    });
    assert!(online[5].is_empty() && online[18].is_empty() && !online[30].is_empty());
    assert!((0..40).all(|frame| refined[frame].len() == usize::from((5..30).contains(&frame))));
    assert_eq!(refined[18][0].state, TrackState::Coasting);
    assert_abs_diff_eq!(refined[18][0].shape.center.x, 5.4, epsilon = 0.01);
    assert_abs_diff_eq!(refined[5][0].velocity.x, 3.0, epsilon = 0.05);
}

#[test]
fn a_brief_false_track_is_dropped_with_hindsight() {
    let [online, refined] = both_ways(20, |frame, _| {
        let mut seen = vec![point(0.0, 0.0).with_score(0.99)];
        seen.extend((frame == 9).then(|| point(9.0, 9.0).with_score(0.98)));
        seen
    });
    assert_eq!((ids(&online), ids(&refined)), (vec![1, 2], vec![1]));
}

#[test]
fn smoothing_cuts_the_error() {
    let mut noise = noise(1);
    let [online, refined] = both_ways(300, |_, t| vec![point(t, 0.1 * noise())]).map(|frames| {
        frames.iter().flatten().map(|track| track.shape.center.y.powi(2)).sum::<f64>()
    });
    assert!(refined < 0.5 * online, "{refined} against {online}");
}
