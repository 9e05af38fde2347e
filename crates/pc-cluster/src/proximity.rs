//! Distances between points and between sets of points. They are worked out in `f64`, as
//! scikit-learn does, so that a pair almost exactly `eps` apart falls on the same side.

use perception_core::Point;

#[inline]
pub(crate) fn squared_distance(a: Point, b: Point) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    x * x + y * y + z * z
}

/// The axis-aligned box around some finite points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    min: Point,
    max: Point,
}

impl Bounds {
    #[inline]
    pub fn of(points: &[Point]) -> Self {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for point in points {
            for axis in 0..3 {
                min[axis] = if point[axis] < min[axis] { point[axis] } else { min[axis] };
                max[axis] = if point[axis] > max[axis] { point[axis] } else { max[axis] };
            }
        }
        Self { min, max }
    }

    #[inline]
    pub fn squared_gap(&self, other: &Self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let before = f64::from(other.min[axis]) - f64::from(self.max[axis]);
            let after = f64::from(self.min[axis]) - f64::from(other.max[axis]);
            let gap = if before > after { before } else { after };
            if gap > 0.0 { gap } else { 0.0 }
        });
        x * x + y * y + z * z
    }

    #[inline]
    pub fn squared_gap_to(&self, point: Point) -> f64 {
        self.squared_gap(&Self { min: point, max: point })
    }

    fn widest_axis(&self) -> (usize, f32) {
        let widths = (0..3).map(|axis| (axis, self.max[axis] - self.min[axis]));
        widths.fold((0, 0.0), |widest, next| if next.1 > widest.1 { next } else { widest })
    }
}

/// Up to this many pairs, trying them all is quicker than halving the sets.
const FEW_PAIRS: usize = 2048;

/// Whether some point of `a` is within reach of some point of `b`.
#[inline]
pub(crate) fn any_pair_within(
    a: &[Point],
    b: &[Point],
    b_bounds: &Bounds,
    squared_reach: f64,
) -> bool {
    let reaches_b = |point: &Point| {
        b_bounds.squared_gap_to(*point) <= squared_reach
            && b.iter().any(|other| squared_distance(*point, *other) <= squared_reach)
    };
    let affordable = (FEW_PAIRS / b.len().max(1)).max(1);
    let (tried, rest) = a.split_at(affordable.min(a.len()));
    tried.iter().any(reaches_b)
        || (!rest.is_empty() && search_halves(&mut rest.to_vec(), &mut b.to_vec(), squared_reach))
}

/// Halves the wider set until the halves' boxes are out of reach, which keeps two dense sets that
/// nearly touch from costing the product of their sizes.
fn search_halves(a: &mut [Point], b: &mut [Point], squared_reach: f64) -> bool {
    let (a_bounds, b_bounds) = (Bounds::of(a), Bounds::of(b));
    if a_bounds.squared_gap(&b_bounds) > squared_reach {
        return false;
    }
    if a.len() * b.len() <= FEW_PAIRS {
        return any_pair_within(a, b, &b_bounds, squared_reach);
    }
    let (a_axis, b_axis) = (a_bounds.widest_axis(), b_bounds.widest_axis());
    let (wide, (axis, width), other) =
        if a_axis.1 >= b_axis.1 { (a, a_axis, b) } else { (b, b_axis, a) };
    if width == 0.0 {
        return true;
    }
    let middle = wide.len() / 2;
    wide.select_nth_unstable_by(middle, |p, q| p[axis].total_cmp(&q[axis]));
    let (low, high) = wide.split_at_mut(middle);
    search_halves(low, other, squared_reach) || search_halves(high, other, squared_reach)
}
