//! Lucas-Kanade flow.

use perception_core::{GrayImage, Image, ImageSize};
use proptest::prelude::*;
use stereo_track::{FlowConfig, Lost, OpticalFlow, Pyramid};

use crate::cases;

const SIZE: ImageSize = ImageSize::new(401, 299);

/// Waves of many lengths and headings, so that every layer has something to hold on to.
fn waves(x: f32, y: f32) -> f32 {
    let wave = |i: i32| {
        let (sin, cos) = (2.4 * i as f32).sin_cos();
        ((cos * x + sin * y) * 0.9 * 0.84f32.powi(i) + (i * i) as f32).sin()
    };
    110.0 + 7.0 * (0..24).map(wave).sum::<f32>()
}

fn frame(pixel: impl Fn(f32, f32) -> f32) -> GrayImage {
    Image::from_fn(SIZE, |x, y| pixel(x as f32, y as f32).round() as u8)
}

fn track(
    first: &GrayImage,
    second: &GrayImage,
    points: &[[f32; 2]],
) -> Vec<Result<[f32; 2], Lost>> {
    let flow = OpticalFlow::new(FlowConfig::default()).unwrap();
    flow.track(&Pyramid::new(first.view()), &Pyramid::new(second.view()), points).unwrap()
}

fn grid() -> Vec<[f32; 2]> {
    (0..150).map(|i| [130.0 + (i % 15) as f32 * 9.7, 100.0 + (i / 15) as f32 * 10.2]).collect()
}

fn count_moved_by(
    points: &[[f32; 2]],
    ends: &[Result<[f32; 2], Lost>],
    [dx, dy]: [f32; 2],
) -> usize {
    let pairs = points.iter().zip(ends);
    pairs
        .filter(|(start, end)| {
            end.is_ok_and(|end| (end[0] - start[0] - dx).hypot(end[1] - start[1] - dy) < 0.15)
        })
        .count()
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_shift_is_found_to_a_fraction_of_a_pixel_whatever_the_brightness(dx in -35.0..35.0f32, dy in -25.0..25.0f32, light in -25.0..25.0f32) {
        let ends = track(&frame(waves), &frame(|x, y| waves(x - dx, y - dy) + light), &grid());
        prop_assert!(count_moved_by(&grid(), &ends, [dx, dy]) >= 147);
    }

    #[test]
    fn any_size_and_point_gives_a_place_inside_or_a_reason(width in 0..40usize, height in 0..40usize, points in prop::collection::vec([-30.0..70.0f32, -30.0..70.0f32], 200)) {
        let [first, second] = [0.0, 9.0].map(|shift| Image::from_fn(ImageSize::new(width, height), |x, y| waves(x as f32 + shift, y as f32) as u8));
        for [x, y] in track(&first, &second, &points).into_iter().flatten() {
            prop_assert!(x >= -0.5 && y >= -0.5 && x < width as f32 && y < height as f32);
        }
    }
}

#[test]
fn a_point_on_a_flat_patch_or_a_straight_edge_is_lost() {
    let image = frame(|x, _| if x < 200.0 { 50.0 } else { 180.0 });
    assert_eq!(track(&image, &image, &[[80.0, 80.0], [200.0, 150.0]]), [Err(Lost::Flat); 2]);
}

#[test]
fn points_that_become_hidden_are_lost() {
    let is_covered = |x: f32, y: f32| (110.0..290.0).contains(&x) && (80.0..215.0).contains(&y);
    for cover in [|_, _| 90.0, |x: f32, y: f32| waves(y + 900.0, x - 300.0)] {
        let second = frame(|x, y| if is_covered(x, y) { cover(x, y) } else { waves(x, y) });
        let kept = track(&frame(waves), &second, &grid()).iter().flatten().count();
        assert!(kept <= 7, "{kept} of 150");
    }
}

#[test]
fn each_check_alone_loses_the_points_that_a_blank_patch_hides() {
    let is_covered = |x: f32, y: f32| (60.0..340.0).contains(&x) && (40.0..260.0).contains(&y);
    let second = frame(|x, y| if is_covered(x, y) { 90.0 } else { waves(x, y) });
    let [from, to] = [frame(waves), second].map(|image| Pyramid::new(image.view()));
    let one_layer = FlowConfig { layers: 1, ..FlowConfig::default() };
    for config in [
        FlowConfig { min_correlation: -1.0, ..one_layer },
        FlowConfig { max_backward_error: f32::INFINITY, ..one_layer },
    ] {
        let ends = OpticalFlow::new(config).unwrap().track(&from, &to, &grid()).unwrap();
        assert_eq!(ends.iter().flatten().count(), 0, "{config:?}");
    }
}

#[test]
fn points_outside_or_on_their_way_out_are_lost() {
    let points = [[-5.0, 10.0], [f32::NAN, 10.0], [1e30, 10.0], [398.0, 150.0]];
    assert_eq!(
        track(&frame(waves), &frame(|x, y| waves(x - 5.0, y)), &points),
        [Err(Lost::Outside); 4]
    );
}

#[test]
fn an_expected_motion_lets_one_layer_reach_far() {
    let flow = OpticalFlow::new(FlowConfig { layers: 1, ..FlowConfig::default() }).unwrap();
    let [from, to] =
        [0.0, 90.0].map(|shift| Pyramid::new(frame(|x, y| waves(x - shift, y)).view()));
    let ends = flow.track_expecting(&from, &to, &grid(), [88.5, 1.0]).unwrap();
    assert!(count_moved_by(&grid(), &ends, [90.0, 0.0]) >= 147);
}

#[test]
fn frames_of_different_sizes_are_refused() {
    let flow = OpticalFlow::new(FlowConfig::default()).unwrap();
    let error =
        flow.track(&Pyramid::new(frame(waves).view()), &Pyramid::default(), &[]).unwrap_err();
    assert_eq!(error.to_string(), "a 401x299 frame is followed by a 0x0 one");
}
