use deep_tracker::MotionNetwork;
use deep_tracker::published::PublishedNetwork;
use deep_tracker::train::{
    LabelledFrame, LearnedRecipe, PublishedRecipe, Scenes, TrainError, Workplace,
};

use crate::{at, point};

/// Two objects that speed up, seen exactly.
fn speeding(seed: u64) -> Vec<LabelledFrame> {
    let frame = |seconds: f64| {
        let x = 10.0 + (0.5 + (seed % 7) as f64 / 7.0) * seconds * seconds;
        let detections = vec![point(x, 0.0), point(x, 40.0)];
        let objects = (0..).zip(detections.iter().map(|it| it.shape.center.xy())).collect();
        LabelledFrame { time: at(seconds), objects, detections, sources: vec![Some(0), Some(1)] }
    };
    (0..30).map(|index| frame(f64::from(index) / 10.0)).collect()
}

const SPEEDING: Scenes = Scenes { training: &speeding, validation: &speeding };

fn recipe(epochs: usize) -> LearnedRecipe {
    let mut recipe = LearnedRecipe::default();
    let schedule = &mut recipe.schedule;
    (schedule.epochs, schedule.steps_per_epoch) = (epochs, 10);
    (schedule.warm_up_steps, schedule.decay_share) = (1, 0.0);
    recipe
}

#[test]
fn training_raises_the_score_and_a_resumed_run_ends_in_the_same_weights() {
    let whole = recipe(3).train(SPEEDING, None, &Workplace::default(), &mut |_| ()).unwrap();
    assert!(whole.scores[2] > whole.scores[0] + 0.1, "{:?}", whole.scores);
    MotionNetwork::new(&whole.weights).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let mut workplace =
        Workplace { checkpoint: Some(folder.path().join("run")), ..Default::default() };
    recipe(1).train(SPEEDING, None, &workplace, &mut |_| ()).unwrap();
    workplace.resume = true;
    assert_eq!(recipe(3).train(SPEEDING, None, &workplace, &mut |_| ()).unwrap(), whole);
}

#[test]
fn scenes_without_a_lasting_object_are_refused() {
    let scenes = Scenes { training: &|seed| speeding(seed)[..5].to_vec(), ..SPEEDING };
    let error = recipe(1).train(scenes, None, &Workplace::default(), &mut |_| ()).unwrap_err();
    assert!(matches!(error, TrainError::NothingToLearn("training")));
}

#[test]
fn the_published_networks_loss_falls() {
    let mut recipe = PublishedRecipe { sequences: 2, frames: 2, ..PublishedRecipe::default() };
    (recipe.schedule.epochs, recipe.schedule.steps_per_epoch) = (1, 12);
    let mut losses = Vec::new();
    let trained =
        recipe.train(SPEEDING, &Workplace::default(), &mut |it| losses.push(it.loss)).unwrap();
    assert!(losses[11] < 0.8 * losses[0], "{losses:?}");
    PublishedNetwork::new(&trained.weights).unwrap();
}
