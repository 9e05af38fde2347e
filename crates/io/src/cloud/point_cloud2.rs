//! ROS's `sensor_msgs/PointCloud2`.

use std::borrow::Cow;
use std::path::Path;

use perception_core::{Point, PointCloud, Timestamp, is_finite};

use super::column::{Column, Scalar, gather};
use super::{Coordinates, Wanted, check_complete, check_count};
use crate::bytes::Bytes;
use crate::{Error, Result};

/// What errors call a message that came from no file.
const MESSAGE: &str = "PointCloud2";
/// Real messages have a dozen, and descriptors a few hundred.
const MAX_FIELDS: u32 = 4096;

/// One entry of [`PointCloud2::fields`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointField<'a> {
    /// Such as `x` or `intensity`.
    pub name: &'a str,
    /// Bytes from the start of a point.
    pub offset: u32,
    /// ROS's code: 1 (`INT8`) to 8 (`FLOAT64`).
    pub datatype: u8,
}

/// A borrowed `sensor_msgs/PointCloud2`, to be filled from any ROS client's message.
///
/// ```
/// use perception_io::{PointCloud2, PointField};
///
/// let data = [4.5f32, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
/// let fields = [("x", 0), ("y", 4), ("z", 8)]
///     .map(|(name, offset)| PointField { name, offset, datatype: 7 });
/// let message = PointCloud2 {
///     height: 1, width: 1, point_step: 16, fields: fields.into(), data: &data,
///     ..PointCloud2::default()
/// };
/// assert_eq!(message.to_cloud()?.points, [[4.5, 0.0, 1.0]]);
/// # Ok::<(), perception_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PointCloud2<'a> {
    /// The header's time.
    pub stamp: Timestamp,
    /// Rows; 1 if the cloud is not organised.
    pub height: u32,
    /// Points in a row.
    pub width: u32,
    /// What each point holds.
    pub fields: Vec<PointField<'a>>,
    /// The byte order of `data`.
    pub is_bigendian: bool,
    /// Bytes from one point to the next.
    pub point_step: u32,
    /// Bytes from one row to the next. If it cannot be right, as 0 cannot, the rows are taken to touch.
    pub row_step: u32,
    /// The points.
    pub data: &'a [u8],
}

impl<'a> PointCloud2<'a> {
    /// Reads a message as ROS 2 serialises it.
    ///
    /// ```
    /// // The byte order, and then ten words of zeros: a message without fields or points.
    /// let bytes = [&[0, 1, 0, 0][..], &[0; 40]].concat();
    /// assert!(perception_io::PointCloud2::from_cdr(&bytes)?.to_cloud()?.points.is_empty());
    /// assert!(perception_io::PointCloud2::from_cdr(&bytes[..20]).is_err());
    /// # Ok::<(), perception_io::Error>(())
    /// ```
    pub fn from_cdr(bytes: &'a [u8]) -> Result<Self> {
        Self::parse_cdr(bytes).ok_or_else(|| Error::invalid(MESSAGE.as_ref(), "not valid CDR"))
    }

    pub(crate) fn parse_cdr(bytes: &'a [u8]) -> Option<Self> {
        // Plain CDR is 0 and 1, and its second version 6 and 7; they differ only for 8-byte numbers.
        let [0, kind @ (0 | 1 | 6 | 7), _, _, rest @ ..] = bytes else { return None };
        Self::parse(Bytes { rest, big_endian: kind % 2 == 0 }, true)
    }

    /// Reads from the stamp on. ROS 1 and 2 differ there only in CDR's padding.
    pub(crate) fn parse(mut bytes: Bytes<'a>, padded: bool) -> Option<Self> {
        let size = bytes.rest.len();
        let word = |bytes: &mut Bytes| {
            let read = size - bytes.rest.len();
            bytes.take(if padded { read.next_multiple_of(4) - read } else { 0 })?;
            bytes.u32()
        };
        let run = |bytes: &mut Bytes<'a>| word(bytes).and_then(|size| bytes.take(size as usize));
        let bytes = &mut bytes;
        let nanos = i64::from(word(bytes)?) * 1_000_000_000 + i64::from(word(bytes)?);
        let _frame_id = run(bytes)?;
        let (height, width) = (word(bytes)?, word(bytes)?);
        let fields = (0..word(bytes).filter(|&count| count <= MAX_FIELDS)?).map(|_| {
            let name = str::from_utf8(run(bytes)?).unwrap_or("?").trim_end_matches('\0');
            let (offset, datatype, _count) = (word(bytes)?, bytes.u8()?, word(bytes)?);
            Some(PointField { name, offset, datatype })
        });
        Some(Self {
            stamp: Timestamp::from_nanos(nanos),
            height,
            width,
            fields: fields.collect::<Option<_>>()?,
            is_bigendian: bytes.u8()? != 0,
            point_step: word(bytes)?,
            row_step: word(bytes)?,
            data: run(bytes)?,
        })
    }

