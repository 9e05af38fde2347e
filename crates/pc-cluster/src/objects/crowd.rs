//! Parts people who walk too close together for a gap to show between them.

use perception_core::nalgebra::Vector2;
use perception_core::{Box3, Point};

use super::outline::LongAxis;

/// The outline is sampled in steps of at least this many metres.
const STEP: f64 = 0.08;
/// A row of two to five people is this long, in metres.
const ROW_LENGTH: std::ops::Range<f64> = 0.75..3.5;
/// How much of a person's height shows, in metres.
const PERSON_HEIGHT: std::ops::Range<f32> = 0.8..2.2;
/// One person seen from any side spans this many metres.
const PERSON_WIDTH: std::ops::Range<f64> = 0.2..1.0;
/// The outline drops by at least this much between two heads.
const DIP: f32 = 0.2;
/// Grown people reach at least this share of each other's height.
const SAME_HEIGHT: f32 = 0.8;
/// Heads are at least this far apart.
const HEAD_SPACING: f64 = 0.4;

/// The people in a cluster whose top edge, along the length of `shape`, shows two heads or more.
/// `None` if any piece would not be the size of a person.
pub(super) fn part(
    points: &[Point],
    members: &[u32],
    shape: &Box3,
    heading: Option<f64>,
) -> Option<Vec<Vec<u32>>> {
    let axis = LongAxis::of(shape);
    if !ROW_LENGTH.contains(&axis.length) || !PERSON_HEIGHT.contains(&(shape.size.z as f32)) {
        return None;
    }
    let steps = (axis.length / STEP) as usize + 1;
    let step_of =
        |index: u32| ((axis.along(points[index as usize]) / STEP) as usize).min(steps - 1);
    let mut outline = vec![None::<f32>; steps];
    for &index in members {
        let height = points[index as usize][2] - shape.bottom() as f32;
        let top = outline[step_of(index)].get_or_insert(height);
        *top = top.max(height);
    }
    // In single file, a lower head is more likely a handlebar or a horse's rump.
    let is_abreast = heading.is_some_and(|heading| {
        axis.direction.dot(&Vector2::new(heading.cos(), heading.sin())).abs() < 0.6
    });
    let cuts = cuts(
        &outline,
        PERSON_HEIGHT.start.max(if is_abreast { 0.0 } else { SAME_HEIGHT * shape.size.z as f32 }),
    );
    let ends = || cuts.iter().copied().chain([steps]);
    let widths = std::iter::once(0)
        .chain(ends())
        .zip(ends())
        .map(|(start, end)| (end - start) as f64 * STEP);
    if cuts.is_empty() || !widths.into_iter().all(|width| PERSON_WIDTH.contains(&width)) {
        return None;
    }
    let mut people = vec![Vec::new(); cuts.len() + 1];
    for &index in members {
        people[cuts.partition_point(|&cut| cut <= step_of(index))].push(index);
    }
    Some(people)
}

/// The steps halfway between successive heads. Steps without a point say nothing.
fn cuts(outline: &[Option<f32>], lowest_head: f32) -> Vec<usize> {
    let mut heads: Vec<(usize, f32)> = Vec::new();
    let mut lowest_since = f32::INFINITY;
    for (step, height) in
        outline.iter().enumerate().filter_map(|(step, height)| Some((step, (*height)?)))
    {
        lowest_since = lowest_since.min(height);
        if height < lowest_head {
            continue;
        }
        match heads.last_mut() {
            Some(head)
                if head.1.min(height) - lowest_since < DIP
                    || ((step - head.0) as f64) * STEP < HEAD_SPACING =>
            {
                if height <= head.1 {
                    continue;
                }
                *head = (step, height);
            }
            _ => heads.push((step, height)),
        }
        lowest_since = f32::INFINITY;
    }
    heads.windows(2).map(|pair| (pair[0].0 + pair[1].0).div_ceil(2)).collect()
}
