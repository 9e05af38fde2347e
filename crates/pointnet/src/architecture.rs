use std::fmt;
use std::str::FromStr;

use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use crate::design::MAX_INPUT_POINTS;
use crate::{Design, FeaturePropagation, Normalisation, Output, Scale, SetAbstraction};

/// Points taken from a ball in the thesis's networks, which it does not give; docs/training.md has
/// the measurement.
const THESIS_NEIGHBOURS: usize = 16;

/// Our two networks, and the six of appendix A of Bernståhle and Lind (Lund University, 2022).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    /// The default classifier, which works in metres.
    Classifier,
    /// The default segmenter, which works in metres on scenes of any extent.
    Segmenter,
    /// The thesis's classifier of 23,292 parameters.
    SmallSingleScale,
    /// The thesis's classifier of 89,972 parameters.
    BigSingleScale,
    /// The thesis's classifier of 28,168 parameters.
    SmallMultiScale,
    /// The thesis's classifier of 108,076 parameters.
    BigMultiScale,
    /// The thesis's segmenter of 63,853 parameters.
    SmallSegmenter,
    /// The thesis's segmenter of 246,869 parameters.
    BigSegmenter,
}

impl Architecture {
    /// Every architecture.
    pub const ALL: [Self; 8] = [
        Self::Classifier,
        Self::Segmenter,
        Self::SmallSingleScale,
        Self::BigSingleScale,
        Self::SmallMultiScale,
        Self::BigMultiScale,
        Self::SmallSegmenter,
        Self::BigSegmenter,
    ];

    /// Whether it is one of the thesis's.
    pub fn is_from_thesis(self) -> bool {
        !matches!(self, Self::Classifier | Self::Segmenter)
    }

    /// Its layers and their sizes, without extra features.
    #[rustfmt::skip]
    pub fn design(self) -> Design {
        match self {
            Self::Classifier => Design {
                max_points: 256,
                features: 0,
                normalisation: Normalisation::Aligned,
                abstractions: vec![
                    metric_level(64, 0.07, 0.25, 8, &[32, 48], &[64]),
                    metric_level(20, 0.17, 0.55, 10, &[128], &[]),
                ],
                output: Output::Cloud(vec![160, 256]),
                head: vec![128],
                dropout: 0.0,
            },
            Self::Segmenter => Design {
                max_points: MAX_INPUT_POINTS,
                features: 0,
                normalisation: Normalisation::Metric,
                abstractions: vec![
                    metric_level(MAX_INPUT_POINTS, 0.2, 0.35, 8, &[16, 32], &[]),
                    metric_level(MAX_INPUT_POINTS, 0.5, 0.8, 12, &[64], &[64]),
                    metric_level(MAX_INPUT_POINTS, 1.2, 2.0, 12, &[96], &[96]),
                ],
                output: propagations(&[&[64], &[48]]),
                head: Vec::new(),
                dropout: 0.0,
            },
            Self::SmallSingleScale => thesis_classifier(1, [
                level(64, &[(0.4, [8, 8, 16])]),
                level(16, &[(0.6, [16, 16, 32])]),
            ]),
            Self::BigSingleScale => thesis_classifier(2, [
                level(128, &[(0.3, [16, 16, 32])]),
                level(32, &[(0.5, [32, 32, 64])]),
            ]),
            Self::SmallMultiScale => thesis_classifier(1, [
                level(128, &[(0.3, [4, 4, 8]), (0.4, [8, 8, 16]), (0.6, [8, 12, 16])]),
                level(64, &[(0.4, [8, 8, 16]), (0.6, [16, 16, 32]), (1.0, [16, 16, 32])]),
            ]),
            Self::BigMultiScale => thesis_classifier(2, [
                level(256, &[(0.2, [8, 8, 16]), (0.3, [16, 16, 32]), (0.5, [16, 24, 32])]),
                level(128, &[(0.3, [16, 16, 32]), (0.5, [32, 32, 64]), (0.9, [32, 32, 64])]),
            ]),
            Self::SmallSegmenter => thesis_segmenter(1, [0.2, 0.3, 0.5, 0.9]),
            Self::BigSegmenter => thesis_segmenter(2, [0.15, 0.25, 0.45, 0.85]),
        }
    }
}

/// The name used in settings and on the command line, such as `big-multi-scale`.
impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Architecture {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(StrDeserializer::new(name))
    }
}

fn metric_level(
    centres: usize,
    spacing: f32,
    radius: f32,
    neighbours: usize,
    widths: &[usize],
    refine: &[usize],
) -> SetAbstraction {
    let scales = vec![Scale { radius, neighbours, widths: widths.to_vec() }];
    SetAbstraction { centres, spacing, scales, refine: refine.to_vec() }
}

fn level(centres: usize, scales: &[(f32, [usize; 3])]) -> SetAbstraction {
    let scales = (scales.iter())
        .map(|&(radius, widths)| Scale {
            radius,
            neighbours: THESIS_NEIGHBOURS,
            widths: widths.into(),
        })
        .collect();
    SetAbstraction { centres, spacing: 0.0, scales, refine: Vec::new() }
}

fn propagations(widths: &[&[usize]]) -> Output {
    Output::Points(
        widths.iter().map(|widths| FeaturePropagation { widths: widths.to_vec() }).collect(),
    )
}

/// `size` is 1 for a small network and 2 for a big one, whose layers are twice as wide.
fn thesis_classifier(size: usize, abstractions: [SetAbstraction; 2]) -> Design {
    Design {
        max_points: 512,
        features: 0,
        normalisation: Normalisation::UnitSphere,
        abstractions: abstractions.into(),
        output: Output::Cloud(vec![32 * size, 64 * size, 128 * size]),
        head: vec![64 * size, 16 * size],
        dropout: 0.5,
    }
}

fn thesis_segmenter(size: usize, radii: [f32; 4]) -> Design {
    let abstractions = radii.into_iter().zip(0..).map(|(radius, depth)| {
        let width = (8 * size) << depth;
        level((256 * size) >> (2 * depth), &[(radius, [width, width, 2 * width])])
    });
    let (wide, narrow) = (64 * size, 32 * size);
    Design {
        max_points: 2048,
        features: 0,
        normalisation: Normalisation::UnitSphere,
        abstractions: abstractions.collect(),
        output: propagations(&[&[wide; 2], &[wide; 2], &[wide, narrow], &[narrow; 3]]),
        head: vec![narrow],
        dropout: 0.5,
    }
}
