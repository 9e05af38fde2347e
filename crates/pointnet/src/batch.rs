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
    /// The input's points with the sampled ones first: their indices, and their places.
    order: Vec<u32>,
    ordered: Vec<Point>,
    /// How many of those the input and each level have.
    lens: Vec<usize>,
    /// Which of those the level at hand computes.
    needed: Vec<u32>,
    marks: Vec<u32>,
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
        self.add(design, points, features, false)
    }

    /// [`push`](Self::push) into an emptied batch, for inference. A classifier's answer does not
    /// depend on a point or centre that is in no ball of the next level, so those are left out.
    pub(crate) fn set(&mut self, design: &Design, points: &[Point], features: &[f32]) -> usize {
        self.clear();
        self.add(design, points, features, !design.segments())
    }

    fn add(&mut self, design: &Design, points: &[Point], features: &[f32], prune: bool) -> usize {
        self.input.prepare(design, points, features);
        if self.input.points.is_empty() {
            return 0;
        }
        self.sample(design);
        self.levels.resize_with(design.abstractions.len(), Level::default);
        self.needed.clear();
        self.needed.extend(0..self.lens[self.levels.len()] as u32);
        for (depth, abstraction) in design.abstractions.iter().enumerate().rev() {
            let finer_rows = depth
                .checked_sub(1)
                .map_or(self.sources.len(), |finer| self.levels[finer].centres.len());
            let (level, finer) = (&mut self.levels[depth], &self.ordered[..self.lens[depth]]);
            let first_row = level.centres.len();
            level.centres.extend(self.needed.iter().map(|&place| self.ordered[place as usize]));
            let centres = &level.centres[first_row..];
            abstraction.group(finer, centres, finer_rows as u32, &mut level.neighbourhoods);
            if design.segments() {
                level.interpolation.extend(centres, finer, first_row as u32);
            }
            self.needed.clear();
            self.needed.extend(0..finer.len() as u32);
            if prune {
                keep_members(&mut self.needed, &mut level.neighbourhoods, &mut self.marks);
            }
        }
        self.cloud_ends.extend(self.levels.last().map(|level| level.centres.len() as u32));

        let Input { sources, size, .. } = &self.input;
        for &place in &self.needed {
            let (_, source) = sources[self.order[place as usize] as usize];
            self.sources.push(source);
            self.features
                .extend(features[source as usize * design.features..].iter().take(design.features));
            if design.normalisation == Normalisation::Aligned {
                self.features.extend([self.ordered[place as usize], *size].as_flattened());
            }
        }
        sources.len()
    }

    /// Sampling a sample picks its first points again, so one run serves every level: with the
    /// picks put first, each level's centres are the start of the level before.
    fn sample(&mut self, design: &Design) {
        let (points, finest) = (&self.input.points, &design.abstractions[0]);
        let picks = self.sampler.sample(points, finest.centres, finest.spacing);
        self.marks.clear();
        self.marks.resize(points.len(), 1);
        picks.iter().for_each(|pick| self.marks[pick.index as usize] = 0);
        self.order.clear();
        self.order.extend(picks.iter().map(|pick| pick.index));
        append_marked(&mut self.order, &mut self.marks);
        self.ordered.clear();
        self.ordered.extend(self.order.iter().map(|&index| points[index as usize]));

        self.lens.clear();
        self.lens.push(points.len());
        for (depth, abstraction) in design.abstractions.iter().enumerate() {
            let spaced = picks.partition_point(|pick| pick.gap > abstraction.spacing);
            self.lens.push(spaced.min(abstraction.centres).min(self.lens[depth]));
        }
    }
}

/// Appends the places in `marks` that hold 1 rather than 0, and leaves there where each went.
fn append_marked(list: &mut Vec<u32>, marks: &mut [u32]) {
    let mut len = list.len() as u32;
    list.resize(list.len() + marks.len(), 0);
    for (place, mark) in (0..).zip(marks) {
        list[len as usize] = place;
        len += std::mem::replace(mark, len);
    }
    list.truncate(len as usize);
}

/// Drops from `rows`, which count up from 0, those that are in no ball, and renumbers the balls' members.
fn keep_members(rows: &mut Vec<u32>, neighbourhoods: &mut [Neighbourhoods], marks: &mut Vec<u32>) {
    marks.clear();
    marks.resize(rows.len(), 0);
    for balls in &*neighbourhoods {
        balls.groups.members.iter().for_each(|&member| marks[member as usize] = 1);
    }
    rows.clear();
    append_marked(rows, marks);
    for balls in neighbourhoods {
        balls.groups.members.iter_mut().for_each(|member| *member = marks[*member as usize]);
    }
}
