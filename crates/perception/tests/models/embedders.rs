use approx::assert_abs_diff_eq;
use perception::reid::networks::{Colours, OnnxEmbedder};
use perception::{Detection, Embedder, ImageBox, ImageSize, RgbImage, Sighting, models};

use crate::onnx_file::Output::{Flattened, Floats};
use crate::onnx_file::{ANY, model};

#[test]
#[ignore = "needs ONNX Runtime"]
fn each_box_gets_its_own_unit_embedding_whatever_the_models_batch_and_else_zeros() {
    // Column 0 is black, which gives this model's embedding no direction.
    let image =
        RgbImage::from_fn(ImageSize::new(12, 1), |x, _| [x as u8, 0, if x > 0 { 20 } else { 0 }]);
    let columns = [3.0, 0.0, 1.0, -7.0, 5.0, f64::NAN, 7.0, 9.0, 11.0, 12.0, 2.0];
    let objects =
        columns.map(|x| Sighting::from(Detection::new(ImageBox::from_corner(x, 0.0, 1.0, 1.0))));
    for batch in [ANY, 1, 3, 16] {
        let mut embedder =
            OnnxEmbedder::with_colours(model(&[batch, 3, 1, 1], &[Flattened]), Colours::BYTES)
                .unwrap();
        let embeddings = embedder.embed(image.view(), &objects.each_ref()).unwrap();
        assert_eq!(embeddings.len(), columns.len());
        for (x, embedding) in columns.map(|x| x as f32).into_iter().zip(embeddings) {
            let is_seen = (1.0..12.0).contains(&x);
            let expected =
                if is_seen { [x, 0.0, 20.0].map(|value| value / x.hypot(20.0)) } else { [0.0; 3] };
            assert_abs_diff_eq!(embedding[..], expected[..], epsilon = 1e-6);
        }
        assert!(embedder.embed(image.view(), &[]).unwrap().is_empty());
    }
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn a_detector_given_as_an_embedder_is_refused_with_the_tensor_and_both_shapes() {
    let error =
        models::embedder(model(&[1, 3, 32, 32], &[Floats(&[1, 2, 3], &[0.0; 6])])).err().unwrap();
    assert!(
        error.to_string().ends_with("tensor `out0` has shape [1, 2, 3], but [any, any] is needed"),
        "{error}"
    );
}
