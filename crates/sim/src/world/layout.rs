//! The plan of the street: a straight that bends out of sight at both ends, with one crossing and
//! perhaps a side street.
//!
//! A *station* is a place given as metres along the centre line and metres to the left of it. On
//! the straight these equal x and y.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use perception_core::nalgebra::Vector2;

pub(crate) type Vec2 = Vector2<f64>;

pub(crate) const STRAIGHT: Range<f64> = -40.0..60.0;
const BEND_RADIUS: f64 = 20.0;
/// From an end of the straight to where the traffic starts, behind the buildings.
const APPROACH: f64 = BEND_RADIUS * FRAC_PI_2 + 25.0;
pub(crate) const ROUTE: Range<f64> = STRAIGHT.start - APPROACH..STRAIGHT.end + APPROACH;
pub(crate) const CROSSING: Range<f64> = 22.0..27.0;
/// From kerb to kerb of the side street, and its centre line.
pub(crate) const JUNCTION: Range<f64> = 31.0..39.0;
pub(crate) const SIDE_STREET: f64 = JUNCTION.start.midpoint(JUNCTION.end);
/// The side street's traffic runs from this many metres before the street's centre line to as many after.
pub(crate) const SIDE_ROUTE: f64 = 60.0;
const TURN_RADIUS: f64 = 4.5;
/// The part of that route over which a vehicle turns right, into the street.
pub(crate) const TURN: Range<f64> =
    -CAR_LANE - TURN_RADIUS..-CAR_LANE - TURN_RADIUS * (1.0 - FRAC_PI_2);

// Distances from the centre line, the same on both sides.
pub(crate) const CAR_LANE: f64 = 1.95;
pub(crate) const CYCLE_LANE: f64 = 4.3;
pub(crate) const KERB: f64 = 5.0;
/// The middle of the strip that holds trees, poles and parked cars.
pub(crate) const VERGE: f64 = 6.1;
pub(crate) const PAVEMENT: Range<f64> = 7.3..11.3;
pub(crate) const FRONTAGE: f64 = 12.5;
pub(crate) const KERB_HEIGHT: f64 = 0.1;

/// The position of `station`, and the road's heading there.
pub(crate) fn locate(station: Vec2) -> (Vec2, f64) {
    let end = station.x.clamp(STRAIGHT.start, STRAIGHT.end);
    let heading = ((station.x - end) / BEND_RADIUS).clamp(-FRAC_PI_2, FRAC_PI_2);
    let beyond = station.x - end - heading * BEND_RADIUS;
    let ((sin, cos), radius) = (heading.sin_cos(), BEND_RADIUS - station.y);
    (
        Vec2::new(end + radius * sin + beyond * cos, BEND_RADIUS - radius * cos + beyond * sin),
        heading,
    )
}

/// Where a vehicle that comes up the side street from the right is, from the junction's middle.
pub(crate) fn locate_from_side(progress: f64, turns: bool) -> Vec2 {
    if !turns || progress < TURN.start {
        return Vec2::new(CAR_LANE, progress);
    }
    let (sin, cos) = ((progress.min(TURN.end) - TURN.start) / TURN_RADIUS).sin_cos();
    let beyond = (progress - TURN.end).max(0.0);
    Vec2::new(CAR_LANE + TURN_RADIUS * (1.0 - cos) + beyond, TURN.start + TURN_RADIUS * sin)
}

/// The stretches of the straight that have a pavement.
pub(crate) fn blocks(has_junction: bool) -> &'static [Range<f64>] {
    const PARTED: [Range<f64>; 2] = [STRAIGHT.start..JUNCTION.start, JUNCTION.end..STRAIGHT.end];
    if has_junction { &PARTED } else { std::slice::from_ref(&STRAIGHT) }
}

/// Metres covered at `station` for each metre along the centre line.
pub(crate) fn stretch(station: Vec2) -> f64 {
    let past = (station.x - station.x.clamp(STRAIGHT.start, STRAIGHT.end)).abs();
    if past > 0.0 && past < BEND_RADIUS * FRAC_PI_2 { 1.0 - station.y / BEND_RADIUS } else { 1.0 }
}

/// The height at which somebody at `position` stands: a kerb takes a stride to climb.
pub(crate) fn footing(position: Vec2, blocks: &[Range<f64>]) -> f64 {
    let height = |block: &Range<f64>| {
        let inside =
            (position.y.abs() - KERB).min(position.x - block.start).min(block.end - position.x);
        KERB_HEIGHT * (0.5 + inside / 0.6).clamp(0.0, 1.0)
    };
    blocks.iter().map(height).fold(0.0, f64::max)
}
