//! One object, followed through boxes that enclose only what a sensor at the origin can see of it.
//!
//! The centre of such a box moves whenever more or less of the object shows. So the track remembers
//! the object's size, measures motion at whichever end of the box is believable, and lets a change
//! of size move the centre without touching the velocity.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::{Matrix2, Rotation2, Vector2};
use perception_core::Box3;
use perception_core::road_user::{BUS, DRIVING_SPEED, RIDER};
use serde::{Deserialize, Serialize};

use crate::Kalman;

/// How far the end of a box is off, in metres: near the sensor, and the growth with range as returns thin out.
pub(super) const EDGE_NOISE: [f64; 2] = [0.07, 0.002];
/// Sizes that differ by less than this many metres are the same, and both ends count.
pub(super) const SAME_SIZE: f64 = 0.3;
/// The share of a larger size that one detection brings in.
const GROWTH: f64 = 0.6;
/// Seconds that the remembered size takes to follow smaller detections, for each metre of length.
const SHRINK_TIME_PER_METRE: f64 = 1.2;
/// A track with up to this many detections is still emerging.
pub(super) const EMERGING_HITS: u32 = 4;
/// So is one that has grown by this many metres this many times in a row, until it has come `EMERGED` metres.
const LEAST_GROWTH: f64 = 0.05;
pub(super) const STEADY_GROWTH: u32 = 3;
const EMERGED: f64 = 3.0;
/// Below this speed in m/s, the direction of travel is mostly noise.
const TRAVEL_SPEED: f64 = 0.7;
/// What drives, and is wider or longer than a rider, is at least a small car.
const SMALL_CAR: [f64; 2] = [4.0, 1.7];
/// It must look so over this many metres.
const PROMOTION_WAY: f64 = 2.0;
/// What looks narrower than this for this many seconds, at no more than a cyclist's speed, is no car after all.
const NARROW: f64 = 1.0;
const DEMOTION_TIME: f64 = 0.8;
const CYCLING_SPEED: f64 = 7.0;
/// What is also taller than this is at least a small truck.
const TRUCK_HEIGHT: f64 = 2.8;
const SMALL_TRUCK: [f64; 2] = [8.0, 2.3];
/// How far from a vehicle's end a single beam may meet it, typically and at most, in metres.
const BONNET: f64 = 0.5;
const LONGEST_JUMP: f64 = 3.0;
/// Two jumps in a row the same way are motion after all, and this share of the smaller goes into the velocity.
const JUMP_GAIN: f64 = 0.7;
/// A shorter step than this, in seconds, would make too much of them.
const SHORTEST_STEP: f64 = 0.05;

/// What is kept for one track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OutlineState {
    pub center: Kalman<2, 4>,
    /// The remembered length and width.
    pub size: Vector2<f64>,
    yaw: f64,
    pub bottom: f64,
    pub top: f64,
    /// The length plus the width of the latest detection.
    pub seen_extent: f64,
    /// Where the centre would be if the object had never moved.
    origin: Vector2<f64>,
    pub is_vehicle: bool,
    /// Seconds for which its size has spoken against `is_vehicle`.
    doubted_for: f64,
    /// The latest detection's [`Reading::jump`].
    jumped: f64,
    /// Whether a nearer track's shadow touches it, so that its ends may be that shadow's.
    pub is_shadowed: bool,
    /// Whether another track has taken over its object.
    pub is_duplicate: bool,
    pub hits: u32,
    /// How many detections in a row have each been larger than the one before.
    pub growing: u32,
    pub unseen: f64,
}

/// What a detection says about a track, along the detection's own axes.
pub(super) struct Reading {
    yaw: f64,
    /// The track's remembered size and the detection's.
    known: Vector2<f64>,
    pub seen: Vector2<f64>,
    /// The end that was measured: -1 or 1, or 0 for both.
    anchor: Vector2<f64>,
    pub position: Vector2<f64>,
    pub noise: Matrix2<f64>,
    /// How far along the length the measured end jumped, by more than motion explains.
    pub jump: f64,
}

pub(super) fn edge_variance(shape: &Box3) -> f64 {
    (EDGE_NOISE[0] + EDGE_NOISE[1] * shape.center.xy().norm()).powi(2)
}

/// The number of quarter turns nearest to `angle`.
fn quarters(angle: f64) -> f64 {
    (angle / FRAC_PI_2).round()
}

fn turned(size: Vector2<f64>, quarters: f64) -> Vector2<f64> {
    if quarters % 2.0 == 0.0 { size } else { size.yx() }
}

