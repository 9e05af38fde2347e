//! Tiling, suppression and riders, around a network that sees exactly what is in its tile.

use approx::assert_abs_diff_eq;
use image_detect::{DetectorSettings, ImageDetector, Labels, ModelError, Network, Profile, Wanted};
use perception_core::{Class, ImageBox, ImageSize, ImageView, Mask, RgbImage, Sighting};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PERSON: usize = 0;
const BICYCLE: usize = 1;
const BUS: usize = 5;
const BENCH: usize = 13;
const KITTI: ImageSize = ImageSize::new(1242, 375);

/// Each object's COCO label, score and box, and the size of the network's input.
struct Oracle(Vec<(usize, f32, ImageBox)>, ImageSize);

impl Network for Oracle {
    fn profile(&self) -> Profile {
        let wanted = Wanted { labels: Labels::Coco { first: 0 }, min_score: 0.3 };
        Profile { input: self.1, wanted, max_overlap: 0.45, tiles: 1 }
    }

    fn propose(
        &mut self,
        image: ImageView<[u8; 3]>,
        tile: &ImageBox,
        wanted: &Wanted,
    ) -> Result<Vec<Sighting>, ModelError> {
        let see = |&(label, score, shape): &(usize, f32, ImageBox)| {
            let mask = Some(Mask::from_box(image.size(), &shape.intersection(tile)));
            Some(Sighting { detection: wanted.detection(label, score, shape)?, mask, body: None })
        };
        Ok(self.0.iter().filter_map(see).collect())
    }
}

fn find(
    objects: &[(usize, f32, ImageBox)],
    frame: ImageSize,
    settings: &DetectorSettings,
) -> Result<Vec<Sighting>, ModelError> {
    ImageDetector::new(Oracle(objects.to_vec(), ImageSize::new(416, 416)), settings)?
        .find(RgbImage::filled(frame, [0; 3]).view())
}

fn classes(objects: &[(usize, f32, ImageBox)], settings: &DetectorSettings) -> Vec<Class> {
    find(objects, KITTI, settings).unwrap().into_iter().map(|one| one.detection.class).collect()
}

