//! KITTI's tracking and object label files.
//!
//! The files are in camera axes (x right, y down, z forward) and place a box by the middle of its
//! underside. Rows hold a [`Box3`] around the same origin with x forward, y left and z up.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use perception_core::nalgebra::Vector3;
use perception_core::{Box3, Class, ImageBox};

use crate::table::{self, Rounded, Table, read_table};
use crate::{Error, Result, write_file};

/// An object row's fields without the score; a tracking row has a frame and an id before them.
pub(crate) const OBJECT_FIELDS: usize = 15;
/// What the files hold for an unknown coordinate.
const NO_PLACE: f64 = -1000.0;
/// What the files hold for an unknown angle.
const NO_ANGLE: f64 = -10.0;

/// One object in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The line it was read from, counted from 1. Writers ignore it.
    pub line: usize,
    /// The frame, counted from 0; always 0 in an object file.
    pub frame: u64,
    /// The track's id; `None` where the file has a negative one.
    pub id: Option<u64>,
    /// `Car`, `Pedestrian` and `Cyclist` are built in; `Van`, `DontCare` and the like are custom.
    pub class: Class,
    /// How far it leaves the image: 0, 1 or 2 in tracking labels, 0 to 1 in object labels.
    pub truncated: Option<f64>,
    /// How hidden it is, from 0 (not at all) to 2 (largely); 3 is "cannot tell".
    pub occluded: Option<f64>,
    /// The observation angle. Where it is `None`, writers work it out from `box3`.
    pub alpha: Option<f64>,
    /// The box in the left colour image.
    pub image_box: ImageBox,
    /// The box with z up; a point if the row has a place but no size.
    pub box3: Option<Box3>,
    /// The score, on whatever scale the file uses. Labels have none.
    pub score: Option<f64>,
}

impl Row {
    /// Whether the row marks a region that was left unlabelled.
    pub fn is_dont_care(&self) -> bool {
        self.class.name().eq_ignore_ascii_case("DontCare")
    }
}

/// A box as KITTI gives it, in camera axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraBox {
    /// Height, width and length.
    pub dimensions: [f64; 3],
    /// The middle of the underside.
    pub location: [f64; 3],
    /// The turn about the camera's y axis; zero is heading along its x axis.
    pub rotation_y: f64,
}

impl From<CameraBox> for Box3 {
    fn from(camera: CameraBox) -> Self {
        let ([height, width, length], [x, y, z]) = (camera.dimensions, camera.location);
        Self::new(
            [z, -x, height / 2.0 - y],
            [length, width, height],
            swap_heading(camera.rotation_y),
        )
    }
}

impl From<Box3> for CameraBox {
    fn from(upright: Box3) -> Self {
        Self {
            dimensions: [upright.size.z, upright.size.y, upright.size.x],
            location: [-upright.center.y, -upright.bottom(), upright.center.x],
            rotation_y: swap_heading(upright.yaw),
        }
    }
}

/// Turns `rotation_y` into yaw, and yaw into `rotation_y`.
fn swap_heading(angle: f64) -> f64 {
    wrap(-angle - FRAC_PI_2)
}

fn wrap(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// Reads a tracking file: labels, detections or results.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    read_rows(path.as_ref(), 2)
}

/// Reads an object file, whose rows have no frame and no id.
pub fn read_objects(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    read_rows(path.as_ref(), 0)
}

fn read_rows(path: &Path, class_column: usize) -> Result<Vec<Row>> {
    let text = read_table(path)?;
    let mut table = Table::new(path, &text);
    table.skip_titles();
    table.parse_rows(|row| parse(row, class_column))
}

fn parse(row: &table::Row, class_column: usize) -> Result<Row> {
    let (found, unscored) = (row.len(), class_column + OBJECT_FIELDS);
    if found != unscored && found != unscored + 1 {
        let cause =
            format!("{found} fields, but a KITTI row has {unscored}, and one more with a score");
        return Err(row.error(cause));
    }
    let (frame, id) = match class_column {
        0 => (0, None),
        _ => (row.index(0, "the frame")?, row.id(1)?),
    };
    let [truncated, occluded, alpha] =
        row.finite_run(class_column + 1, ["truncated", "occluded", "alpha"])?;
    let [left, top, right, bottom] =
        row.finite_run(class_column + 4, ["left", "top", "right", "bottom"])?;
    let camera = CameraBox {
        dimensions: row.finite_run(class_column + 8, ["height", "width", "length"])?,
        location: row.finite_run(class_column + 11, ["x", "y", "z"])?,
        rotation_y: row.finite(class_column + 14, "rotation_y")?,
    };
    Ok(Row {
        line: row.line,
        frame,
        id,
        class: row.class(class_column),
        truncated: (truncated >= 0.0).then_some(truncated),
        occluded: (occluded >= 0.0).then_some(occluded),
        alpha: (alpha != NO_ANGLE).then_some(alpha),
        image_box: ImageBox { left, top, right, bottom },
        box3: known_box(camera),
        score: (found > unscored).then(|| row.finite(unscored, "the score")).transpose()?,
    })
}

