use perception_core::{ImageSize, SettingError, StageError, Timestamp};

use super::following::MAX_SIGHTINGS;

/// Why a pipeline could not be made, or a frame was not processed. It can then go on with the next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CameraError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The calibration cannot be used, or the images do not fit it or each other.
    #[error(transparent)]
    Geometry(#[from] stereo_geom::Error),
    /// The classifier's weights cannot be read.
    #[error(transparent)]
    Weights(#[from] pointnet::nn::WeightsError),
    /// A zone or a line cannot be used.
    #[error(transparent)]
    Events(#[from] scene_events::Error),
    /// The frame is no later than the one before. If the clock was set back, reset the pipeline.
    #[error("its time, {time} s, is not after the previous frame's, {previous} s")]
    TimeOrder {
        /// The frame's time.
        time: Timestamp,
        /// The previous frame's.
        previous: Timestamp,
    },
    /// The image is not of the size of those before it.
    #[error("the image is {size}, but the previous one was {previous}")]
    SizeChanged {
        /// Its size.
        size: ImageSize,
        /// The previous image's.
        previous: ImageSize,
    },
    /// A key frame has more sightings than any camera's view holds.
    #[error("the frame has {0} objects, but at most {MAX_SIGHTINGS} can be tracked")]
    TooManyObjects(usize),
    /// One camera has no built-in detector.
    #[error("one camera needs a detector, or detections with each key frame")]
    NoDetector,
    /// A stage failed.
    #[error("the {stage} stage failed")]
    Stage {
        /// Its name.
        stage: &'static str,
        /// Its own error.
        source: StageError,
    },
}

impl CameraError {
    pub(super) fn in_stage<E: Into<StageError>>(stage: &'static str) -> impl Fn(E) -> Self {
        move |source| Self::Stage { stage, source: source.into() }
    }
}
