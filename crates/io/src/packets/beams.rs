//! From ranges to points, for a fan of beams that turns.

use perception_core::PointCloud;
use perception_core::nalgebra::Matrix3x4;

/// Beams decoded together, in arrays that the compiler turns into vectors.
pub(super) const LANES: usize = 32;

/// Up to [`LANES`] beams, in axes that turn with the sensor's head.
#[derive(Clone, Default)]
pub(super) struct Beams {
    /// The unit direction of each, axis by axis.
    pub direction: [[f32; LANES]; 3],
    /// Where a range of zero would be.
    pub start: [[f32; LANES]; 3],
}

impl Beams {
    /// Adds the beams whose range is not zero, carried by the pose of the `head`.
    pub fn fire(
        &self,
        head: &Matrix3x4<f32>,
        ranges: &[f32; LANES],
        strengths: &[f32; LANES],
        cloud: &mut PointCloud,
    ) {
        let rows: [[f32; 4]; 3] = head.transpose().into();
        let mut placed = [[0.0; LANES]; 3];
        for lane in 0..LANES {
            let along =
                |axis: usize| self.start[axis][lane] + ranges[lane] * self.direction[axis][lane];
            let (x, y, z) = (along(0), along(1), along(2));
            for (axis, row) in placed.iter_mut().zip(&rows) {
                axis[lane] = row[0] * x + row[1] * y + row[2] * z + row[3];
            }
        }
        // Without branches, because misses come at random.
        let (mut points, mut intensity, mut kept) = ([[0.0; 3]; LANES], [0.0; LANES], 0);
        for lane in 0..LANES {
            points[kept % LANES] = [placed[0][lane], placed[1][lane], placed[2][lane]];
            intensity[kept % LANES] = strengths[lane];
            kept += usize::from(ranges[lane].to_bits() != 0);
        }
        cloud.points.extend_from_slice(&points[..kept]);
        cloud.intensity.get_or_insert_default().extend_from_slice(&intensity[..kept]);
    }
}

/// The pose of a head that has turned clockwise, seen from above, by `angle`.
pub(super) fn turned(angle: f32) -> Matrix3x4<f32> {
    let (sin, cos) = angle.sin_cos();
    Matrix3x4::new(cos, sin, 0.0, 0.0, -sin, cos, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)
}

/// Zeroes the second returns that only repeat the first.
pub(super) fn drop_repeats(second: &mut [f32; LANES], first: &[f32; LANES]) {
    for (second, first) in second.iter_mut().zip(first) {
        *second = if *second == *first { 0.0 } else { *second };
    }
}