/// The box without its placeholders. Besides KITTI's own, 2D tools fill the place with -1 or 0.
fn known_box(camera: CameraBox) -> Option<Box3> {
    let CameraBox { dimensions, location, rotation_y } = camera;
    let has_size = dimensions.iter().all(|&side| side > 0.0);
    let is_filler = [NO_PLACE, -1.0, -10.0, 0.0].iter().any(|&filler| location == [filler; 3]);
    if dimensions[0] == NO_PLACE || location == [NO_PLACE; 3] || (is_filler && !has_size) {
        return None;
    }
    let upright =
        Box3::from(CameraBox { dimensions: dimensions.map(|side| side.max(0.0)), ..camera });
    Some(if rotation_y == NO_ANGLE { Box3 { yaw: 0.0, ..upright } } else { upright })
}

/// Writes a tracking file.
pub fn write<'a>(path: impl AsRef<Path>, rows: impl IntoIterator<Item = &'a Row>) -> Result<()> {
    let mut writer = Writer::create(path)?;
    writer.write(rows)?;
    writer.finish()
}

/// Writes a tracking file in constant memory. It replaces an earlier one only on [`finish`](Self::finish).
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    file: BufWriter<AtomicWriteFile>,
}

impl Writer {
    /// Starts a file that will replace `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = BufWriter::new(AtomicWriteFile::open(path).map_err(Error::io(path))?);
        Ok(Self { path: path.into(), file })
    }

    /// Adds rows.
    pub fn write<'a>(&mut self, rows: impl IntoIterator<Item = &'a Row>) -> Result<()> {
        let written = rows.into_iter().try_for_each(|row| {
            write!(self.file, "{} {} ", row.frame, row.id.map_or(-1, i128::from))?;
            write_object(&mut self.file, row)
        });
        written.map_err(Error::io(&self.path))
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(io::Error::from);
        file.and_then(AtomicWriteFile::commit).map_err(Error::io(&self.path))
    }
}

/// Writes an object file.
pub fn write_objects<'a>(
    path: impl AsRef<Path>,
    rows: impl IntoIterator<Item = &'a Row>,
) -> Result<()> {
    write_file(path.as_ref(), |file| rows.into_iter().try_for_each(|row| write_object(file, row)))
}

fn write_object(file: &mut dyn Write, row: &Row) -> io::Result<()> {
    let name = match &row.class {
        Class::Custom(name) => name.replace(|c: char| c.is_whitespace() || c == '"', "_"),
        built_in => built_in.name()[..1].to_uppercase() + &built_in.name()[1..],
    };
    let camera = row.box3.map(CameraBox::from);
    let alpha = row.alpha.or(camera.map(|camera| {
        let place = Vector3::from(camera.location);
        wrap(camera.rotation_y - place.x.atan2(place.z))
    }));
    let CameraBox { dimensions, location, rotation_y } = camera.unwrap_or(CameraBox {
        dimensions: [-1.0; 3],
        location: [NO_PLACE; 3],
        rotation_y: NO_ANGLE,
    });
    let ImageBox { left, top, right, bottom } = row.image_box;
    let looks =
        [row.truncated.unwrap_or(-1.0), row.occluded.unwrap_or(-1.0), alpha.unwrap_or(NO_ANGLE)];
    write!(file, "{name}")?;
    for value in
        [&looks[..], &[left, top, right, bottom], &dimensions, &location, &[rotation_y]].concat()
    {
        write!(file, " {}", Rounded(value, 6))?;
    }
    match row.score {
        Some(score) => writeln!(file, " {}", Rounded(score, 8)),
        None => writeln!(file),
    }
}
