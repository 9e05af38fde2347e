//! Makes a replay and an overview of tracks from any source.

use perception::viz::{Moment, Replay};
use perception::{Box3, Class, Scan, Timestamp, Track, TrackId, io};

fn main() -> anyhow::Result<()> {
    let fence: Vec<_> = (0..4000)
        .map(|index| (index as f32 * 0.0157).sin_cos())
        .zip((0..10).cycle())
        .map(|((sin, cos), rail)| [14.0 * cos, 14.0 * sin, 0.15 * rail as f32 - 3.0])
        .collect();
    let mut replay = Replay::new("A cyclist rounds the yard");
    for frame in 0..100 {
        let angle = 0.05 * f64::from(frame);
        let center = [10.0 * angle.cos(), 10.0 * angle.sin(), -2.1];
        let shape = Box3::new(center, [1.8, 0.6, 1.8], angle + 90_f64.to_radians());
        let velocity = [-5.0 * angle.sin(), 5.0 * angle.cos(), 0.0].into();
        let tracks = [Track { class: Class::Cyclist, velocity, ..Track::new(TrackId(1), shape) }];
        let scan = Scan::new(&fence, Timestamp::from_seconds(0.1 * f64::from(frame)));
        replay.push(&Moment::new(&scan, &tracks));
    }
    let folder = std::path::Path::new("out/replay-example");
    std::fs::create_dir_all(folder)?;
    io::write_file(&folder.join("replay.html"), |file| replay.write_html(file))?;
    io::camera::write_rgb(folder.join("overview.png"), replay.overview().view())?;
    println!("wrote replay.html and overview.png in {}", folder.display());
    Ok(())
}
