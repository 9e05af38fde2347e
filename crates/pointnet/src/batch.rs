use perception_core::Point;

use crate::input::Input;
use crate::{Design, Interpolation, Neighbourhoods, Normalisation, Sampler};

/// One set abstraction's part of a [`Batch`].
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// The centres of every cloud.
    pub centres: Vec<Point>,
    /// The balls around them, one entry a scale.
    pub neighbourhoods: Vec<Neighbourhoods>,
    /// How the next finer level's points lie among the centres; empty in a classifier.
    pub interpolation: Interpolation,
}

/// All that a network needs to know of some clouds, row after row and without padding.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// For each point that the network sees, its index in its cloud.
    pub sources: Vec<u32>,
    /// Those points' features, [`Batch::feature_columns`] each.
    pub features: Vec<f32>,
    /// The levels, finest first.
    pub levels: Vec<Level>,
    /// Where each cloud's centres stop in the last level.
    pub cloud_ends: Vec<u32>,
    input: Input,
    sampler: Sampler,
    is_picked: Vec<bool>,
    order: Vec<u32>,
    ordered: Vec<Point>,
}

impl Batch {
    /// The width of [`Batch::features`] for `design`.
    pub fn feature_columns(design: &Design) -> usize {
        design.features + if design.normalisation == Normalisation::Aligned { 6 } else { 0 }
    }

    /// The diagonal of the box around the latest cloud, as the network sees it.
    pub(crate) fn last_diagonal(&self) -> f32 {
        self.input.size.iter().map(|side| side * side).sum::<f32>().sqrt()
    }

    /// Drops the clouds and keeps the memory.
    pub fn clear(&mut self) {
        self.sources.clear();
        self.features.clear();
        self.cloud_ends.clear();
        for Level { centres, neighbourhoods, interpolation } in &mut self.levels {
            centres.clear();
            interpolation.rows.clear();
            interpolation.weights.clear();
            for Neighbourhoods { groups, offsets } in neighbourhoods {
                groups.members.clear();
                groups.ends.clear();
                offsets.clear();
            }
        }
    }

    /// Samples and groups a cloud, and returns how many of its points the network will see. A cloud
    /// with no usable point is left out. Panics unless there are `design.features` values a point.
    pub fn push(&mut self, design: &Design, points: &[Point], features: &[f32]) -> usize {
        self.input.prepare(design, points, features);
        let Input { sources, points, size } = &self.input;
        if points.is_empty() {
            return 0;
        }
        // Sampling a sample picks its first points again, so one run serves every level: with the
        // picks put first, each level's centres are the start of the level before.
        let finest = &design.abstractions[0];
        let picks = self.sampler.sample(points, finest.centres, finest.spacing);
        self.is_picked.clear();
        self.is_picked.resize(points.len(), false);
        picks.iter().for_each(|pick| self.is_picked[pick.index as usize] = true);
        self.order.clear();
        self.order.extend(picks.iter().map(|pick| pick.index));
        self.order
            .extend((0..points.len() as u32).filter(|&index| !self.is_picked[index as usize]));

        let mut first_row = self.sources.len() as u32;
        self.ordered.clear();
        for &index in &self.order {
            let (point, (_, source)) = (points[index as usize], sources[index as usize]);
            self.ordered.push(point);
            self.sources.push(source);
            self.features.extend(&features[source as usize * design.features..][..design.features]);
            if design.normalisation == Normalisation::Aligned {
                self.features.extend([point, *size].as_flattened());
            }
        }

        self.levels.resize_with(design.abstractions.len(), Level::default);
        let mut finer = &self.ordered[..];
        for (abstraction, level) in design.abstractions.iter().zip(&mut self.levels) {
            let spaced = picks.partition_point(|pick| pick.gap > abstraction.spacing);
            let centres = &finer[..spaced.min(abstraction.centres).min(finer.len())];
            abstraction.group(finer, centres, first_row, &mut level.neighbourhoods);
            first_row = level.centres.len() as u32;
            if design.segments() {
                level.interpolation.extend(centres, finer, first_row);
            }
            level.centres.extend(centres);
            finer = centres;
        }
        self.cloud_ends.push(first_row + finer.len() as u32);
        points.len()
    }
}
