use approx::assert_abs_diff_eq;
use pc_cluster::{Box3, Point, fit_box};
use proptest::prelude::*;

use crate::wall;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_car_seen_as_an_l_gets_its_own_box(yaw in -3.2f64..3.2) {
        let car = Box3::new([20.0, -7.0, 0.7], [4.5, 1.8, 1.4], yaw);
        let [a, b, c, _] = car.footprint().map(|corner| corner.cast::<f32>().into());
        let fitted = fit_box(&[wall(a, b, 1.41, 0.1), wall(b, c, 1.41, 0.1)].concat()).unwrap();
        prop_assert!(fitted.iou(&car) > 0.93, "{fitted:?}");
        assert_abs_diff_eq!((fitted.yaw - yaw).sin(), 0.0, epsilon = 0.025);
    }

    #[test]
    fn the_box_holds_every_point(points in prop::collection::vec(prop::array::uniform3(-9.0f32..9.0), 1..150)) {
        let fitted = fit_box(&points).unwrap().grown(1e-9);
        prop_assert!(points.iter().all(|point| fitted.contains(point.map(f64::from).into())));
        prop_assert!(fitted.size.x >= fitted.size.y);
    }
}

#[test]
fn no_finite_point_gives_no_box() {
    let points: [Point; 1] = [[f32::NAN; 3]];
    assert_eq!((fit_box(&points), fit_box(&points[..0])), (None, None));
}
