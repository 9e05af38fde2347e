//! What the fuzz targets do with their bytes. Each may fail, but none may panic, hang or use up the memory.

pub mod files;
mod seeds;
pub mod state;
pub mod weights;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../crates/io/tests/io/wire.rs"]
mod wire;

use std::path::Path;

/// Puts sound files into the corpus of `target`.
pub fn start(target: &str) {
    // libfuzzer-sys stops at every panic, but a format crate's is meant to be caught and made an
    // error. One that reaches the target still stops the run.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds::of(target).iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}
