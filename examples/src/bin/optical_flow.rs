//! Follows corners from one frame to the next, and pictures their paths in green and lost ones in red.
//!
//! `cargo run --release -p perception-examples --bin optical_flow [FIRST SECOND]`

mod pictures;

use perception::stereo_track::{CornerConfig, CornerDetector, FlowConfig, OpticalFlow, Pyramid};
use pictures::{dot, save};

fn main() -> anyhow::Result<()> {
    let frames = pictures::two_frames()?.images.map(|image| image.to_gray());
    let corners = CornerDetector::new(CornerConfig::default())?.detect(frames[0].view(), None);
    let starts: Vec<_> = corners.iter().map(|corner| corner.position).collect();
    let [from, to] = frames.each_ref().map(|frame| Pyramid::new(frame.view()));
    let ends = OpticalFlow::new(FlowConfig::default())?.track(&from, &to, &starts)?;
    println!("{} of {} corners were followed", ends.iter().flatten().count(), ends.len());

    let mut picture = frames[0].to_rgb();
    for (start, end) in starts.into_iter().zip(ends) {
        dot(&mut picture, start, 1.0, if end.is_ok() { [0, 255, 0] } else { [255, 0, 0] });
        let Ok(end) = end else { continue };
        for share in (0..=100).map(|step| step as f32 / 100.0) {
            dot(
                &mut picture,
                [0, 1].map(|axis| start[axis] + share * (end[axis] - start[axis])),
                0.0,
                [0, 255, 0],
            );
        }
    }
    save("flow", &picture)
}
