//! Detections in CSV with a header: points, 3D boxes, or image boxes with or without a depth.

use std::path::Path;

use perception_core::nalgebra::Vector3;
use perception_core::{Box3, Class, ImageBox, Timestamp};

use crate::table::{self, Header, Rounded, Table, TextCell, read_table};
use crate::{Error, Result, write_file};

const FRAME: &[&str] = &["frame", "frameid", "frameindex", "frameidx", "framenumber", "frameno"];
const TIME: &[&str] = &["time", "timestamp", "times", "t", "seconds"];
const ID: &[&str] = &["id", "trackid", "objectid"];
const CLASS: &[&str] = &["class", "classname", "label", "type", "category", "classid"];
const SCORE: &[&str] = &["score", "confidence", "conf", "probability"];
const X: &[&str] = &["x", "xm", "posx", "positionx"];
const Y: &[&str] = &["y", "ym", "posy", "positiony"];
const Z: &[&str] = &["z", "zm", "posz", "positionz"];
const LENGTH: &[&str] = &["length", "l"];
const WIDTH: &[&str] = &["width", "w", "bbwidth"];
const HEIGHT: &[&str] = &["height", "h", "bbheight"];
const YAW: &[&str] = &["yaw", "heading"];
const LEFT: &[&str] = &["left", "x1", "xmin", "bbleft"];
const TOP: &[&str] = &["top", "y1", "ymin", "bbtop"];
const RIGHT: &[&str] = &["right", "x2", "xmax"];
const BOTTOM: &[&str] = &["bottom", "y2", "ymax"];
const DEPTH: &[&str] = &["depth", "depthm"];
const DEPTH_OF_IMAGE_BOX: &[&str] = &["depth", "depthm", "z", "zm"];

/// One object in one frame. A field is `None` where its column is absent or its cell empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The line it was read from, counted from 1. The writer ignores it.
    pub line: usize,
    /// The frame. In a file with only times, it counts from 0 and steps with each change of time.
    pub frame: u64,
    /// The time.
    pub time: Option<Timestamp>,
    /// The track's id; `None` also where it is negative.
    pub id: Option<u64>,
    /// The class.
    pub class: Class,
    /// The score, on whatever scale the file uses.
    pub score: Option<f64>,
    /// The centre, size and yaw; z, size and yaw are 0 where the file has none.
    pub box3: Option<Box3>,
    /// The velocity.
    pub velocity: Option<Vector3<f64>>,
    /// The box in the image.
    pub image_box: Option<ImageBox>,
    /// The distance along the camera's axis; `None` also where it is not a positive number.
    pub depth: Option<f64>,
}

/// Reads the rows in the file's order. Each has a `box3`, an `image_box` or both, as all others do.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Row>> {
    let path = path.as_ref();
    let text = read_table(path)?;
    let mut table = Table::new(path, &text);
    let header = find_header(&mut table).ok_or_else(|| {
        Error::invalid(
            path,
            "no header with `frame` or `time`, and `x,y,z` or `left,top,right,bottom`",
        )
    })?;
    let columns = Columns::new(&header)?;
    let mut rows = table.parse_rows(|row| {
        header.check_width(row)?;
        columns.parse(row)
    })?;
    if let Some(unscored) = rows.iter().find(|row| row.score.is_none())
        && rows.iter().any(|row| row.score.is_some())
    {
        return Err(Error::at_line(
            path,
            unscored.line,
            "the score is missing, but other rows have one",
        ));
    }
    if columns.frame.is_none() {
        for (frame, moment) in (0..).zip(rows.chunk_by_mut(|a, b| a.time == b.time)) {
            moment.iter_mut().for_each(|row| row.frame = frame);
        }
    }
    Ok(rows)
}

pub(crate) fn find_header<'a>(table: &mut Table<'a>) -> Option<Header<'a>> {
    table.find_header(|header| {
        [FRAME, TIME, X, Y, LEFT, TOP].iter().filter(|names| header.has(names)).count() >= 2
    })
}

/// Where each field stands in a file.
pub(crate) struct Columns {
    frame: Option<usize>,
    time: Option<usize>,
    id: Option<usize>,
    class: Option<usize>,
    score: Option<usize>,
    ground: Option<[usize; 2]>,
    /// z, length, width, height and yaw.
    solid: [Option<usize>; 5],
    velocity: Option<([usize; 2], Option<usize>)>,
    /// Left, top, and then right and bottom or, if `sized`, width and height.
    image_box: Option<[usize; 4]>,
    sized: bool,
    depth: Option<usize>,
}

