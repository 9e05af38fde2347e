//! The matcher against its plain reference, and against itself.

use perception_core::{DisparityMap, GrayImage, Image, ImageBox, ImageSize};
use proptest::prelude::*;
use stereo_geom::{
    InstructionSet, Paths, SemiGlobalMatcher, SgmConfig, fill_holes, remove_speckles,
};

use crate::reference;
use crate::scenes::{board, cases, exact, share, texture, wall};

const PATHS: [Paths; 4] = [Paths::Three, Paths::Four, Paths::Five, Paths::Eight];

pub fn matched([left, right]: &[GrayImage; 2], config: SgmConfig) -> DisparityMap {
    SemiGlobalMatcher::new(config).unwrap().compute(left.view(), right.view()).unwrap()
}

fn scene() -> [GrayImage; 2] {
    board(ImageSize::new(333, 201), ImageBox::from_corner(150.0, 40.0, 70.0, 120.0), 41.3, 9.6)
}

prop_compose! {
    fn settings()(
        disparities in prop_oneof![1..70usize, Just(128), 129..260usize],
        min_disparity in prop_oneof![Just(0), -80..30],
        paths in prop::sample::select(&PATHS),
        (step_penalty, extra, edge_contrast) in (0..40u8, 0..=160u8, prop_oneof![Just(0), 1..=255u8]),
        (uniqueness, left_right_check) in (prop_oneof![Just(0), 1..=100u8], any::<bool>()),
        instruction_set in prop::sample::select(&InstructionSet::ALL),
    ) -> SgmConfig {
        SgmConfig {
            disparities, min_disparity, paths, step_penalty, jump_penalty: step_penalty + extra, edge_contrast,
            uniqueness, left_right_check, instruction_set,
            min_texture: 0.0, subpixel: false, speckle_area: 0, check_order: false,
            ..SgmConfig::default()
        }
    }
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn it_gives_what_the_plain_algorithm_gives(config in settings(), width in 1..150usize, height in 1..14usize, near in 0.0..30.0) {
        let pair = board(ImageSize::new(width, height), ImageBox::from_corner(40.0, 2.0, 30.0, 8.0), near, 3.0);
        prop_assert_eq!(exact(&matched(&pair, config.clone())), exact(&reference::disparities(&pair[0], &pair[1], &config)));
    }

    #[test]
    fn speckles_are_those_that_a_flood_fill_finds(
        width in 1..30usize,
        values in prop::collection::vec(prop_oneof![1 => Just(f32::NAN), 4 => 0.0..4.0f32], 30..200),
        max_area in 0..20usize,
    ) {
        let mut map = Image::from_fn(ImageSize::new(width, values.len() / width), |x, y| values[y * width + x]);
        let expected = reference::without_speckles(&map, max_area, 1.5);
        remove_speckles(&mut map, max_area, 1.5);
        prop_assert_eq!(exact(&map), exact(&expected));
    }
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_disparities() {
    let pair = scene();
    for paths in PATHS {
        let expected = exact(&matched(&pair, SgmConfig { paths, ..SgmConfig::default() }));
        for (instruction_set, threads) in
            InstructionSet::ALL.into_iter().flat_map(|set| [1, 2, 5].map(|threads| (set, threads)))
        {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let map = pool.install(|| {
                matched(&pair, SgmConfig { paths, instruction_set, ..SgmConfig::default() })
            });
            assert!(exact(&map) == expected, "{paths:?}, {instruction_set:?}, {threads} threads");
        }
    }
}

#[test]
fn earlier_pairs_leave_no_trace_in_the_buffers() {
    let (pair, config) = (scene(), SgmConfig { paths: Paths::Eight, ..SgmConfig::default() });
    let mut matcher = SemiGlobalMatcher::new(config.clone()).unwrap();
    for size in [ImageSize::new(500, 90), ImageSize::new(0, 0), ImageSize::new(40, 300)] {
        let [left, right] = wall(size, 5.0, |x, y| texture(7, x, y));
        assert_eq!(matcher.compute(left.view(), right.view()).unwrap().size(), size);
        assert!(
            exact(&matcher.compute(pair[0].view(), pair[1].view()).unwrap())
                == exact(&matched(&pair, config.clone()))
        );
    }
}

#[test]
fn fractions_of_a_pixel_are_not_pulled_to_whole_ones() {
    for disparity in [20.0, 20.2, 20.35, 20.5, 20.75] {
        let map = matched(
            &wall(ImageSize::new(200, 60), disparity, |x, y| texture(1, x, y)),
            SgmConfig::default(),
        );
        let row = &map.row(30)[40..190];
        let mean = |error: fn(f64) -> f64| {
            row.iter().map(|&value| error(f64::from(value) - disparity)).sum::<f64>() / 150.0
        };
        let (bias, spread) = (mean(|error| error), mean(f64::abs));
        assert!(bias.abs() < 0.08 && spread < 0.15, "{disparity}: {bias}, {spread}");
    }
}

#[test]
fn what_only_the_left_camera_sees_is_unknown_until_filled_from_behind() {
    let hidden = ImageBox::from_corner(123.0, 50.0, 22.0, 100.0);
    assert!(share(&matched(&scene(), SgmConfig::default()), hidden, f32::is_nan) > 0.9);
    let filled = matched(&scene(), SgmConfig { fill_holes: true, ..SgmConfig::default() });
    assert!(share(&filled, hidden, |value| (value - 9.6).abs() < 2.0) > 0.9);
}

#[test]
fn holes_take_the_farther_neighbour() {
    let unknown = f32::NAN;
    let mut map = Image::new(
        ImageSize::new(7, 2),
        [[unknown, 5.0, unknown, 3.0, unknown, 8.0, unknown], [unknown; 7]].concat(),
    )
    .unwrap();
    fill_holes(&mut map);
    assert_eq!((map.row(0), map.density()), (&[5.0, 5.0, 3.0, 3.0, 3.0, 8.0, 8.0][..], 0.5));
}

#[test]
fn regions_get_the_whole_images_disparities_and_the_rest_none() {
    let [left, right] = scene();
    let regions = [(160.0, 50.0, 41.3), (175.0, 95.0, 41.3), (290.0, 170.0, 9.6)]
        .map(|(x, y, disparity)| (ImageBox::from_corner(x, y, 30.0, 60.0), disparity));
    let nowhere = ImageBox::from_corner(f64::NAN, -9e9, 5.0, 5.0);
    let mut map = DisparityMap::default();
    let areas = [regions[0].0, regions[1].0, regions[2].0, nowhere];
    SemiGlobalMatcher::default()
        .compute_regions(left.view(), right.view(), &areas, &mut map)
        .unwrap();
    for (area, disparity) in regions {
        assert!(share(&map, area, |value| (value - disparity).abs() < 0.5) > 0.98);
    }
    assert!(exact(&map).iter().flatten().count() <= 2 * 30 * 60 - 15 * 15 + 30 * 31);
}

#[test]
fn a_setting_out_of_range_is_named() {
    let error = SemiGlobalMatcher::new(SgmConfig { min_texture: f32::NAN, ..SgmConfig::default() })
        .err()
        .unwrap();
    assert_eq!(error.to_string(), "setting `min_texture` is NaN, but must be from 0 to 8");
}
