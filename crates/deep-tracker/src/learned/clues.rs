//! What the network is told of a track. Everything is relative to the track's Kalman estimate and
//! turned to its direction of travel, so that neither the place nor the heading matters.

use std::ops::Range;

use kalman_assoc::Detection;
use kalman_assoc::nalgebra::{Matrix2, Vector2};
use serde::{Deserialize, Serialize};

use super::LearnedState;
use super::bank::{FILTERS, noise};

/// Vectors whose weighted sums are the corrections.
pub(crate) const TERMS: usize = 16;
/// The terms that make up the correction of the position, of the velocity, and the acceleration.
pub(crate) const SUMS: [Range<usize>; 3] = [0..6, 6..12, 12..16];
pub(crate) const FEATURES: usize = 64;
/// Each filter of the bank, and the network's own forecast.
const FORECASTS: usize = FILTERS + 1;
/// The seconds over which misses are averaged: lately, and in the long run.
const MEMORIES: [f64; 2] = [0.4, 3.0];
/// Seconds followed after which a track is no longer young.
const ADULT_AGE: f64 = 6.0;
/// Detections after which a track speaks for the scene.
const SETTLED_HITS: u32 = 5;
/// Metres below which misses are not told apart.
const LEAST_MISS: f64 = 0.005;

/// How a track's forecasts have fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// The mean distance by which each forecast missed, over each of the memories.
    misses: [[f64; FORECASTS]; 2],
    /// The network's latest miss, and the mean of its recent ones.
    miss: Vector2<f64>,
    bias: Vector2<f64>,
    /// The mean change from one miss of the network to the next, which is mostly the detector's noise.
    jitter: f64,
    /// The seconds between the last two detections, and since the first.
    step: f64,
    age: f64,
    updates: u32,
}

impl Record {
    /// Takes in how far off the bank's `filters` and the network's `own` forecast were.
    #[inline]
    pub fn note(&mut self, filters: [Vector2<f64>; FILTERS], own: Vector2<f64>, seconds: f64) {
        self.updates = self.updates.saturating_add(1);
        // The first miss shows only that the velocity was unknown: the second replaces it.
        let least_gain = 1.0 / f64::from(self.updates.max(2) - 1);
        let gains = MEMORIES.map(|memory| (seconds / (seconds + memory)).max(least_gain));
        for (index, miss) in filters.iter().chain([&own]).enumerate() {
            for (means, gain) in self.misses.iter_mut().zip(gains) {
                means[index] += gain * (miss.norm() - means[index]);
            }
        }
        let change = if self.updates > 2 { own - self.miss } else { own };
        self.jitter += gains[1] * (change.norm() - self.jitter);
        self.bias += gains[0] * (own - self.bias);
        (self.miss, self.step, self.age) = (own, seconds, (self.age + seconds).min(ADULT_AGE));
    }

    pub fn hits(&self) -> u32 {
        self.updates.saturating_add(1)
    }

    pub fn is_settled(&self) -> bool {
        self.updates >= SETTLED_HITS
    }
}

/// Sums over the settled tracks that were just seen. They share a detector, and if the sensor
/// moves, they share its acceleration.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Company {
    count: f64,
    acceleration: Vector2<f64>,
    velocity: Vector2<f64>,
    speed: f64,
    log_jitter: f64,
}

impl Company {
    /// Counts `state` in with a `sign` of 1, or out again with -1.
    #[inline]
    pub fn with(mut self, state: &LearnedState, sign: f64) -> Self {
        if state.record.is_settled() {
            // Capped at what vehicles do, so that one wild track cannot sway the others.
            let velocity = state.plain.center.velocity().xy().cap_magnitude(40.0);
            self.count += sign;
            self.acceleration += sign * state.bank.accelerations()[1].cap_magnitude(8.0);
            self.velocity += sign * velocity;
            self.speed += sign * velocity.norm();
            self.log_jitter += sign * f64::from(log(state.record.jitter + LEAST_MISS));
        }
        self
    }
}

