//! The ground of a single scan, found as the lowest surface that is nowhere steep.

use perception_core::nalgebra::Vector3;
use perception_core::{
    AsPoints, Filter, Plane, Point, Prediction, Scan, SettingError, StageError, TooManyPoints,
    check_range,
};
use serde::{Deserialize, Serialize};

/// The side of a square of the height map, in metres.
const SQUARE: f32 = 0.5;
/// Ground is looked for this far from the origin along x and y, in metres.
const REACH: f32 = 250.0;
/// A low point is a reflection unless `PIT_SUPPORT` squares within `PIT_RADIUS` squares are about as low.
const PIT_RADIUS: usize = 3;
const PIT_SUPPORT: usize = 4;
const PIT_DEPTH: f32 = 0.4;
/// A square that also has points at these heights, in metres, holds the foot of something.
const STANDING: std::ops::Range<f32> = 0.4..2.0;
/// The share of the thickness that still counts as ground in such a square.
const FOOT_SHARE: f32 = 0.4;

/// A quick guess at the height of level ground among points of these `heights`: the one that a twentieth
/// of them lie below, which passes over reflections. `None` if there are none.
pub fn floor_among(heights: impl Iterator<Item = f32>) -> Option<f32> {
    let mut heights: Vec<f32> = heights.collect();
    let rank = heights.len() / 20;
    (!heights.is_empty()).then(|| *heights.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// Settings of [`GroundFilter`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroundConfig {
    /// Points up to this high above the ground's lowest surface are ground, in metres.
    pub thickness: f32,
    /// The steepest rise over run, measured against the scene's overall tilt.
    pub max_slope: f32,
}

impl Default for GroundConfig {
    fn default() -> Self {
        // Kerbs and grass fit within 0.2 m; roads are seldom steeper than one in five.
        Self { thickness: 0.2, max_slope: 0.2 }
    }
}

/// Finds the ground in one scan, with no history. It need not be level, flat or at any given height.
#[derive(Clone, Debug)]
pub struct GroundFilter {
    config: GroundConfig,
    map: HeightMap,
    /// For each point its square and its height above the overall plane.
    placed: Vec<Option<(u32, f32)>>,
}

/// Squares in rows of `width`, with an empty border of `PIT_RADIUS` all round.
#[derive(Clone, Debug, Default)]
struct HeightMap {
    width: usize,
    heights: Vec<f32>,
}

impl GroundFilter {
    /// Checks the settings.
    pub fn new(config: GroundConfig) -> Result<Self, SettingError> {
        check_range("thickness", config.thickness, 0.001..=10.0)?;
        check_range("max_slope", config.max_slope, 0.0..=10.0)?;
        Ok(Self { config, map: HeightMap::default(), placed: Vec::new() })
    }

    /// For each point, whether it is ground. Points over 250 m from the origin along x or y are not.
    pub fn is_ground(
        &mut self,
        points: &(impl AsPoints + ?Sized),
    ) -> Result<Vec<bool>, TooManyPoints> {
        let points = points.as_points();
        TooManyPoints::check(&points)?;
        self.place(&points);
        self.level(&points);
        self.map.keep_lowest(&self.placed);
        self.map.fill_pits();
        self.map.limit_slope(self.config.max_slope * SQUARE);
        let above = |&(square, height): &(u32, f32)| {
            (square as usize, height - self.map.heights[square as usize])
        };
        let mut thickness = vec![self.config.thickness; self.map.heights.len()];
        for (square, _) in
            self.placed.iter().flatten().map(above).filter(|(_, height)| STANDING.contains(height))
        {
            thickness[square] = FOOT_SHARE * self.config.thickness;
        }
        let is_ground =
            |(square, height): (usize, f32)| (-PIT_DEPTH..=thickness[square]).contains(&height);
        Ok(self
            .placed
            .iter()
            .map(|placed| placed.as_ref().map(above).is_some_and(is_ground))
            .collect())
    }

    fn place(&mut self, points: &[Point]) {
        let square_of = |&[x, y, z]: &Point| {
            let in_reach = x.abs() <= REACH && y.abs() <= REACH && z.is_finite();
            in_reach.then(|| [x, y].map(|value| ((value + REACH) / SQUARE) as u32))
        };
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for [x, y] in points.iter().filter_map(square_of) {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        let border = PIT_RADIUS as u32;
        let [width, rows] =
            [0, 1].map(|axis| high[axis].saturating_sub(low[axis]) + 1 + 2 * border);
        self.map.width = width as usize;
        self.map.heights.resize((width * rows) as usize, 0.0);
        self.placed.clear();
        self.placed.extend(points.iter().map(|point| {
            let [x, y] = square_of(point)?;
            Some(((y - low[1] + border) * width + x - low[0] + border, point[2]))
        }));
    }

    /// Measures heights from the plane that the squares' lowest points mostly lie on, so that a
    /// tilted sensor or a hillside does not use up the slope allowance.
    fn level(&mut self, points: &[Point]) {
        self.map.keep_lowest(&self.placed);
        let lowest: Vec<Vector3<f64>> = (points.iter().zip(&self.placed))
            .filter(|(_, placed)| {
                placed.is_some_and(|(square, z)| z == self.map.heights[square as usize])
            })
            .map(|(point, _)| Vector3::from(*point).cast())
            .collect();
        let mut plane = Plane::fit(lowest.iter().map(|point| (*point, 1.0)));
        // Each round trusts a thinner slab, in metres.
        for slab in [2.0, 1.0, 0.5, 0.25, 0.15, 0.1] {
            let weight = |point| {
                plane.map_or(0.0, |plane| (1.0 + (plane.height_of(point) / slab).powi(2)).powi(-2))
            };
            plane = Plane::fit(lowest.iter().map(|point| (*point, weight(*point))));
        }
        let Some(plane) = plane.filter(|plane| plane.tilt() < std::f64::consts::FRAC_PI_3) else {
            return;
        };
        for (point, placed) in points.iter().zip(&mut self.placed) {
            if let Some((_, height)) = placed {
                *height = plane.height_of(Vector3::from(*point).cast()) as f32;
            }
        }
    }
}

impl HeightMap {
    fn keep_lowest(&mut self, placed: &[Option<(u32, f32)>]) {
        self.heights.fill(f32::INFINITY);
        for &(square, height) in placed.iter().flatten() {
            self.heights[square as usize] = self.heights[square as usize].min(height);
        }
    }

    /// Empties the squares whose lowest point is a mirror image below the road, since each would
    /// drag the ground down all around it.
    fn fill_pits(&mut self) {
        let is_pit = |&square: &usize| {
            let height = self.heights[square];
            let corner = square - PIT_RADIUS * (self.width + 1);
            let rows = self.heights[corner..].chunks(self.width).take(2 * PIT_RADIUS + 1);
            let (mut alike, mut higher) = (0, 0);
            for &other in rows.flat_map(|row| &row[..=2 * PIT_RADIUS]) {
                alike += usize::from(other <= height + PIT_DEPTH);
                higher += usize::from(other > height + PIT_DEPTH && other.is_finite());
            }
            height < -PIT_DEPTH && higher > alike && (alike <= PIT_SUPPORT || higher > 3 * alike)
        };
        let occupied = (0..self.heights.len()).filter(|&square| self.heights[square].is_finite());
        for square in occupied.filter(is_pit).collect::<Vec<_>>() {
            self.heights[square] = f32::INFINITY;
        }
    }

    /// Lowers every square to at most `rise` above its neighbours, in one sweep each way.
    fn limit_slope(&mut self, rise: f32) {
        let diagonal = rise * std::f32::consts::SQRT_2;
        for _ in 0..2 {
            for square in self.width + 1..self.heights.len() {
                let before = &self.heights[square - self.width - 1..];
                let limit = (before[1].min(before[self.width]) + rise)
                    .min(before[0].min(before[2]) + diagonal);
                // The first column has no neighbour to its left.
                if square % self.width != 0 {
                    self.heights[square] = self.heights[square].min(limit);
                }
            }
            self.heights.reverse();
        }
    }
}

/// Keeps the finite points that are not ground.
impl Filter for GroundFilter {
    crate::stateless::stateless!("ground filter 1");

    fn filter(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        let mut ground = self.is_ground(scan.points)?.into_iter();
        Ok(scan.indices_where(|point| {
            ground.next() == Some(false) && perception_core::is_finite(point)
        }))
    }
}
