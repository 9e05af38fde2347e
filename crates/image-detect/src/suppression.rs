//! Non-maximum suppression that also joins what the edges of tiles have cut.

use perception_core::{ImageBox, ImageSize, Mask, Sighting};

/// A box may reach this share of its size out of a view and still count as seen whole in it.
const SPILL: f64 = 0.05;

/// A sighting, and the part of the image that was looked at to get it.
pub(crate) struct Candidate {
    pub sighting: Sighting,
    view: ImageBox,
    /// Whether it is made of pieces. Its view is then their hull, of which a corner may be unseen.
    is_pieced: bool,
}

impl Candidate {
    pub fn new(sighting: Sighting, view: ImageBox) -> Self {
        Self { sighting, view, is_pieced: false }
    }

    fn shape(&self) -> &ImageBox {
        &self.sighting.detection.shape
    }

    /// Boxes are compared only where both views reach, so that a part matches its whole.
    fn matches(&self, other: &Self, max_overlap: f64) -> bool {
        let shared = self.view.intersection(&other.view);
        self.shape().intersection(&shared).iou(&other.shape().intersection(&shared)) > max_overlap
            && self.sighting.detection.class == other.sighting.detection.class
    }

    /// Whether `other` shows the object to go on where this view ends.
    fn is_cut_short_of(&self, other: &Self) -> bool {
        other.shape().intersection(&self.view).area() < (1.0 - SPILL) * other.shape().area()
    }

    fn absorb(self, weaker: Self, frame: ImageSize) -> Self {
        let (score, view) = (self.sighting.detection.score, hull(&self.view, &weaker.view));
        let mut merged = match (self.is_cut_short_of(&weaker), weaker.is_cut_short_of(&self)) {
            (false, _) if !self.is_pieced => self,
            (_, false) if !weaker.is_pieced => weaker,
            _ => Self {
                sighting: unite(self.sighting, &weaker.sighting, frame),
                view,
                is_pieced: true,
            },
        };
        merged.sighting.detection.score = score;
        merged
    }
}

/// One candidate for each object, from the highest score down.
pub(crate) fn suppress(
    mut candidates: Vec<Candidate>,
    max_overlap: f64,
    frame: ImageSize,
) -> Vec<Candidate> {
    let score = |candidate: &Candidate| candidate.sighting.detection.score;
    candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let mut kept: Vec<Candidate> = Vec::new();
    for mut candidate in candidates {
        // A box that has grown may reach a further piece of its object.
        while let Some(index) = kept.iter().position(|other| other.matches(&candidate, max_overlap))
        {
            let other = kept.swap_remove(index);
            candidate = if score(&other) >= score(&candidate) {
                other.absorb(candidate, frame)
            } else {
                candidate.absorb(other, frame)
            };
        }
        kept.push(candidate);
    }
    kept.sort_by(|a, b| score(b).total_cmp(&score(a)));
    kept
}

/// `whole`, with its box and mask grown to take in `part`.
pub(crate) fn unite(mut whole: Sighting, part: &Sighting, frame: ImageSize) -> Sighting {
    let shape = hull(&whole.detection.shape, &part.detection.shape);
    whole.detection.shape = shape;
    if let (Some(own), Some(other)) = (&mut whole.mask, &part.mask) {
        let area = [own.bounds(), other.bounds()].iter().flatten().fold(shape, |a, b| hull(&a, b));
        *own = Mask::from_fn(frame, &area, |x, y| own.contains(x, y) || other.contains(x, y));
    }
    whole
}

fn hull(a: &ImageBox, b: &ImageBox) -> ImageBox {
    ImageBox {
        left: a.left.min(b.left),
        top: a.top.min(b.top),
        right: a.right.max(b.right),
        bottom: a.bottom.max(b.bottom),
    }
}