impl OutlineState {
    pub fn new(shape: &Box3, spread: Matrix2<f64>) -> Self {
        let noise = Matrix2::from_diagonal_element(edge_variance(shape));
        Self {
            center: Kalman::new(shape.center.xy(), noise, Vector2::zeros(), spread),
            size: shape.size.xy(),
            yaw: shape.yaw,
            bottom: shape.bottom(),
            top: shape.top(),
            seen_extent: shape.size.xy().sum(),
            origin: shape.center.xy(),
            is_vehicle: false,
            doubted_for: 0.0,
            jumped: 0.0,
            is_shadowed: false,
            is_duplicate: false,
            hits: 1,
            growing: 0,
            unseen: 0.0,
        }
    }

    pub fn read(&self, shape: &Box3) -> Reading {
        let turn = quarters(self.yaw - shape.yaw);
        let (yaw, seen) = (shape.yaw + turn * FRAC_PI_2, turned(shape.size.xy(), turn));
        let axes = Rotation2::new(yaw);
        let offset = axes.inverse() * (shape.center.xy() - self.center.position());
        let sensor = axes.inverse() * -shape.center.xy();
        let (mut anchor, mut shift, mut variance) =
            (Vector2::zeros(), offset, Vector2::repeat(edge_variance(shape)));
        for axis in 0..2 {
            let excess = seen[axis] - self.size[axis];
            let end_shift = |end: f64| offset[axis] + end * excess / 2.0;
            if excess.abs() < SAME_SIZE {
                variance[axis] += (excess / 2.0).powi(2);
                continue;
            }
            // The end turned away from the sensor is only where the returns happen to stop.
            let faces_away = |end: f64| end * sensor[axis] < -seen[axis] / 2.0;
            let doubt =
                |end: f64| end_shift(end).abs() + if faces_away(end) { SAME_SIZE } else { 0.0 };
            anchor[axis] = if doubt(-1.0) <= doubt(1.0) { -1.0 } else { 1.0 };
            // What grows out of the background in its first moments is driving out from behind it.
            let is_emerging = self.hits <= EMERGING_HITS && excess > 0.0 && !self.is_shadowed;
            let heading = if self.hits == 1 {
                offset[axis].signum()
            } else {
                (axes.inverse() * self.center.velocity())[axis]
            };
            if is_emerging && heading.abs() >= TRAVEL_SPEED && !faces_away(heading.signum()) {
                anchor[axis] = heading.signum();
            }
            if self.growing >= STEADY_GROWTH
                && excess > 0.0
                && !self.is_shadowed
                && self.travelled() < EMERGED
            {
                anchor[axis] = offset[axis].signum();
            }
            shift[axis] = end_shift(anchor[axis]);
            if self.hits <= EMERGING_HITS {
                variance[axis] += (excess / 4.0).powi(2);
            } else if end_shift(-1.0) * end_shift(1.0) < 0.0 {
                // One box lies inside the other, so neither end need be the object's.
                variance[axis] += shift[axis].powi(2);
            }
        }
        // Beams slide along a bonnet or a roof and then drop to the bumper, so a vehicle's near end jumps.
        let mut jump = 0.0;
        if self.is_vehicle || self.size.y > RIDER[1] && seen.y > RIDER[1] {
            variance.x += (BONNET * (1.0 - shape.size.z).max(0.0)).powi(2);
            let ahead = axes * Vector2::x();
            let expected =
                2.5 * (variance.x + ahead.dot(&(self.center.position_covariance() * ahead))).sqrt();
            if self.hits > 1 && shift.x.abs() < expected + LONGEST_JUMP {
                jump = shift.x - shift.x.clamp(-expected, expected);
                shift.x -= jump;
            }
        }
        let noise = axes.matrix() * Matrix2::from_diagonal(&variance) * axes.matrix().transpose();
        Reading {
            yaw,
            known: self.size,
            seen,
            anchor,
            position: self.center.position() + axes * shift,
            noise,
            jump,
        }
    }

    pub fn take_in(&mut self, shape: &Box3) {
        let Reading { yaw, known, seen, anchor, position, noise, jump } = self.read(shape);
        self.center.update(position, noise);
        self.follow_jumps(jump, yaw);
        let seconds = std::mem::take(&mut self.unseen).min(0.2);
        let shrink = seconds / (seconds + SHRINK_TIME_PER_METRE * known.max());
        let follow = |known: f64, seen: f64| {
            known + (seen - known) * if seen > known { GROWTH } else { shrink }
        };
        let growth = if self.hits <= EMERGING_HITS { seen.sup(&known) } else { known };
        self.size = growth.zip_map(&seen, follow);
        (self.bottom, self.top) =
            (-follow(-self.bottom, -shape.bottom()), follow(self.top, shape.top()));
        self.yaw = yaw;
        self.shift(Vector2::x() * jump - anchor.component_mul(&(self.size - known)) / 2.0);
        self.growing =
            if seen.sum() > self.seen_extent + LEAST_GROWTH { self.growing + 1 } else { 0 };
        self.seen_extent = seen.sum();
        self.hits = self.hits.saturating_add(1);
        self.face_travel();
        self.weigh_vehicle(seen, anchor, seconds);
        self.narrow_to(shape);
        self.complete_vehicle();
    }

