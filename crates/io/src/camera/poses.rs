//! Camera poses as KITTI's odometry benchmark stores them: a line for each frame, with the first
//! three rows of the matrix from that frame's optical axes to the world's.

use std::path::Path;

use perception_core::nalgebra::{Matrix3, Matrix3x4, Rotation3};
use perception_core::{Camera, Pose};

use crate::table::{Table, read_table};
use crate::{Result, write_file};

/// How far a rotation may be from orthonormal. Files round to four digits or more.
const SLACK: f64 = 1e-2;

/// Reads the poses, and turns both their axes to x forward, y left and z up.
pub fn read_poses(path: impl AsRef<Path>) -> Result<Vec<Pose>> {
    let path = path.as_ref();
    Table::new(path, &read_table(path)?).parse_rows(|row| {
        if row.len() != 12 {
            return Err(
                row.error(format!("{} numbers, but a pose is three rows of four", row.len()))
            );
        }
        let matrix = Camera::TO_OPTICAL.transpose()
            * Matrix3x4::from_row_slice(&row.finite_run(0, ["pose"; 12])?);
        let turn = matrix.fixed_columns::<3>(0) * Camera::TO_OPTICAL;
        if (turn * turn.transpose() - Matrix3::identity()).amax() > SLACK
            || turn.determinant() < 0.0
        {
            return Err(row.error("the first three columns are not a rotation"));
        }
        let mut pose = Pose::from_parts(
            matrix.column(3).into_owned().into(),
            Rotation3::from_matrix_unchecked(turn).into(),
        );
        pose.rotation.renormalize();
        Ok(pose)
    })
}

/// Writes what [`read_poses`] reads.
pub fn write_poses(path: impl AsRef<Path>, poses: &[Pose]) -> Result<()> {
    let turn = Camera::TO_OPTICAL.to_homogeneous();
    write_file(path.as_ref(), |file| {
        poses.iter().try_for_each(|pose| {
            let by_rows = (turn * pose.to_homogeneous() * turn.transpose()).transpose();
            let numbers: Vec<_> =
                by_rows.iter().take(12).map(|value| format!("{value:.9}")).collect();
            writeln!(file, "{}", numbers.join(" "))
        })
    })
}
