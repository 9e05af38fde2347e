//! People on foot.

use std::f32::consts::TAU;

use super::figure::{ANKLE, ARM, Figure, LEG, SIDES, Stance};
use super::sketch::{Sketch, cloth};
use super::{Gait, Posture};
use crate::dice::Dice;
use crate::geometry::{Surface, Vec3, xyz};

/// People break into a run at about this speed.
const RUNNING_SPEED: f32 = 2.2;

#[derive(Clone, Copy, PartialEq)]
enum Hand {
    Swinging,
    InPocket,
    AtChest,
    AtEar,
    Bag,
    Suitcase,
    Umbrella,
}

const HANDS: [(Hand, f32); 7] = [
    (Hand::Swinging, 0.65),
    (Hand::InPocket, 0.11),
    (Hand::AtChest, 0.09),
    (Hand::AtEar, 0.03),
    (Hand::Bag, 0.1),
    (Hand::Suitcase, 0.01),
    (Hand::Umbrella, 0.01),
];

pub(super) fn person(height: f32, gait: Gait, dice: &mut Dice, sketch: &mut Sketch) {
    let figure = Figure::new(height, dice);
    let running = (gait.speed - RUNNING_SPEED).clamp(0.0, 1.0);
    let cycle = dice.between(0.75, 0.9) * height;
    let phase = dice.between(0.0, TAU) + TAU * gait.strides(cycle);
    let vigour = (gait.speed / 1.3).min(1.0) + 0.25 * running;
    let reach = 0.22 * cycle * vigour;
    let (spread, at_ease) = (dice.between(0.04, 0.085), dice.within(0.06) * (1.0 - vigour));

    let ankles = SIDES.map(|side| {
        let lift = (side * phase.cos()).max(0.0) * vigour * (0.05 + 0.13 * running);
        xyz(side * (reach * phase.sin() + at_ease), side * spread * height, (ANKLE + lift) * height)
    });
    let standing = ((LEG * height).powi(2) - 0.7 * ankles[0].x.powi(2)).sqrt() + ANKLE * height;
    let (depth, stoop) = (dice.between(0.0, 1.0), dice.between(-0.04, 0.14));
    let (hips, lean) = match gait.posture {
        Posture::Crouching => {
            (xyz(-0.1, 0.0, 0.4 - 0.22 * depth) * height, 0.35 + 3.0 * stoop.abs())
        }
        Posture::Bending => (xyz(-0.06 * height, 0.0, standing * 0.97), 0.35 + 0.8 * depth),
        Posture::Upright | Posture::ArmsRaised => (Vec3::z() * standing, stoop + 0.15 * running),
    };

    let swing = dice.between(0.15, 0.5) * vigour;
    let hands = SIDES.map(|side| {
        let shoulder = figure.shoulders(hips, lean) + Vec3::y() * side * figure.half_width();
        let raised =
            xyz(dice.between(-0.1, 1.0), side * dice.between(0.1, 1.0), dice.between(-0.5, 1.2));
        let habit = dice.weighted(&HANDS);
        let (surface, size) = (cloth(dice), dice.between(0.7, 1.15) * height / 1.7);
        let habit = if gait.posture == Posture::Upright { habit } else { Hand::Swinging };
        let angle = -side * swing * phase.sin() + 0.08;
        let offset = match habit {
            _ if gait.posture == Posture::ArmsRaised => raised.normalize() * 0.95,
            Hand::Swinging => {
                xyz(angle.sin() + 0.3 * running, side * 0.12, 0.45 * running - 0.96 * angle.cos())
            }
            Hand::InPocket => xyz(0.12, -side * 0.03, -0.8),
            Hand::AtChest => xyz(0.45, -side * 0.2, -0.3),
            Hand::AtEar => xyz(0.1, -side * 0.1, 0.25),
            Hand::Bag => xyz(0.3 * angle, side * 0.18, -0.96),
            Hand::Suitcase => xyz(-0.35, side * 0.2, -0.9),
            Hand::Umbrella => xyz(0.35, -side * 0.15, -0.15),
        };
        let hand = shoulder + offset * ARM * height;
        carry(habit, hand, size, surface, sketch);
        hand
    });
    figure.draw(&Stance { hips, lean, ankles, hands }, sketch);
}

fn carry(habit: Hand, hand: Vec3, size: f32, surface: Surface, sketch: &mut Sketch) {
    match habit {
        Hand::Bag => {
            let bag = xyz(0.38, 0.15, 0.34) * size;
            sketch.block(hand - Vec3::z() * 0.22 * size, bag, surface).rounded(1.45);
        }
        Hand::Suitcase => {
            let case = xyz(hand.x - 0.25, hand.y, 0.33 * size);
            sketch.block(case, xyz(0.25, 0.38, 0.58) * size, surface).rounded(1.55);
            sketch.tube(hand, case, 0.015, Surface::STEEL);
        }
        Hand::Umbrella => {
            let rim = hand + xyz(-0.1, 0.0, 0.5 + 0.05 * size);
            sketch.tube(hand, rim, 0.01, Surface::STEEL);
            sketch.rod([rim, rim + Vec3::z() * 0.17], [0.45 * size, 0.12], surface);
        }
        Hand::Swinging | Hand::InPocket | Hand::AtChest | Hand::AtEar => {}
    }
}
