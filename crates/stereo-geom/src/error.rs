use perception_core::{ImageSize, MAX_PIXELS, SettingError};

/// Why a stereo pair or its calibration cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The two images differ in size.
    #[error("the left image is {left} but the right one is {right}")]
    SizesDiffer {
        /// The left image's size.
        left: ImageSize,
        /// The right image's size.
        right: ImageSize,
    },
    /// The images match far better the other way round.
    #[error(
        "the left and right images seem to be swapped: {swapped} sample patches match only that way round, and {in_order} only as given (if the cameras converge, make `min_disparity` negative)"
    )]
    Swapped {
        /// The patches that match only when the images are swapped.
        swapped: usize,
        /// The patches that match only as the images were given.
        in_order: usize,
    },
    /// Matching would take more memory than allowed.
    #[error(
        "a {size} pair with {disparities} disparities needs {needed_mb} MB, but `memory_limit_mb` is {limit_mb}"
    )]
    TooLarge {
        /// The images' size.
        size: ImageSize,
        /// The number of disparities searched.
        disparities: usize,
        /// What one thread would need, in megabytes.
        needed_mb: usize,
        /// The limit, in megabytes.
        limit_mb: usize,
    },
    /// The calibration was made for other images.
    #[error("the images are {images}, but the calibration is for {calibration}")]
    OtherImageSize {
        /// The images' size.
        images: ImageSize,
        /// The size that the calibration gives.
        calibration: ImageSize,
    },
    /// The calibration gives no size, and its principal point is far from the images' middle.
    #[error(
        "the images are {images}, but the calibration has its principal point at ({x:.0}, {y:.0}), so it is for another size"
    )]
    OffCenter {
        /// The images' size.
        images: ImageSize,
        /// The principal point's column.
        x: f64,
        /// The principal point's row.
        y: f64,
    },
    /// An image is too small or too large to rectify.
    #[error(
        "a {0} image cannot be rectified: it must be at least 2x2 and have at most {MAX_PIXELS} pixels"
    )]
    CannotRectify(ImageSize),
    /// The projection matrices are not those of a rectified pair.
    #[error("the calibration is not of a rectified side-by-side pair: {0}")]
    NotRectified(String),
    /// The right camera is not a plausible way to the right of the left one.
    #[error("the calibration puts the right camera {0:.4} m to the right of the left one: {hint}", hint = baseline_hint(*.0))]
    Baseline(f64),
}

fn baseline_hint(baseline: f64) -> &'static str {
    match baseline {
        ..-1e-4 => "left and right are swapped",
        ..1.0 => "they must stand apart",
        _ => "lengths must be in metres, not millimetres",
    }
}
