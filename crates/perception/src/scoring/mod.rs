//! Scores results files against truth files. For data in memory, use [`metrics`](crate::metrics).
//!
//! ```no_run
//! let evaluation = perception::scoring::kitti("training/label_02", "results")?;
//! for result in evaluation.classes() {
//!     println!("{}: HOTA {:.3}", result.class, result.scores.summary().hota);
//! }
//! # Ok::<(), perception::io::Error>(())
//! ```

mod evaluation;
mod kitti_files;
mod mot_files;
mod pairing;
mod positions;
mod track_files;

pub use evaluation::{ClassResult, Evaluation, SequenceResult};
pub use kitti_files::{kitti, kitti_object};
pub use mot_files::mot;
pub use track_files::{ALL_CLASSES, tracks};
