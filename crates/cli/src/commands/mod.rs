//! One module a command, each with its `Args` and its `run`.

mod classify;
mod cluster;
mod detect;
mod disparity;
mod embed;
mod eval;
mod info;
mod lidar;
mod segment;
mod simulate;
mod stereo;
mod track;
mod train;

use crate::context::Context;
use crate::report::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Track and label the objects in a fixed LiDAR's recording, or in a simulated street
    Lidar(lidar::Args),
    /// Track and label the objects in a stereo sequence, or in a simulated one
    Stereo(stereo::Args),
    /// Track stored detections
    Track(track::Args),
    /// Score tracks against the truth
    Eval(eval::Args),
    /// Count the frames and points of a recording
    Info(info::Args),
    /// Label each point with its exact DBSCAN cluster
    Cluster(cluster::Args),
    /// Say what each object is, one a file
    Classify(classify::Args),
    /// Give each point of a scene a class
    Segment(segment::Args),
    /// Match stereo pairs into disparity maps
    Disparity(disparity::Args),
    /// Find objects in images with a network
    Detect(detect::Args),
    /// Describe how the person in each image looks
    Embed(embed::Args),
    /// Write a simulated recording with its truth
    Simulate(simulate::Args),
    /// Train a network on the simulator or on your own data
    Train(train::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<Report> {
        match self {
            Self::Lidar(args) => lidar::run(args, context),
            Self::Stereo(args) => stereo::run(args, context),
            Self::Detect(args) => detect::run(args, context),
            Self::Embed(args) => embed::run(args, context),
            Self::Track(args) => track::run(args, context),
            Self::Eval(args) => eval::run(args, context),
            Self::Info(args) => info::run(args, context),
            Self::Cluster(args) => cluster::run(args, context),
            Self::Classify(args) => classify::run(args, context),
            Self::Segment(args) => segment::run(args, context),
            Self::Disparity(args) => disparity::run(args, context),
            Self::Simulate(args) => simulate::run(args, context),
            Self::Train(args) => train::run(args, context),
        }
    }
}
