//! Pairs that break matchers in the field.

use perception_core::{DisparityMap, GrayImage, Image, ImageBox, ImageSize};
use stereo_geom::{Error, SemiGlobalMatcher, SgmConfig};

use crate::matcher::matched;
use crate::scenes::{board, noise, share, texture, wall};

const SIZE: ImageSize = ImageSize::new(400, 150);

fn grainy(size: ImageSize, disparity: f64) -> [GrayImage; 2] {
    wall(size, disparity, |x, y| texture(1, x, y))
}

fn near(disparity: f32) -> impl Fn(f32) -> bool {
    move |value| (value - disparity).abs() < 0.5
}

#[test]
fn a_person_at_the_left_edge_is_matched() {
    let map = matched(
        &board(SIZE, ImageBox::from_corner(35.0, 20.0, 40.0, 110.0), 30.0, 6.0),
        SgmConfig::default(),
    );
    assert!(share(&map, ImageBox::from_corner(39.0, 24.0, 32.0, 102.0), near(30.0)) > 0.98);
}

#[test]
fn images_narrower_than_the_range_and_of_odd_widths_are_matched() {
    for width in [41, 63, 65, 127, 129] {
        let map = matched(&grainy(ImageSize::new(width, 67), 8.0), SgmConfig::default());
        assert!(
            share(&map, ImageBox::from_corner(12.0, 0.0, 200.0, 67.0), near(8.0)) > 0.95,
            "{width}"
        );
    }
}

#[test]
fn a_24_megapixel_pair_is_matched_within_a_stated_limit() {
    let size = ImageSize::new(6000, 4000);
    let tile = Image::from_fn(ImageSize::new(6100, 64), |x, y| texture(1, x as f64, y) as u8);
    let pair = [0, 100].map(|shift| Image::from_fn(size, |x, y| tile[(x + shift, y % 64)]));
    let map = matched(&pair, SgmConfig { memory_limit_mb: 640, ..SgmConfig::default() });
    assert!(share(&map, ImageBox::from_corner(110.0, 0.0, 6000.0, 4000.0), near(100.0)) > 0.99);
}

#[test]
fn a_pair_past_the_memory_limit_is_refused_and_the_last_map_kept() {
    let [left, right] = grainy(SIZE, 8.0);
    let mut matcher =
        SemiGlobalMatcher::new(SgmConfig { memory_limit_mb: 2, ..SgmConfig::default() }).unwrap();
    let mut map = DisparityMap::filled(ImageSize::new(1, 1), 7.0);
    let error = matcher.compute_regions(left.view(), right.view(), &[], &mut map).unwrap_err();
    assert!(matches!(error, Error::TooLarge { needed_mb: 3.., limit_mb: 2, .. }), "{error}");
    assert_eq!(map.pixels(), [7.0]);
    assert!(matcher.memory_needed(ImageSize::new(1242, 375), 6) < 150_000_000);
}

#[test]
fn a_blank_wall_gets_no_depth_with_or_without_sensor_noise() {
    for amplitude in [0.0, 2.0, 5.0, 12.0] {
        let mut pair = grainy(SIZE, 20.0);
        for (seed, image) in (0..).zip(&mut pair) {
            for (x, y) in (100..330).flat_map(|x| (20..130).map(move |y| (x, y))) {
                image[(x - 20 * seed as usize, y)] =
                    (128.0 + amplitude * noise(seed, x as i64, y)) as u8;
            }
        }
        let (map, inside) =
            (matched(&pair, SgmConfig::default()), ImageBox::from_corner(110.0, 30.0, 210.0, 90.0));
        // Faint noise lets the depth of the rim run on a little way.
        assert!(share(&map, inside, f32::is_nan) > 0.85, "{amplitude}");
        assert!(share(&map, inside, |value| (value - 20.0).abs() > 3.0) < 0.002, "{amplitude}");
    }
}

#[test]
fn repeated_bars_get_no_depth() {
    for period in [8.0, 16.0, 25.0] {
        let pair = wall(SIZE, 37.0, |x, _| if x % period < period / 2.0 { 40.0 } else { 200.0 });
        let unknown = share(
            &matched(&pair, SgmConfig::default()),
            ImageBox::from_corner(45.0, 0.0, 400.0, 150.0),
            f32::is_nan,
        );
        assert!(unknown > 0.95, "{period}: {unknown}");
    }
}

#[test]
fn a_black_rectification_border_gets_no_depth() {
    let mut pair = grainy(SIZE, 20.0);
    for (y, row) in pair.iter_mut().flat_map(|image| image.rows_mut().enumerate()) {
        row[if y < 30 { 0 } else { 350 }..].fill(0);
    }
    let map = matched(&pair, SgmConfig::default());
    for border in [
        ImageBox::from_corner(0.0, 0.0, 400.0, 24.0),
        ImageBox::from_corner(356.0, 0.0, 44.0, 150.0),
    ] {
        assert_eq!(share(&map, border, f32::is_nan), 1.0);
    }
    assert!(share(&map, ImageBox::from_corner(30.0, 35.0, 310.0, 115.0), near(20.0)) > 0.99);
}

#[test]
fn unequal_exposure_costs_little() {
    let [left, right] = grainy(SIZE, 20.4);
    let darker = right.map(|&value| (100.0 * (f32::from(value) / 255.0).powf(1.5)) as u8 + 10);
    let map = matched(&[left, darker], SgmConfig::default());
    assert!(share(&map, ImageBox::from_corner(30.0, 0.0, 400.0, 150.0), near(20.4)) > 0.99);
}

#[test]
fn swapped_images_are_called_so_unless_negative_disparities_are_searched() {
    let [left, right] = grainy(SIZE, 20.0);
    let error = SemiGlobalMatcher::default().compute(right.view(), left.view()).unwrap_err();
    assert!(error.to_string().contains("seem to be swapped"), "{error}");
    let map = matched(&[right, left], SgmConfig { min_disparity: -64, ..SgmConfig::default() });
    assert!(share(&map, ImageBox::from_corner(0.0, 0.0, 370.0, 150.0), near(-20.0)) > 0.99);
}

#[test]
fn images_of_different_sizes_are_called_so() {
    let ([left, _], [_, right]) = (grainy(SIZE, 0.0), grainy(ImageSize::new(399, 150), 0.0));
    let error = SemiGlobalMatcher::default().compute(left.view(), right.view()).unwrap_err();
    assert_eq!(error.to_string(), "the left image is 400x150 but the right one is 399x150");
}
