//! Streams a recording: the file or folder given, or else three frames made on the spot.

use std::path::{Path, PathBuf};

use perception::PointCloud;
use perception::io::{OpenOptions, write_pcd};

fn main() -> anyhow::Result<()> {
    let input = match std::env::args_os().nth(1) {
        Some(path) => PathBuf::from(path),
        None => sample_frames(Path::new("out/read-frames-example"))?,
    };
    let recording = OpenOptions { read_ahead: 2, ..OpenOptions::default() }.open(input)?;
    println!("{} other files skipped", recording.skipped().files);
    for frame in recording {
        let frame = frame?;
        println!("{} at {} s: {} points", frame.name, frame.time, frame.cloud.points.len());
    }
    Ok(())
}

fn sample_frames(folder: &Path) -> anyhow::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    for number in [1, 2, 10] {
        let cloud = PointCloud::new(vec![[5.0, 0.0, -1.0]; 100 * number]);
        write_pcd(folder.join(format!("{number}.pcd")), &cloud, &[])?;
    }
    Ok(folder.to_owned())
}
