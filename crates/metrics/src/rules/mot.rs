//! The rules of MOTChallenge, which scores pedestrians.

use std::fmt;

use perception_core::ImageBox;

use super::{FrameRows, by_frame};
use crate::{Iou, MetricError, Role, Sequence, Truth};

/// The number of the class that is scored.
pub const PEDESTRIAN: u32 = 1;
const PERSON_ON_VEHICLE: u32 = 2;
const NON_MOTORISED_VEHICLE: u32 = 6;
const STATIC_PERSON: u32 = 7;
const DISTRACTOR: u32 = 8;
const REFLECTION: u32 = 12;
/// The highest class number: a crowd.
pub const LAST_CLASS: u32 = 13;

/// Which year's rules hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// No classes: all the truth counts, but for rows flagged 0. It also suits PETS and home-made truth.
    Mot15,
    /// MOT16 and MOT17: results on riders, static people, distractors and reflections are left out.
    Mot17,
    /// As MOT17, and results on non-motorised vehicles are left out too.
    Mot20,
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mot15 => "MOT15",
            Self::Mot17 => "MOT17",
            Self::Mot20 => "MOT20",
        })
    }
}

/// One row of the truth or of the results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// The frame's number.
    pub frame: u64,
    /// Who it is.
    pub id: u64,
    /// Where it is.
    pub image_box: ImageBox,
    /// False for truth whose flag, the seventh column, is 0.
    pub considered: bool,
    /// The truth's class number, from MOT16 on.
    pub class: u32,
}

impl Object {
    /// A pedestrian who counts, or a result.
    pub fn new(frame: u64, id: u64, image_box: ImageBox) -> Self {
        Self { frame, id, image_box, considered: true, class: PEDESTRIAN }
    }

    fn role(&self, edition: Edition) -> Role {
        match (edition, self.class) {
            (Edition::Mot15, _) | (_, PEDESTRIAN) if self.considered => Role::Scored,
            (Edition::Mot15, _) => Role::Bystander,
            (_, PERSON_ON_VEHICLE | STATIC_PERSON | DISTRACTOR | REFLECTION)
            | (Edition::Mot20, NON_MOTORISED_VEHICLE) => Role::Ignored,
            _ => Role::Bystander,
        }
    }
}

/// One sequence under an edition's rules. Rows come in any order.
pub fn sequence(
    truth: &[Object],
    results: &[Object],
    edition: Edition,
) -> Result<Sequence<Iou>, MetricError> {
    let mut sequence = Sequence::new(Iou);
    let [truth, results] = [truth, results].map(|rows| rows.iter().map(|row| (row.frame, row)));
    for FrameRows { frame, truth, results } in by_frame(truth, results) {
        let truth: Vec<_> = (truth.iter())
            .map(|row| Truth { id: row.id, shape: row.image_box, role: row.role(edition) })
            .collect();
        let tracks: Vec<_> = results.iter().map(|row| (row.id, row.image_box)).collect();
        sequence.push(frame, &truth, &tracks)?;
    }
    Ok(sequence)
}
