//! Rendered people who pass four cameras, each with its own view and colour cast.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use perception::io::camera::write_rgb;
use perception::metrics::{Portrait, RankingScores};
use perception::reid::cosine;
use perception::sim::{Actor, Kind, Mount, StereoConfig, StereoSim, WorldConfig};
use perception::{Detection, Embedder, ImageSize, RgbImage};

/// Each camera's place along the street, heading, height, and gain of red, green and blue.
const CAMERAS: [(f64, f64, f64, [f32; 3]); 4] = [
    (-30.0, 1.2, 1.6, [1.0, 1.0, 1.0]),
    (-10.0, -1.9, 2.6, [1.15, 1.0, 0.85]),
    (15.0, 0.1, 2.0, [0.7, 0.75, 0.85]),
    (35.0, 3.0, 3.2, [1.2, 1.25, 1.2]),
];
/// Metres from a camera to the people.
const RANGE: f64 = 6.0;
/// Crops of one person from one camera.
const SHOTS: usize = 2;

/// A crop, who it shows, and which camera took it.
pub type Crop = (RgbImage, Portrait);

/// Eight crops of each of `count` people, whose builds and clothes come from `seed`.
pub fn render(seed: u64, count: usize) -> Result<Vec<Crop>> {
    let mut crops = Vec::new();
    for (camera, (x, yaw, height, gains)) in (1..).zip(CAMERAS) {
        let walker = |person: usize| {
            // Steps of the golden angle spread the headings evenly, and differently for each camera.
            let (sin, cos) =
                (2.399_963 * (person * camera as usize + camera as usize) as f64).sin_cos();
            let start = (person * SHOTS) as f64 - 0.25;
            let place = |time, along: f64| [time, x + along * cos, along * sin];
            Actor::new(Kind::Adult, [place(start, -0.5), place(start + SHOTS as f64 - 0.5, 0.5)])
        };
        let position = [x - RANGE * yaw.cos(), -RANGE * yaw.sin()];
        let mount = Mount { position, height, yaw, tilt: (height - 0.9).atan2(RANGE), roll: 0.0 };
        let actors = (0..count).map(walker).collect();
        let world = WorldConfig { actors, parked_cars: false, ..WorldConfig::empty_street() };
        let (size, focal_length) = (ImageSize::new(112, 144), 360.0);
        let config = StereoConfig {
            seed,
            rate: 1.0,
            size,
            focal_length,
            mount,
            world,
            ..Default::default()
        };
        let mut sim = StereoSim::new(config)?;
        for shot in 0..count * SHOTS {
            let frame = sim.step();
            let area = frame
                .objects
                .iter()
                .find_map(|object| object.image_box)
                .context("nobody in view")?;
            let (columns, rows) = size.window(&area);
            let image = RgbImage::from_fn(ImageSize::new(columns.len(), rows.len()), |x, y| {
                let pixel = frame.left[(columns.start + x, rows.start + y)];
                std::array::from_fn(|channel| (f32::from(pixel[channel]) * gains[channel]) as u8)
            });
            crops.push((
                image,
                Portrait { identity: (shot / SHOTS + 1) as u64, camera: Some(camera) },
            ));
        }
    }
    Ok(crops)
}

/// Writes `crops` into `folder`, named as in Market-1501.
pub fn write(crops: &[Crop], folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (index, (image, Portrait { identity, camera })) in crops.iter().enumerate() {
        let name = format!("{identity:04}_c{}_{index:06}.png", camera.unwrap_or(0));
        write_rgb(folder.join(name), image.view())?;
    }
    Ok(())
}

/// Looks for each crop's person among the other cameras' crops.
pub fn rank(embedder: &mut dyn Embedder, crops: &[Crop]) -> Result<RankingScores> {
    let mut embeddings = Vec::new();
    for (image, _) in crops {
        let person = Detection::new(image.size().bounds()).into();
        embeddings
            .extend(embedder.embed(image.view(), &[&person]).map_err(|error| anyhow!(error))?);
    }
    let gallery: Vec<_> = crops.iter().map(|(_, who)| *who).collect();
    let mut scores = RankingScores::default();
    for (&query, own) in gallery.iter().zip(&embeddings) {
        let distances: Vec<_> = embeddings.iter().map(|other| 1.0 - cosine(own, other)).collect();
        scores.push(query, &gallery, &distances)?;
    }
    Ok(scores)
}
