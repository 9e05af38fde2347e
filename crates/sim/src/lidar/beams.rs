use std::f32::consts::{PI, TAU};
use std::ops::Range;

use crate::geometry::{Directions, Hits, Porosity, Solid, Vec3, xyz};

/// The directions in which a solid may lie, seen from the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    /// The lowest and highest azimuth; they may lie past half a turn.
    pub azimuth: (f32, f32),
    /// The lowest and highest tangent of the elevation.
    pub slope: (f32, f32),
}

impl Window {
    pub fn around(solid: &Solid) -> Self {
        let center = solid.place.shift;
        let distance = center.xy().norm();
        let ahead = if distance > 0.0 { (center.xy() / distance).push(0.0) } else { Vec3::x() };
        let [depth, across, up] =
            [ahead, xyz(-ahead.y, ahead.x, 0.0), Vec3::z()].map(|axis| solid.reach(axis));
        let near = (distance - depth).max(1e-6);
        let far = ((distance + depth).powi(2) + across * across).sqrt();
        let (bottom, top) = (center.z - up, center.z + up);
        let half = if distance > depth { (across / near).atan() } else { PI };
        let middle = center.y.atan2(center.x);
        Self {
            azimuth: (middle - half, middle + half),
            slope: ((bottom / near).min(bottom / far), (top / near).max(top / far)),
        }
    }

    pub fn union(self, other: Self) -> Self {
        let cover = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
        Self { azimuth: cover(self.azimuth, other.azimuth), slope: cover(self.slope, other.slope) }
    }
}

/// Beams sorted into bands of elevation and cells of azimuth, so that a solid is tested only
/// against those in its [`Window`].
#[derive(Clone, Debug)]
pub(crate) struct Beams {
    /// Unit vectors, band after band.
    pub directions: Directions,
    /// The lowest and highest slope in each band, ascending.
    bands: Vec<(f32, f32)>,
    /// The azimuth at which the first cell starts.
    first: f32,
    step: f32,
    columns: usize,
    /// The first beam of each cell, then their number; `None` if each cell has exactly one.
    starts: Option<Vec<usize>>,
}

impl Beams {
    /// One line of `columns` beams at each of the ascending `elevations`, from the azimuth `first`.
    /// `stagger` shifts each line by up to half a step.
    pub fn lines(
        elevations: &[f32],
        first: f32,
        step: f32,
        columns: usize,
        mut stagger: impl FnMut() -> f32,
    ) -> Self {
        let azimuths: Vec<_> =
            (0..columns).map(|column| (first + step * column as f32).sin_cos()).collect();
        let directions = elevations.iter().flat_map(|elevation| {
            let ((z, level), (sin, cos)) = (elevation.sin_cos(), (step * stagger()).sin_cos());
            (azimuths.iter())
                .map(move |(y, x)| xyz(level * (x * cos - y * sin), level * (y * cos + x * sin), z))
        });
        Self {
            directions: directions.collect(),
            bands: elevations.iter().map(|elevation| (elevation.tan(), elevation.tan())).collect(),
            first: first - step / 2.0,
            step,
            columns,
            starts: None,
        }
    }

    /// Beams at any azimuths and elevations.
    pub fn scattered(angles: &[(f32, f32)]) -> Self {
        let side = (angles.len().isqrt() / 2).max(1);
        let spread = |angle: fn(&(f32, f32)) -> f32| {
            let low = angles.iter().map(angle).fold(PI, f32::min);
            let high = angles.iter().map(angle).fold(low + 1e-3, f32::max);
            (low, (high - low) / side as f32)
        };
        let ((first, step), (lowest, rise)) = (spread(|angle| angle.0), spread(|angle| angle.1));
        let bin = |steps: f32| (steps as usize).min(side - 1);
        let cell = |&(azimuth, elevation): &(f32, f32)| {
            bin((elevation - lowest) / rise) * side + bin((azimuth - first) / step)
        };
        let mut starts = vec![0; side * side + 1];
        angles.iter().for_each(|angle| starts[cell(angle)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut directions = vec![Vec3::zeros(); angles.len()];
        for angle in angles {
            let ((y, x), (z, level)) = (angle.0.sin_cos(), angle.1.sin_cos());
            starts[cell(angle)] -= 1;
            directions[starts[cell(angle)]] = xyz(level * x, level * y, z);
        }
        let edge = |band: usize| (lowest + rise * band as f32).tan();
        Self {
            directions: directions.into_iter().collect(),
            bands: (0..side).map(|band| (edge(band), edge(band + 1))).collect(),
            first,
            step,
            columns: side,
            starts: Some(starts),
        }
    }

    /// The beams of each band.
    pub fn bands(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.bands.len()).map(|band| self.run(band, 0..self.columns))
    }

    fn run(&self, band: usize, columns: Range<usize>) -> Range<usize> {
        let [start, end] = [columns.start, columns.end].map(|column| band * self.columns + column);
        self.starts.as_ref().map_or(start..end, |starts| starts[start]..starts[end])
    }

    /// Tests each of `solids`, given with its index, against the beams that may meet it.
    pub fn cast<'a>(
        &self,
        solids: impl Iterator<Item = (usize, &'a Solid)>,
        porosity: Porosity,
        hits: &mut Hits,
    ) {
        let mut runs = Vec::new();
        for solid in solids {
            let Window { azimuth, slope } = Window::around(solid.1);
            let bands = self.bands.partition_point(|band| band.1 < slope.0)
                ..self.bands.partition_point(|band| band.0 <= slope.1);
            runs.clear();
            for turn in [-TAU, 0.0, TAU] {
                let cell = |azimuth: f32| (azimuth + turn - self.first) / self.step;
                let columns =
                    cell(azimuth.0) as usize..((cell(azimuth.1) + 1.0) as usize).min(self.columns);
                if !columns.is_empty() {
                    runs.extend(bands.clone().map(|band| self.run(band, columns.clone())));
                }
            }
            hits.cast(&self.directions, &runs, solid, porosity);
        }
    }
}
