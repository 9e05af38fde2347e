use std::path::Path;

use perception_core::SettingError;
use perception_nn::image::{ModelError, ResNet, ResNetLayout};
use perception_nn::train::burn::tensor::{Device, Tensor};
use perception_nn::train::{BurnOps, FitError, Parameters, Progress, Task, Trained, Workplace};
use perception_nn::train::{fit, initial_tensors};
use perception_nn::{Layer, Ops, Weights, WeightsError};
use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::json;

use super::backbone::{BATCH, Backbone, batch_of};
use super::embedder::{Description, KIND};
use super::head::{Head, head, layers};
use super::split::Split;
use super::{Portrait, Recipe, batch_hard_loss};

/// Why training could not start or go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TrainingError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error("training needs at least 4 people with two crops each, but there are {0}")]
    TooFewPeople(usize),
}

/// Triplet training, ready to run.
#[derive(Debug)]
pub struct Training<'a> {
    portraits: &'a [Portrait],
    recipe: Recipe,
    split: Split,
    layout: ResNetLayout,
    layers: Vec<Layer>,
    /// The pretrained backbone, described as the finished network.
    pretrained: Weights,
    /// Each learner's features, as taken and mirrored, by `2 * index + mirrored`. Empty when fine-tuning.
    features: Vec<Vec<f32>>,
    held_out_features: Vec<f32>,
}

impl<'a> Training<'a> {
    /// Holds some people out, and runs the ResNet `backbone`, a folder or a hub name, over the crops
    /// whose features can be kept. `progress` gets the number done and the number in all.
    pub fn new(
        portraits: &'a [Portrait],
        backbone: impl AsRef<Path>,
        recipe: Recipe,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, TrainingError> {
        recipe.check()?;
        let split = Split::new(portraits, &recipe)?;
        let Recipe { architecture, fine_tune, .. } = recipe;
        let name = backbone.as_ref().display().to_string();
        let description =
            json!(Description { architecture, backbone: name, fine_tuned: fine_tune });
        let (backbone, weights) = Backbone::pretrained(backbone.as_ref())?;
        let channels = backbone.layout.channels();

        let learners = split.learners.iter().flatten().filter(|_| !fine_tune);
        let views: Vec<_> = (split.held_out.iter().map(|&index| (index, false)))
            .chain(learners.flat_map(|&index| [(index, false), (index, true)]))
            .collect();
        let mut rows = Vec::with_capacity(views.len() * channels);
        for views_now in views.chunks(BATCH) {
            let images =
                views_now.iter().map(|&(index, mirrored)| (&portraits[index].image, mirrored));
            rows.extend(backbone.features(&batch_of(architecture.crop(), images)));
            progress(rows.len() / channels, views.len());
        }
        let mut features = vec![Vec::new(); 2 * portraits.len()];
        for (&(index, mirrored), row) in
            views.iter().zip(rows.chunks(channels)).skip(split.held_out.len())
        {
            features[2 * index + usize::from(mirrored)] = row.to_vec();
        }
        rows.truncate(split.held_out.len() * channels);
        Ok(Self {
            portraits,
            recipe,
            split,
            layout: backbone.layout,
            layers: layers(architecture, channels),
            pretrained: Weights { kind: KIND.to_owned(), description, ..weights },
            features,
            held_out_features: rows,
        })
    }

    /// Rank-1 on the held-out people with the backbone alone: the figure that training must beat.
    pub fn baseline(&self) -> f64 {
        self.split.rank_one(self.portraits, self.held_out_features.clone())
    }

    /// Trains, and returns the whole network of the epoch with the best held-out rank-1.
    pub fn run(
        &self,
        workplace: &Workplace,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Trained, TrainingError> {
        let Weights { kind, description, tensors: backbone } = self.pretrained.clone();
        let (mut tensors, mut frozen) =
            (initial_tensors(&self.layers, self.recipe.schedule.seed), backbone);
        if self.recipe.fine_tune {
            tensors.append(&mut frozen);
        }
        let mut task = Lesson { training: self, device: &workplace.device };
        let initial = Weights { kind, description, tensors };
        let mut trained = fit(&mut task, initial, &self.recipe.schedule, workplace, progress)?;
        trained.weights.tensors.append(&mut frozen);
        Ok(trained)
    }
}

struct Lesson<'a> {
    training: &'a Training<'a>,
    device: &'a Device,
}

impl Task for Lesson<'_> {
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1> {
        let Training { portraits, recipe, split, layout, layers, features, .. } = self.training;
        let batch = split.draw(recipe, rng);
        let views: Vec<(usize, bool)> = batch.iter().map(|&index| (index, rng.random())).collect();
        let computed = recipe.fine_tune.then(|| {
            let network =
                ResNet::new(*layout, parameters, "").expect("these tensors made the baseline");
            let images = views.iter().map(|&(index, mirrored)| (&portraits[index].image, mirrored));
            network
                .pooled(batch_of(recipe.architecture.crop(), images).to_tensor(parameters.device()))
        });
        let mut ops = BurnOps::training(layers, parameters, rng);
        let input = computed.map(Into::into).unwrap_or_else(|| {
            let rows =
                views.iter().map(|&(index, mirrored)| &features[2 * index + usize::from(mirrored)]);
            ops.input(&rows.flatten().copied().collect::<Vec<_>>(), layout.channels())
        });
        let input = ops.dropout(input, recipe.dropout);
        let identities: Vec<u64> = batch.iter().map(|&index| portraits[index].identity).collect();
        batch_hard_loss(
            head(&mut ops, recipe.architecture, input).tensor(),
            &identities,
            recipe.margin,
        )
    }

    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError> {
        let Training { portraits, recipe, split, layout, held_out_features, .. } = self.training;
        let mut head = Head::new(recipe.architecture, layout.channels(), weights)?;
        let embeddings = if recipe.fine_tune {
            let backbone = Backbone::new(weights, self.device)?;
            let embed = |indices: &[usize]| {
                let images = indices.iter().map(|&index| (&portraits[index].image, false));
                head.embed(&backbone.features(&batch_of(recipe.architecture.crop(), images)))
            };
            split.held_out.chunks(BATCH).flat_map(embed).collect()
        } else {
            head.embed(held_out_features)
        };
        Ok(split.rank_one(portraits, embeddings))
    }
}
