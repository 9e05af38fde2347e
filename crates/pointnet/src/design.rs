use perception_core::{SettingError, check_range};
use serde::{Deserialize, Serialize};

use crate::{FeaturePropagation, SetAbstraction};

/// The most points that a network may take in; a larger cloud is thinned.
pub(crate) const MAX_INPUT_POINTS: usize = 1 << 18;
/// The most classes that a network tells apart.
pub const MAX_CLASSES: usize = 1024;
const MAX_WIDTH: usize = 1024;

/// The coordinates that a network sees a cloud in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Normalisation {
    /// Centred and scaled into the unit sphere, as in the thesis. Size is lost.
    UnitSphere,
    /// Centred, and left in metres.
    Metric,
    /// In metres, with the longer horizontal axis turned onto x. Each point's place and the
    /// object's size are added to its features.
    Aligned,
}

/// What a network answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Output {
    /// One class a cloud, from layers of these widths on the last centres and a pool over them all.
    Cloud(Vec<usize>),
    /// One class a point, with one propagation a level, coarsest first. If the last is left out,
    /// the first level's centres are classified and their answers interpolated.
    Points(Vec<FeaturePropagation>),
}

/// The shape of a PointNet++. [`Architecture`](crate::Architecture) has ready ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// A larger cloud is thinned to this many points, in a way that does not depend on their order.
    pub max_points: usize,
    /// Values that come with each point beside its place, such as intensity.
    pub features: usize,
    /// The coordinates that radii and spacings are in.
    pub normalisation: Normalisation,
    /// The levels, finest first.
    pub abstractions: Vec<SetAbstraction>,
    /// Whether it classifies or segments.
    pub output: Output,
    /// The widths of the dense layers before the one that scores the classes.
    pub head: Vec<usize>,
    /// The probability of dropout after each of those.
    pub dropout: f32,
}

impl Design {
    /// Whether it gives each point a class.
    pub fn segments(&self) -> bool {
        matches!(self.output, Output::Points(_))
    }

    /// Refuses sizes that no network can have. The other methods, and [`Batch`](crate::Batch), may
    /// panic on a design that fails this; loading and training check it themselves.
    pub fn check(&self) -> Result<(), SettingError> {
        let layers = |widths: &[usize], fewest| {
            check_range("layers", widths.len(), fewest..=16)?;
            widths.iter().try_for_each(|&width| check_range("widths", width, 1..=MAX_WIDTH))
        };
        check_range("max_points", self.max_points, 1..=MAX_INPUT_POINTS)?;
        check_range("features", self.features, 0..=64)?;
        check_range("dropout", self.dropout, 0.0..=0.9)?;
        let levels = self.abstractions.len();
        check_range("abstractions", levels, 1..=8)?;
        for level in &self.abstractions {
            check_range("centres", level.centres, 1..=MAX_INPUT_POINTS)?;
            check_range("spacing", level.spacing, 0.0..=1000.0)?;
            check_range("scales", level.scales.len(), 1..=8)?;
            for scale in &level.scales {
                check_range("radius", scale.radius, 0.001..=1000.0)?;
                check_range("neighbours", scale.neighbours, 1..=256)?;
                layers(&scale.widths, 1)?;
            }
            layers(&level.refine, 0)?;
        }
        match &self.output {
            Output::Cloud(widths) => layers(widths, 0)?,
            Output::Points(propagations) => {
                check_range("propagations", propagations.len(), levels - 1..=levels)?;
                propagations.iter().try_for_each(|step| layers(&step.widths, 0))?;
            }
        }
        layers(&self.head, 0)
    }
}
