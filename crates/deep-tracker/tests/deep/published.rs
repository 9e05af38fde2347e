use deep_tracker::published::{PublishedNetwork, PublishedTracker, SLOTS};
use kalman_assoc::{BoxModel, BoxMotion, Tracker};

use crate::{at, point};

/// A network that is silent but for these biases.
fn biased(biases: &[(&str, usize, f32)]) -> PublishedNetwork {
    let mut weights = PublishedNetwork::blank_weights();
    for &(layer, index, value) in biases {
        weights.tensors.get_mut(&format!("{layer}.bias")).unwrap().values[index] = value;
    }
    PublishedNetwork::new(&weights).unwrap()
}

#[test]
fn each_layer_has_the_parameters_that_the_thesis_lists() {
    let weights = PublishedNetwork::blank_weights();
    let count = |prefix: &str| -> usize {
        weights
            .tensors
            .iter()
            .filter(|it| it.0.starts_with(prefix))
            .map(|it| it.1.values.len())
            .sum()
    };
    let layers = [
        "rnn_prediction",
        "pred_xs",
        "lstm_inner",
        "lstm_out",
        "update_w",
        "update_x",
        "update_eps",
    ];
    assert_eq!(layers.map(count), [96_300, 6020, 1_032_000, 33_088, 6300, 6020, 3010]);
    assert_eq!(count(""), 1_182_738);
}

#[test]
fn a_slot_that_exists_is_reported_in_metres_under_one_id() {
    let network = biased(&[("update_eps", SLOTS - 1, 3.0), ("update_x", 2 * SLOTS - 1, 0.25)]);
    let mut tracker = PublishedTracker::new(network);
    for seconds in [0.0, 0.1] {
        let tracks = tracker.update(at(seconds), &[]).unwrap();
        assert_eq!((tracks.len(), tracks[0].id.0, tracks[0].shape.center.y), (1, 1, 25.0));
    }
    let error = tracker.update(at(0.2), &vec![point(0.0, 0.0); 16]).unwrap_err();
    assert!(error.to_string().contains("15 detections a frame, but there are 16"));
}

#[test]
fn kalman_lstm_can_give_one_detection_to_two_tracks() {
    // The third quarter of an LSTM's biases is what it writes: here, always "the first detection".
    let model = BoxModel::<6>::new(BoxMotion::default()).unwrap();
    let mut tracker = biased(&[("lstm_out", 32, 2.0)]).kalman_lstm(model);
    let detections = [point(10.0, 0.0), point(20.0, 0.0)];
    tracker.update(at(0.0), &detections).unwrap();
    let tracks = tracker.update(at(0.1), &detections).unwrap();
    assert_eq!(Vec::from_iter(tracks.iter().map(|it| it.detection)), [Some(0), Some(0), Some(1)]);
}
