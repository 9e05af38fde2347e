use std::path::Path as FilePath;

use deep_tracker::train::LabelledFrame;
use perception_io::{Error, Result, tracks_csv};
use perception_sim::tracks::{Observer, Path, Scenery, ThesisSim, TrackFrame};

/// The seconds of a scene for the learned tracker.
const SCENE_SECONDS: f64 = 12.0;
/// The frames of a sequence for the published network.
const THESIS_FRAMES: usize = 20;
/// The seconds that a recorded path must last to show anything of the next second.
const SHORTEST_PATH: f64 = 2.0;
/// The most paths in a scene; of a larger crowd, only so many are taken.
const MOST_PATHS: usize = 40;
/// One in so many recorded scenes is kept for validation.
const HELD_OUT: usize = 5;

/// The paths that a tracker learns from. A simulated detector with random faults watches them.
pub struct TrackScenes {
    /// The paths of each scene; none if they are to be simulated.
    recorded: Vec<Vec<Path>>,
    thesis: ThesisSim,
}

impl TrackScenes {
    /// Simulated scenes for training and for validation.
    pub fn simulated() -> [Self; 2] {
        [0, 1].map(|seed| Self { recorded: Vec::new(), thesis: ThesisSim::new(seed) })
    }

    /// The tracks in `tracks.csv` files, taken for the truth and cut into scenes of 12 s. The last
    /// fifth of each file is for validation; a file of one scene serves for both.
    pub fn read(files: &[impl AsRef<FilePath>]) -> Result<[Self; 2]> {
        let mut parts = [Vec::new(), Vec::new()];
        for file in files {
            let scenes = read_scenes(file.as_ref())?;
            let first_held_out = scenes.len() - scenes.len().div_ceil(HELD_OUT);
            parts[0].extend_from_slice(&scenes[..first_held_out.max(1)]);
            parts[1].extend_from_slice(&scenes[first_held_out..]);
        }
        Ok(parts
            .map(|recorded| Self { thesis: ThesisSim::with_paths(recorded.concat()), recorded }))
    }

    /// A scene for the learned tracker.
    pub fn varied(&self, seed: u64) -> Vec<LabelledFrame> {
        let paths = match seed.checked_rem(self.recorded.len() as u64) {
            Some(index) => &self.recorded[index as usize],
            None => &Scenery::in_turn(seed).paths(SCENE_SECONDS, seed),
        };
        labelled(Observer::random(seed).watch(paths, seed).expect("the scene is short"))
    }

    /// Two seconds of the thesis's track simulator, for the published network.
    pub fn thesis(&self, seed: u64) -> Vec<LabelledFrame> {
        labelled(self.thesis.sequence(THESIS_FRAMES, seed))
    }
}

fn read_scenes(file: &FilePath) -> Result<Vec<Vec<Path>>> {
    let rows = tracks_csv::read(file)?;
    let first = rows.iter().filter_map(|row| row.time).min().unwrap_or_default();
    let mut scenes = std::collections::BTreeMap::<i64, Vec<_>>::new();
    for row in &rows {
        let time =
            row.time.ok_or_else(|| Error::at_line(file, row.line, "training needs a time"))?;
        let seconds = time.seconds_since(first);
        let sighting = (row.track.id.0, seconds % SCENE_SECONDS, row.track.shape.center.xy());
        scenes.entry((seconds / SCENE_SECONDS) as i64).or_default().push(sighting);
    }
    let lasting = |sightings| {
        let paths = Path::gather(sightings).into_iter();
        let paths =
            paths.filter(|path| path.end() - path.start() >= SHORTEST_PATH).take(MOST_PATHS);
        Some(Vec::from_iter(paths)).filter(|paths| !paths.is_empty())
    };
    let scenes: Vec<_> = scenes.into_values().filter_map(lasting).collect();
    if scenes.is_empty() {
        return Err(Error::invalid(file, format!("no track lasts {SHORTEST_PATH} s or more")));
    }
    Ok(scenes)
}

fn labelled(frames: Vec<TrackFrame>) -> Vec<LabelledFrame> {
    let label = |TrackFrame { time, objects, detections, sources }| LabelledFrame {
        time,
        objects,
        detections,
        sources,
    };
    frames.into_iter().map(label).collect()
}
