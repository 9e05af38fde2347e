use approx::assert_relative_eq;
use perception_nn::Schedule;

use crate::schedule;

#[test]
fn the_rate_rises_holds_and_falls() {
    let rates = [4, 50, 135].map(|step| schedule().rate_at(step));
    assert_relative_eq!(rates[..], [0.01, 0.02, 0.01][..]);
    let flat = Schedule { warm_up_steps: 0, decay_share: 0.0, ..schedule() };
    assert_eq!([0, 179].map(|step| flat.rate_at(step)), [0.02; 2]);
}

#[test]
fn a_run_stops_when_its_patience_brings_too_little_gain() {
    let schedule = Schedule { patience: 2, min_gain: 0.01, ..schedule() };
    assert!(!schedule.is_over(&[0.5, 0.5]));
    assert!(!schedule.is_over(&[0.5, 0.6, 0.6]));
    assert!(schedule.is_over(&[0.5, 0.6, 0.605, 0.55]));
    assert!(schedule.is_over(&[0.1, 0.2, 0.3, 0.4, 0.5, 0.6]));
}

#[test]
fn a_rate_that_is_not_a_number_is_refused() {
    assert_eq!(
        Schedule { learning_rate: f64::NAN, ..schedule() }.check().unwrap_err().field,
        "learning_rate"
    );
}
