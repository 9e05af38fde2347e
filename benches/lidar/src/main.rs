//! Long runs of the LiDAR pipeline in the simulator. Each prints a table.

mod counts;
mod soak;
mod streets;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // Seeds from 100 on are kept for the published figures; tune on lower ones.
    let seed = arguments.get(1).map_or(Ok(101), |seed| seed.parse())?;
    let minutes = |usual| arguments.get(2).map_or(Ok(usual), |minutes| minutes.parse());
    match arguments.first().map(String::as_str) {
        Some("streets") => streets::busy(seed, minutes(3)?),
        Some("storm") => streets::storm(seed, minutes(10)?),
        Some("counts") => counts::run(seed, minutes(60)?),
        Some("soak") => soak::run(seed),
        _ => anyhow::bail!("usage: lidar-accuracy streets|storm|counts|soak [SEED [MINUTES]]"),
    }
}

/// At the simulator's 10 Hz.
const FRAMES_A_MINUTE: usize = 600;
