//! Training and test data from the simulator.

use std::ops::RangeInclusive;

use perception_core::nalgebra::Vector3;
use perception_core::{Class, SettingError};
use perception_sim::{
    LabelledScene, ObjectConfig, ObjectGenerator, SceneConfig, SceneGenerator, Sensor,
};
use pointnet::{Architecture, Dataset, Sample};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, index};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// The classes come in this turn; `Other` is the most varied, and comes twice.
const TURN: [Class; 6] =
    [Class::Pedestrian, Class::Other, Class::Cyclist, Class::Car, Class::Other, Class::Animal];
/// Missing a distant person costs more than taking a distant bush for one, so a fifth of what
/// our classifier learns from is sparse objects of these classes.
const SPARSE_TURN: [Class; 3] = [Class::Pedestrian, Class::Cyclist, Class::Pedestrian];
/// The fewest points of an object that our networks learn from, and the most of a sparse one.
const FEWEST_POINTS: usize = 15;
const SPARSE_POINTS: usize = 28;
/// The thesis's limits (its section 4.2).
const THESIS_OBJECT_POINTS: RangeInclusive<usize> = 50..=512;
const SCENE_POINTS: usize = 2048;

/// A range of the simulator's seeds. No two overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// What networks learn from.
    Training,
    /// What picks a run's best epoch.
    Validation,
    /// What the documented figures are measured on.
    Test,
}

impl Split {
    fn seed(self, index: usize) -> u64 {
        (self as u64) << 48 | index as u64
    }
}

/// The classes that `architecture` learns from the simulator. The thesis's classifiers count
/// animals as other, and a segmenter's other is the background.
pub fn classes(architecture: Architecture) -> Vec<Class> {
    let has_animals = !architecture.is_from_thesis() || architecture.design().segments();
    ObjectGenerator::CLASSES
        .into_iter()
        .filter(|class| has_animals || *class != Class::Animal)
        .collect()
}

/// How many samples `architecture` is given unless told otherwise.
pub fn default_count(architecture: Architecture) -> usize {
    match architecture {
        Architecture::Classifier => 1_000_000,
        _ if architecture.design().segments() => 8_000,
        _ => 40_000,
    }
}

/// `count` samples for `architecture` to learn from, and a fiftieth as many to validate it on.
pub fn dataset(architecture: Architecture, count: usize) -> Result<Dataset, SettingError> {
    let classes = classes(architecture);
    let ordinary = generator(FEWEST_POINTS..=*THESIS_OBJECT_POINTS.end())?;
    let (sparse, thesis) =
        (generator(FEWEST_POINTS..=SPARSE_POINTS)?, generator(THESIS_OBJECT_POINTS)?);
    let segments = architecture.design().segments();
    let sample = |split: Split, index: usize| {
        let seed = split.seed(index);
        match (architecture, index % 5) {
            (Architecture::Classifier, 4) => {
                Ok(object(&sparse, &SPARSE_TURN, index, seed, &classes))
            }
            (Architecture::Classifier, _) => Ok(object(&ordinary, &TURN, index, seed, &classes)),
            (Architecture::Segmenter, 3) => unfiltered_scene(seed),
            (Architecture::Segmenter, 4) => Ok(foreground_scene(&ordinary, seed)),
            _ if segments => Ok(thesis_scene(seed)),
            _ => Ok(object(&thesis, &TURN, index, seed, &classes)),
        }
    };
    let samples = |split, count| {
        (0..count).into_par_iter().map(|index| sample(split, index)).collect::<Result<_, _>>()
    };
    let (training, validation) =
        (samples(Split::Training, count)?, samples(Split::Validation, count.div_ceil(50))?);
    Ok(Dataset { classes, training, validation })
}

/// The first `count` objects of `split` with `min_points` to 512 points, in random order, labelled
/// by their place in `classes`.
pub fn objects(
    split: Split,
    count: usize,
    classes: &[Class],
    min_points: usize,
) -> Result<Vec<Sample>, SettingError> {
    let generator = generator(min_points..=*THESIS_OBJECT_POINTS.end())?;
    let sample = |index| object(&generator, &TURN, index, split.seed(index), classes);
    Ok((0..count).into_par_iter().map(sample).collect())
}

/// The first `count` scenes of `split`, made as in the thesis: three objects or more, 1% of the
/// background, and at most 2,048 points, in random order. Labels are places in a segmenter's [`classes`].
pub fn scenes(split: Split, count: usize) -> Vec<Sample> {
    (0..count).into_par_iter().map(|index| thesis_scene(split.seed(index))).collect()
}

fn generator(points: RangeInclusive<usize>) -> Result<ObjectGenerator, SettingError> {
    let (min_points, max_points) = points.into_inner();
    ObjectGenerator::new(ObjectConfig { min_points, max_points, ..ObjectConfig::default() })
}

fn label(classes: &[Class], class: &Class) -> u16 {
    let place = |class: &Class| classes.iter().position(|known| known == class);
    place(class).or_else(|| place(&Class::Other)).unwrap_or(0) as u16
}

fn object(
    generator: &ObjectGenerator,
    turn: &[Class],
    index: usize,
    seed: u64,
    classes: &[Class],
) -> Sample {
    let mut object = generator.generate(&turn[index % turn.len()], seed);
    object.points.shrink_to_fit();
    Sample {
        points: object.points,
        features: Vec::new(),
        labels: vec![label(classes, &object.class)],
    }
}

fn whole(LabelledScene { points, classes, .. }: LabelledScene) -> Sample {
    let labels = classes.iter().map(|class| label(&ObjectGenerator::CLASSES, class)).collect();
    Sample { points, features: Vec::new(), labels }
}

fn thesis_scene(seed: u64) -> Sample {
    let scene = whole(SceneGenerator::default().generate(seed));
    let (len, mut rng) = (scene.points.len(), Xoshiro256PlusPlus::seed_from_u64(seed));
    scene.select(&index::sample(&mut rng, len, len.min(SCENE_POINTS)).into_vec())
}

/// The surroundings of one object as any sensor sees them, ground and walls included.
fn unfiltered_scene(seed: u64) -> Result<Sample, SettingError> {
    let config = SceneConfig { sensors: Sensor::ALL.into(), background_share: 1.0, min_objects: 1 };
    let (scene, mut rng) =
        (SceneGenerator::new(config)?.generate(seed), Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut indices: Vec<usize> = (0..scene.points.len()).collect();
    let on_objects: Vec<usize> =
        indices.iter().copied().filter(|&index| scene.objects[index].is_some()).collect();
    let middle = Vector3::from(scene.points[*on_objects.choose(&mut rng).unwrap_or(&0)]);
    let share = rng.random_range(0.1..1.0);
    indices.retain(|_| rng.random_bool(share));
    if indices.len() > SCENE_POINTS {
        let distance =
            |&index: &usize| (Vector3::from(scene.points[index]) - middle).norm_squared();
        indices.select_nth_unstable_by(SCENE_POINTS, |a, b| distance(a).total_cmp(&distance(b)));
        indices.truncate(SCENE_POINTS);
    }
    Ok(whole(scene).select(&indices))
}

/// What a background filter leaves: whole objects, clutter among them, and nothing between.
fn foreground_scene(generator: &ObjectGenerator, seed: u64) -> Sample {
    let (mut scene, mut rng) = (Sample::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
    for index in 0..2 * TURN.len() {
        let Sample { points, labels, .. } =
            object(generator, &TURN, index, rng.random(), &ObjectGenerator::CLASSES);
        scene.points.extend(points);
        scene.labels.resize(scene.points.len(), labels[0]);
    }
    scene
}
