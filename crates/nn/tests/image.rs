//! A network's input, hub names and pretrained weights.
#![cfg(feature = "image")]

use std::path::Path;

use approx::assert_abs_diff_eq;
use perception_core::{ImageBox, ImageSize, RgbImage};
use perception_nn::image::{Batch, Colours, hub_name};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn planes_are_ordered_standardised_and_padded_as_the_colours_say() {
    let image = RgbImage::filled(ImageSize::new(5, 7), [10, 20, 30]);
    let colours = Colours {
        blue_first: true,
        mean: [2.0, 4.0, 6.0],
        deviation: [1.0, 2.0, 4.0],
        padding: -1.0,
    };
    let mut batch = Batch::new(ImageSize::new(2, 1), colours);
    batch.push(image.view(), &image.size().bounds(), ImageSize::new(1, 1));
    batch.push(image.view(), &ImageBox::from_corner(9.0, 9.0, 4.0, 4.0), ImageSize::new(2, 1));
    assert_eq!(batch.shape(), [2, 3, 1, 2]);
    assert_eq!(batch.values(), [[28.0, -1.0, 8.0, -1.0, 1.0, -1.0], [-1.0; 6]].as_flattened());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// Any symmetric filter leaves a ramp as it is, so each pixel tells where it was taken from.
    #[test]
    fn each_pixel_comes_from_its_place_in_the_box(
        (left, top) in (30.0..100.0, 30.0..100.0),
        (width, height) in (1.0..100.0, 1.0..100.0),
        (columns, rows) in (4..40_usize, 4..40_usize),
    ) {
        let image = RgbImage::from_fn(ImageSize::new(250, 250), |x, y| [x as u8, y as u8, 0]);
        let mut batch = Batch::new(ImageSize::new(columns, rows), Colours::BYTES);
        batch.push(image.view(), &ImageBox::from_corner(left, top, width, height), batch.size());
        for pixel in 0..columns * rows {
            let x = left + ((pixel % columns) as f64 + 0.5) * width / columns as f64 - 0.5;
            let y = top + ((pixel / columns) as f64 + 0.5) * height / rows as f64 - 0.5;
            assert_abs_diff_eq!(f64::from(batch.values()[pixel]), x, epsilon = 0.7);
            assert_abs_diff_eq!(f64::from(batch.values()[columns * rows + pixel]), y, epsilon = 0.7);
        }
    }

    #[test]
    fn a_box_that_hangs_over_the_edge_shows_the_part_inside(
        (left, top) in (-50.0..8.9, -50.0..6.9),
        (right, bottom) in (8.95..1e9, 6.95..1e9),
    ) {
        let image = RgbImage::filled(ImageSize::new(9, 7), [200; 3]);
        let mut batch = Batch::new(ImageSize::new(3, 5), Colours::BYTES);
        batch.push(image.view(), &ImageBox { left, top, right, bottom }, batch.size());
        prop_assert_eq!(batch.values(), [200.0; 45]);
    }
}

#[test]
fn a_mistyped_path_is_not_taken_for_a_hub_name() {
    assert_eq!(hub_name(Path::new("timm/resnet18.a1_in1k")), Some(("timm", "resnet18.a1_in1k")));
    for path in [
        "models/yolox.onnx",
        "out/reid.safetensors",
        "./detr",
        "../detr",
        "/detr",
        "a/b/c",
        "detr",
        "a/",
    ] {
        assert_eq!(hub_name(Path::new(path)), None, "{path}");
    }
}

#[cfg(feature = "resnet")]
#[test]
fn pretrained_weights_that_hold_nan_are_refused_by_name() {
    use perception_nn::{Array, Weights};

    let folder = tempfile::tempdir().unwrap();
    let tensors = [("bn1.bias".to_owned(), Array { shape: vec![1], values: vec![f32::NAN] })];
    let weights = Weights { kind: String::new(), description: ().into(), tensors: tensors.into() };
    weights.save(folder.path().join("model.safetensors")).unwrap();
    let refusal = perception_nn::image::pretrained_weights(folder.path()).unwrap_err();
    assert!(refusal.to_string().ends_with("tensor `bn1.bias` must hold finite 32-bit floats"));
}
