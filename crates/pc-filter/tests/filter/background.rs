use pc_filter::{
    AdaptiveBackground, BackgroundConfig, Filter, Health, MaxDistanceConfig, MaxDistanceFilter,
    Point,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::room::{Board, Watch, sweep};

fn fresh() -> Watch<AdaptiveBackground> {
    Watch::new(AdaptiveBackground::new(BackgroundConfig::default()).unwrap())
}

fn learned() -> Watch<AdaptiveBackground> {
    let mut watch = fresh();
    watch.show(&sweep(&[], 0.0), &[], 60.0);
    watch
}

#[test]
fn it_says_that_it_is_learning_and_finds_a_walker_who_was_there_from_the_first_frame() {
    let mut watch = fresh();
    assert!(
        watch.share_of(Board::person(12.0, -2.0), &[], 0.1) == 0.0
            && watch.filter.health() == Health::Learning
    );
    let shares: Vec<_> = (1..20)
        .map(|step| watch.share_of(Board::person(12.0, 0.14 * step as f32 - 2.0), &[], 0.1))
        .collect();
    assert!(watch.filter.health() == Health::Ready);
    assert!(shares[12..].iter().all(|share| *share > 0.8), "{shares:?}");
}

#[test]
fn a_car_that_drives_straight_away_from_the_first_frame_is_foreground() {
    let mut watch = fresh();
    let car = |step: usize| Board { x: 10.0 + 0.8 * step as f32, y: 0.0, width: 1.8, height: 3.0 };
    let kept: Vec<_> =
        (0..12).map(|step| (car(step), watch.show(&sweep(&[car(step)], 0.0), &[], 0.1))).collect();
    assert!(
        kept[4..]
            .iter()
            .all(|(car, kept)| kept.iter().filter(|point| car.holds(**point)).count() > 100)
    );
}

#[test]
fn a_tracked_person_who_stands_for_ten_minutes_does_not_fade() {
    let person = Board::person(12.0, 1.0);
    assert!(learned().share_of(person, &[person.tracked(5.0)], 600.0) > 0.85);
}

#[test]
fn a_track_that_never_travelled_does_not_shield_its_patch() {
    let (mut watch, bush) = (learned(), Board::person(12.0, 1.0));
    assert!(watch.share_of(bush, &[bush.tracked(0.1)], 10.0) > 0.85);
    assert_eq!(watch.share_of(bush, &[bush.tracked(0.1)], 11.0), 0.0);
}

#[test]
fn a_parked_car_is_absorbed_after_the_set_time_and_leaves_no_ghost() {
    let mut watch = Watch::new(
        AdaptiveBackground::new(BackgroundConfig { absorb_after: 40.0, ..Default::default() })
            .unwrap(),
    );
    let car = Board { x: 12.0, y: 0.0, width: 4.0, height: 1.5 };
    watch.show(&sweep(&[], 0.0), &[], 5.0);
    assert!(watch.share_of(car, &[car.tracked(30.0)], 55.0) > 0.8);
    assert_eq!(watch.share_of(car, &[car.tracked(30.0)], 30.0), 0.0);
    assert!(watch.show(&sweep(&[], 0.0), &[], 0.1).is_empty());
}

#[test]
fn a_car_that_was_there_from_the_start_leaves_no_ghost_and_no_blind_spot() {
    let (mut watch, car) = (fresh(), Board { x: 12.0, y: 0.0, width: 4.0, height: 1.5 });
    assert_eq!(watch.share_of(car, &[], 30.0), 0.0);
    for _ in 0..30 {
        assert!(watch.show(&sweep(&[], 0.0), &[], 0.1).is_empty());
    }
    let person = Board::person(12.0, 0.0);
    assert!(watch.share_of(person, &[person.tracked(5.0)], 0.1) > 0.85);
}

#[test]
fn something_new_against_the_sky_is_foreground() {
    let mast = Board { x: 20.0, y: 0.0, width: 1.0, height: 6.0 };
    let kept = learned().show(&sweep(&[mast], 0.0), &[], 1.0);
    let against_sky = |point: &&Point| point[2] > 0.2;
    assert_eq!(
        kept.iter().filter(against_sky).count(),
        sweep(&[mast], 0.0).iter().filter(against_sky).count()
    );
}

#[test]
fn a_sector_that_goes_unseen_is_not_taken_for_empty() {
    let (mut watch, whole) = (learned(), sweep(&[], 0.0));
    let half: Vec<_> = whole.iter().copied().filter(|point| point[1] > 0.0).collect();
    assert!(watch.show(&half, &[], 120.0).is_empty());
    assert!(watch.show(&[], &[], 120.0).is_empty());
    assert!(watch.show(&whole, &[], 0.1).is_empty());
}

#[test]
fn a_first_gust_of_0_3_degrees_leaves_the_ground_in_the_background() {
    let mut watch = learned();
    for degrees in [0.3f32, -0.3] {
        let points = sweep(&[], degrees.to_radians());
        // The beam along the top of the wall has no neighbour to vouch for it.
        assert!(watch.show(&points, &[], 0.1).iter().all(|point| point[2] > -0.3));
    }
}

#[test]
fn order_duplicates_and_broken_points_change_nothing() {
    let person = Board::person(12.0, 1.0);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut spoil = |points: Vec<Point>| {
        let mut points =
            [&points[..], &points, &[[f32::NAN; 3], [0.0; 3], [f32::INFINITY, 0.0, 1e38]]].concat();
        points.shuffle(&mut rng);
        points
    };
    let mut watch = fresh();
    for _ in 0..100 {
        watch.show(&spoil(sweep(&[], 0.0)), &[], 0.1);
    }
    let plain = learned().show(&sweep(&[person], 0.0), &[], 0.1);
    let spoiled = watch.show(&spoil(sweep(&[person], 0.0)), &[], 0.1);
    assert!(spoiled.len() == 2 * plain.len() && spoiled.iter().all(|point| plain.contains(point)));
}

#[test]
fn the_max_distance_filter_keeps_what_is_nearer_than_its_calibration() {
    let config =
        MaxDistanceConfig { calibration_frames: 5, max_pooling: false, ..Default::default() };
    let mut watch = Watch::new(MaxDistanceFilter::new(config).unwrap());
    watch.show(&sweep(&[], 0.0), &[], 0.4);
    assert!(watch.filter.health() == Health::Learning);
    watch.show(&sweep(&[], 0.0), &[], 0.1);
    assert!(watch.share_of(Board::person(12.0, 1.0), &[], 60.0) > 0.9);
}

#[test]
fn max_pooling_fills_the_directions_next_to_those_calibrated() {
    let calibration = [[20.0, 0.01, 0.0]];
    let beside = [[20.0, 0.045, 0.0], [15.0, 0.034, 0.0]];
    for (max_pooling, expected) in [(false, &beside[..]), (true, &beside[1..])] {
        let config = MaxDistanceConfig { calibration_frames: 1, max_pooling, ..Default::default() };
        let mut watch = Watch::new(MaxDistanceFilter::new(config).unwrap());
        watch.show(&calibration, &[], 0.1);
        assert_eq!(watch.show(&beside, &[], 0.1), expected);
    }
}
