//! Polygons and segments seen from above.

use crate::Direction;

/// x and y in metres.
pub(crate) type Place = [f64; 2];

pub(crate) fn distance(a: Place, b: Place) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

#[derive(Clone, Copy)]
pub(crate) struct Segment(pub Place, pub Place);

impl Segment {
    /// Twice the area of the triangle with `place`; positive if that is on the left.
    fn turn(self, place: Place) -> f64 {
        let Self(a, b) = self;
        (b[0] - a[0]) * (place[1] - a[1]) - (b[1] - a[1]) * (place[0] - a[0])
    }

    /// A place exactly on the line is on its right, so that every place has a side.
    pub fn side(self, place: Place) -> Direction {
        if self.turn(place) > 0.0 { Direction::Left } else { Direction::Right }
    }

    /// The distance from the endless line through both ends.
    pub fn offset(self, place: Place) -> f64 {
        self.turn(place).abs() / distance(self.0, self.1)
    }

    /// Whether `step` changes sides between the ends, or on one.
    pub fn is_crossed_by(self, step: Self) -> bool {
        self.side(step.0) != self.side(step.1) && step.turn(self.0) * step.turn(self.1) <= 0.0
    }

    fn cuts(self, other: Self) -> bool {
        self.turn(other.0) * self.turn(other.1) < 0.0
            && other.turn(self.0) * other.turn(self.1) < 0.0
    }

    fn distance(self, place: Place) -> f64 {
        let Self(a, b) = self;
        let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
        let along = ((place[0] - a[0]) * dx + (place[1] - a[1]) * dy) / (dx * dx + dy * dy);
        let along = if along > 0.0 { along.min(1.0) } else { 0.0 };
        distance(place, [a[0] + along * dx, a[1] + along * dy])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Polygon<'a>(pub &'a [Place]);

impl Polygon<'_> {
    fn edges(self) -> impl Iterator<Item = Segment> + Clone {
        self.0.last().into_iter().chain(self.0).zip(self.0).map(|(a, b)| Segment(*a, *b))
    }

    /// By the even-odd rule.
    pub fn contains(self, place: Place) -> bool {
        // Without branches, because which edges are passed cannot be foreseen.
        self.edges().fold(false, |inside, edge @ Segment(a, b)| {
            let (spans, turn) = ((a[1] > place[1]) != (b[1] > place[1]), edge.turn(place));
            inside ^ (spans & (turn * (b[1] - a[1]) > 0.0))
        })
    }

    pub fn is_within(self, margin: f64, place: Place) -> bool {
        self.contains(place) || self.edges().any(|edge| edge.distance(place) < margin)
    }

    pub fn has_area(self) -> bool {
        self.edges().map(|edge| edge.turn(self.0[0])).sum::<f64>() != 0.0
    }

    pub fn crosses_itself(self) -> bool {
        self.edges().any(|edge| self.edges().any(|other| edge.cuts(other)))
    }
}
