//! Reads a recording several times on one thread, and prints its size and the best time as JSON.

use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: recording-timing RECORDING")?;
    let (mut best_ms, mut points) = (f64::INFINITY, 0);
    for _ in 0..5 {
        let start = Instant::now();
        points = 0;
        for frame in perception_io::open(&path)? {
            points += frame?.cloud.points.len();
        }
        best_ms = best_ms.min(1e3 * start.elapsed().as_secs_f64());
    }
    println!(r#"{{"ms": {best_ms}, "points": {points}}}"#);
    Ok(())
}
