//! What images, masks, cameras and planes promise.

use approx::assert_abs_diff_eq;
use perception_core::nalgebra::{Vector2, Vector3};
use perception_core::*;

const SIZE: ImageSize = ImageSize::new(101, 51);

fn camera() -> Camera {
    StereoCalibration::ideal(SIZE, 100.0, 0.5).left_camera()
}

#[test]
fn an_image_borrows_a_buffer_of_the_right_length_only() {
    let pixels = [1u8, 2, 3, 4, 5, 6];
    let image = Image::new(ImageSize::new(3, 2), &pixels[..]).unwrap();
    assert_eq!((image[(0, 1)], image.get(3, 0)), (4, None));
    let error = Image::new(ImageSize::new(4, 2), &pixels[..]).unwrap_err();
    assert_eq!(error.to_string(), "a 4x2 image has 8 pixels, but 6 were given");
    assert_eq!(image.to_rgb().to_gray().pixels(), pixels);
}

#[test]
fn a_mask_keeps_its_box_and_is_cut_at_the_edge_of_the_image() {
    let area = ImageBox::from_corner(4.0, 6.0, 10.0, 20.0);
    let mask = Mask::from_box(SIZE, &area);
    assert_eq!((mask.area(), mask.bounds()), (200, Some(area)));
    let moved = |by: f64| Mask::from_box(SIZE, &ImageBox::from_corner(4.0 + by, 6.0, 10.0, 20.0));
    assert_abs_diff_eq!(mask.iou(&moved(5.0)), 1.0 / 3.0);
    assert_eq!(moved(-9.0).bounds(), Some(ImageBox::from_corner(0.0, 6.0, 5.0, 20.0)));
    assert_eq!(moved(500.0).bounds(), None);
    assert_eq!(Mask::default().iou(&Mask::default()), 0.0);
}

#[test]
fn a_camera_looks_along_x_with_z_up() {
    let position = Vector3::new(10.0, 2.0, 1.0);
    assert_eq!(camera().project(position), Some(Vector2::new(30.0, 15.0)));
    assert_abs_diff_eq!(
        camera().unproject(Vector2::new(30.0, 15.0), 10.0).unwrap(),
        position,
        epsilon = 1e-9
    );
    assert_eq!(camera().project(-position), None);
}

#[test]
fn only_the_part_of_a_box_ahead_of_the_camera_is_projected() {
    let outline = |x: f64| camera().project_box(&Box3::new([x, -2.0, 0.0], [4.0, 2.0, 2.0], 0.0));
    assert_eq!(outline(6.0), Some(ImageBox { left: 62.5, top: 0.0, right: 125.0, bottom: 50.0 }));
    let beside = outline(0.0).unwrap();
    assert!(beside.left == 100.0 && beside.right > 1000.0 && beside.is_finite());
    assert_eq!(outline(-6.0), None);
}

#[test]
fn a_plane_fit_follows_the_weights_far_from_the_origin() {
    let at = |x: f64, y: f64, lift: f64| Vector3::new(5e6 + x, 4e5 + y, 0.1 * x + lift);
    let corners =
        [(0.0, 0.0), (9.0, 0.0), (0.0, 9.0), (9.0, 9.0)].map(|(x, y)| (at(x, y, 0.0), 1.0));
    let strays = [(at(3.0, 3.0, 2.0), 1e-9), (at(f64::NAN, 0.0, 0.0), 1.0)];
    let plane = Plane::fit(corners.into_iter().chain(strays)).unwrap();
    assert_abs_diff_eq!(plane.z_at(5e6 + 20.0, 4e5), 2.0, epsilon = 1e-6);
    assert_eq!(Plane::fit([0.0, 1.0, 2.0].map(|x| (at(x, x, 0.0), 1.0))), None);
}
