use approx::assert_abs_diff_eq;
use perception_core::nalgebra::Vector2;
use perception_sim::tracks::{Observer, Path, Scenery, ThesisSim};

fn velocity(path: &Path, time: f64) -> Vector2<f64> {
    path.at(time + 1.0).unwrap() - path.at(time).unwrap()
}

#[test]
fn people_stop_start_turn_and_keep_apart() {
    let crowds: Vec<_> = (0..10).map(|seed| Scenery::Crowd.paths(30.0, seed)).collect();
    let changes =
        || crowds.iter().flatten().map(|path| (velocity(path, 2.0), velocity(path, 28.0)));
    assert!(changes().any(|(early, late)| early.norm() > 0.8 && late.norm() < 0.1));
    assert!(changes().any(|(early, late)| early.norm() < 0.1 && late.norm() > 0.8));
    assert!(changes().any(|(early, late)| early.dot(&late) < -0.3));
    let (mut near, mut touching) = (0, 0);
    for (paths, time) in
        crowds.iter().flat_map(|paths| (20..300).map(move |it| (paths, 0.1 * f64::from(it))))
    {
        for (a, b) in (0..paths.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let distance = (paths[a].at(time).unwrap() - paths[b].at(time).unwrap()).norm();
            near += u32::from(distance < 1.0);
            touching += u32::from(distance < 0.25);
        }
    }
    // By area alone, a sixteenth of those within a metre would be within a quarter.
    assert!(near > 1000 && touching < near / 50, "{touching} of {near}");
}

#[test]
fn an_observer_has_the_stated_noise_misses_and_clutter() {
    let paths = Scenery::Crowd.paths(200.0, 1);
    let observer = Observer { unevenness: 0.3, ..Observer::default() };
    let frames = observer.watch(&paths, 1).unwrap();
    assert_eq!(frames, observer.watch(&paths, 1).unwrap());
    let (mut squares, mut seen, mut made_up) = (0.0, 0.0, 0.0);
    for frame in &frames {
        for (detection, source) in frame.detections.iter().zip(&frame.sources) {
            let Some(id) = source else {
                made_up += 1.0;
                continue;
            };
            squares += (detection.shape.center.xy() - frame.objects[*id as usize].1).norm_squared();
            seen += 1.0;
        }
    }
    assert_abs_diff_eq!(f64::sqrt(squares / seen / 2.0), 0.1, epsilon = 0.005);
    assert_abs_diff_eq!(seen / (frames.len() * paths.len()) as f64, 0.9, epsilon = 0.02);
    assert_abs_diff_eq!(made_up / frames.len() as f64, 1.0, epsilon = 0.08);
    assert!(frames.windows(2).any(|two| two[1].time.seconds_since(two[0].time) > 0.12));
}

#[test]
fn an_observer_names_a_bad_setting_such_as_a_percentage_for_a_share() {
    let refused = |observer: Observer| observer.watch(&[], 1).unwrap_err().field;
    assert_eq!(refused(Observer { rate: f64::NAN, ..Observer::default() }), "rate");
    assert_eq!(refused(Observer { misses: 10.0, ..Observer::default() }), "misses");
    assert_eq!(refused(Observer { outliers: f32::NAN, ..Observer::default() }), "outliers");
    assert_eq!(refused(Observer { occlusions: -1.0, ..Observer::default() }), "occlusions");
}

#[test]
fn the_thesis_sequences_fit_its_network_and_fill_half_the_spare_slots_with_clutter() {
    let simulator = ThesisSim::new(0);
    let frames: Vec<_> = (0..20).flat_map(|seed| simulator.sequence(200, seed)).collect();
    assert_eq!(frames.iter().map(|frame| frame.objects.len()).max(), Some(10));
    assert!(frames.iter().all(|frame| frame.detections.len() <= 15));
    let spare: usize = frames.iter().map(|frame| 15 - frame.objects.len()).sum();
    let clutter = frames.iter().flat_map(|frame| &frame.sources).filter(|it| it.is_none()).count();
    assert_abs_diff_eq!(clutter as f64 / spare as f64, 0.5, epsilon = 0.02);
}

#[test]
fn sightings_in_any_order_become_paths_that_are_cut_at_long_gaps() {
    let times = [1.0, 0.0, 9.0, 1.0, f64::NAN, 9.5];
    let paths = Path::gather(times.map(|time| (7, time, Vector2::new(2.0 * time, 0.0))));
    assert_eq!(
        Vec::from_iter(paths.iter().map(|it| (it.start(), it.end()))),
        [(0.0, 1.0), (9.0, 9.5)]
    );
    assert_eq!((paths[0].at(0.25), paths[0].at(1.1)), (Some(Vector2::new(0.5, 0.0)), None));
}
