//! Numbers picked out of packed binary records.

use perception_core::PointCloud;
use perception_core::nalgebra::Vector3;

use super::Coordinates;

/// How one number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// One field of every point. Whoever makes it checks that `bytes` covers the points asked for.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    pub stride: usize,
    pub scalar: Scalar,
    pub big_endian: bool,
}

impl<'a> Column<'a> {
    pub fn little_endian(bytes: &'a [u8], offset: usize, stride: usize, scalar: Scalar) -> Self {
        Self { bytes, offset, stride, scalar, big_endian: false }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        match self.scalar {
            Scalar::I8 => i8::from_le_bytes(self.raw(index)).into(),
            Scalar::U8 => u8::from_le_bytes(self.raw(index)).into(),
            Scalar::I16 => i16::from_le_bytes(self.raw(index)).into(),
            Scalar::U16 => u16::from_le_bytes(self.raw(index)).into(),
            Scalar::I32 => i32::from_le_bytes(self.raw(index)).into(),
            Scalar::U32 => u32::from_le_bytes(self.raw(index)).into(),
            Scalar::I64 => i64::from_le_bytes(self.raw(index)) as f64,
            Scalar::U64 => u64::from_le_bytes(self.raw(index)) as f64,
            Scalar::F32 => f32::from_le_bytes(self.raw(index)).into(),
            Scalar::F64 => f64::from_le_bytes(self.raw(index)),
        }
    }

    /// The value's bytes, least significant first.
    #[inline(always)]
    fn raw<const N: usize>(&self, index: usize) -> [u8; N] {
        let start = self.offset + index * self.stride;
        let mut raw = [0; N];
        raw.copy_from_slice(&self.bytes[start..start + N]);
        if self.big_endian {
            raw.reverse();
        }
        raw
    }

    /// Whether each of its values lies just after that of `other`.
    fn follows(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes, other.bytes)
            && self.stride == other.stride
            && self.offset == other.offset + other.scalar.size()
    }

    /// The first `count` runs of `N` floats that start at its values.
    fn floats<const N: usize>(&self, count: usize) -> Vec<[f32; N]> {
        let records = self.bytes.get(self.offset..).unwrap_or_default().chunks(self.stride.max(1));
        let run = |record: &[u8]| {
            let raw = &record[..4 * N].as_chunks().0;
            std::array::from_fn(|index| f32::from_le_bytes(raw[index]))
        };
        records.take(count).map(run).collect()
    }

    fn holds_floats(&self) -> bool {
        self.scalar == Scalar::F32 && !self.big_endian
    }

    /// [`get`](Self::get) without its branches, for a column that [`holds_floats`](Self::holds_floats).
    #[inline(always)]
    fn float(&self, index: usize) -> f64 {
        Self::little_endian(self.bytes, self.offset, self.stride, Scalar::F32).get(index)
    }
}

/// The cloud made of the first `count` values of each column.
pub(super) fn gather(
    count: usize,
    [x, y, z]: [Column; 3],
    intensity: Option<Column>,
    viewpoint: Option<Vector3<f64>>,
    coordinates: &Coordinates,
) -> PointCloud {
    let are_floats = [x, y, z].iter().all(Column::holds_floats);
    let cloud = if are_floats && x.stride >= size_of::<[f32; 3]>() && y.follows(&x) && z.follows(&y)
    {
        coordinates.place_or_copy(
            count,
            |i| [x.float(i), y.float(i), z.float(i)],
            viewpoint,
            || x.floats(count),
        )
    } else if are_floats {
        coordinates.place(
            count,
            #[inline(always)]
            |i| [x.float(i), y.float(i), z.float(i)],
            viewpoint,
        )
    } else {
        coordinates.place(count, |i| [x.get(i), y.get(i), z.get(i)], viewpoint)
    };
    let intensity = intensity.map(|column| match column.holds_floats() {
        true => column.floats::<1>(count).into_flattened(),
        false => (0..count).map(|i| column.get(i) as f32).collect(),
    });
    PointCloud { intensity, ..cloud }
}
