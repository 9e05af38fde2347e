//! The triplet networks, on a small ResNet with random weights.
#![cfg(feature = "burn")]

use std::collections::BTreeMap;

use approx::assert_abs_diff_eq;
use perception_core::{Detection, Embedder, ImageBox, ImageSize, RgbImage, Sighting};
use perception_nn::train::burn::tensor::{Device, Tensor, TensorData};
use perception_nn::train::{Trained, Workplace};
use perception_nn::{Array, Weights};
use proptest::prelude::{ProptestConfig, prop, proptest};
use proptest::test_runner::RngSeed;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reid::cosine;
use reid::networks::{Architecture, Portrait, Recipe, Training, TripletEmbedder, batch_hard_loss};
use tempfile::TempDir;

/// A folder with a ResNet-10, after `change` has had its way with the tensors.
fn backbone(change: impl FnOnce(&mut BTreeMap<String, Array>)) -> TempDir {
    let (mut tensors, mut rng) = (BTreeMap::new(), StdRng::seed_from_u64(0));
    let mut add = |convolution: String, norm: String, [outputs, inputs, kernel]: [usize; 3]| {
        let bound = (3.0 / (inputs * kernel * kernel) as f32).sqrt();
        let values =
            (0..outputs * inputs * kernel * kernel).map(|_| rng.random_range(-bound..bound));
        tensors.insert(
            convolution + ".weight",
            Array { shape: vec![outputs, inputs, kernel, kernel], values: values.collect() },
        );
        for (part, value) in
            [("weight", 1.0), ("bias", 0.0), ("running_mean", 0.0), ("running_var", 1.0)]
        {
            tensors.insert(
                format!("{norm}.{part}"),
                Array { shape: vec![outputs], values: vec![value; outputs] },
            );
        }
    };
    add("conv1".into(), "bn1".into(), [64, 3, 7]);
    for (stage, inputs, width) in [(1, 64, 64), (2, 64, 128), (3, 128, 256), (4, 256, 512)] {
        let name = |part| format!("layer{stage}.0.{part}");
        add(name("conv1"), name("bn1"), [width, inputs, 3]);
        add(name("conv2"), name("bn2"), [width, width, 3]);
        if stage > 1 {
            add(name("downsample.0"), name("downsample.1"), [width, inputs, 1]);
        }
    }
    change(&mut tensors);
    let folder = TempDir::new().unwrap();
    let weights = Weights { kind: String::new(), description: ().into(), tensors };
    weights.save(folder.path().join("model.safetensors")).unwrap();
    folder
}

/// Two crops each, of a colour of their own.
fn portraits(people: u8) -> Vec<Portrait> {
    let portrait = |person: u8, camera: u8| Portrait {
        image: RgbImage::from_fn(ImageSize::new(8, 16), |x, _| {
            [person * 40, 200 - person * 30, camera * x as u8]
        }),
        identity: person.into(),
        camera: camera.into(),
    };
    (0..people).flat_map(|person| [portrait(person, 1), portrait(person, 9)]).collect()
}

fn short(mut recipe: Recipe, epochs: usize) -> Recipe {
    (recipe.identities, recipe.crops, recipe.margin) = (2, 2, 2.0);
    (recipe.schedule.epochs, recipe.schedule.steps_per_epoch, recipe.schedule.decay_share) =
        (epochs, 2, 0.0);
    recipe
}

