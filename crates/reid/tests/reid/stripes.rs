use approx::assert_relative_eq;
use perception_core::{Detection, Image, ImageBox, ImageSize, Mask, Sighting};
use reid::{ColourStripes, cosine};

const SIZE: ImageSize = ImageSize::new(100, 120);
const RED: [u8; 3] = [170, 40, 40];
const BLUE: [u8; 3] = [40, 50, 150];
const GRASS: [u8; 3] = [60, 140, 50];
const ROAD: [u8; 3] = [120; 3];

/// The embedding of a figure in a loose box.
fn looks([coat, trousers, background]: [[u8; 3]; 3], has_mask: bool) -> Vec<f32> {
    let is_body = |x: usize, y: usize| (40..60).contains(&x) && (10..110).contains(&y);
    let image = Image::from_fn(SIZE, |x, y| match (is_body(x, y), y < 60) {
        (false, _) => background,
        (true, true) => coat,
        (true, false) => trousers,
    });
    let area = ImageBox::from_corner(32.0, 10.0, 36.0, 100.0);
    let mask = has_mask.then(|| Mask::from_fn(SIZE, &area, is_body));
    ColourStripes.describe(image.view(), &Sighting { mask, ..Detection::new(area).into() })
}

#[test]
fn clothes_and_their_order_count_and_the_background_hardly_does() {
    let person = looks([RED, BLUE, GRASS], false);
    assert!(cosine(&person, &looks([RED, BLUE, ROAD], false)) > 0.9);
    assert!(cosine(&person, &looks([BLUE, RED, GRASS], false)) < 0.4);
}

#[test]
fn a_mask_shuts_the_background_out() {
    assert_relative_eq!(
        cosine(&looks([RED, BLUE, GRASS], true), &looks([RED, BLUE, ROAD], true)),
        1.0,
        epsilon = 1e-5
    );
}

#[test]
fn a_box_without_pixels_gives_zeros() {
    let image = Image::filled(SIZE, RED);
    for left in [-500.0, 1e30, f64::NAN] {
        let outside = Detection::new(ImageBox::from_corner(left, 0.0, 20.0, 50.0)).into();
        assert_eq!(ColourStripes.describe(image.view(), &outside), [0.0; ColourStripes::LENGTH]);
    }
}
