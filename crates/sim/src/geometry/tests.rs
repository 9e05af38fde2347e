//! The closed forms and the binning of rays, against plain references.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Sensor;
use crate::dice::Dice;

fn any_solid(spread: f32, dice: &mut Dice) -> Solid {
    let mut share = || dice.between(0.1, 0.9);
    let forms = [
        Form::Ball,
        Form::Cube,
        Form::Wedge { front: share(), back: share(), side: share(), rounding: 1.0 + share() },
        Form::Rod { top: share(), hole: 0.0, rounding: 1.0 + share() },
    ];
    let turn = Rotation3::new(Vec3::from_fn(|_, _| dice.within(3.0)));
    let linear = turn * Matrix3::from_diagonal(&Vec3::from_fn(|_, _| dice.scale(0.2, 2.0)));
    let place =
        Affine { linear, shift: xyz(dice.within(spread), dice.within(spread), dice.within(2.0)) };
    Solid { form: dice.pick(&forms), place, surface: Surface::STEEL, grain: 0, owner: None }
}

/// Whether `point` of the form's cube is more than `margin` inside the form.
fn is_inside(form: Form, point: Vec3, margin: f32) -> bool {
    let rise = (point.z + 1.0) / 2.0;
    let beyond = match form {
        Form::Ball => vec![point.norm() - 1.0],
        Form::Cube => vec![],
        Form::Wedge { front, back, side, rounding } => vec![
            point.x - 1.0 + front * rise,
            -point.x - 1.0 + back * rise,
            point.y.abs() - 1.0 + side * rise,
            point.norm() - rounding,
        ],
        Form::Rod { top, rounding, .. } => {
            vec![point.xy().norm() - 1.0 + (1.0 - top) * rise, point.norm() - rounding]
        }
    };
    beyond.into_iter().chain([point.amax() - 1.0]).all(|distance| distance < -margin)
}

fn cast_all(directions: &Directions, solids: &[Solid]) -> Hits {
    let (mut hits, every) = (Hits::default(), 0..directions.len());
    hits.reset(directions.len(), 100.0);
    for solid in solids.iter().enumerate() {
        hits.cast(directions, std::slice::from_ref(&every), solid, Porosity::Closed);
    }
    hits
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_ray_stops_where_marching_along_it_first_enters_the_solid(seed: u64) {
        let dice = &mut Dice::new(seed, 0);
        let solid = any_solid(2.0, dice).moved(&Affine::at(xyz(6.0, 0.0, 0.0), 0.0));
        let aim = |_| solid.place.apply(Vec3::from_fn(|_, _| dice.within(1.3))).normalize();
        let directions: Directions = (0..40).map(aim).collect();
        let (hits, inverse) = (cast_all(&directions, &[solid]), solid.inverse());
        for (ray, &distance) in hits.distance.iter().enumerate() {
            let at = |distance: f32| inverse * (directions.get(ray) * distance - solid.place.shift);
            let mut before = (0..1500).map(|step| step as f32 / 100.0).take_while(|&at| at < distance);
            prop_assert!(!before.any(|distance| is_inside(solid.form, at(distance), 1e-3)));
            prop_assert!(hits.solid[ray] == NOTHING || is_inside(solid.form, at(distance), -1e-3));
        }
    }

    #[test]
    fn binned_beams_meet_what_testing_every_beam_meets(seed: u64) {
        let dice = &mut Dice::new(seed, 0);
        let solids: Vec<_> = (0..12).map(|_| any_solid(12.0, dice)).collect();
        let beams = dice.pick(&Sensor::ALL).beams(seed % 100);
        let mut hits = Hits::default();
        hits.reset(beams.directions.len(), 100.0);
        beams.cast(solids.iter().enumerate(), Porosity::Closed, &mut hits);
        prop_assert!(hits.solid == cast_all(&beams.directions, &solids).solid);
    }
}