    /// Corrects a velocity that went wrong while a vehicle drove into view.
    fn follow_jumps(&mut self, jump: f64, yaw: f64) {
        let previous = std::mem::replace(&mut self.jumped, jump);
        if jump * previous > 0.0 {
            let speed =
                jump.abs().min(previous.abs()).copysign(jump) / self.unseen.max(SHORTEST_STEP);
            let mut velocity = self.center.mean.fixed_rows_mut::<2>(2);
            velocity += Rotation2::new(yaw) * Vector2::x() * JUMP_GAIN * speed;
        }
    }

    /// Nothing that drives is wider than a bus. A box that is got its length while it faced the wrong way.
    fn narrow_to(&mut self, shape: &Box3) {
        let width = turned(shape.size.xy(), quarters(self.yaw - shape.yaw)).y;
        if self.size.y > BUS[1] && width < BUS[1] && self.center.velocity().norm() > DRIVING_SPEED {
            let offset = Rotation2::new(-self.yaw) * (shape.center.xy() - self.center.position());
            self.shift(Vector2::y() * offset.y);
            self.size.y = width;
        }
    }

    /// Moves the centre along the box's axes, which is not travel.
    fn shift(&mut self, by: Vector2<f64>) {
        let by = Rotation2::new(self.yaw) * by;
        self.center.mean.x += by.x;
        self.center.mean.y += by.y;
        self.origin += by;
    }

    fn face_travel(&mut self) {
        let velocity = self.center.velocity();
        if velocity.norm() > if self.is_vehicle { DRIVING_SPEED } else { TRAVEL_SPEED } {
            let turn = quarters(velocity.y.atan2(velocity.x) - self.yaw);
            (self.yaw, self.size) = (self.yaw + turn * FRAC_PI_2, turned(self.size, turn));
        }
        self.yaw = (self.yaw + PI).rem_euclid(TAU) - PI;
    }

    /// Changes its mind about being a vehicle once enough detections in a row have spoken for that.
    fn weigh_vehicle(&mut self, seen: Vector2<f64>, anchor: Vector2<f64>, seconds: f64) {
        let speed = self.center.velocity().norm();
        let (is_doubted, patience) = if self.is_vehicle {
            (
                (TRAVEL_SPEED..CYCLING_SPEED).contains(&speed)
                    && seen.x < RIDER[0]
                    && seen.y < NARROW,
                DEMOTION_TIME,
            )
        } else {
            (
                speed > DRIVING_SPEED && (seen.x > RIDER[0] || seen.y > RIDER[1]),
                PROMOTION_WAY / speed,
            )
        };
        self.doubted_for = if is_doubted { self.doubted_for + seconds } else { 0.0 };
        if self.doubted_for > patience && self.hits > EMERGING_HITS {
            (self.is_vehicle, self.doubted_for) = (!self.is_vehicle, 0.0);
            if !self.is_vehicle {
                self.shift(anchor.component_mul(&(self.size - seen)) / 2.0);
                self.size = seen;
            }
        }
    }

    /// A car seen from one end or one side has more to it, on the side away from the sensor.
    fn complete_vehicle(&mut self) {
        if self.is_vehicle {
            let smallest =
                if self.top - self.bottom > TRUCK_HEIGHT { SMALL_TRUCK } else { SMALL_CAR };
            let missing = self.size.sup(&smallest.into()) - self.size;
            let away = Rotation2::new(-self.yaw) * self.center.position();
            let side = away
                .zip_map(&self.size, |away, size| (2.0 * away / size.max(1.0)).clamp(-1.0, 1.0));
            self.size += missing;
            self.shift(side.component_mul(&missing) / 2.0);
        }
    }

    pub fn travelled(&self) -> f64 {
        (self.center.position() - self.origin).norm()
    }

    pub fn shape(&self) -> Box3 {
        let center = self.center.position().push((self.bottom + self.top) / 2.0);
        Box3::new(center, self.size.push((self.top - self.bottom).max(0.0)), self.yaw)
    }
}
