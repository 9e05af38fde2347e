use perception_core::{SettingError, StageError, Timestamp, UnknownSensorPosition};

use crate::labelling::LabellingError;

/// Why a pipeline could not be made, or a frame was not processed. It can then go on with the next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LidarError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The classifier could not be made.
    #[error(transparent)]
    Labelling(#[from] LabellingError),
    /// The learned tracker could not be made.
    #[error(transparent)]
    Learned(#[from] deep_tracker::BuildError),
    /// A zone or line makes no sense.
    #[error(transparent)]
    Events(#[from] scene_events::Error),
    /// The cloud is in map coordinates; see [`set_sensor_position`](crate::PointCloud::set_sensor_position).
    #[error(transparent)]
    SensorPosition(#[from] UnknownSensorPosition),
    /// The frame is no later than the one before. If the clock was set back, call
    /// [`finish`](super::LidarPipeline::finish).
    #[error("its time, {time} s, is not after the previous frame's, {previous} s")]
    TimeOrder {
        /// The frame's time.
        time: Timestamp,
        /// The previous frame's.
        previous: Timestamp,
    },
    /// The saved state does not suit the pipeline.
    #[error("cannot go on from the saved state")]
    Resume(#[source] StageError),
    /// A stage failed.
    #[error("the {stage} stage failed")]
    Stage {
        /// Its name.
        stage: &'static str,
        /// Its own error.
        source: StageError,
    },
}