impl Columns {
    pub fn new(header: &Header) -> Result<Self> {
        let in_our_units = |names| {
            let column = header.find(names)?;
            column.map_or(Ok(()), |column| header.check_unit(column)).map(|()| column)
        };
        let sized = header.has(LEFT) && !header.has(RIGHT);
        let image_box = match sized {
            true => Some(header.require_all([LEFT, TOP, WIDTH, HEIGHT])?),
            false => header.find_all([LEFT, TOP, RIGHT, BOTTOM])?,
        };
        let ground = match image_box {
            // After MOTChallenge's `bb_` columns, x, y and z are placeholders.
            Some(_) if header.has(&["bbleft"]) => None,
            Some(_) => header.find_all([X, Y])?,
            None => Some(header.require_all([X, Y])?),
        };
        if image_box.is_none() && header.has(HEIGHT) && !header.has(Z) && !header.has(LENGTH) {
            return Err(header.error(
                "`x,y,width,height` may give a box's corner or its centre: name the columns \
                 `left,top,width,height` for an image box, or add `z` for a box in space",
            ));
        }
        in_our_units(X).and(in_our_units(Y))?;
        let side = |names| if sized { Ok(None) } else { in_our_units(names) };
        let time = in_our_units(TIME)?;
        Ok(Self {
            frame: if time.is_some() { header.find(FRAME)? } else { Some(header.require(FRAME)?) },
            time,
            id: header.find(ID)?,
            class: header.find(CLASS)?,
            score: in_our_units(SCORE)?,
            ground,
            solid: [
                in_our_units(Z)?,
                side(LENGTH)?,
                side(WIDTH)?,
                side(HEIGHT)?,
                in_our_units(YAW)?,
            ],
            velocity: header.find_all([&["vx"], &["vy"]])?.zip(Some(header.find(&["vz"])?)),
            image_box,
            sized,
            depth: in_our_units(if ground.is_some() { DEPTH } else { DEPTH_OF_IMAGE_BOX })?,
        })
    }

    pub fn parse(&self, row: &table::Row) -> Result<Row> {
        let filled = |column: Option<usize>| column.filter(|&column| !row.text(column).is_empty());
        let or_zero =
            |column: Option<usize>, name| column.map_or(Ok(0.0), |at| row.finite(at, name));
        let mut parsed = Row {
            line: row.line,
            frame: self.frame.map_or(Ok(0), |column| row.index(column, "the frame"))?,
            time: self.time.map(|column| row.time(column)).transpose()?,
            id: filled(self.id).map_or(Ok(None), |column| row.id(column))?,
            class: self.class.map_or(Class::Unknown, |column| row.class(column)),
            score: filled(self.score).map(|column| row.finite(column, "the score")).transpose()?,
            depth: (filled(self.depth)
                .map(|column| row.number(column, "the depth"))
                .transpose()?)
            .filter(|depth| depth.is_finite() && *depth > 0.0),
            ..Row::default()
        };
        if let Some([x, y]) = self.ground {
            let [z, length, width, height, yaw] = self.solid;
            let side = |column, name| or_zero(filled(column), name);
            parsed.box3 = Some(Box3::new(
                [row.finite(x, "x")?, row.finite(y, "y")?, or_zero(z, "z")?],
                [side(length, "length")?, side(width, "width")?, side(height, "height")?],
                or_zero(filled(yaw), "yaw")?,
            ));
        }
        if let Some(([vx, vy], vz)) =
            self.velocity.filter(|([vx, _], _)| filled(Some(*vx)).is_some())
        {
            parsed.velocity =
                Some([row.finite(vx, "vx")?, row.finite(vy, "vy")?, or_zero(vz, "vz")?].into());
        }
        if let Some([left, top, third, fourth]) = self.image_box {
            let (left, top) = (row.finite(left, "left")?, row.finite(top, "top")?);
            parsed.image_box = Some(if self.sized {
                ImageBox::from_corner(
                    left,
                    top,
                    row.finite(third, "width")?,
                    row.finite(fourth, "height")?,
                )
            } else {
                ImageBox {
                    left,
                    top,
                    right: row.finite(third, "right")?,
                    bottom: row.finite(fourth, "bottom")?,
                }
            });
        }
        Ok(parsed)
    }
}

/// A column's name, and its cell for a row that has one.
type Output = (&'static str, fn(&Row) -> Option<String>);

/// Writes `frame`, `id`, and every other column for which some row has a value.
pub fn write(path: impl AsRef<Path>, rows: &[Row]) -> Result<()> {
    fn cells<const N: usize>(values: impl Into<[f64; N]>) -> String {
        values.into().map(|value| Rounded(value, 6).to_string()).join(",")
    }
    let outputs: [Output; 10] = [
        ("frame", |row| Some(row.frame.to_string())),
        ("time", |row| Some(row.time?.to_string())),
        ("id", |row| Some(row.id?.to_string())),
        ("class", |row| {
            (row.class != Class::Unknown).then(|| TextCell(row.class.name()).to_string())
        }),
        ("x,y,z", |row| Some(cells::<3>(row.box3?.center))),
        ("vx,vy,vz", |row| Some(cells::<3>(row.velocity?))),
        ("length,width,height,yaw", |row| {
            let solid = row.box3.filter(|solid| *solid != Box3::point(solid.center))?;
            Some(cells::<4>(solid.size.push(solid.yaw)))
        }),
        ("left,top,right,bottom", |row| {
            row.image_box.map(|b| cells([b.left, b.top, b.right, b.bottom]))
        }),
        ("depth", |row| Some(cells([row.depth?]))),
        ("score", |row| Some(cells([row.score?]))),
    ];
    let is_used = |(names, cell): &Output| {
        matches!(*names, "frame" | "id")
            || (rows.is_empty() && *names == "x,y,z")
            || rows.iter().any(|row| cell(row).is_some())
    };
    let used: Vec<Output> = outputs.into_iter().filter(is_used).collect();
    write_file(path.as_ref(), |file| {
        writeln!(file, "{}", used.iter().map(|(names, _)| *names).collect::<Vec<_>>().join(","))?;
        rows.iter().try_for_each(|row| {
            let blank = |names: &str| names.replace(|c| c != ',', "");
            let cells = used.iter().map(|(names, cell)| cell(row).unwrap_or_else(|| blank(names)));
            writeln!(file, "{}", cells.collect::<Vec<_>>().join(","))
        })
    })
}
