//! Tracks from a stereo camera, or from one camera.
//!
//! ```no_run
//! use perception::camera::{StereoPair, StereoPipeline};
//! use perception::io::camera::{list_pairs, read_calibration, read_rgb};
//! use perception::Timestamp;
//!
//! let mut pipeline = StereoPipeline::builder(read_calibration("calib.txt")?).build()?;
//! for (frame, [left, right]) in list_pairs("left", "right")?.iter().enumerate() {
//!     let (time, left, right) = (Timestamp::from_seconds(0.1 * frame as f64), read_rgb(left)?, read_rgb(right)?);
//!     for track in pipeline.process(&StereoPair::new(time, &left, &right))?.tracks() {
//!         println!("{} {} {:.1} m/s", track.id, track.class, track.speed());
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod config;
mod crops;
mod error;
mod following;
mod hindsight;
mod image;
mod output;
#[cfg(feature = "sim")]
mod rendered;
mod stereo;
#[cfg(feature = "io")]
mod stored;

use perception_core::Track;

pub use self::builder::{CameraBuilder, ImageBuilder, StereoBuilder, StereoStages};
pub use self::config::{CameraConfig, TrackerChoice, stereo_clusterer};
pub use self::error::CameraError;
pub use self::following::Source;
pub use self::image::ImagePipeline;
pub use self::output::{Outline, StereoOutput};
#[cfg(feature = "sim")]
pub use self::rendered::{RenderedScore, RenderedTruth};
pub use self::stereo::{StereoPair, StereoPipeline};
#[cfg(feature = "io")]
pub use self::stored::StoredSightings;

/// The same track with another kind of shape, in whose units it is not known where it came from.
fn reshaped<Old, New>(track: &Track<Old>, shape: New) -> Track<New> {
    let Track {
        id,
        state,
        velocity,
        position_covariance,
        velocity_covariance,
        score,
        detection,
        ..
    } = *track;
    let class = track.class.clone();
    Track {
        id,
        state,
        shape,
        velocity,
        position_covariance,
        velocity_covariance,
        class,
        score,
        detection,
        came_from: None,
    }
}
