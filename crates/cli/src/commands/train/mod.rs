//! `perception train`: a network learns from the simulator or from a user's folders.
#![cfg_attr(not(feature = "full"), allow(dead_code, reason = "only `full` reads the arguments"))]

use std::path::PathBuf;

use anyhow::Result;
use perception::io::Unit;
use perception::pointnet::Architecture;

use crate::context::Context;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    network: Network,
}

#[derive(clap::Subcommand)]
enum Network {
    /// A PointNet++ that says what an object is
    Classifier(PointArgs),
    /// A PointNet++ that gives each point of a scene a class
    Segmenter(PointArgs),
    /// A TriNet or siamese matcher that knows a person again by their looks
    Reid(reid::Args),
    /// The learned tracker, or the LiDAR thesis's recurrent network
    Tracker(tracker::Args),
}

/// What every network's training takes.
#[derive(clap::Args)]
struct RunArgs {
    /// Where to write the weights [default: <network>.safetensors]; <FILE>.checkpoint is kept beside it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Go on from the checkpoint
    #[arg(long)]
    resume: bool,
    /// Epochs to run at most [default: the recipe's]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// Batches in an epoch [default: the recipe's]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Decides the first weights and the batches [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Compute on the GPU; needs a build with the `vulkan` feature
    #[arg(long)]
    gpu: bool,
}

#[derive(clap::Args)]
struct PointArgs {
    /// One of the thesis's: small-single-scale, big-single-scale, small-multi-scale,
    /// big-multi-scale, small-segmenter, big-segmenter [default: ours]
    #[arg(long, value_name = "NAME")]
    architecture: Option<Architecture>,
    /// A labelled folder to learn from instead of the simulator; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// The unit of length in the files: m, cm, mm or ft
    #[arg(long, default_value = "m", requires = "data")]
    unit: Unit,
    /// Take each point's intensity as a feature
    #[arg(long, requires = "data")]
    intensity: bool,
    /// Objects or scenes to simulate [default: as many as the run can use]
    #[arg(long, value_name = "N", conflicts_with = "data", value_parser = clap::value_parser!(u32).range(1..=5_000_000))]
    samples: Option<u32>,
    /// Train as the thesis does: plain Adam until the score stalls
    #[arg(long)]
    thesis_recipe: bool,
    #[command(flatten)]
    run: RunArgs,
}

#[cfg(not(feature = "full"))]
pub fn run(_: Args, _: &Context) -> Result<Report> {
    anyhow::bail!(
        "training needs a build with the `full` feature: cargo install --path crates/cli --features full"
    )
}

#[cfg(feature = "full")]
pub fn run(args: Args, context: &Context) -> Result<Report> {
    match args.network {
        Network::Classifier(args) => points::run(Architecture::Classifier, args, context),
        Network::Segmenter(args) => points::run(Architecture::Segmenter, args, context),
        Network::Reid(args) => reid::run(args, context),
        Network::Tracker(args) => tracker::run(args, context),
    }
}

#[cfg(feature = "full")]
mod points;
mod reid;
#[cfg(feature = "full")]
mod session;
mod tracker;
