//! The rules of the KITTI tracking benchmark.

use perception_core::{Box3, Class, ImageBox};

use super::{FrameRows, by_frame};
use crate::{Iou, MetricError, Sequence, Similarity, Truth};

/// The classes that the benchmark scores.
pub const CLASSES: [Class; 2] = [Class::Car, Class::Pedestrian];

/// The 3D IoU that a match needs for CLEAR and IDF1: the usual one since AB3DMOT (Weng et al., 2020).
pub const MIN_IOU_3D: f64 = 0.25;

/// An unmatched result no higher than this, in pixels, is excused.
const MIN_HEIGHT: f64 = 25.0;

/// The worst occlusion level that is scored; 3 means "unknown".
const MAX_OCCLUSION: i32 = 2;

/// One row of the truth or of the results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// The frame's number.
    pub frame: u64,
    /// Rows without an id are left out, but for `DontCare` regions.
    pub id: Option<u64>,
    /// KITTI's type, through [`Class::from_name`]. Letter case does not matter.
    pub class: Class,
    /// The truncation level, 0 to 2. Only the truth needs it.
    pub truncation: i32,
    /// The occlusion level, 0 to 3. Only the truth needs it.
    pub occlusion: i32,
    /// The box in the left image.
    pub image_box: ImageBox,
    /// The box in space, if there is one.
    pub box3: Option<Box3>,
}

impl Object {
    fn is(&self, name: &str) -> bool {
        matches!(&self.class, Class::Custom(own) if own.eq_ignore_ascii_case(name))
    }

    /// Whether it looks so like `class` that a result on it is not held against the tracker.
    fn resembles(&self, class: &Class) -> bool {
        match class {
            Class::Car => self.is("van"),
            Class::Pedestrian => self.is("person") || self.is("person_sitting"),
            _ => false,
        }
    }

    fn is_mostly_inside(&self, region: &Self) -> bool {
        let area = self.image_box.area();
        let inside = self.image_box.intersection(&region.image_box).area();
        area > f64::EPSILON && inside / area > 0.5 + f64::EPSILON
    }
}

/// One class of one sequence, matched by image boxes as the benchmark does. Rows come in any order.
pub fn image_sequence(
    truth: &[Object],
    results: &[Object],
    class: &Class,
) -> Result<Sequence<Iou>, MetricError> {
    apply(Sequence::new(Iou), truth, results, class, |object| Some(object.image_box))
}

/// The same, matched by the IoU of rotated 3D boxes with a threshold of [`MIN_IOU_3D`].
/// Rows without a 3D box are left out.
pub fn volume_sequence(
    truth: &[Object],
    results: &[Object],
    class: &Class,
) -> Result<Sequence<Iou>, MetricError> {
    let sequence = Sequence::with_threshold(Iou, MIN_IOU_3D).expect("the threshold is in range");
    apply(sequence, truth, results, class, |object| object.box3)
}

/// Adds one class's rows to `sequence` under the benchmark's rules, with any similarity of the
/// shapes that `shape_of` picks.
pub fn apply<Shape, S: Similarity<Shape>>(
    mut sequence: Sequence<S>,
    truth: &[Object],
    results: &[Object],
    class: &Class,
    shape_of: impl Fn(&Object) -> Option<Shape>,
) -> Result<Sequence<S>, MetricError> {
    let results = results.iter().filter(|row| row.class == *class);
    let frames =
        by_frame(truth.iter().map(|row| (row.frame, row)), results.map(|row| (row.frame, row)));
    for FrameRows { frame, truth, results } in frames {
        let objects: Vec<_> = (truth.iter())
            .filter(|row| row.class == *class || row.resembles(class))
            .filter_map(|row| {
                let is_hard = row.truncation > 0 || row.occlusion > MAX_OCCLUSION;
                Some(Truth::new(row.id?, shape_of(row)?).ignored_if(is_hard || row.class != *class))
            })
            .collect();
        let (rows, tracks): (Vec<&Object>, Vec<_>) =
            (results.into_iter()).filter_map(|row| Some((row, (row.id?, shape_of(row)?)))).unzip();
        let regions: Vec<_> = truth.iter().filter(|row| row.is("dontcare")).collect();
        sequence.push_excusing(frame, &objects, &tracks, |index| {
            rows[index].image_box.height() <= MIN_HEIGHT + f64::EPSILON
                || regions.iter().any(|region| rows[index].is_mostly_inside(region))
        })?;
    }
    Ok(sequence)
}
