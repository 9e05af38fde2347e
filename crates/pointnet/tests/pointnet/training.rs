use approx::assert_relative_eq;
use perception_core::Class;
use pointnet::nn::Cpu;
use pointnet::nn::train::{BurnOps, Parameters, download};
use pointnet::train::{Trained, Workplace, train};
use pointnet::{
    Architecture, Batch, Dataset, Design, PointClassifier, Recipe, Sample, Segmenter, decide,
};

use crate::filled_box;

/// Boxes whose class shows only in their features. In a scene, half of the box is of each class.
fn dataset(design: &Design) -> Dataset {
    let sample = |seed: u64| {
        let points = filled_box([1.0; 3], 60, seed);
        let label = |point: &[f32; 3]| {
            if design.segments() { u16::from(point[0] > 3.5) } else { seed as u16 % 2 }
        };
        let mut labels: Vec<u16> = points.iter().map(label).collect();
        let features =
            labels.iter().flat_map(|&label| vec![f32::from(label); design.features]).collect();
        labels.truncate(if design.segments() { 60 } else { 1 });
        Sample { points, features, labels }
    };
    let classes = ["dull", "shiny"].map(Class::from_name).into();
    Dataset {
        classes,
        training: (0..64).map(sample).collect(),
        validation: (64..84).map(sample).collect(),
    }
}

fn run(design: &Design, mut recipe: Recipe, steps: usize) -> Trained {
    (recipe.batch, recipe.schedule.epochs, recipe.schedule.steps_per_epoch) = (8, 1, steps);
    train(design, &dataset(design), &recipe, &Workplace::default(), |_| {}).unwrap()
}

#[test]
fn the_cpu_and_burn_agree_on_every_architecture() {
    for (index, architecture) in Architecture::ALL.into_iter().enumerate() {
        let design = Design { features: index % 2, ..architecture.design() };
        let mut recipe = Recipe::thesis(architecture);
        recipe.schedule.learning_rate = 0.02;
        let weights = run(&design, recipe, 3).weights;
        let (layers, mut batch) = (design.layers(2), Batch::default());
        for count in [700, 33] {
            batch.push(
                &design,
                &filled_box([3.0, 1.0, 2.0], count, 9),
                &vec![0.5; count * design.features],
            );
        }
        let mut on_cpu = Vec::new();
        Cpu::new(&layers, &weights).unwrap().run(&mut on_cpu, |cpu| design.forward(cpu, &batch, 2));
        let mut parameters = Parameters::new(&weights.tensors, &Workplace::default().device);
        let on_burn = download(
            design.forward(&mut BurnOps::inferring(&layers, &mut parameters), &batch, 2).tensor(),
        );
        assert_relative_eq!(on_cpu[..], on_burn[..], epsilon = 1e-3, max_relative = 1e-4);
        assert_ne!(on_cpu[..2], on_cpu[on_cpu.len() - 2..], "{architecture} ignores its input");
    }
}

#[test]
fn a_classifier_learns_a_user_s_classes_from_an_extra_feature() {
    let design = Design { features: 1, ..Architecture::Classifier.design() };
    let trained = run(&design, Recipe::modern(Architecture::Classifier), 80);
    let mut classifier = PointClassifier::new(&trained.weights).unwrap();
    let points = filled_box([1.0; 3], 60, 999);
    for (feature, name) in [(0.0, "dull"), (1.0, "shiny")] {
        assert_eq!(decide(&classifier.scores_with(&points, &[feature; 60]).unwrap()).name(), name);
    }
    assert!(classifier.scores(&points).is_err());
}

#[test]
fn a_segmenter_learns_and_labels_points_past_its_limit() {
    let design = Design { features: 1, max_points: 50, ..Architecture::Segmenter.design() };
    let trained = run(&design, Recipe::modern(Architecture::Segmenter), 120);
    let scene = &dataset(&design).validation[0];
    let mut segmenter = Segmenter::new(&trained.weights).unwrap();
    let classes = segmenter.segment_with(&scene.points, &scene.features).unwrap().classes();
    let right = classes
        .zip(&scene.labels)
        .filter(|(class, label)| class.name() == ["dull", "shiny"][usize::from(**label)]);
    assert!(right.count() >= 50);
}

#[test]
fn a_bad_sample_is_named() {
    let design = Architecture::Classifier.design();
    let mut dataset = dataset(&design);
    dataset.validation[3].labels = vec![7];
    let recipe = Recipe::modern(Architecture::Classifier);
    let refusal = train(&design, &dataset, &recipe, &Workplace::default(), |_| {}).unwrap_err();
    assert_eq!(refusal.to_string(), "validation sample 3: label 7 is not among the 2 classes");
}
