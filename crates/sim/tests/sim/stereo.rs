use approx::assert_abs_diff_eq;
use perception_core::ImageSize;
use perception_core::nalgebra::Vector2;
use perception_sim::{StereoConfig, StereoFrame, StereoSim};

fn small(config: StereoConfig) -> StereoSim {
    StereoSim::new(StereoConfig { size: ImageSize::new(414, 125), focal_length: 240.5, ..config })
        .unwrap()
}

/// The median difference in green between the left image and the right one at the true disparity plus `error`.
fn mismatch(pair: &StereoFrame, error: f32) -> f32 {
    let mut differences = Vec::new();
    for (y, x) in (0..125).flat_map(|y| (60..400).map(move |x| (y, x))) {
        let Some(disparity) = pair.disparity.known(x, y) else { continue };
        let column = x as f32 - disparity - error;
        let [a, b] = [0, 1].map(|next| f32::from(pair.right.row(y)[column as usize + next][1]));
        differences
            .push((f32::from(pair.left.row(y)[x][1]) * 0.97 - a - (b - a) * column.fract()).abs());
    }
    differences.sort_by(f32::total_cmp);
    differences[differences.len() / 2]
}

#[test]
fn the_images_match_at_the_true_disparity_and_not_a_pixel_off() {
    let pair = small(StereoConfig { noise: 0.0, ..StereoConfig::crossings(1) }).step();
    let [under, exact, over] = [-1.0, 0.0, 1.0].map(|error| mismatch(&pair, error));
    assert!(exact < 1.5 && 1.5 * exact < under.min(over), "{under} {exact} {over}");
}

#[test]
fn each_pixel_of_an_object_lies_in_its_image_box_and_triangulates_into_its_box() {
    let mut rig = small(StereoConfig::crossings_at(2, 1.0));
    let (pair, camera) = (rig.nth(10).unwrap(), rig.calibration().left_camera());
    assert_abs_diff_eq!(pair.pose.translation.x, -19.0, epsilon = 1e-9);
    assert!(pair.objects.iter().map(|object| object.pixels).sum::<usize>() > 1000);
    for (y, x) in (0..125).flat_map(|y| (0..414).map(move |x| (y, x))) {
        let Some(owner) = pair.owners.row(y)[x] else { continue };
        let object = &pair.objects[owner as usize];
        let (columns, rows) = pair.left.size().window(&object.image_box.unwrap());
        assert!(columns.contains(&x) && rows.contains(&y));
        let depth = 240.5 * 0.54 / f64::from(pair.disparity.row(y)[x]);
        let position = camera.unproject(Vector2::new(x as f64, y as f64), depth).unwrap();
        assert!(object.track.shape.distance_to()(position) < 0.15);
    }
}

#[test]
fn in_the_crossings_people_within_20_m_are_hidden_entirely_and_seen_again() {
    let pairs: Vec<_> =
        small(StereoConfig { rate: 4.0, ..StereoConfig::crossings(3) }).take(60).collect();
    let returning = (0..pairs[0].objects.len()).filter(|&index| {
        let near = pairs
            .iter()
            .map(|pair| &pair.objects[index])
            .filter(|object| object.image_box.is_some() && object.track.shape.center.norm() < 20.0);
        near.skip_while(|object| object.pixels > 0).any(|object| object.visible_share > 0.95)
    });
    assert!(returning.count() >= 2);
}

#[test]
fn a_seed_gives_the_same_pictures() {
    let left = |seed| small(StereoConfig { seed, ..StereoConfig::default() }).step().left;
    assert!(left(1) == left(1) && left(1) != left(2));
}
