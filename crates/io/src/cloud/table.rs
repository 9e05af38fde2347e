//! Clouds as text, one point a row.

use std::path::Path;

use perception_core::PointCloud;
use perception_core::nalgebra::Vector3;

use super::{Coordinates, INTENSITY, check_complete, check_count};
use crate::Result;
use crate::table::{Row, Table};

/// Plain names first; then those of ParaView, VeloView and Ouster Studio.
const AXES: [&[&str]; 3] = [
    &["x", "xm", "pointsmxyz0", "points0", "point0", "posx", "positionx", "easting"],
    &["y", "ym", "pointsmxyz1", "points1", "point1", "posy", "positiony", "northing"],
    &["z", "zm", "pointsmxyz2", "points2", "point2", "posz", "positionz", "elevation", "height"],
];

/// Points gathered from rows of text.
pub(super) struct TextPoints {
    axes: [usize; 3],
    intensity_column: Option<usize>,
    positions: Vec<[f64; 3]>,
    intensity: Vec<f32>,
}

impl TextPoints {
    pub fn new(axes: [usize; 3], intensity_column: Option<usize>) -> Self {
        Self { axes, intensity_column, positions: Vec::new(), intensity: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        let [x, y, z] = self.axes;
        // pandas writes NaN as an empty cell, and R as `NA`.
        let is_absent = |column| matches!(row.text(column), "" | "NA");
        self.positions.push(if self.axes.into_iter().all(is_absent) {
            [f64::NAN; 3]
        } else {
            [row.number(x, "x")?, row.number(y, "y")?, row.number(z, "z")?]
        });
        match self.intensity_column {
            Some(column) if is_absent(column) => self.intensity.push(0.0),
            Some(column) => self.intensity.push(row.number(column, "the intensity")? as f32),
            None => {}
        }
        Ok(())
    }

    /// Reads the `count` rows of `width` fields that a file's header announces.
    pub fn read_body(
        &mut self,
        path: &Path,
        mut table: Table,
        count: usize,
        width: usize,
    ) -> Result<()> {
        while self.len() < count
            && let Some(row) = table.next_row()
        {
            if row.len() != width {
                return Err(row.error(format!("{} values, but the header says {width}", row.len())));
            }
            self.push(&row)?;
        }
        check_complete(path, count, self.len())
    }

    pub fn into_cloud(
        self,
        viewpoint: Option<Vector3<f64>>,
        coordinates: &Coordinates,
    ) -> PointCloud {
        let cloud = coordinates.place(self.len(), |index| self.positions[index], viewpoint);
        PointCloud { intensity: self.intensity_column.map(|_| self.intensity), ..cloud }
    }
}

pub(super) fn decode(path: &Path, text: &str, coordinates: &Coordinates) -> Result<PointCloud> {
    let mut table = Table::new(path, text);
    let named =
        table.find_header(|header| AXES.iter().filter(|names| header.has(names)).count() >= 2);
    let Some(header) = named else { return decode_unnamed(path, table, coordinates) };
    let mut points = TextPoints::new(header.require_all(AXES)?, header.find(INTENSITY)?);
    while let Some(row) = table.next_row() {
        header.check_width(&row)?;
        points.push(&row)?;
    }
    Ok(points.into_cloud(None, coordinates))
}

/// Without names, the columns are x, y, z and then, unless a colour alone follows, the intensity.
fn decode_unnamed(path: &Path, mut table: Table, coordinates: &Coordinates) -> Result<PointCloud> {
    if let Some(header) = table.skip_titles() {
        // Names that we do not know may stand for ranges and angles as well as for x, y and z.
        header.require_all(AXES)?;
    }
    let (mut points, mut width, mut claimed) = (TextPoints::new([0, 1, 2], None), None, 0);
    while let Some(row) = table.next_row() {
        // A PTS file gives the number of points above them.
        if width.is_none() && row.len() == 1 && claimed == 0 {
            claimed = check_count(path, row.index(0, "the point count")?)?;
            continue;
        }
        let width = *width.get_or_insert_with(|| {
            points.intensity_column = matches!(row.len(), 4 | 5 | 7).then_some(3);
            row.len()
        });
        if row.len() != width {
            return Err(row.error(format!("{} fields, but the first row has {width}", row.len())));
        }
        points.push(&row)?;
    }
    check_complete(path, claimed, points.len())?;
    Ok(points.into_cloud(None, coordinates))
}
