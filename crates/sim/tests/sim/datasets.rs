use std::collections::BTreeSet;

use perception_core::Class;
use perception_core::nalgebra::Vector3;
use perception_sim::{Kind, ObjectConfig, ObjectGenerator, SceneConfig, SceneGenerator};

#[test]
fn objects_of_every_kind_have_enough_points_and_lie_in_their_boxes() {
    let config = ObjectConfig { min_points: 50, max_points: 300, ..ObjectConfig::default() };
    let generator = ObjectGenerator::new(config).unwrap();
    let mut kinds = BTreeSet::new();
    for class in ObjectGenerator::CLASSES {
        for object in (0..800).map(|seed| generator.generate(&class, seed)) {
            assert_eq!(object.class, class);
            assert!((50..=300).contains(&object.points.len()));
            let distance = object.shape.distance_to();
            // Some ground may be left on, which lies well below a branch.
            let lifted = |[x, y, z]: [f32; 3]| {
                Vector3::new(x.into(), y.into(), object.shape.bottom().max(z.into()))
            };
            let near = object.points.iter().filter(|&&point| distance(lifted(point)) < 0.5);
            assert!(near.count() * 10 >= object.points.len() * 9, "{:?}", object.kind);
            kinds.insert(object.kind);
        }
    }
    assert_eq!(kinds, Kind::all().collect());
}

#[test]
fn a_seed_stands_for_one_object_and_one_scene() {
    let (objects, scenes) = (ObjectGenerator::default(), SceneGenerator::default());
    assert_eq!(objects.generate(&Class::Car, 7), objects.generate(&Class::Car, 7));
    assert_ne!(objects.generate(&Class::Car, 7), objects.generate(&Class::Car, 8));
    assert_eq!(scenes.generate(7), scenes.generate(7));
    assert_ne!(scenes.generate(7), scenes.generate(8));
}

#[test]
fn a_scene_keeps_its_objects_and_a_hundredth_of_the_background() {
    let whole =
        SceneGenerator::new(SceneConfig { background_share: 1.0, ..SceneConfig::default() })
            .unwrap();
    for seed in 0..10 {
        let scenes = [SceneGenerator::default().generate(seed), whole.generate(seed)];
        let ids: BTreeSet<_> = scenes[0].objects.iter().flatten().collect();
        assert!(ids.len() >= 3);
        let [thinned, full] = scenes.map(|scene| {
            let background = scene.classes.iter().filter(|&class| *class == Class::Other).count();
            (background as f64, scene.points.len() - background)
        });
        assert_eq!(thinned.1, full.1);
        assert!((0.008..0.012).contains(&(thinned.0 / full.0)));
    }
}
