use perception_core::nalgebra::Vector3;
use perception_core::{
    Box3, Filter, Point, Prediction, Scan, SettingError, StageError, check_range, is_finite,
};
use serde::{Deserialize, Serialize};

/// Settings of [`Crop`], in the scan's coordinates. The default keeps every finite point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CropConfig {
    /// Points nearer to the sensor than this are dropped, in metres.
    pub min_range: f32,
    /// Points farther than this are dropped.
    pub max_range: Option<f32>,
    /// If there are any, a point must be in one of these volumes.
    pub include: Vec<Box3>,
    /// A point in one of these volumes is dropped.
    pub exclude: Vec<Box3>,
}

/// Keeps the points in some volumes and ranges, and drops those in others.
#[derive(Clone, Debug)]
pub struct Crop {
    config: CropConfig,
}

impl Crop {
    /// Checks the settings.
    pub fn new(config: CropConfig) -> Result<Self, SettingError> {
        check_range("min_range", config.min_range, 0.0..=1e6)?;
        check_range("max_range", config.max_range.unwrap_or(1e6), config.min_range..=1e6)?;
        for (field, volumes) in [("include", &config.include), ("exclude", &config.exclude)] {
            if let Some(bad) =
                volumes.iter().find(|volume| !volume.is_finite() || volume.size.min() <= 0.0)
            {
                let value = format!("a box of size {:?} at {:?}", bad.size, bad.center);
                return Err(SettingError::new(field, value, "finite boxes of positive size"));
            }
        }
        Ok(Self { config })
    }

    /// A function that says whether a point is kept.
    pub fn keeps(&self) -> impl Fn(Point) -> bool + use<> {
        let include: Vec<_> = self.config.include.iter().map(Box3::distance_to).collect();
        let exclude: Vec<_> = self.config.exclude.iter().map(Box3::distance_to).collect();
        let ranges = self.config.min_range..=self.config.max_range.unwrap_or(f32::INFINITY);
        move |point| {
            let position = Vector3::from(point);
            is_finite(point)
                && ranges.contains(&position.norm())
                && (include.is_empty()
                    || include.iter().any(|distance| distance(position.cast()) == 0.0))
                && !exclude.iter().any(|distance| distance(position.cast()) == 0.0)
        }
    }
}

impl Filter for Crop {
    crate::stateless::stateless!("crop 1");

    fn filter(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<u32>, StageError> {
        Ok(scan.indices_where(self.keeps()))
    }
}
