use pointnet::nn::{Ops, Tracer};
use pointnet::{Architecture, FeaturePropagation, Interpolation, PointClassifier, Segmenter};

use crate::filled_box;

#[test]
fn the_thesis_s_architectures_have_its_parameter_counts() {
    let counts = [
        (Architecture::SmallSingleScale, 4, 23_292),
        (Architecture::BigSingleScale, 4, 89_972),
        (Architecture::SmallMultiScale, 4, 28_168),
        (Architecture::BigMultiScale, 4, 108_076),
        (Architecture::SmallSegmenter, 5, 63_853),
        (Architecture::BigSegmenter, 5, 246_869),
    ];
    for (architecture, classes, count) in counts {
        assert_eq!(architecture.design().parameter_count(classes), count, "{architecture}");
    }
}

#[test]
fn names_read_back_and_a_wrong_one_lists_the_choices() {
    for architecture in Architecture::ALL {
        assert_eq!(architecture.to_string().parse(), Ok(architecture));
    }
    assert!("huge".parse::<Architecture>().unwrap_err().to_string().contains("`big-multi-scale`"));
}

#[test]
fn the_shipped_weights_are_of_the_default_architectures() {
    assert_eq!(PointClassifier::embedded().description().design, Architecture::Classifier.design());
    assert_eq!(Segmenter::embedded().description().design, Architecture::Segmenter.design());
}

#[test]
fn an_abstraction_and_a_propagation_work_outside_a_network() {
    let abstraction = &Architecture::SmallMultiScale.design().abstractions[0];
    let points = filled_box([1.0; 3], 100, 0);
    let (mut balls, mut interpolation) = (Vec::new(), Interpolation::default());
    abstraction.group(&points, &points[..10], 0, &mut balls);
    interpolation.extend(&points[..10], &points, 0);
    assert!(balls.iter().all(|scale| scale.groups.ends.len() == 10));
    assert!(
        balls
            .iter()
            .flat_map(|scale| scale.offsets.as_flattened())
            .all(|offset| offset.abs() <= 1.0)
    );

    let mut tracer = Tracer::default();
    let intensity = tracer.input(&[0.0; 100], 1);
    let coarse = abstraction.forward(&mut tracer, Some(&intensity), &balls);
    FeaturePropagation { widths: vec![7] }.forward(
        &mut tracer,
        coarse,
        Some(intensity),
        &interpolation,
    );
    let shapes: Vec<_> = tracer.layers.iter().map(|layer| (layer.inputs, layer.outputs)).collect();
    assert_eq!((shapes[0], shapes[9]), ((4, 4), (41, 7)));
}
