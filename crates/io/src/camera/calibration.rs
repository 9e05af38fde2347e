//! What the entries of each kind of calibration file mean.

use std::path::Path;

use perception_core::nalgebra::{Matrix3, Matrix3x4, Rotation3};
use perception_core::{Distortion, Lens, StereoCalibration};

use super::entries::{Entries, Entry};
use crate::{Error, Result, write_file};

/// The names under which OpenCV's samples and tutorials store each camera's matrix and distortion.
const OPENCV_INTRINSICS: [&[&str]; 2] = [
    &["M1", "K1", "cameraMatrix1", "camera_matrix_left"],
    &["M2", "K2", "cameraMatrix2", "camera_matrix_right"],
];
const OPENCV_DISTORTION: [&[&str]; 2] =
    [&["D1", "distCoeffs1", "dist_coeffs_left"], &["D2", "distCoeffs2", "dist_coeffs_right"]];

/// Reads a stereo calibration: KITTI (object, tracking, odometry or raw; the colour pair),
/// Middlebury's `calib.txt`, or OpenCV YAML. The kind is told from the contents.
pub fn read_calibration(path: impl AsRef<Path>) -> Result<StereoCalibration> {
    interpret(&Entries::read(path.as_ref())?)
}

/// Reads a calibration kept in two files: ROS's `left.yaml` and `right.yaml`, in that order, or
/// OpenCV's `intrinsics.yml` and `extrinsics.yml`.
pub fn read_calibration_pair(
    first: impl AsRef<Path>,
    second: impl AsRef<Path>,
) -> Result<StereoCalibration> {
    let (first, second) = (Entries::read(first.as_ref())?, Entries::read(second.as_ref())?);
    if first.find(&["projection_matrix"])?.is_none() {
        return interpret(&first.merged(second));
    }
    let ((left, left_lens), (right, right_lens)) = (ros(&first)?, ros(&second)?);
    let size = left_lens.size;
    Ok(StereoCalibration {
        size,
        lenses: Some([left_lens, right_lens]),
        ..StereoCalibration::new(left, right)
    })
}

/// Writes the rectified pair as a KITTI object calibration, with its size as `S_rect_02`.
/// The grey cameras `P0` and `P1` repeat the pair; without a LiDAR, one stands at the origin.
pub fn write_kitti_calibration(
    path: impl AsRef<Path>,
    calibration: &StereoCalibration,
) -> Result<()> {
    let StereoCalibration { left, right, size, lidar_to_camera, .. } = calibration;
    let lidar =
        lidar_to_camera.unwrap_or(perception_core::Camera::TO_OPTICAL * Matrix3x4::identity());
    let rows = |matrix: &Matrix3x4<f64>| matrix.transpose().as_slice().to_vec();
    let mut lines = vec![
        ("P0", rows(left)),
        ("P1", rows(right)),
        ("P2", rows(left)),
        ("P3", rows(right)),
        ("R0_rect", Matrix3::identity().as_slice().to_vec()),
        ("Tr_velo_to_cam", rows(&lidar)),
        ("Tr_imu_to_velo", rows(&Matrix3x4::identity())),
    ];
    lines.extend(size.map(|size| ("S_rect_02", vec![size.width as f64, size.height as f64])));
    write_file(path.as_ref(), |file| {
        lines.iter().try_for_each(|(name, numbers)| {
            let numbers: Vec<_> = numbers.iter().map(|number| format!("{number:e}")).collect();
            writeln!(file, "{name}: {}", numbers.join(" "))
        })
    })
}

fn interpret(file: &Entries) -> Result<StereoCalibration> {
    let has = |names: &[&str]| file.find(names).map(|entry| entry.is_some());
    if has(&["P0", "P3", "P_rect_02", "P_rect_03", "R0_rect", "R_rect"])? {
        kitti(file)
    } else if has(&["cam0", "cam1"])? {
        middlebury(file)
    } else if has(OPENCV_INTRINSICS[0])? || has(&["P1"])? {
        opencv(file)
    } else if has(&["projection_matrix"])? {
        Err(Error::invalid(
            file.path,
            "a ROS calibration describes one camera: give the left and the right file",
        ))
    } else {
        Err(Error::invalid(
            file.path,
            "not a stereo calibration: it has neither `P2` and `P3` (KITTI), `cam0` (Middlebury) nor `M1` or `K1` (OpenCV)",
        ))
    }
}

