#![doc = include_str!("../README.md")]

mod backdrop;
mod film;
mod framing;
#[cfg(feature = "overview")]
mod overview;
mod packed;
mod page;
mod palette;
mod replay;
mod site;
mod thinned;
mod timeline;
mod trails;

pub use film::Thumbnail;
pub use palette::class_colour;
pub use replay::{Moment, Replay};
