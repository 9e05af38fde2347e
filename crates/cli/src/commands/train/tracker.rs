//! `perception train tracker`.

use std::path::PathBuf;

use super::RunArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A tracks.csv to learn from instead of the simulator; may be repeated
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// Start from the embedded weights, as suits a short recording
    #[arg(long, conflicts_with = "published")]
    fine_tune: bool,
    /// Train the LiDAR thesis's recurrent network instead; its schedule takes hours
    #[arg(long)]
    published: bool,
    #[command(flatten)]
    run: RunArgs,
}

#[cfg(feature = "full")]
pub fn run(args: Args, context: &crate::context::Context) -> anyhow::Result<crate::report::Report> {
    use perception::deep_tracker::MotionNetwork;
    use perception::deep_tracker::train::{LearnedRecipe, PublishedRecipe, Scenes};
    use perception::learned::TrackScenes;

    use super::session::Session;

    let [training, validation] = if args.data.is_empty() {
        TrackScenes::simulated()
    } else {
        TrackScenes::read(&args.data)?
    };
    if args.published {
        let mut recipe = context.settings_over(&PublishedRecipe::default())?;
        let session = Session::new("published-tracker", args.run, &mut recipe.schedule, context)?;
        let scenes =
            Scenes { training: &|it| training.thesis(it), validation: &|it| validation.thesis(it) };
        return session.run(
            &recipe.schedule,
            "association accuracy",
            context,
            |workplace, progress| Ok(recipe.train(scenes, workplace, progress)?),
        );
    }
    let recipe =
        if args.fine_tune { LearnedRecipe::fine_tuning() } else { LearnedRecipe::default() };
    let mut recipe = context.settings_over(&recipe)?;
    let session = Session::new("tracker", args.run, &mut recipe.schedule, context)?;
    let scenes =
        Scenes { training: &|it| training.varied(it), validation: &|it| validation.varied(it) };
    let start = args.fine_tune.then(MotionNetwork::embedded_weights);
    session.run(&recipe.schedule, "log-likelihood", context, |workplace, progress| {
        Ok(recipe.train(scenes, start, workplace, progress)?)
    })
}