fn train(backbone: &TempDir, recipe: Recipe, workplace: &Workplace) -> Trained {
    let portraits = portraits(5);
    Training::new(&portraits, backbone, recipe, &mut |_, _| ())
        .unwrap()
        .run(workplace, &mut |_| ())
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_loss_is_that_of_each_rows_worst_triplet(
        rows in prop::collection::vec(([0.1..1.0_f32, -1.0..1.0, -1.0..1.0], 0..3_u64), 2..12),
        margin in 0.0..1.0_f32,
    ) {
        let distance = |a: &[f32; 3], b: &[f32; 3]| (2.0 - 2.0 * cosine(a, b)).max(0.0).sqrt();
        let worst = |(anchor, identity): &([f32; 3], u64)| {
            let triplets = rows.iter().flat_map(|same| rows.iter().map(move |other| (same, other)));
            (triplets.filter(|(same, other)| same.1 == *identity && other.1 != *identity))
                .map(|(same, other)| margin + distance(anchor, &same.0) - distance(anchor, &other.0))
                .fold(0.0, f32::max)
        };
        let expected = rows.iter().map(worst).sum::<f32>() / rows.len() as f32;
        let data = TensorData::new(rows.iter().flat_map(|row| row.0).collect(), [rows.len(), 3]);
        let identities: Vec<u64> = rows.iter().map(|row| row.1).collect();
        let loss: f32 = batch_hard_loss(Tensor::from_data(data, &Device::flex()), &identities, margin).into_scalar();
        assert_abs_diff_eq!(loss, expected, epsilon = 2e-3);
    }
}

#[test]
fn a_saved_network_embeds_a_crop_alike_alone_and_in_a_batch() {
    let folder = backbone(|_| ());
    let path = folder.path().join("reid.safetensors");
    for architecture in [Architecture::TriNet, Architecture::Siamese] {
        train(&folder, short(Recipe::head_only(architecture), 1), &Workplace::default())
            .weights
            .save(&path)
            .unwrap();
        let mut embedder = TripletEmbedder::open(&path).unwrap();
        let image = RgbImage::from_fn(ImageSize::new(60, 40), |x, y| [4 * x as u8, 6 * y as u8, 0]);
        let objects = [0.0, 90.0, 40.0]
            .map(|x| Sighting::from(Detection::new(ImageBox::from_corner(x, 0.0, 20.0, 40.0))));
        let together = embedder.embed(image.view(), &objects.each_ref()).unwrap();
        let alone = embedder.embed(image.view(), &[&objects[2]]).unwrap();
        assert_abs_diff_eq!(together[2][..], alone[0][..], epsilon = 1e-5);
        assert_abs_diff_eq!(
            alone[0].iter().map(|value| value * value).sum::<f32>(),
            1.0,
            epsilon = 1e-5
        );
        assert_ne!(together[0], together[2]);
        assert_eq!(together[1], vec![0.0; architecture.length()]);
    }
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_does() {
    let (folder, recipe) = (backbone(|_| ()), Recipe::head_only(Architecture::Siamese));
    let workplace =
        Workplace { checkpoint: Some(folder.path().join("checkpoint")), ..Workplace::default() };
    train(&folder, short(recipe.clone(), 1), &workplace);
    let resumed =
        train(&folder, short(recipe.clone(), 2), &Workplace { resume: true, ..workplace });
    assert!(resumed == train(&folder, short(recipe, 2), &Workplace::default()));
}

#[test]
fn only_fine_tuning_moves_the_backbone_and_never_its_statistics() {
    let mut before = BTreeMap::new();
    let folder = backbone(|tensors| before = tensors.clone());
    for recipe in
        [Recipe::head_only, Recipe::fine_tuning].map(|recipe| recipe(Architecture::Siamese))
    {
        let (fine_tune, after) =
            (recipe.fine_tune, train(&folder, short(recipe, 1), &Workplace::default()));
        for (name, tensor) in &before {
            assert_eq!(
                after.weights.tensors[name] != *tensor,
                fine_tune && !name.contains("running"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_backbone_of_another_shape_is_refused_with_the_tensor_and_both_shapes() {
    let folder = backbone(|tensors| {
        tensors.get_mut("layer2.0.conv1.weight").unwrap().shape = vec![64, 128, 3, 3]
    });
    let message =
        TripletEmbedder::untrained(&folder, Architecture::TriNet).unwrap_err().to_string();
    assert!(message.ends_with("`layer2.0.conv1.weight` has shape [64, 128, 3, 3], but the network needs [128, 64, 3, 3]"), "{message}");
}

#[test]
fn too_few_people_are_refused_before_any_weights_are_read() {
    let portraits = &portraits(4)[1..];
    let error = Training::new(
        portraits,
        "./nowhere",
        Recipe::head_only(Architecture::TriNet),
        &mut |_, _| (),
    )
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "training needs at least 4 people with two crops each, but there are 3"
    );
}
