use perception_core::{Class, ImageBox};
use perception_metrics::mot::Edition;
use perception_metrics::{Counts, kitti, mot};

use crate::square;

fn object(class: &str, image_box: ImageBox) -> kitti::Object {
    kitti::Object { id: Some(1), class: Class::from_name(class), image_box, ..Default::default() }
}

fn car_counts(truth: kitti::Object, result: ImageBox) -> Counts {
    let sequence = kitti::image_sequence(&[truth], &[object("Car", result)], &Class::Car);
    sequence.unwrap().score().clear.counts
}

#[test]
fn kitti_ignores_vans_and_truncated_or_hidden_cars_with_the_results_on_them() {
    let car = || object("Car", square(0.0));
    let truncated = kitti::Object { truncation: 1, ..car() };
    for truth in [object("Van", square(0.0)), truncated, kitti::Object { occlusion: 3, ..car() }] {
        assert_eq!(car_counts(truth, square(0.0)), Counts::default());
    }
    assert_eq!(car_counts(kitti::Object { occlusion: 2, ..car() }, square(0.0)).true_positives, 1);
    assert_eq!(car_counts(object("Truck", square(0.0)), square(0.0)).false_positives, 1);
}

#[test]
fn kitti_excuses_only_unmatched_results_that_are_small_or_over_half_unlabelled() {
    let region = || kitti::Object { id: None, ..object("DontCare", square(0.0)) };
    let high = |height| ImageBox::from_corner(500.0, 0.0, 40.0, height);
    for (result, false_positives) in
        [(square(19.0), 0), (square(20.0), 1), (high(25.0), 0), (high(25.1), 1)]
    {
        assert_eq!(car_counts(region(), result).false_positives, false_positives);
    }
    assert_eq!(car_counts(object("Car", high(20.0)), high(20.0)).true_positives, 1);
}

#[test]
fn a_mot_result_on_a_static_person_is_left_out_unless_it_fits_a_car_better() {
    let unscored = |class, left| mot::Object {
        considered: false,
        class,
        ..mot::Object::new(1, class.into(), square(left))
    };
    let false_positives = |truth: &[mot::Object], edition| {
        let sequence = mot::sequence(truth, &[mot::Object::new(1, 1, square(0.0))], edition);
        sequence.unwrap().score().clear.counts.false_positives
    };
    assert_eq!(false_positives(&[unscored(7, 5.0)], Edition::Mot17), 0);
    assert_eq!(false_positives(&[unscored(7, 5.0), unscored(3, 0.0)], Edition::Mot17), 1);
    assert_eq!(false_positives(&[unscored(7, 5.0)], Edition::Mot15), 1);
}
