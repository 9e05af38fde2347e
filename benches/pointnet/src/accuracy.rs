//! The documented accuracy figures.

use std::collections::BTreeMap;

use anyhow::Result;
use perception::Class;
use perception::labelling::simulated::{self, Split};
use perception::metrics::ConfusionMatrix;
use perception::pointnet::{PointClassifier, Sample, Segmenter, decide};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::real::{CLASSES, RealObject};

/// The place of `class` in `classes`, or one past the end for any other, such as unknown.
fn place(classes: &[Class], class: &Class) -> usize {
    classes.iter().position(|known| known == class).unwrap_or(classes.len())
}

/// The test split's 12,000 objects of fifty points or more, labelled in `classifier`'s classes.
pub fn test_objects(classifier: &PointClassifier) -> Result<Vec<Sample>> {
    Ok(simulated::objects(Split::Test, 12_000, &classifier.description().classes, 50)?)
}

/// The test split's 1,000 scenes.
pub fn test_scenes() -> Vec<Sample> {
    simulated::scenes(Split::Test, 1000)
}

/// The answers for `objects`, each cut to `max_points`. The last column is unknown.
pub fn classify(
    classifier: &mut PointClassifier,
    objects: &[Sample],
    max_points: usize,
) -> Result<ConfusionMatrix> {
    let classes = classifier.description().classes.clone();
    let mut matrix = ConfusionMatrix::new(classes.len() + 1);
    for Sample { points, labels, .. } in objects {
        let scores = classifier.scores(&points[..points.len().min(max_points)])?;
        matrix.add(labels[0].into(), place(&classes, &decide(&scores)))?;
    }
    Ok(matrix)
}

/// The answers for the points of `scenes`, each cut to `max_points`.
pub fn segment(
    segmenter: &mut Segmenter,
    scenes: &[Sample],
    max_points: usize,
) -> Result<ConfusionMatrix> {
    let classes = segmenter.description().classes.clone();
    let mut matrix = ConfusionMatrix::new(classes.len());
    for Sample { points, labels, .. } in scenes {
        let answers = segmenter.segment(&points[..points.len().min(max_points)])?.classes();
        for (answer, &label) in answers.zip(labels) {
            matrix.add(label.into(), place(&classes, answer))?;
        }
    }
    Ok(matrix)
}

/// How many real objects of each of [`CLASSES`] were right, and how many there were.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally(pub [(u32, u32); 4]);

impl Tally {
    /// The mean over the classes of the share that was right.
    pub fn mean_recall(&self) -> f64 {
        self.0.iter().map(|&(right, all)| f64::from(right) / f64::from(all.max(1))).sum::<f64>()
            / 4.0
    }

    /// The sum of several tallies.
    pub fn sum<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        tallies.into_iter().fold(Self::default(), |Self(sum), Self(more)| {
            Self(std::array::from_fn(|class| {
                (sum[class].0 + more[class].0, sum[class].1 + more[class].1)
            }))
        })
    }
}

/// One tally for each scan that `objects` were cut from. Unknown is wrong, and an animal is other.
pub fn tally_by_scan<'a>(
    classifier: &mut PointClassifier,
    objects: impl IntoIterator<Item = &'a RealObject>,
) -> Result<Vec<Tally>> {
    let mut scans = BTreeMap::<_, Tally>::new();
    for object in objects {
        let answer = decide(&classifier.scores(&object.points)?);
        let answer = if answer == Class::Animal { Class::Other } else { answer };
        let (right, all) = &mut scans.entry(&object.scan).or_default().0[object.label];
        (*right, *all) = (*right + u32::from(answer == CLASSES[object.label]), *all + 1);
    }
    Ok(scans.into_values().collect())
}

/// A 95% interval of the mean recall, from resampling whole scans: objects of one scan are alike.
pub fn interval(scans: &[Tally]) -> [f64; 2] {
    const DRAWS: usize = 4000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let draws =
        std::iter::repeat_with(|| Tally::sum(scans.iter().filter_map(|_| scans.choose(&mut rng))));
    let complete = draws.take(DRAWS).filter(|tally| tally.0.iter().all(|&(_, all)| all > 0));
    let mut recalls: Vec<f64> = complete.map(|tally| tally.mean_recall()).collect();
    recalls.sort_by(f64::total_cmp);
    [0.025, 0.975].map(|share| {
        recalls.get((share * recalls.len() as f64) as usize).copied().unwrap_or(f64::NAN)
    })
}
