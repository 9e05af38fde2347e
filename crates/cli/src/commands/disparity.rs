//! `perception disparity`: a disparity map for every stereo pair.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use perception::io::camera;
use perception::stereo_geom::{Rectifier, SemiGlobalMatcher, SgmConfig, Side, StereoRig};
use perception::{GrayImage, StageTimes, StereoCalibration};
use serde_json::json;

use crate::context::Context;
use crate::report::Report;
use crate::sources::Sources;

#[derive(clap::Args)]
pub struct Args {
    /// The left image, or a folder of them
    left: PathBuf,
    /// The right image, or a folder of them
    right: PathBuf,
    /// Where to write <left name>.png: 16 bits, 256 to a pixel, 0 for unknown
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many disparities to search [default: 128]
    #[arg(long, value_name = "N")]
    disparities: Option<usize>,
    /// Fill unknown pixels from the farther neighbour in their row
    #[arg(long)]
    fill: bool,
    /// Write PFM, which also holds disparities below 0 and past 255
    #[arg(long)]
    pfm: bool,
    /// Rectify raw images by this calibration; give it twice for ROS's left and right file
    #[arg(long, value_name = "FILE")]
    calib: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Report> {
    let mut config: SgmConfig = context.settings()?;
    config.disparities = args.disparities.unwrap_or(config.disparities);
    config.fill_holes |= args.fill;
    let (first, count) = (config.min_disparity, config.disparities);
    let mut matcher = SemiGlobalMatcher::new(config)?;
    ensure!(
        args.pfm || (first >= 0 && first as usize + count <= 256),
        "a PNG holds disparities from 0 to 255, not {count} from {first} on; add --pfm"
    );
    let calibration = read_calibration(&args.calib)?;
    let pairs = camera::list_pairs(&args.left, &args.right)?;
    let out = context.output_folder(&args.out)?;
    let outputs = output_paths(&pairs, out, if args.pfm { "pfm" } else { "png" })?;

    let (mut rectifier, mut density, mut times) = (None, 0.0, StageTimes::default());
    let progress = context.progress(Some(pairs.len()), "pairs");
    for ([left, right], output) in progress.wrap_iter(pairs.iter().zip(outputs)) {
        let images = rayon::join(|| camera::read_gray(left), || camera::read_gray(right));
        let mut images = [images.0?, images.1?];
        let mut process = || {
            if let (None, Some(calibration)) = (&rectifier, &calibration) {
                rectifier = Rectifier::new(calibration, images[0].size())?;
                let size = rectifier.as_ref().map_or(images[0].size(), Rectifier::output_size);
                StereoRig::new(calibration)?.check_size(size)?;
            }
            times.time("total", || {
                if let Some(rectifier) = &rectifier {
                    for (side, image) in [Side::Left, Side::Right].into_iter().zip(&mut images) {
                        let raw: GrayImage = std::mem::take(image);
                        rectifier.rectify(side, raw.view(), image)?;
                    }
                }
                matcher.compute(images[0].view(), images[1].view())
            })
        };
        let disparity =
            process().with_context(|| format!("{} and {}", left.display(), right.display()))?;
        density += disparity.density() / pairs.len() as f64;
        if args.pfm {
            camera::write_pfm(output, disparity.view())?;
        } else {
            camera::write_kitti_disparity(output, disparity.view())?;
        }
    }
    let text = format!(
        "{} pair(s), {:.0}% of the pixels known; maps in {}",
        pairs.len(),
        100.0 * density,
        out.display()
    );
    Ok(Report::new(text, json!({ "pairs": pairs.len(), "density": density })).with_times(&times))
}

/// The calibration in the one or two files given with `--calib`.
pub fn read_calibration(files: &[PathBuf]) -> Result<Option<StereoCalibration>> {
    Ok(match files {
        [] => None,
        [file] => Some(camera::read_calibration(file)?),
        [first, second] => Some(camera::read_calibration_pair(first, second)?),
        _ => anyhow::bail!(
            "--calib is given {} times, but a calibration is one file or two",
            files.len()
        ),
    })
}

/// One path for each pair, of which none is an input or another pair's.
fn output_paths(pairs: &[[PathBuf; 2]], out: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let (sources, mut taken) = (Sources::new(pairs.as_flattened()), HashSet::new());
    let output = |[left, _]: &[PathBuf; 2]| {
        let path = out.join(left.file_name().unwrap_or_default()).with_extension(extension);
        sources.check_output(&path)?;
        ensure!(
            taken.insert(path.clone()),
            "two left images would both be written to {}",
            path.display()
        );
        Ok(path)
    };
    pairs.iter().map(output).collect()
}
