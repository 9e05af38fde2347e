//! Scores the matcher on the real pairs: `stereo-accuracy [SETTINGS_AS_JSON]...`

use anyhow::Result;
use perception_bench_stereo::disparity::Pair;
use stereo_geom::SemiGlobalMatcher;

fn main() -> Result<()> {
    let mut settings: Vec<_> = std::env::args().skip(1).collect();
    if settings.is_empty() {
        settings.push("{}".into());
    }
    let pairs: Vec<_> = Pair::kitti()?.into_iter().chain(Pair::middlebury()?).collect();
    let names: Vec<_> = pairs.iter().map(|pair| pair.name.as_str()).collect();
    println!("bad % (density %, mean error in pixels)\n| {} | settings |", names.join(" | "));
    for settings in settings {
        let mut matcher = SemiGlobalMatcher::new(serde_json::from_str(&settings)?)?;
        for pair in &pairs {
            let score = pair.score(&mut matcher)?;
            print!(
                "| {:.2} ({:.0}, {:.2}) ",
                100.0 * score.bad,
                100.0 * score.density,
                score.mean_error
            );
        }
        println!("| {settings} |");
    }
    Ok(())
}
