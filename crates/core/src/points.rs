use std::borrow::Cow;

/// x, y and z in metres.
pub type Point = [f32; 3];

/// Whether no coordinate is NaN or infinite.
#[inline]
pub fn is_finite([x, y, z]: Point) -> bool {
    x.is_finite() & y.is_finite() & z.is_finite()
}

/// A container of points. They are borrowed where the layout allows, and copied otherwise.
pub trait AsPoints {
    /// The points, in order.
    fn as_points(&self) -> Cow<'_, [Point]>;
}

impl AsPoints for [Point] {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(self)
    }
}

impl<const N: usize> AsPoints for [Point; N] {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(self)
    }
}

impl AsPoints for Vec<Point> {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(self)
    }
}

impl AsPoints for [nalgebra::Point3<f32>] {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(bytemuck::cast_slice(self))
    }
}

/// One point a column.
impl AsPoints for nalgebra::Matrix3xX<f32> {
    fn as_points(&self) -> Cow<'_, [Point]> {
        Cow::Borrowed(self.as_slice().as_chunks().0)
    }
}

/// One point a row. Columns past the third, such as intensity, are left out; missing ones are zero.
#[cfg(feature = "ndarray")]
impl<S: ndarray::Data<Elem = f32>> AsPoints for ndarray::ArrayBase<S, ndarray::Ix2> {
    fn as_points(&self) -> Cow<'_, [Point]> {
        match self.as_slice() {
            Some(values) if self.ncols() == 3 => Cow::Borrowed(values.as_chunks().0),
            _ => (self.rows().into_iter())
                .map(|row| std::array::from_fn(|axis| row.get(axis).copied().unwrap_or(0.0)))
                .collect(),
        }
    }
}
