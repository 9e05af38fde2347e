//! Times the matcher on one pair: `stereo-timing LEFT RIGHT SETTINGS_AS_JSON REPEATS`.
//! `RAYON_NUM_THREADS` sets the threads.

use anyhow::{Result, bail};
use perception_bench_stereo::best_ms;
use perception_io::camera::read_gray;
use stereo_geom::SemiGlobalMatcher;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [left, right, settings, repeats] = &args[..] else {
        bail!("usage: LEFT RIGHT SETTINGS REPEATS")
    };
    let (left, right) = (read_gray(left)?, read_gray(right)?);
    let mut matcher = SemiGlobalMatcher::new(serde_json::from_str(settings)?)?;
    let first_ms = best_ms(1, || matcher.compute(left.view(), right.view()));
    let density = matcher.compute(left.view(), right.view())?.density();
    let ms = best_ms(repeats.parse()?, || matcher.compute(left.view(), right.view()));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map(str::trim);
    println!(
        "{}",
        serde_json::json!({ "ms": ms, "first_ms": first_ms, "density": density, "peak_memory": peak })
    );
    Ok(())
}
