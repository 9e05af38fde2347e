use approx::assert_abs_diff_eq;
use perception::{Class, ImageBox, ImageSize, Mask, RgbImage, Shot, Sighting, StageError, models};
use tempfile::NamedTempFile;

use crate::onnx_file::Output::{Floats, Integers};
use crate::onnx_file::{ANY, model};

fn detect(model: &NamedTempFile, frame: ImageSize) -> Result<Vec<Sighting>, StageError> {
    models::detector(model)?.detect(&Shot::new(RgbImage::filled(frame, [0; 3]).view()))
}

/// A Mask R-CNN that sees one object, in `corners` of its input.
fn mask_rcnn(
    input: &[u64],
    corners: [f32; 4],
    label: i64,
    [rows, columns]: [u64; 2],
    mask: impl Fn(u64, u64) -> bool,
) -> NamedTempFile {
    let mask: Vec<f32> =
        (0..rows * columns).map(|cell| mask(cell % columns, cell / columns).into()).collect();
    let (shape, labels) = ([1, 1, rows, columns], [label]);
    model(
        input,
        &[
            Floats(&[1, 4], &corners),
            Integers(&labels),
            Floats(&[1], &[0.9]),
            Floats(&shape, &mask),
        ],
    )
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn a_yolox_cell_is_decoded_into_the_frames_pixels() {
    // 16 cells of stride 8 come first; row 19 is cell (1, 1) of stride 16.
    let mut rows = [[0.0; 85]; 21];
    rows[19][..5].copy_from_slice(&[0.25, 0.0, 0.5_f32.ln(), 0.0, 0.9]);
    rows[19][5 + 7] = 0.8;
    rows[3] = [f32::NAN; 85];
    let file = model(&[1, 3, 32, 32], &[Floats(&[1, 21, 85], rows.as_flattened())]);
    let [truck] = &detect(&file, ImageSize::new(96, 96)).unwrap()[..] else {
        panic!("not one object")
    };
    assert_eq!(truck.detection.class, Class::Car);
    assert_abs_diff_eq!(truck.detection.score, 0.72, epsilon = 1e-6);
    assert_abs_diff_eq!(
        truck.detection.shape.iou(&ImageBox::from_corner(48.0, 24.0, 24.0, 48.0)),
        1.0,
        epsilon = 1e-6
    );
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn the_model_zoos_small_mask_is_stretched_over_its_box() {
    // The frame is enlarged four times, and the zoo's label 17 is a dog.
    let file = mask_rcnn(&[3, ANY, ANY], [40.0, 80.0, 264.0, 528.0], 17, [28, 28], |x, _| x < 14);
    let frame = ImageSize::new(300, 200);
    let [dog] = &detect(&file, frame).unwrap()[..] else { panic!("not one object") };
    assert_eq!(
        (&dog.detection.class, dog.detection.shape),
        (&Class::Animal, ImageBox::from_corner(10.0, 20.0, 56.0, 112.0))
    );
    assert_eq!(
        dog.mask,
        Some(Mask::from_box(frame, &ImageBox::from_corner(10.0, 20.0, 28.0, 112.0)))
    );
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn torchvisions_whole_image_mask_follows_the_frame_into_a_fixed_input() {
    let inside = |x, y| (10..20).contains(&x) && (5..25).contains(&y);
    let file = mask_rcnn(&[1, 3, 40, 60], [10.0, 5.0, 20.0, 25.0], 1, [40, 60], inside);
    let (frame, shape) = (ImageSize::new(120, 60), ImageBox::from_corner(20.0, 10.0, 20.0, 40.0));
    let [person] = &detect(&file, frame).unwrap()[..] else { panic!("not one object") };
    assert_eq!((&person.detection.class, person.detection.shape), (&Class::Pedestrian, shape));
    assert_eq!(person.mask, Some(Mask::from_box(frame, &shape)));
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn a_model_of_another_shape_is_refused_with_the_tensor_and_both_shapes() {
    let cases = [
        (
            model(&[1, 3, 32, 32], &[Floats(&[1, 84, 21], &[0.0; 84 * 21])]),
            "tensor `out0` has shape [1, 84, 21], but [1, 21, 85] is needed",
        ),
        (
            model(&[1, 32, 32, 3], &[Floats(&[1], &[0.0])]),
            "tensor `image` has shape [1, 32, 32, 3], but [1, 3, any, any] is needed",
        ),
        (
            mask_rcnn(&[3, ANY, ANY], [0.0; 4], 1, [9, 9], |_, _| true),
            "tensor `out3` has shape [1, 1, 9, 9], but [1, 1, 20, 30] is needed",
        ),
        (model(&[1, 3, 32, 32], &[Integers(&[1]), Integers(&[1])]), "it has 2 outputs"),
        (model(&[1, 3, 90_000, 90_000], &[Integers(&[1])]), "a side must be from 1 to 8192"),
        (NamedTempFile::new().unwrap(), "not a usable ONNX model"),
    ];
    for (file, cause) in cases {
        let message = detect(&file, ImageSize::new(30, 20)).unwrap_err().to_string();
        assert!(
            message.starts_with(file.path().to_str().unwrap()) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
#[cfg(feature = "image-networks")]
fn a_detr_of_another_shape_is_refused_with_the_tensor_and_both_shapes() {
    use perception::pointnet::nn::{Array, Weights};

    let folder = tempfile::tempdir().unwrap();
    let config = serde_json::json!({
        "model_type": "detr", "activation_function": "relu", "position_embedding_type": "sine",
        "d_model": 8, "num_queries": 2, "id2label": { "0": "person" },
        "encoder_layers": 1, "encoder_attention_heads": 1, "encoder_ffn_dim": 8,
        "decoder_layers": 1, "decoder_attention_heads": 1, "decoder_ffn_dim": 8,
    });
    std::fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
    let name = "model.backbone.conv_encoder.model.conv1.weight";
    let grey = Array { shape: vec![64, 1, 7, 7], values: vec![0.0; 64 * 7 * 7] };
    let weights = Weights {
        kind: String::new(),
        description: ().into(),
        tensors: [(name.into(), grey)].into(),
    };
    weights.save(folder.path().join("model.safetensors")).unwrap();
    let message = models::detector(&folder).err().unwrap().to_string();
    let cause = format!("`{name}` has shape [64, 1, 7, 7], but the network needs [64, 3, 7, 7]");
    assert!(message.ends_with(&cause), "{message}");
}
