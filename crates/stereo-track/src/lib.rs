#![doc = include_str!("../README.md")]

mod carrier;
mod corners;
mod detector;
mod figure;
mod flow;
mod patch;
mod placer;
mod pyramid;
mod silhouette;
mod tracker;

pub use carrier::{Carrier, FlowRule};
pub use corners::{Corner, CornerConfig, CornerDetector, CornerResponse};
pub use detector::{Candidate, CloudConfig, CloudDetector, NeedsDepth};
pub use figure::{Figure, Place};
pub use flow::{FlowConfig, FrameSizesDiffer, Lost, OpticalFlow};
pub use placer::{BoxRule, CenterRule, Placer, PlacerConfig};
pub use pyramid::Pyramid;
pub use silhouette::Silhouette;
pub use tracker::{
    Cascade, Cues, FigureModel, FigureSettings, FigureState, GroundMotion, KeyFrameTracker,
    Lifecycle,
};
