//! Saved state. A file's checksum stops nearly all damage, so the damage is done behind it.

use std::sync::LazyLock;

use perception::deep_tracker::LearnedSettings;
use perception::filter::GroundConfig;
use perception::lidar::{FilterChoice, TrackerChoice};
use perception::{CountingLine, Frame, LidarConfig, LidarPipeline, PointCloud, Timestamp, Zone};

const FRAMES_BEFORE: u32 = 25;

/// The defaults, and two whose states are small and quick to try.
fn config(choice: usize) -> LidarConfig {
    let mut config = LidarConfig::default();
    if choice > 0 {
        config.filter = FilterChoice::Ground(GroundConfig::default());
    }
    if choice > 1 {
        config.track = TrackerChoice::Learned(Box::<LearnedSettings>::default());
    }
    config.events.zones.push(Zone::new("yard", [[0.0, -9.0], [9.0, -9.0], [9.0, 9.0], [0.0, 9.0]]));
    config.events.lines.push(CountingLine::new("gate", [0.0, 0.0], [9.0, 0.0]));
    config
}

/// A floor, and somebody who walks over it.
fn frame(number: u32) -> Frame {
    let floor = (0..300).map(|i| [2.0 + 0.3 * (i / 20) as f32, 0.3 * (i % 20) as f32 - 3.0, -2.0]);
    let y = 0.12 * number as f32 - 2.0;
    let walker = (0..60).map(|i| [4.0, y + 0.1 * (i % 4) as f32, 0.1 * (i / 4) as f32 - 1.7]);
    let cloud = PointCloud { points: floor.chain(walker).collect(), ..Default::default() };
    Frame { name: String::new(), time: Timestamp::from_seconds(0.1 * f64::from(number)), cloud }
}

fn sound_state(choice: usize) -> Vec<u8> {
    let mut pipeline = LidarPipeline::builder().config(config(choice)).build().unwrap();
    (0..FRAMES_BEFORE).for_each(|number| drop(pipeline.process(&frame(number)).unwrap()));
    postcard::to_allocvec(&pipeline.snapshot().unwrap()).unwrap()
}

pub fn background(edits: &[u8]) {
    resume(0, edits);
}

pub fn tracks(edits: &[u8]) {
    resume(1 + edits.len() % 2, edits);
}

/// Each twelve bytes of `edits` are a place in the state, and up to eight bytes to put there.
fn resume(choice: usize, edits: &[u8]) {
    static STATES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| std::array::from_fn(sound_state));
    let mut state = STATES[choice].clone();
    for &[a, b, c, count, ref values @ ..] in edits.as_chunks::<12>().0 {
        // A large state is mostly the background's cells, so half the edits go to its two ends.
        let (place, size) = (u32::from_le_bytes([a, b, c, 0]) as usize, state.len());
        let place = if count < 128 { place } else { 2048 * size + place % 4096 - 2048 } % size;
        let values = &values[..=usize::from(count % 8)];
        state[place..].iter_mut().zip(values).for_each(|(byte, value)| *byte = *value);
    }
    let Ok(snapshot) = postcard::from_bytes(&state) else { return };
    let builder = LidarPipeline::builder().config(config(choice)).resume(snapshot);
    let Ok(mut pipeline) = builder.build() else { return };
    for number in [0, 1, 40].map(|later| FRAMES_BEFORE + later) {
        let _ = pipeline.process(&frame(number));
    }
    pipeline.finish();
    pipeline.monitor().counts();
}