    /// The returns, with their intensity if there is one. Drivers write a beam with no return as NaN,
    /// infinity or (0, 0, 0); those are left out, whatever `is_dense` said.
    pub fn to_cloud(&self) -> Result<PointCloud> {
        self.decode(MESSAGE.as_ref(), &Coordinates::default())
    }

    pub(crate) fn decode(&self, path: &Path, coordinates: &Coordinates) -> Result<PointCloud> {
        let count = check_count(path, u64::from(self.width) * u64::from(self.height))?;
        if count == 0 {
            return Ok(coordinates.place(0, |_| [0.0; 3], None));
        }
        let wanted = Wanted::find(path, self.fields.iter().map(|field| field.name))?;
        let stride = self.point_step as usize;
        check_complete(path, count, self.data.len().checked_div(stride).unwrap_or(0))?;
        let bytes = &*self.packed_rows();
        let column = |index: usize| {
            use Scalar::*;
            let PointField { name, offset, datatype } = self.fields[index];
            let (offset, big_endian) = (offset as usize, self.is_bigendian);
            let types = [I8, U8, I16, U16, I32, U32, F32, F64, I64, U64];
            let scalar = types.get(usize::from(datatype).wrapping_sub(1));
            match scalar.filter(|scalar| offset + scalar.size() <= stride) {
                Some(&scalar) => Ok(Column { bytes, offset, stride, scalar, big_endian }),
                None => Err(Error::invalid(
                    path,
                    format!(
                        "field `{name}`, of type {datatype} at offset {offset}, does not fit a \
                         point of {stride} bytes"
                    ),
                )),
            }
        };
        let [x, y, z] = wanted.axes.map(column);
        let intensity = wanted.intensity.map(column).transpose()?;
        let mut cloud = gather(count, [x?, y?, z?], intensity, None, coordinates);
        keep_returns(&mut cloud);
        Ok(cloud)
    }

    /// The data without the padding after each row.
    fn packed_rows(&self) -> Cow<'a, [u8]> {
        let (rows, step) = (self.height as usize, self.row_step as usize);
        let row = self.width as usize * self.point_step as usize;
        if rows == 1 || step <= row || step * (rows - 1) + row > self.data.len() {
            return Cow::Borrowed(self.data);
        }
        let rows: Vec<&[u8]> = self.data.chunks(step).take(rows).map(|all| &all[..row]).collect();
        Cow::Owned(rows.concat())
    }
}

fn keep_returns(cloud: &mut PointCloud) {
    let zero: Point = (-cloud.origin.position()).cast().into();
    const BLOCK: usize = 256;
    let is_return = |[x, y, z]: Point| {
        is_finite([x, y, z]) & ((x != zero[0]) | (y != zero[1]) | (z != zero[2]))
    };
    // Without branches: the check then runs on vectors, and misses come at random.
    let are_returns = |points: &[Point]| points.iter().fold(true, |all, &p| all & is_return(p));
    let Some(block) = cloud.points.chunks(BLOCK).position(|points| !are_returns(points)) else {
        return;
    };
    let mut kept = BLOCK * block;
    let intensity = cloud.intensity.as_deref_mut().unwrap_or_default();
    for index in BLOCK * block..cloud.points.len() {
        let point = cloud.points[index];
        cloud.points[kept] = point;
        if index < intensity.len() {
            intensity[kept] = intensity[index];
        }
        kept += usize::from(is_return(point));
    }
    cloud.points.truncate(kept);
    cloud.intensity.iter_mut().for_each(|intensity| intensity.truncate(kept));
}
