use pc_filter::{GroundConfig, GroundFilter, Point};

use crate::room::{Board, sweep};

fn is_ground(points: &[Point]) -> Vec<bool> {
    GroundFilter::new(GroundConfig::default()).unwrap().is_ground(points).unwrap()
}

#[test]
fn ground_is_told_from_objects_when_level_tilted_or_rolling() {
    let level = sweep(
        &[Board::person(12.0, 1.0), Board { x: 16.0, y: -3.0, width: 4.0, height: 1.5 }],
        0.0,
    );
    let worlds: [fn(Point) -> Point; 3] = [
        |point| point,
        |[x, y, z]| [0.9 * x - 0.436 * z, y, 0.436 * x + 0.9 * z + 7.0],
        |[x, y, z]| [x, y, z + 0.5 * (x / 5.0).sin()],
    ];
    for world in worlds {
        let found = is_ground(&level.iter().copied().map(world).collect::<Vec<_>>());
        let share = |wanted: fn(f32) -> bool| {
            let chosen = || {
                level.iter().zip(&found).filter(|(point, _)| wanted(point[2] - crate::room::GROUND))
            };
            chosen().filter(|(_, ground)| **ground).count() as f64 / chosen().count() as f64
        };
        assert!(share(|height| height < 0.01) > 0.95 && share(|height| height > 0.4) < 0.01);
    }
}

#[test]
fn a_reflection_below_the_road_does_not_drag_the_ground_down() {
    let mut points = sweep(&[], 0.0);
    let plain = is_ground(&points);
    points.extend([[11.0, 0.2, -6.0], [11.1, 0.3, -6.2]]);
    let count = |found: &[bool]| found.iter().filter(|ground| **ground).count() as f64;
    assert!(count(&is_ground(&points)) > 0.99 * count(&plain));
}

#[test]
fn empty_broken_and_far_points_are_not_ground() {
    assert!(is_ground(&[]).is_empty());
    assert_eq!(
        is_ground(&[[f32::NAN; 3], [1e30, 0.0, 0.0], [0.0, 0.0, f32::INFINITY]]),
        [false; 3]
    );
}

#[test]
#[ignore = "needs PERCEPTION_DATA"]
fn ground_overlaps_the_semantic_kitti_labels_by_nine_tenths() {
    const ROAD_PARKING_PAVEMENT_OTHER_MARKING_TERRAIN: [u16; 6] = [40, 44, 48, 49, 60, 72];
    let folder = std::path::PathBuf::from(std::env::var_os("PERCEPTION_DATA").unwrap())
        .join("lidar/semantic-kitti");
    let [scan, labels] =
        ["000000.bin", "000000.label"].map(|name| std::fs::read(folder.join(name)).unwrap());
    let values: Vec<f32> =
        scan.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    let found =
        is_ground(&values.chunks(4).map(|row| [row[0], row[1], row[2]]).collect::<Vec<_>>());
    let truth = labels.chunks(4).map(|label| {
        ROAD_PARKING_PAVEMENT_OTHER_MARKING_TERRAIN
            .contains(&u16::from_le_bytes([label[0], label[1]]))
    });
    let (both, either) = truth.zip(found).fold((0, 0), |(both, either), (a, b)| {
        (both + u32::from(a && b), either + u32::from(a || b))
    });
    let iou = f64::from(both) / f64::from(either);
    println!("ground IoU {iou:.3}");
    assert!(iou >= 0.90);
}
