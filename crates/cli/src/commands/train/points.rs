//! `perception train classifier` and `perception train segmenter`.

use anyhow::{Result, ensure};
use perception::io::Coordinates;
use perception::labelling::{FolderReader, simulated};
use perception::pointnet::train::train;
use perception::pointnet::{Architecture, Design, Recipe};

use super::PointArgs;
use super::session::Session;
use crate::context::Context;
use crate::report::Report;

/// `default` is our architecture of the kind that was asked for.
pub fn run(default: Architecture, args: PointArgs, context: &Context) -> Result<Report> {
    let architecture = args.architecture.unwrap_or(default);
    let design = Design { features: usize::from(args.intensity), ..architecture.design() };
    ensure!(design.segments() == default.design().segments(), "{architecture} is not a {default}");
    let recipe = if args.thesis_recipe {
        Recipe::thesis(architecture)
    } else {
        Recipe::modern(architecture)
    };
    let mut recipe = context.settings_over(&recipe)?;
    recipe.check()?;
    let session = Session::new(&default.to_string(), args.run, &mut recipe.schedule, context)?;

    let coordinates = Coordinates { unit: args.unit, ..Coordinates::default() };
    let reader = FolderReader { coordinates, intensity: args.intensity };
    let dataset = match (&args.data[..], design.segments()) {
        ([], _) => {
            let usable = simulated::default_count(architecture)
                .min(recipe.schedule.steps().saturating_mul(recipe.batch));
            simulated::dataset(architecture, args.samples.map_or(usable, |count| count as usize))?
        }
        (folders, false) => reader.objects(folders)?,
        (folders, true) => reader.scenes(folders)?,
    };
    let score = if design.segments() { "macro F1" } else { "accuracy" };
    session.run(&recipe.schedule, score, context, |workplace, progress| {
        Ok(train(&design, &dataset, &recipe, workplace, progress)?)
    })
}
