use perception_core::nalgebra::Vector2;
use perception_core::{ImageView, Point};

use crate::StereoRig;

/// The positions that a disparity map shows, each with its pixel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StereoCloud {
    /// Positions, all finite: x forward, y left, z up.
    pub points: Vec<Point>,
    /// Each point's column and row in the left image.
    pub pixels: Vec<[u32; 2]>,
}

impl StereoCloud {
    /// The known pixels, in every `step`th column of every `step`th row, up to `max_depth`.
    pub fn new(rig: &StereoRig, disparity: ImageView<f32>, step: usize, max_depth: f64) -> Self {
        let mut cloud = Self::default();
        cloud.refill(rig, disparity, step, max_depth);
        cloud
    }

    /// As [`new`](Self::new), in the buffers that it has.
    pub fn refill(
        &mut self,
        rig: &StereoRig,
        disparity: ImageView<f32>,
        step: usize,
        max_depth: f64,
    ) {
        self.points.clear();
        self.pixels.clear();
        let (step, least) = (step.max(1), rig.disparity(max_depth));
        for (y, row) in disparity.rows().enumerate().step_by(step) {
            for (x, &value) in row
                .iter()
                .enumerate()
                .step_by(step)
                .filter(|(_, value)| f64::from(**value) >= least)
            {
                if let Some(position) = rig.position(Vector2::new(x as f64, y as f64), value.into())
                {
                    self.points.push(position.cast().into());
                    self.pixels.push([x as u32, y as u32]);
                }
            }
        }
    }
}
