use std::borrow::Cow;

use perception_nn::train::burn::tensor::Tensor;
use perception_nn::train::{BurnOps, Parameters, Task, cross_entropy, download};
use perception_nn::{Layer, Weights, WeightsError, softmax};
use rand::RngExt;
use rand::rngs::StdRng;

use super::augment::augment;
use crate::model::{Model, most_probable};
use crate::{Batch, Dataset, Description, Recipe, Sample};

/// An object is worth showing again if its class got less than this probability, unless it had too
/// few points to be told apart anyway.
const REPLAY_BELOW: f32 = 0.8;
const REPLAY_MIN_POINTS: usize = 40;

/// Learning the labels of a dataset.
pub(super) struct Labels<'a> {
    description: &'a Description,
    dataset: &'a Dataset,
    recipe: &'a Recipe,
    pub layers: Vec<Layer>,
    class_weights: Vec<f32>,
    batch: Batch,
    /// The training objects that this epoch has got wrong. No checkpoint needs to hold them.
    missed: Vec<usize>,
}

impl<'a> Labels<'a> {
    pub fn new(description: &'a Description, dataset: &'a Dataset, recipe: &'a Recipe) -> Self {
        let mut counts = vec![0_usize; dataset.classes.len()];
        for &label in dataset.training.iter().flat_map(|sample| &sample.labels) {
            counts[usize::from(label)] += 1;
        }
        let weight = |&count: &usize| (count.max(1) as f32).powf(-recipe.class_balance);
        let class_weights = counts.iter().map(weight).collect();
        let layers = description.design.layers(counts.len());
        Self {
            description,
            dataset,
            recipe,
            layers,
            class_weights,
            batch: Batch::default(),
            missed: Vec::new(),
        }
    }

    /// The labels of the rows that a network answers `sample` with, given the points that it sees.
    fn row_labels(&self, sample: &Sample, sources: &[u32]) -> Vec<usize> {
        let rows =
            if self.description.design.segments() { sources } else { &[0][..sources.len().min(1)] };
        rows.iter().map(|&row| usize::from(sample.labels[row as usize])).collect()
    }
}

impl Task for Labels<'_> {
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1> {
        let Description { design, classes, .. } = self.description;
        let (mut labels, mut fresh) = (Vec::new(), Vec::new());
        self.batch.clear();
        while self.batch.cloud_ends.len() < self.recipe.batch {
            let again = !self.missed.is_empty() && rng.random::<f32>() < self.recipe.replay;
            let index = match again {
                true => self.missed[rng.random_range(0..self.missed.len())],
                false => rng.random_range(0..self.dataset.training.len()),
            };
            let mut sample = Cow::Borrowed(&self.dataset.training[index]);
            if self.recipe.augment {
                sample = Cow::Owned(augment(&sample, design.max_points, rng));
            }
            let first = self.batch.sources.len();
            if self.batch.push(design, &sample.points, &sample.features) > 0 {
                fresh.push((!again && sample.points.len() >= REPLAY_MIN_POINTS).then_some(index));
            }
            labels.extend(self.row_labels(&sample, &self.batch.sources[first..]));
        }
        let mut ops = BurnOps::training(&self.layers, parameters, rng);
        let logits = design.forward(&mut ops, &self.batch, classes.len()).tensor();
        if !design.segments() {
            let mut rows = download(logits.clone());
            for ((row, &label), index) in
                rows.chunks_exact_mut(classes.len()).zip(&labels).zip(fresh)
            {
                softmax(row);
                self.missed.extend(index.filter(|_| row[label] < REPLAY_BELOW));
            }
        }
        cross_entropy(logits, &labels, &self.class_weights, self.recipe.label_smoothing)
    }

    /// Accuracy for a classifier. For a segmenter, whose points are mostly background, the mean of
    /// the classes' F1.
    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError> {
        self.missed.clear();
        let mut model = Model::new(weights, self.description.kind())?;
        let classes = self.description.classes.len();
        // For each class: twice its hits, and how often it was the truth plus how often the answer.
        let mut tallies = vec![(0.0, 0.0); classes];
        for sample in &self.dataset.validation {
            model.run(&sample.points, &sample.features, 1).expect("the dataset was checked");
            let answers = model.probabilities.chunks_exact(classes).map(most_probable);
            for (answer, label) in answers.zip(self.row_labels(sample, &model.batch.sources)) {
                tallies[label].0 += 2.0 * f64::from(answer == label);
                tallies[label].1 += 1.0;
                tallies[answer].1 += 1.0;
            }
        }
        tallies.retain(|&(_, cases)| cases > 0.0);
        Ok(if self.description.design.segments() {
            tallies.iter().map(|(hits, cases)| hits / cases).sum::<f64>() / tallies.len() as f64
        } else {
            tallies.iter().map(|tally| tally.0).sum::<f64>()
                / tallies.iter().map(|tally| tally.1).sum::<f64>()
        })
    }
}
