use std::error::Error;

use perception_nn::{Array, Weights, WeightsError};

fn weights(value: f32) -> Weights {
    let tensors =
        [("w".to_owned(), Array { shape: vec![2, 1, 2], values: vec![1.0, 2.0, 3.0, value] })];
    Weights {
        kind: "toy".into(),
        description: serde_json::json!({ "depth": 2 }),
        tensors: tensors.into(),
    }
}

#[test]
fn weights_come_back_from_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("toy.safetensors");
    weights(4.0).save(&path).unwrap();
    assert_eq!(Weights::load(&path, Ok).unwrap(), weights(4.0));

    let refusal = Weights::load(&path, |weights| weights.describe::<u8>("tool")).unwrap_err();
    assert!(refusal.to_string().ends_with("toy.safetensors"));
    assert_eq!(
        refusal.source().unwrap().to_string(),
        "the weights are of a toy, but a tool is needed"
    );
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let bytes = weights(4.0).to_bytes().unwrap();
    for len in 0..bytes.len() {
        assert!(matches!(Weights::from_bytes(&bytes[..len]), Err(WeightsError::NotSafetensors(_))));
    }
}

#[test]
fn a_later_version_a_foreign_file_and_nan_are_refused() {
    let changed = |from: &[u8], to: &[u8]| {
        let mut bytes = weights(4.0).to_bytes().unwrap();
        let place = bytes.windows(from.len()).position(|window| window == from).unwrap();
        bytes[place..][..to.len()].copy_from_slice(to);
        Weights::from_bytes(&bytes)
    };
    assert!(matches!(changed(br#"version\":1"#, br#"version\":7"#), Err(WeightsError::Version(7))));
    assert!(matches!(changed(b"perception", b"deception!"), Err(WeightsError::Foreign)));
    assert!(matches!(
        Weights::from_bytes(&weights(f32::NAN).to_bytes().unwrap()),
        Err(WeightsError::Values(_))
    ));
}
