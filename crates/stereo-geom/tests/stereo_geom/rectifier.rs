//! Rectification of distorted pairs.

use approx::assert_relative_eq;
use perception_core::nalgebra::{Matrix3, Rotation3, Vector2, Vector3};
use perception_core::{Distortion, GrayImage, Image, ImageSize, Lens, RgbImage, StereoCalibration};
use stereo_geom::{Rectifier, Side, StereoRig, distort};

const SIZE: ImageSize = ImageSize::new(320, 240);
const BARREL: Distortion =
    Distortion::RadialTangential([-0.3, 0.1, 0.002, -0.001, 0.02, 0.01, 0.03, -0.02]);
const FISHEYE: Distortion = Distortion::Fisheye([0.05, -0.02, 0.01, 0.003]);

fn lens(distortion: Distortion, f: f64) -> Lens {
    let intrinsics = Matrix3::new(f, 0.0, 158.0, 0.0, f + 2.0, 123.0, 0.0, 0.0, 1.0);
    Lens { intrinsics, distortion, rectification: Matrix3::identity(), size: Some(SIZE) }
}

/// The picture that `lens` takes of a small light at `point`.
fn photograph(lens: &Lens, point: Vector3<f64>) -> GrayImage {
    let spot = (lens.intrinsics * distort(&lens.distortion, point.xy() / point.z).push(1.0)).xy();
    Image::from_fn(SIZE, |x, y| {
        (255.0 * (-(Vector2::new(x as f64, y as f64) - spot).norm_squared() / 6.0).exp()) as u8
    })
}

fn centroid(image: &GrayImage) -> Vector2<f64> {
    let weighted = Image::from_fn(image.size(), |x, y| {
        Vector3::new(x as f64, y as f64, 1.0) * f64::from(image[(x, y)])
    });
    let sum: Vector3<f64> = weighted.pixels().iter().sum();
    sum.xy() / sum.z
}

#[test]
fn distortion_agrees_with_opencv() {
    let point = Vector2::new(0.4, -0.3);
    assert_relative_eq!(
        distort(&BARREL, point),
        Vector2::new(0.3700673358, -0.2772380019),
        epsilon = 1e-9
    );
    assert_relative_eq!(
        distort(&FISHEYE, point),
        Vector2::new(0.3746012921, -0.2809509691),
        epsilon = 1e-9
    );
}

#[test]
fn a_light_lands_in_the_same_row_of_both_images_at_its_true_distance() {
    let (rotation, translation) =
        (Rotation3::new(Vector3::new(0.02, -0.04, 0.03)), Vector3::new(-0.3, 0.01, 0.02));
    let lenses = [lens(BARREL, 300.0), lens(FISHEYE, 310.0)];
    let calibration =
        StereoCalibration::from_extrinsics(lenses.clone(), &rotation, translation).unwrap();
    let (rig, rectifier) = (
        StereoRig::new(&calibration).unwrap(),
        Rectifier::new(&calibration, SIZE).unwrap().unwrap(),
    );
    for point in
        [Vector3::new(0.1, 0.0, 2.0), Vector3::new(-0.6, 0.7, 3.0), Vector3::new(1.0, -0.6, 2.5)]
    {
        let [left, right] = [(Side::Left, point), (Side::Right, rotation * point + translation)]
            .map(|(side, point)| {
                let (raw, mut gray, mut color) = (
                    photograph(&lenses[side as usize], point),
                    GrayImage::default(),
                    RgbImage::default(),
                );
                rectifier.rectify(side, raw.view(), &mut gray).unwrap();
                rectifier.rectify_rgb(side, raw.to_rgb().view(), &mut color).unwrap();
                assert_eq!(color, gray.to_rgb());
                centroid(&gray)
            });
        assert_relative_eq!(left.y, right.y, epsilon = 0.05);
        assert_relative_eq!(
            rig.position(left, left.x - right.x).unwrap().norm(),
            point.norm(),
            epsilon = 0.01
        );
    }
}

#[test]
fn the_image_size_says_whether_to_rectify() {
    let rectified = ImageSize::new(300, 200);
    let plain = StereoCalibration::ideal(rectified, 300.0, 0.1);
    let raw = StereoCalibration {
        lenses: Some([lens(BARREL, 300.0), lens(BARREL, 300.0)]),
        ..plain.clone()
    };
    assert!(
        Rectifier::new(&plain, rectified).unwrap().is_none()
            && Rectifier::new(&raw, rectified).unwrap().is_none()
    );
    assert_eq!(Rectifier::new(&raw, SIZE).unwrap().unwrap().output_size(), rectified);
    let error = Rectifier::new(&raw, ImageSize::new(640, 480)).err().unwrap();
    assert_eq!(error.to_string(), "the images are 640x480, but the calibration is for 320x240");
}
