//! Finds and follows corners: `flow-run FIRST SECOND [POINTS.json [SETTINGS_AS_JSON]]`.
//! It prints the times, and where the given points (or else its own corners) went.

use anyhow::{Result, bail};
use perception_bench_stereo::best_ms;
use perception_io::camera::read_gray;
use serde_json::json;
use stereo_track::{CornerConfig, CornerDetector, FlowConfig, OpticalFlow, Pyramid};

const REPEATS: usize = 20;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [first, second, rest @ ..] = &args[..] else {
        bail!("usage: FIRST SECOND [POINTS [SETTINGS]]")
    };
    let (first, second) = (read_gray(first)?, read_gray(second)?);
    let mut detector = CornerDetector::new(CornerConfig::default())?;
    let corners: Vec<_> =
        detector.detect(first.view(), None).iter().map(|corner| corner.position).collect();
    let points = match rest.first() {
        Some(path) => serde_json::from_slice(&std::fs::read(path)?)?,
        None => corners.clone(),
    };
    let config: FlowConfig = serde_json::from_str(rest.get(1).map_or("{}", String::as_str))?;
    let (mut from, mut to) = (Pyramid::default(), Pyramid::default());
    let mut run = |config| -> Result<_> {
        let flow = OpticalFlow::new(config)?;
        let ms = best_ms(REPEATS, || {
            from.rebuild(first.view());
            to.rebuild(second.view());
            flow.track(&from, &to, &points)
        });
        let ends: Vec<_> = flow.track(&from, &to, &points)?.into_iter().map(Result::ok).collect();
        Ok(json!({ "ms": ms, "ends": ends }))
    };
    let report = json!({
        "corners": corners,
        "corners_ms": best_ms(REPEATS, || detector.detect(first.view(), None)),
        "checked": run(config)?,
        "unchecked": run(FlowConfig { max_backward_error: f32::INFINITY, min_correlation: -1.0, ..config })?,
    });
    println!("{report}");
    Ok(())
}
