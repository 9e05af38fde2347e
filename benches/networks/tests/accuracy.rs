//! The figures of docs/image-networks.md.

use std::path::Path;

use perception::image_detect::DetectorSettings;
use perception::metrics::CurvePoint;
use perception_bench_networks::{crowd, data, detector};

/// The stereo thesis's Mask R-CNN on sequence 0016.
const THESIS: (f64, f64) = (0.7836, 0.6151);

fn on_the_crowd(model: &Path, settings: &DetectorSettings) -> CurvePoint {
    let curves = crowd::score(&mut detector(model, settings).unwrap(), &data().unwrap()).unwrap();
    curves.strict.curve().pop().unwrap()
}

#[test]
#[ignore = "needs PERCEPTION_DATA and ONNX Runtime"]
fn tiles_let_yolox_beat_the_thesis_on_its_crowd() {
    let model = data().unwrap().join("models/yolox_nano.onnx");
    let settings = DetectorSettings { min_score: Some(0.5), ..Default::default() };
    let tiled = on_the_crowd(&model, &settings);
    assert!(tiled.precision > THESIS.0 && tiled.recall > THESIS.1, "{tiled:?}");
    let whole = on_the_crowd(&model, &DetectorSettings { tiles: Some(0), ..settings });
    assert!(whole.recall < tiled.recall - 0.2, "{whole:?}");
}

#[cfg(feature = "burn")]
#[test]
#[ignore = "needs PERCEPTION_DATA and the hub"]
fn detr_beats_the_thesis_on_its_crowd() {
    let found = on_the_crowd(Path::new("facebook/detr-resnet-50"), &Default::default());
    assert!(found.precision > THESIS.0 && found.recall > THESIS.1, "{found:?}");
}

#[cfg(feature = "burn")]
#[test]
#[ignore = "needs the hub"]
fn triplet_training_raises_rank_one_on_people_it_never_saw() {
    use perception::reid::networks::{Architecture, Portrait, Recipe, Training, TripletEmbedder};
    use perception_bench_networks::people::{rank, render};

    const BACKBONE: &str = "timm/resnet18.a1_in1k";
    let portraits: Vec<_> = (render(1, 80).unwrap().into_iter())
        .map(|(image, who)| Portrait { image, identity: who.identity, camera: who.camera.unwrap() })
        .collect();
    let mut recipe = Recipe::head_only(Architecture::Siamese);
    recipe.schedule.epochs = 3;
    let training = Training::new(&portraits, BACKBONE, recipe, &mut |_, _| ()).unwrap();
    let trained = training.run(&Default::default(), &mut |_| ()).unwrap();

    let strangers = render(2, 25).unwrap();
    let embedders = [
        TripletEmbedder::untrained(BACKBONE, Architecture::Siamese).unwrap(),
        TripletEmbedder::new(&trained.weights).unwrap(),
    ];
    let [before, after] =
        embedders.map(|mut embedder| rank(&mut embedder, &strangers).unwrap().rank(1));
    assert!(after > before, "{before} became {after}");
}
