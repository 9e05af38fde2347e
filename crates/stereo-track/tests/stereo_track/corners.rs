//! Shi-Tomasi and Harris corners.

use approx::assert_relative_eq;
use perception_core::nalgebra::{Matrix2, Vector2};
use perception_core::{GrayImage, Image, ImageBox, ImageSize, Mask};
use proptest::prelude::*;
use stereo_track::{Corner, CornerConfig, CornerDetector, CornerResponse};

use crate::cases;

const RESPONSES: [CornerResponse; 2] =
    [CornerResponse::ShiTomasi, CornerResponse::Harris { k: 0.04 }];

fn detect(image: &GrayImage, config: CornerConfig, mask: Option<&Mask>) -> Vec<Corner> {
    CornerDetector::new(config).unwrap().detect(image.view(), mask)
}

fn plain_response(image: &GrayImage, response: CornerResponse, x: usize, y: usize) -> f64 {
    let window = |x: usize, y: usize| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
    let gradient = |(x, y): (usize, usize)| -> Vector2<f64> {
        let term = |(u, v): (usize, usize)| {
            let (dx, dy) = (u as f64 - x as f64, v as f64 - y as f64);
            Vector2::new(dx * (2.0 - dy.abs()), dy * (2.0 - dx.abs())) * f64::from(image[(u, v)])
                / 8.0
        };
        window(x, y).map(term).sum()
    };
    let tensor = window(x, y).map(gradient).map(|g| g * g.transpose()).sum::<Matrix2<f64>>() / 9.0;
    match response {
        CornerResponse::ShiTomasi => tensor.symmetric_eigenvalues().min(),
        CornerResponse::Harris { k } => {
            tensor.determinant() - f64::from(k) * tensor.trace().powi(2)
        }
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn corners_are_those_of_the_plain_algorithm(
        pixels in prop::collection::vec(any::<u8>(), 1200),
        (width, height) in (1..40usize, 1..30usize),
        response in prop::sample::select(&RESPONSES),
        (max_corners, quality, min_distance) in (0..40usize, 0.01..0.5f32, 0.0..8.0f32),
    ) {
        let image = Image::from_fn(ImageSize::new(width, height), |x, y| pixels[y * width + x]);
        let mask = Mask::from_fn(image.size(), &ImageBox::from_corner(5.0, 0.0, 30.0, 25.0), |x, y| (x + y) % 5 > 0);
        let at = |x, y| plain_response(&image, response, x, y);
        let mut peaks: Vec<_> = (mask.pixels().filter(|&(x, y)| x >= 3 && y >= 3 && x + 3 < width && y + 3 < height))
            .filter(|&(x, y)| at(x, y) > 0.0 && (0..9).all(|i| at(x, y) >= at(x + i % 3 - 1, y + i / 3 - 1)))
            .map(|(x, y)| (at(x, y), Vector2::new(x as f32, y as f32)))
            .collect();
        peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut expected: Vec<(f64, Vector2<f32>)> = Vec::new();
        for &peak in peaks.iter().filter(|peak| peak.0 > f64::from(quality) * peaks[0].0) {
            if expected.len() < max_corners && expected.iter().all(|taken| (taken.1 - peak.1).norm() >= min_distance) {
                expected.push(peak);
            }
        }
        let found = detect(&image, CornerConfig { response, max_corners, quality, min_distance }, Some(&mask));
        prop_assert_eq!(found.len(), expected.len());
        for (corner, (strength, position)) in found.iter().zip(expected) {
            prop_assert_eq!(Vector2::from(corner.position), position);
            assert_relative_eq!(f64::from(corner.strength), strength, max_relative = 1e-3);
        }
    }
}

#[test]
fn a_square_has_four_corners_and_an_edge_or_a_blank_none() {
    let image = |keep: fn(usize, usize) -> bool| {
        Image::from_fn(ImageSize::new(60, 60), |x, y| 200 * u8::from(keep(x, y)))
    };
    for config in RESPONSES.map(|response| CornerConfig { response, ..CornerConfig::default() }) {
        let square =
            detect(&image(|x, y| (20..40).contains(&x) && (20..40).contains(&y)), config, None);
        let positions: Vec<_> = square.iter().map(|corner| corner.position).collect();
        assert_eq!(positions, [[20.0, 20.0], [39.0, 20.0], [20.0, 39.0], [39.0, 39.0]]);
        assert_eq!(detect(&image(|x, _| x < 30), config, None), []);
        assert_eq!(detect(&image(|_, _| true), config, None), []);
    }
}
