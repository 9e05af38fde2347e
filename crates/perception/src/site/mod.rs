//! What both pipelines do for a site: place tracks in its coordinates, raise its events, and keep
//! their state over a restart.

mod mount;
#[cfg(feature = "io")]
mod state_file;
mod watch;

pub use mount::Mount;
pub(crate) use mount::carry;
#[cfg(feature = "io")]
pub use state_file::{read_state, write_state};
pub(crate) use watch::Watch;
