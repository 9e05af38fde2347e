//! What never moves, but for the leaves.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use super::layout::*;

use crate::bodies::{Body, Gait, Sketch, matt};
use crate::dice::Dice;
use crate::geometry::{Affine, Finish, Solid, Surface, xyz};
use crate::{Kind, WorldConfig};

const SIDES: [f64; 2] = [1.0, -1.0];

/// The verge is left bare this far around the sensor, as whoever mounts one would see to.
const CLEARING: f64 = 9.0;
/// The last metres of the route, which cannot be seen from the street.
const UNSEEN: f64 = 10.0;

pub(super) fn ground(solids: &mut Vec<Solid>) {
    let asphalt = Surface::new(Finish::Matt, [0.36, 0.36, 0.38], 0.12);
    Sketch::new(solids, 0).block(xyz(0.0, 0.0, -0.5), xyz(3000.0, 3000.0, 1.0), asphalt);
}

pub(super) fn street(config: &WorldConfig, sensor: Vec2, dice: &mut Dice, solids: &mut Vec<Solid>) {
    road(config.junction, &mut Sketch::new(solids, dice.seed()));
    for side in SIDES {
        let Range { start, end } =
            if side > 0.0 { STRAIGHT } else { ROUTE.start + UNSEEN..ROUTE.end - UNSEEN };
        if config.junction {
            buildings(side, start..JUNCTION.start - 2.0, dice, solids);
            buildings(side, JUNCTION.end + 2.0..end, dice, solids);
        } else {
            buildings(side, start..end, dice, solids);
        }
        verge(side, config, sensor, dice, solids);
    }
}

fn road(has_junction: bool, sketch: &mut Sketch) {
    let mut patch = |x: [f64; 2], y: [f64; 2], height: f64, surface| {
        let center = xyz((x[0] + x[1]) as f32, (y[0] + y[1]) as f32, 0.0) / 2.0;
        let size = xyz((x[1] - x[0]) as f32, (y[1] - y[0]).abs() as f32, 2.0 * height as f32);
        sketch.block(center, size, surface);
    };
    let marking = Surface::new(Finish::Matt, [0.85; 3], 0.6);
    for side in SIDES {
        let across = [side * KERB, side * (FRONTAGE + 3.0)];
        for block in blocks(has_junction) {
            patch([block.start, block.end], across, KERB_HEIGHT, Surface::CONCRETE);
        }
    }
    for y in (-4..=4).map(f64::from) {
        patch([CROSSING.start, CROSSING.end], [y - 0.25, y + 0.25], 0.003, marking);
    }
    for x in (STRAIGHT.start as i32..STRAIGHT.end as i32).step_by(9).map(f64::from) {
        if !(CROSSING.start - 5.0..CROSSING.end + 2.0).contains(&x) {
            patch([x, x + 3.0], [-0.06, 0.06], 0.003, marking);
        }
    }
}

/// An unbroken `row`. They run all round the outside of the bends, and along the straight on the inside.
fn buildings(side: f64, row: Range<f64>, dice: &mut Dice, solids: &mut Vec<Solid>) {
    const DEPTH: f32 = 10.0;

    let mut along = row.start;
    while along < row.end {
        let length = f64::from(dice.between(7.0, 15.0)).min(row.end - along + 0.01);
        let (setback, height) = (dice.between(0.0, 2.5), dice.between(8.0, 18.0));
        let station =
            Vec2::new(along + length / 2.0, side * (FRONTAGE + f64::from(setback + DEPTH / 2.0)));
        let width = length * if STRAIGHT.contains(&station.x) { 1.0 } else { 2.0 };
        let first = solids.len();
        let facade = Surface { finish: Finish::Facade, ..matt(dice) };
        let size = xyz(width as f32, DEPTH, height);
        Sketch::new(solids, dice.seed()).block(xyz(0.0, 0.0, height / 2.0), size, facade);
        if setback > 1.0 && length > 6.0 {
            let green = Surface::new(Finish::Foliage(0.15), [0.22, 0.38, 0.14], 0.4);
            let size = xyz(length as f32 * dice.between(0.2, 0.7), 1.2, dice.between(0.8, 1.8));
            let center = xyz(0.0, -side as f32 * (DEPTH / 2.0 + 0.9), size.z / 2.0);
            Sketch::new(solids, dice.seed()).block(center, size, green).rounded(1.45);
        }
        settle(&mut solids[first..], station, 0.0, 0.0);
        along += length;
    }
}

fn verge(side: f64, config: &WorldConfig, sensor: Vec2, dice: &mut Dice, solids: &mut Vec<Solid>) {
    const ITEMS: [(Kind, f32); 8] = [
        (Kind::Tree, 0.34),
        (Kind::Car, 0.2),
        (Kind::Pole, 0.16),
        (Kind::Sign, 0.1),
        (Kind::Bin, 0.06),
        (Kind::Bench, 0.05),
        (Kind::Bollard, 0.05),
        (Kind::ParkedBicycle, 0.04),
    ];
    let mut put = |kind, seed, along, yaw| {
        let (first, station) = (solids.len(), Vec2::new(along, side * VERGE));
        if (station - sensor).norm() > CLEARING {
            Body { kind, seed }.draw(Gait::default(), solids);
            settle(&mut solids[first..], station, yaw, KERB_HEIGHT as f32);
        }
    };
    let (facing, light) =
        if side > 0.0 { (PI, CROSSING.end + 1.0) } else { (0.0, CROSSING.start - 1.0) };
    put(Kind::TrafficLight, dice.seed(), light, facing + PI);
    let mut along = STRAIGHT.start + 3.0;
    while along < STRAIGHT.end - 3.0 {
        let (kind, seed) = (dice.weighted(&ITEMS), dice.seed());
        let far = if config.junction { JUNCTION.end } else { CROSSING.end };
        let blocks_crossing = (CROSSING.start - 5.0..far + 5.0).contains(&along);
        if !blocks_crossing && (config.parked_cars || kind != Kind::Car) {
            put(kind, seed, along, if kind == Kind::Pole { facing + FRAC_PI_2 } else { facing });
        }
        along += f64::from(dice.between(6.0, 10.0));
    }
}

fn settle(solids: &mut [Solid], station: Vec2, yaw: f32, height: f32) {
    let (position, heading) = locate(station);
    let place = Affine::at(position.cast().push(height), heading as f32 + yaw);
    solids.iter_mut().for_each(|solid| *solid = solid.moved(&place));
}
