use perception_core::Point;
use perception_nn::{Dense, Finish, Gathered, Ops};
use serde::{Deserialize, Serialize};

use crate::neighbours::{Balls, Groups};

/// One size of ball in a [`SetAbstraction`], and the layers shared by the points in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// The ball's radius.
    pub radius: f32,
    /// The most points taken from a ball.
    pub neighbours: usize,
    /// The widths of the layers before the pool; at least one.
    pub widths: Vec<usize>,
}

/// PointNet++'s step from a cloud to a coarser one: each centre sums up the balls around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetAbstraction {
    /// The most centres to sample.
    pub centres: usize,
    /// Sampling also stops once every point lies within this distance of a centre.
    pub spacing: f32,
    /// One for single-scale grouping, several for multi-scale.
    pub scales: Vec<Scale>,
    /// The widths of layers after the pool, which run only once a centre.
    pub refine: Vec<usize>,
}

/// The balls of one [`Scale`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Neighbourhoods {
    /// Each centre's neighbours.
    pub groups: Groups,
    /// Each neighbour's place relative to its centre, over the radius.
    pub offsets: Vec<Point>,
}

impl SetAbstraction {
    /// Appends the balls around `centres`, which are among `points`, to one [`Neighbourhoods`] a
    /// scale. `first_row` is the row of the features that belongs to the first point: clouds can be
    /// appended one after another to make a batch.
    pub fn group(
        &self,
        points: &[Point],
        centres: &[Point],
        first_row: u32,
        neighbourhoods: &mut Vec<Neighbourhoods>,
    ) {
        let balls = Balls::new(points);
        neighbourhoods.resize_with(self.scales.len(), Neighbourhoods::default);
        for (scale, Neighbourhoods { groups, offsets }) in self.scales.iter().zip(neighbourhoods) {
            let (first_group, mut start) = (groups.ends.len(), groups.members.len());
            balls.query(centres, scale.radius, scale.neighbours, groups);
            let shrink = scale.radius.recip();
            for (centre, &end) in centres.iter().zip(&groups.ends[first_group..]) {
                offsets.extend(groups.members[start..end as usize].iter_mut().map(|member| {
                    let point = points[*member as usize];
                    *member += first_row;
                    std::array::from_fn(|axis| (point[axis] - centre[axis]) * shrink)
                }));
                start = end as usize;
            }
        }
    }

    /// One row of features a centre, from one row a point, or from their places alone.
    pub fn forward<O: Ops>(
        &self,
        ops: &mut O,
        features: Option<&O::Matrix>,
        neighbourhoods: &[Neighbourhoods],
    ) -> O::Matrix {
        const BLOCK: &str = "abstraction";
        let mut pooled = Vec::with_capacity(self.scales.len());
        for (scale, Neighbourhoods { groups, offsets }) in self.scales.iter().zip(neighbourhoods) {
            let first = Dense { block: BLOCK, outputs: scale.widths[0], finish: Finish::NormRelu };
            let (rows, own) = (&groups.members, offsets.as_flattened());
            let pairs =
                ops.dense_gathered(first, Gathered { shared: features, rows, own, own_columns: 3 });
            let pairs = ops.mlp(BLOCK, &scale.widths[1..], pairs);
            pooled.push(ops.max_pool(pairs, &groups.ends));
        }
        let centres = ops.concat(pooled);
        ops.mlp(BLOCK, &self.refine, centres)
    }
}