fn boxes(frame: ImageSize) -> impl Strategy<Value = ImageBox> {
    let span = |length: usize| {
        (0..length - 8).prop_flat_map(move |start| (Just(start), start + 8..=length))
    };
    (span(frame.width), span(frame.height)).prop_map(|((left, right), (top, bottom))| {
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge as f64);
        ImageBox { left, top, right, bottom }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_object_is_found_once_and_whole_wherever_the_seams_fall(
        (frame, shape) in (16..1300_usize, 16..700_usize).prop_flat_map(|(width, height)| {
            let frame = ImageSize::new(width, height);
            (Just(frame), boxes(frame))
        }),
        tiles in 0..=3_usize,
    ) {
        let settings = DetectorSettings { tiles: Some(tiles), ..Default::default() };
        let found = find(&[(BUS, 0.9, shape)], frame, &settings).unwrap();
        prop_assert_eq!(found.len(), 1);
        // A sliver of up to a twentieth beyond a seam may be lost along each axis.
        prop_assert!(found[0].detection.shape.iou(&shape) > 0.9, "{:?}", found[0].detection.shape);
        prop_assert!(found[0].mask.as_ref().unwrap().iou(&Mask::from_box(frame, &shape)) > 0.9);
    }

    #[test]
    fn within_one_tile_suppression_is_the_plain_greedy_one(
        shapes in prop::collection::vec((boxes(ImageSize::new(64, 64)), any::<bool>()), 0..40),
    ) {
        let objects: Vec<_> = (shapes.iter().zip(0_u8..))
            .map(|(&(shape, is_bus), rank)| (if is_bus { BUS } else { PERSON }, 1.0 - f32::from(rank) / 100.0, shape))
            .collect();
        let mut expected: Vec<(usize, f32, ImageBox)> = Vec::new();
        for &(label, score, shape) in &objects {
            if expected.iter().all(|kept| kept.0 != label || kept.2.iou(&shape) <= 0.45) {
                expected.push((label, score, shape));
            }
        }
        let reversed: Vec<_> = objects.into_iter().rev().collect();
        let found = find(&reversed, ImageSize::new(64, 64), &Default::default()).unwrap();
        let found: Vec<_> = found.iter().map(|one| one.detection.shape).collect();
        prop_assert_eq!(found, expected.iter().map(|one| one.2).collect::<Vec<_>>());
    }
}

#[test]
fn people_shoulder_to_shoulder_across_every_seam_stay_apart() {
    let row: Vec<_> = (0..41)
        .map(|n| (PERSON, 0.9, ImageBox::from_corner(30.0 * f64::from(n), 100.0, 34.0, 90.0)))
        .collect();
    assert_eq!(classes(&row, &Default::default()).len(), row.len());
}

#[test]
fn a_rider_and_their_bicycle_are_one_cyclist_but_a_passer_by_is_not() {
    let bicycle = (BICYCLE, 0.8, ImageBox::from_corner(100.0, 200.0, 110.0, 70.0));
    let rider = (PERSON, 0.9, ImageBox::from_corner(130.0, 150.0, 45.0, 105.0));
    let found = find(&[bicycle, rider], KITTI, &Default::default()).unwrap();
    assert_eq!((found.len(), &found[0].detection.class), (1, &Class::Cyclist));
    assert_abs_diff_eq!(
        found[0].detection.shape.iou(&ImageBox::from_corner(100.0, 150.0, 110.0, 120.0)),
        1.0
    );

    let passer_by = (PERSON, 0.9, ImageBox::from_corner(130.0, 150.0, 45.0, 135.0));
    assert_eq!(classes(&[bicycle, passer_by], &Default::default()), [Class::Pedestrian]);
    let apart = DetectorSettings { join_riders: false, ..Default::default() };
    assert_eq!(classes(&[bicycle, rider], &apart), [Class::Pedestrian]);
}

#[test]
fn things_that_do_not_move_low_scores_and_broken_numbers_are_left_out() {
    let shape = ImageBox::from_corner(10.0, 10.0, 30.0, 60.0);
    let objects = [
        (BENCH, 0.9, shape),
        (PERSON, 0.2, shape),
        (PERSON, f32::NAN, shape),
        (PERSON, 0.9, ImageBox { right: f64::NAN, ..shape }),
        (PERSON, 0.9, ImageBox { bottom: f64::INFINITY, ..shape }),
        (PERSON, 0.9, ImageBox { right: 5.0, ..shape }),
    ];
    assert_eq!(classes(&objects, &Default::default()), []);
}

#[test]
fn own_classes_replace_cocos() {
    let settings = DetectorSettings {
        classes: vec![Class::from_name("forklift"), Class::Cyclist],
        ..Default::default()
    };
    let shape = ImageBox::from_corner(10.0, 10.0, 30.0, 60.0);
    assert_eq!(
        classes(&[(0, 0.9, shape), (1, 0.8, shape), (2, 0.7, shape)], &settings),
        settings.classes
    );
}

#[test]
fn the_three_numberings_of_coco_agree() {
    for (position, id, class) in [
        (0, 1, Class::Pedestrian),
        (7, 8, Class::Car),
        (15, 17, Class::Animal),
        (23, 25, Class::Animal),
    ] {
        assert_eq!(Labels::Coco { first: 0 }.class(position), Some(class.clone()));
        assert_eq!(Labels::Coco { first: 1 }.class(position + 1), Some(class.clone()));
        assert_eq!(Labels::CocoIds.class(id), Some(class));
    }
    assert_eq!([0, 12, 16, 27].map(|id| Labels::CocoIds.class(id)), [None, None, None, None]);
}

#[test]
fn an_empty_image_has_no_objects_and_an_endless_strip_is_refused() {
    assert_eq!(find(&[], ImageSize::new(0, 0), &Default::default()).unwrap(), []);
    let error = find(&[], ImageSize::new(1_000_000, 1), &Default::default()).unwrap_err();
    assert!(error.to_string().contains("1000000x1 image would need over 1024 tiles"), "{error}");
}

#[test]
fn a_network_whose_input_has_no_shape_is_shown_the_whole_frame() {
    let network = Oracle(vec![(BUS, 0.9, KITTI.bounds())], ImageSize::new(0, 416));
    let mut detector = ImageDetector::new(network, &Default::default()).unwrap();
    let found = detector.find(RgbImage::filled(KITTI, [0; 3]).view()).unwrap();
    assert_eq!(found[0].detection.shape, KITTI.bounds());
}

#[test]
fn a_setting_out_of_range_is_named() {
    let error = find(&[], KITTI, &DetectorSettings { min_score: Some(50.0), ..Default::default() })
        .unwrap_err();
    assert_eq!(error.to_string(), "setting `min_score` is 50, but must be from 0 to 1");
}
