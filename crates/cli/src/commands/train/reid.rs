//! `perception train reid`.

use std::path::PathBuf;

use perception::reid::networks::Architecture;

use super::RunArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of crops named as in Market-1501: <person>_c<camera>...
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// trinet or siamese
    #[arg(long, value_name = "NAME", default_value_t)]
    architecture: Architecture,
    /// The ResNet to start from: a hub name, or a folder with timm's model.safetensors
    #[arg(long, value_name = "MODEL", default_value = "timm/resnet18.a1_in1k")]
    backbone: PathBuf,
    /// Train the backbone too, as the thesis does; this takes a GPU or days
    #[arg(long)]
    fine_tune: bool,
    #[command(flatten)]
    run: RunArgs,
}

#[cfg(feature = "full")]
pub fn run(args: Args, context: &crate::context::Context) -> anyhow::Result<crate::report::Report> {
    use perception::reid::networks::{Recipe, Training};

    use super::session::Session;

    let recipe = if args.fine_tune { Recipe::fine_tuning } else { Recipe::head_only };
    let mut recipe = context.settings_over(&recipe(args.architecture))?;
    recipe.check()?;
    let session = Session::new("reid", args.run, &mut recipe.schedule, context)?;
    let portraits = perception::models::read_portraits(&args.data)?;

    let (schedule, bar) = (recipe.schedule.clone(), context.progress(Some(0), "crops"));
    let training = Training::new(&portraits, &args.backbone, recipe, &mut |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })?;
    drop(bar);
    eprintln!("the backbone alone: validation rank-1 {:.4}", training.baseline());
    session.run(&schedule, "rank-1", context, |workplace, progress| {
        Ok(training.run(workplace, progress)?)
    })
}
