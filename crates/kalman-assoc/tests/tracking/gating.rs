use kalman_assoc::nalgebra::Vector2;
use kalman_assoc::{Grid, Window};
use proptest::prelude::*;

use crate::seeded;

fn place() -> impl Strategy<Value = Vector2<f64>> {
    let value =
        || prop_oneof![20 => -30.0..30.0, 5 => (-3..3).prop_map(f64::from), 1 => -1e12..1e12];
    [value(), value()].prop_map(Vector2::from)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_grid_finds_each_point_in_a_window_once(
        points in prop::collection::vec(place(), 0..200),
        windows in prop::collection::vec((place(), place()), 20),
        cell_size in prop_oneof![9 => 0.5..20.0, 1 => Just(0.0), 1 => Just(f64::NAN)],
    ) {
        let mut grid = Grid::default();
        grid.fill(points.iter().copied(), cell_size);
        for (center, reach) in windows {
            let (reach, mut found) = (reach.abs(), Vec::new());
            grid.for_each_in(&Window { center, reach }, |index| found.push(index));
            found.sort_unstable();
            let inside = |&index: &usize| center - reach <= points[index] && points[index] <= center + reach;
            prop_assert_eq!(found, Vec::from_iter((0..points.len()).filter(inside)));
        }
    }
}
