use deep_tracker::published::PublishedNetwork;
use deep_tracker::{LearnedModel, LearnedSettings, MotionNetwork, Weights};
use kalman_assoc::MultiTracker;

use crate::{run, scene};

fn refusal(change: impl FnOnce(&mut Weights)) -> String {
    let mut weights = MotionNetwork::embedded_weights();
    change(&mut weights);
    MotionNetwork::new(&weights).unwrap_err().to_string()
}

#[test]
fn weights_of_another_shape_version_or_network_are_refused_with_the_reason() {
    let shape = refusal(|it| it.tensors.get_mut("01.body.weight").unwrap().shape = vec![32, 128]);
    assert!(shape.contains("`01.body.weight` has shape [32, 128], but the network needs [64, 64]"));
    assert!(refusal(|it| it.description["design"] = 7.into()).contains("design version 7"));
    let kind = refusal(|it| *it = PublishedNetwork::blank_weights());
    assert!(kind.contains("of a published tracker, but a learned tracker is needed"));
}

#[test]
fn a_file_named_in_the_settings_is_used_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.safetensors");
    let settings = LearnedSettings { weights: Some(path.clone()), ..LearnedSettings::default() };
    assert!(settings.tracker().err().unwrap().to_string().contains("mine.safetensors"));
    let mut weights = MotionNetwork::embedded_weights();
    weights.tensors.get_mut("02.head.bias").unwrap().values.fill(0.5);
    weights.save(&path).unwrap();
    let [mine, embedded] =
        [settings, LearnedSettings::default()].map(|it| run(&mut it.tracker().unwrap(), &scene(0)));
    assert_ne!(mine, embedded);
}

#[test]
fn even_absurd_weights_give_finite_tracks() {
    let mut weights = MotionNetwork::embedded_weights();
    weights.tensors.values_mut().flat_map(|it| &mut it.values).for_each(|value| *value *= 1e30);
    let model = LearnedModel::new(MotionNetwork::new(&weights).unwrap(), Default::default());
    let tracker = MultiTracker::with_model(model.unwrap(), Default::default(), Default::default());
    let tracks = run(&mut tracker.unwrap(), &scene(0)).concat();
    assert!(!tracks.is_empty() && tracks.iter().all(|track| track.shape.center.norm() < 1e3));
}