fn kitti(file: &Entries) -> Result<StereoCalibration> {
    let lens = |camera: &str| -> Result<Lens> {
        let entry = |name: &str| file.require(&[&format!("{name}_{camera}")]);
        Ok(Lens {
            intrinsics: entry("K")?.matrix()?,
            distortion: radial_tangential(entry("D")?)?,
            rectification: entry("R_rect")?.matrix()?,
            size: file.size(&[&format!("S_{camera}")])?,
        })
    };
    let rectification = file.matrix(&["R0_rect", "R_rect"])?.unwrap_or_else(Matrix3::identity);
    let lidar = file.matrix::<3, 4>(&["Tr_velo_to_cam", "Tr_velo_cam", "Tr"])?;
    Ok(StereoCalibration {
        left: file.require(&["P2", "P_rect_02"])?.matrix()?,
        right: file.require(&["P3", "P_rect_03"])?.matrix()?,
        size: file.size(&["S_rect_02"])?,
        lenses: match file.find(&["K_02"])? {
            Some(_) => Some([lens("02")?, lens("03")?]),
            None => None,
        },
        lidar_to_camera: lidar.map(|lidar| rectification * lidar),
    })
}

fn middlebury(file: &Entries) -> Result<StereoCalibration> {
    let millimetres = file.require(&["baseline"])?.matrix::<1, 1>()?.x;
    let camera = |name: &str, x: f64| -> Result<Matrix3x4<f64>> {
        let mut placed = Matrix3x4::identity();
        placed.m14 = -x;
        Ok(file.require(&[name])?.matrix::<3, 3>()? * placed)
    };
    let pair = StereoCalibration::new(camera("cam0", 0.0)?, camera("cam1", millimetres / 1000.0)?);
    Ok(StereoCalibration { size: file.size(&[])?, ..pair })
}

fn opencv(file: &Entries) -> Result<StereoCalibration> {
    let size = file.size(&["image_size", "size"])?;
    let lens = |side: usize, rectification: Matrix3<f64>| -> Result<Lens> {
        let intrinsics = file.require(OPENCV_INTRINSICS[side])?.matrix()?;
        let distortion = distortion(file, file.require(OPENCV_DISTORTION[side])?)?;
        Ok(Lens { intrinsics, distortion, rectification, size })
    };
    let Some(left) = file.matrix(&["P1"])? else {
        let lenses = [lens(0, Matrix3::identity())?, lens(1, Matrix3::identity())?];
        let translation = file.require(&["T"])?;
        return StereoCalibration::from_extrinsics(
            lenses,
            &rotation(file.require(&["R"])?)?,
            translation.matrix()?,
        )
        .ok_or_else(|| translation.error("puts both cameras in one place"));
    };
    let right = file.require(&["P2"])?.matrix()?;
    // `R1` says that the images need rectifying, so the lenses must then be given too.
    let lenses = match file.matrix(&["R1"])? {
        Some(first) => Some([lens(0, first)?, lens(1, file.require(&["R2"])?.matrix()?)?]),
        None => None,
    };
    Ok(StereoCalibration { size, lenses, ..StereoCalibration::new(left, right) })
}

fn ros(file: &Entries) -> Result<(Matrix3x4<f64>, Lens)> {
    let lens = Lens {
        intrinsics: file.require(&["camera_matrix"])?.matrix()?,
        distortion: distortion(file, file.require(&["distortion_coefficients"])?)?,
        rectification: file.require(&["rectification_matrix"])?.matrix()?,
        size: file.size(&[])?,
    };
    Ok((file.require(&["projection_matrix"])?.matrix()?, lens))
}

/// A rotation matrix, or a Rodrigues vector.
fn rotation(entry: &Entry) -> Result<Rotation3<f64>> {
    if let Ok(vector) = entry.matrix::<3, 1>() {
        return Ok(Rotation3::new(vector));
    }
    let matrix = entry.matrix::<3, 3>()?;
    // Loose enough for a matrix typed with three decimals.
    if !matrix.is_special_orthogonal(0.01) {
        return Err(entry.error("is not a rotation"));
    }
    Ok(Rotation3::from_matrix_unchecked(matrix))
}

fn distortion(file: &Entries, coefficients: &Entry) -> Result<Distortion> {
    let Some(model) = file.find(&["distortion_model"])? else {
        return radial_tangential(coefficients);
    };
    match model.text().as_str() {
        "plumb_bob" | "rational_polynomial" => radial_tangential(coefficients),
        "equidistant" | "fisheye" => Ok(Distortion::Fisheye(coefficients.matrix::<4, 1>()?.into())),
        other => Err(model
            .error(format!("is `{other:.40}`, not plumb_bob, rational_polynomial or equidistant"))),
    }
}

fn radial_tangential(entry: &Entry) -> Result<Distortion> {
    let numbers = entry.numbers()?;
    if ![0, 4, 5, 8, 12, 14].contains(&numbers.len()) {
        return Err(entry.error(format!("has {} numbers, but needs 4, 5 or 8", numbers.len())));
    }
    if numbers.iter().skip(8).any(|&number| number != 0.0) {
        return Err(entry.error("has thin-prism or tilt terms, which are not supported"));
    }
    Ok(Distortion::RadialTangential(std::array::from_fn(|i| {
        numbers.get(i).copied().unwrap_or(0.0)
    })))
}
