use perception_core::nalgebra::Vector3;
use perception_core::{
    AsPoints, Filter, Point, Prediction, Scan, SettingError, StageError, TooManyPoints,
    check_range, is_finite,
};
use rustc_hash::FxHashMap;

/// Thins a cloud to one point for each occupied cube.
#[derive(Clone, Debug)]
pub struct VoxelFilter {
    size: f64,
    places: FxHashMap<[u64; 3], usize>,
    voxels: Vec<Voxel>,
}

#[derive(Clone, Copy, Debug)]
struct Voxel {
    first: u32,
    count: u32,
    sum: Vector3<f64>,
}

impl VoxelFilter {
    /// Cubes with sides of `size` metres.
    pub fn new(size: f64) -> Result<Self, SettingError> {
        check_range("size", size, 1e-6..=1e6)?;
        Ok(Self { size, places: FxHashMap::default(), voxels: Vec::new() })
    }

    /// The mean of each cube's finite points, in the order in which the cubes are first met.
    pub fn centroids(
        &mut self,
        points: &(impl AsPoints + ?Sized),
    ) -> Result<Vec<Point>, TooManyPoints> {
        self.fill(&points.as_points())?;
        Ok(self
            .voxels
            .iter()
            .map(|voxel| (voxel.sum / f64::from(voxel.count)).cast().into())
            .collect())
    }

    fn fill(&mut self, points: &[Point]) -> Result<(), TooManyPoints> {
        TooManyPoints::check(points)?;
        self.places.clear();
        self.voxels.clear();
        for (index, &point) in (0..).zip(points).filter(|(_, point)| is_finite(**point)) {
            // The key stays a float, which cannot overflow; adding zero makes -0 into 0.
            let key = point.map(|value| ((f64::from(value) / self.size).floor() + 0.0).to_bits());
            let place = *self.places.entry(key).or_insert_with(|| {
                self.voxels.push(Voxel { first: index, count: 0, sum: Vector3::zeros() });
                self.voxels.len() - 1
            });
            self.voxels[place].count += 1;
            self.voxels[place].sum += Vector3::from(point).cast();
        }
        Ok(())
    }
}

/// Keeps the first point of each cube.
impl Filter for VoxelFilter {
    crate::stateless::stateless!("voxel filter 1");

    fn filter(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        self.fill(scan.points)?;
        Ok(self.voxels.iter().map(|voxel| voxel.first).collect())
    }
}
