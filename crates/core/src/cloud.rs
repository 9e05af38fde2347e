use std::borrow::Cow;

use nalgebra::Vector3;

use crate::{AsPoints, Point, Timestamp};

/// The most points that one frame may hold: 64 times a 128-beam sensor's dual-return sweep.
pub const MAX_POINTS: usize = 1 << 25;

/// A frame held more than [`MAX_POINTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the frame has {0} points, but the limit is {MAX_POINTS}")]
pub struct TooManyPoints(pub usize);

impl TooManyPoints {
    /// Refuses more than [`MAX_POINTS`].
    pub fn check(points: &[Point]) -> Result<(), Self> {
        if points.len() > MAX_POINTS { Err(Self(points.len())) } else { Ok(()) }
    }
}

/// The place, in the source's own coordinates, that a cloud's points are measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Where the sensor stood.
    Sensor(Vector3<f64>),
    /// Some place near the points, taken off so that map coordinates fit in `f32`.
    /// Where the sensor stood is not known.
    Map(Vector3<f64>),
}

impl Origin {
    /// Add this to a point to get the source's coordinates back.
    pub fn position(&self) -> Vector3<f64> {
        let (Self::Sensor(position) | Self::Map(position)) = self;
        *position
    }
}

impl Default for Origin {
    fn default() -> Self {
        Self::Sensor(Vector3::zeros())
    }
}

/// A stage that reasons along the sensor's rays was given a cloud in map coordinates.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the cloud is in map coordinates (near {:.0}, {:.0}, {:.0}) and does not say where its sensor stood",
    near.x, near.y, near.z
)]
pub struct UnknownSensorPosition {
    /// A place near the points.
    pub near: Vector3<f64>,
}

/// Points, and the place they are measured from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PointCloud {
    /// Positions relative to `origin`. They may be NaN or infinite; stages skip those.
    pub points: Vec<Point>,
    /// One value a point on the source's own scale, if it has any.
    pub intensity: Option<Vec<f32>>,
    /// What the points are relative to.
    pub origin: Origin,
}

impl PointCloud {
    /// A cloud whose sensor stood at (0, 0, 0).
    pub fn new(points: Vec<Point>) -> Self {
        Self { points, ..Self::default() }
    }

    /// The point at `index` in the source's coordinates.
    pub fn position(&self, index: usize) -> Vector3<f64> {
        self.origin.position() + Vector3::from(self.points[index]).cast()
    }

    /// Says where the sensor stood, in the source's coordinates, and measures the points from there.
    pub fn set_sensor_position(&mut self, sensor: Vector3<f64>) {
        let shift = self.origin.position() - sensor;
        for point in &mut self.points {
            *point = (Vector3::from(*point).cast::<f64>() + shift).cast().into();
        }
        self.origin = Origin::Sensor(sensor);
    }

    /// The view that stages take.
    pub fn scan(&self, time: Timestamp) -> Result<Scan<'_>, UnknownSensorPosition> {
        match self.origin {
            Origin::Sensor(_) => {
                Ok(Scan { points: &self.points, intensity: self.intensity.as_deref(), time })
            }
            Origin::Map(near) => Err(UnknownSensorPosition { near }),
        }
    }
}

impl AsPoints for PointCloud {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(&self.points)
    }
}

/// One sweep of a recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// What the recording calls it, such as a file's stem.
    pub name: String,
    /// When it was taken.
    pub time: Timestamp,
    /// What was seen.
    pub cloud: PointCloud,
}

/// A borrowed sweep with the sensor at (0, 0, 0). The order of the points means nothing.
#[derive(Clone, Copy, Debug)]
pub struct Scan<'a> {
    /// The returns. They may be NaN or infinite; stages skip those.
    pub points: &'a [Point],
    /// One value a point, if the sensor gives any.
    pub intensity: Option<&'a [f32]>,
    /// When the sweep was taken.
    pub time: Timestamp,
}

impl<'a> Scan<'a> {
    /// A scan without intensity.
    pub fn new(points: &'a [Point], time: Timestamp) -> Self {
        Self { points, intensity: None, time }
    }

    /// The indices, ascending, of the points that `keep` accepts.
    pub fn indices_where(&self, mut keep: impl FnMut(Point) -> bool) -> Vec<u32> {
        (0..).zip(self.points).filter(|(_, point)| keep(**point)).map(|(index, _)| index).collect()
    }

    /// Copies the points at `indices` into `selection`, reusing its buffers, and returns them as a
    /// scan. Indices past the end are skipped.
    pub fn select<'b>(&self, indices: &[u32], selection: &'b mut PointCloud) -> Scan<'b> {
        fn gather<T: Copy>(values: &[T], indices: &[u32], into: &mut Vec<T>) {
            into.clear();
            into.extend(indices.iter().filter_map(|&index| values.get(index as usize)));
        }
        gather(self.points, indices, &mut selection.points);
        match self.intensity {
            Some(values) => gather(values, indices, selection.intensity.get_or_insert_default()),
            None => selection.intensity = None,
        }
        Scan {
            points: &selection.points,
            intensity: selection.intensity.as_deref(),
            time: self.time,
        }
    }
}
