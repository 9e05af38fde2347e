use perception_core::Point;
use perception_nn::Ops;
use serde::{Deserialize, Serialize};

use crate::neighbours::Tree;

/// For each point of a fine cloud, its three nearest points of a coarse one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interpolation {
    /// Their rows in the coarse features.
    pub rows: Vec<[u32; 3]>,
    /// Their inverse squared distances, scaled to sum to one; zero where there is no such point.
    pub weights: Vec<[f32; 3]>,
}

impl Interpolation {
    /// Appends an entry for each of `fine`. `first_row` is the row of the features that belongs to
    /// the first of `coarse`: clouds can be appended one after another to make a batch.
    pub fn extend(&mut self, coarse: &[Point], fine: &[Point], first_row: u32) {
        let tree = Tree::new(coarse);
        for (index, &point) in fine.iter().enumerate() {
            let (mut rows, mut weights) = ([first_row; 3], [0.0; 3]);
            if coarse.get(index) == Some(&point) {
                (rows[0], weights[0]) = (first_row + index as u32, 1.0);
            } else {
                for (place, (index, squared)) in tree.nearest(point, 3).enumerate() {
                    (rows[place], weights[place]) = (first_row + index, squared.max(1e-12).recip());
                }
            }
            let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            self.rows.push(rows);
            self.weights.push(weights.map(|weight| weight / total));
        }
    }

    /// One row a fine point, from one row a coarse point.
    pub fn apply<O: Ops>(&self, ops: &mut O, coarse: O::Matrix) -> O::Matrix {
        ops.blend(coarse, &self.rows, &self.weights)
    }
}

/// PointNet++'s step from a coarse cloud back to a finer one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeaturePropagation {
    /// The widths of the layers after the interpolation.
    pub widths: Vec<usize>,
}

impl FeaturePropagation {
    /// One row of features a fine point, from the `coarse` points' and their own (`skip`).
    pub fn forward<O: Ops>(
        &self,
        ops: &mut O,
        coarse: O::Matrix,
        skip: Option<O::Matrix>,
        interpolation: &Interpolation,
    ) -> O::Matrix {
        let spread = interpolation.apply(ops, coarse);
        let joined = ops.concat(std::iter::once(spread).chain(skip).collect());
        ops.mlp("propagation", &self.widths, joined)
    }
}
