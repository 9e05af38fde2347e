use std::collections::BTreeMap;

use perception_core::RgbImage;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Recipe, TrainingError};
use crate::looks::{dot, normalise};

/// A triplet takes two people, and so does a ranking.
const FEWEST_PEOPLE: usize = 2;
/// Validation compares every pair, so it takes no more crops than this of a person, and no more people.
const VALIDATION_LIMITS: (usize, usize) = (16, 128);

/// A crop of one person.
#[derive(Clone, Debug, PartialEq)]
pub struct Portrait {
    /// The crop, of any size.
    pub image: RgbImage,
    /// Who it shows.
    pub identity: u64,
    /// Which camera took it.
    pub camera: u32,
}

/// Portraits by index, parted so that nobody is on both sides.
#[derive(Debug)]
pub(super) struct Split {
    /// The portraits of each person who is learned from.
    pub learners: Vec<Vec<usize>>,
    pub held_out: Vec<usize>,
}

impl Split {
    pub fn new(portraits: &[Portrait], recipe: &Recipe) -> Result<Self, TrainingError> {
        let mut people = BTreeMap::<u64, Vec<usize>>::new();
        for (index, portrait) in portraits.iter().enumerate() {
            people.entry(portrait.identity).or_default().push(index);
        }
        let mut learners: Vec<_> = people.into_values().filter(|crops| crops.len() > 1).collect();
        if learners.len() < 2 * FEWEST_PEOPLE {
            return Err(TrainingError::TooFewPeople(learners.len()));
        }
        // The same for every seed, so that runs can be compared and resumed.
        let mut rng = StdRng::seed_from_u64(0);
        learners.shuffle(&mut rng);
        let (most_crops, most_people) = VALIDATION_LIMITS;
        let count = (learners.len() as f64 * recipe.validation_share) as usize;
        let held_out = (learners.drain(..count.clamp(FEWEST_PEOPLE, most_people)))
            .flat_map(|crops| crops.sample(&mut rng, most_crops).copied().collect::<Vec<_>>())
            .collect();
        Ok(Self { learners, held_out })
    }

    /// A batch: some people, and some portraits of each, repeated only where there are too few.
    pub fn draw(&self, recipe: &Recipe, rng: &mut StdRng) -> Vec<usize> {
        let mut batch = Vec::new();
        for crops in self.learners.sample(rng, recipe.identities) {
            let chosen: Vec<usize> = crops.sample(rng, recipe.crops).copied().collect();
            batch.extend(chosen.into_iter().cycle().take(recipe.crops));
        }
        batch
    }

    /// The share of the held-out portraits, one row of `embeddings` each, whose nearest neighbour
    /// shows the same person. As in Market-1501, the same person in the same camera does not count,
    /// unless no other camera saw them.
    pub fn rank_one(&self, portraits: &[Portrait], mut embeddings: Vec<f32>) -> f64 {
        let length = embeddings.len() / self.held_out.len();
        embeddings.chunks_exact_mut(length).for_each(|row| _ = normalise(row));
        let rows: Vec<_> = self.held_out.iter().zip(embeddings.chunks_exact(length)).collect();
        let is_found = |&&(&index, row): &&(&usize, &[f32])| {
            let query = &portraits[index];
            let [mut elsewhere, mut same_camera, mut stranger] = [None::<f32>; 3];
            for &(&other, other_row) in rows.iter().filter(|(other, _)| **other != index) {
                let best = match &portraits[other] {
                    other if other.identity != query.identity => &mut stranger,
                    other if other.camera == query.camera => &mut same_camera,
                    _ => &mut elsewhere,
                };
                *best = Some(dot(row, other_row).max(best.unwrap_or(f32::MIN)));
            }
            elsewhere.or(same_camera) > stranger
        };
        rows.iter().filter(is_found).count() as f64 / rows.len() as f64
    }
}