/// One track just after a detection.
#[derive(Clone, Debug)]
pub(crate) struct Clues {
    /// Turns a vector from the world's axes to the track's: along its travel, and to the left.
    pub axes: Matrix2<f64>,
    pub terms: [[f32; 2]; TERMS],
    pub features: [f32; FEATURES],
}

impl Clues {
    #[inline]
    pub(super) fn new(state: &LearnedState, detection: &Detection, all: Company) -> Self {
        let (filter, record, others) = (&state.plain.center, &state.record, all.with(state, -1.0));
        let (place, velocity) = (filter.position().xy(), filter.velocity().xy());
        let ahead = velocity.try_normalize(1e-9).unwrap_or(Vector2::x());
        let axes = Matrix2::new(ahead.x, ahead.y, -ahead.y, ahead.x);
        let turned = |vector: Vector2<f64>| <[f32; 2]>::from((axes * vector).cast::<f32>());
        let (motions, [calm, nervous]) = (state.bank.motions(), state.bank.accelerations());
        let share = 1.0 / others.count.max(1.0);

        let mut terms = [[0.0; 2]; TERMS];
        for (index, motion) in motions.iter().enumerate() {
            terms[SUMS[0].start + index] = turned(motion.0 - place);
            terms[SUMS[1].start + index] = turned(motion.1 - velocity);
        }
        terms[SUMS[0].end - 1] = turned(detection.shape.center.xy() - place);
        terms[SUMS[1].end - 1] = turned(-velocity.cap_magnitude(1.0));
        let accelerations =
            [calm, nervous, others.acceleration * share, motions[1].1 - motions[0].1];
        terms[SUMS[2].clone()].copy_from_slice(&accelerations.map(turned));

        let usual_miss = record.misses[1][FILTERS] + LEAST_MISS;
        let mut features = [0.0; FEATURES];
        let mut slots = features.iter_mut();
        let mut put = |value: f32| *slots.next().expect("`FEATURES` counts them all") = value;
        let units = [usual_miss as f32, 0.3, 1.0];
        for (sum, unit) in SUMS.into_iter().zip(units) {
            terms[sum].as_flattened().iter().for_each(|value| put(squeezed(value / unit)));
        }
        for vector in
            [record.miss / usual_miss, record.bias / usual_miss, others.velocity * share / 4.0]
        {
            turned(vector).into_iter().for_each(|value| put(squeezed(value)));
        }
        for miss in record.misses.as_flattened().iter().take(2 * FORECASTS - 1) {
            put(2.0 * log((miss + LEAST_MISS) / usual_miss));
        }
        let (noise, jitter) = (noise(detection), log(record.jitter + LEAST_MISS));
        let scene_jitter =
            if others.count > 0.0 { (others.log_jitter * share) as f32 } else { jitter };
        let stated = axes * noise * axes.transpose();
        // Each is shifted to lie around zero for people at 10 Hz.
        [
            log(usual_miss) + 2.0,
            jitter + 2.0,
            scene_jitter + 2.0,
            log(record.step * 10.0),
            log(record.age + 0.1),
            3.0 / record.updates as f32,
            log(velocity.norm() + 0.2),
            log(others.speed.max(0.0) * share + 0.2),
            2.0 / (others.count as f32 + 1.0),
            3.0 * (1.0 - detection.score),
            0.5 * log(stated.m11) + 2.3,
            0.5 * log(stated.m22) + 2.3,
            0.5 * log(filter.covariance.m11 + filter.covariance.m22) + 2.0,
            0.5 * log(filter.covariance.m44 + filter.covariance.m55),
            squeezed(((motions[0].1.norm() - velocity.norm()) / 0.3) as f32),
        ]
        .into_iter()
        .for_each(put);
        Self { axes, terms, features }
    }
}

/// A logarithm that stays within what training has shown, whatever it is given.
#[inline]
fn log(value: f64) -> f32 {
    (value as f32).clamp(1e-5, 1e3).ln()
}

/// Like `value` near zero, and never past 4.
#[inline]
fn squeezed(value: f32) -> f32 {
    value / (1.0 + 0.25 * value.abs())
}
