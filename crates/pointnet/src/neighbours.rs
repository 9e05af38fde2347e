use std::num::NonZero;

use fearless_simd::{Level, dispatch, prelude::*};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use perception_core::{AsPoints, Point, is_finite};

use crate::lanes::{Block, LANES, WORD_BLOCKS};

/// Up to this many points, scanning them all with SIMD beats a tree.
const SCAN_LIMIT: usize = 4096;

/// Lists of point indices, one after another and without padding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Groups {
    /// The indices of every group.
    pub members: Vec<u32>,
    /// Where in `members` each group stops.
    pub ends: Vec<u32>,
}

impl Groups {
    /// The groups, in order.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.members[start as usize..end as usize])
    }
}

/// For each centre, the first `limit` points that lie within `radius` of it, ascending.
///
/// With `points` in the order of [`farthest_points`](crate::farthest_points), a full ball's members
/// are evenly spread, and do not depend on the order that the cloud came in.
///
/// ```
/// let line = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]];
/// let groups = pointnet::ball_query(&line, &[[1.8, 0.0, 0.0]], 1.0, 8);
/// assert_eq!(groups.iter().next(), Some(&[1, 2][..]));
/// ```
pub fn ball_query(
    points: &(impl AsPoints + ?Sized),
    centres: &(impl AsPoints + ?Sized),
    radius: f32,
    limit: usize,
) -> Groups {
    let mut groups = Groups::default();
    Balls::new(&points.as_points()).query(&centres.as_points(), radius, limit, &mut groups);
    groups
}

/// A cloud arranged for ball queries.
pub(crate) enum Balls {
    Scan(Vec<Block>),
    Tree(Tree),
}

impl Balls {
    pub fn new(points: &[Point]) -> Self {
        if points.len() > SCAN_LIMIT {
            return Self::Tree(Tree::new(points));
        }
        let block = |points: &[Point]| Block::new(points.iter().copied(), [f32::NAN; 3]);
        Self::Scan(points.chunks(LANES).map(block).collect())
    }

    /// Appends one group a centre to `groups`.
    pub fn query(&self, centres: &[Point], radius: f32, limit: usize, groups: &mut Groups) {
        let reach = if radius >= 0.0 { (radius * radius).min(f32::MAX) } else { -1.0 };
        match self {
            Self::Scan(blocks) => {
                dispatch!(Level::new(), simd => scan(simd, blocks, centres, reach, limit, groups));
            }
            Self::Tree(tree) => {
                for &centre in centres {
                    groups.members.extend(tree.first_within(centre, reach, limit));
                    groups.ends.push(groups.members.len() as u32);
                }
            }
        }
    }
}

#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    blocks: &[Block],
    centres: &[Point],
    reach: f32,
    limit: usize,
    Groups { members, ends }: &mut Groups,
) {
    for &centre in centres {
        let full = members.len().saturating_add(limit);
        for (word, blocks) in blocks.chunks(WORD_BLOCKS).enumerate() {
            let mut inside = 0;
            for (place, block) in blocks.iter().enumerate() {
                let near = block.squared_distances(simd, centre).simd_le(reach);
                inside |= near.to_bitmask() << (place * LANES);
            }
            let found = (inside.count_ones() as usize).min(full - members.len());
            members.extend((0..found).map(|_| {
                let bit = inside.trailing_zeros();
                inside &= inside - 1;
                64 * word as u32 + bit
            }));
            if members.len() == full {
                break;
            }
        }
        ends.push(members.len() as u32);
    }
}

/// A k-d tree of a cloud's finite points.
pub(crate) struct Tree {
    tree: Option<ImmutableKdTree<f32, 3>>,
    indices: Vec<u32>,
}

impl Tree {
    pub fn new(points: &[Point]) -> Self {
        let (finite, indices): (Vec<Point>, Vec<u32>) =
            points.iter().copied().zip(0..).filter(|(point, _)| is_finite(*point)).unzip();
        let tree = (!finite.is_empty()).then(|| ImmutableKdTree::new_from_slice(&finite).ok());
        Self { tree: tree.flatten(), indices }
    }

    /// The index and squared distance of the `count` points nearest to `place`, nearest first.
    pub fn nearest(&self, place: Point, count: usize) -> impl Iterator<Item = (u32, f32)> {
        let found = self.usable(place, count).map(|(tree, count)| {
            tree.query(&place).nearest_n::<SquaredEuclidean<f32>>(count).execute()
        });
        found.into_iter().flatten().map(|near| (self.indices[near.item as usize], near.distance))
    }

    fn first_within(&self, centre: Point, reach: f32, limit: usize) -> impl Iterator<Item = u32> {
        let found = self.usable(centre, limit).map(|(tree, limit)| {
            let query = tree.query(&centre).best_n_within::<SquaredEuclidean<f32>>(reach, limit);
            query.execute().into_sorted_vec()
        });
        found.into_iter().flatten().map(|near| self.indices[near.item as usize])
    }

    fn usable(
        &self,
        place: Point,
        count: usize,
    ) -> Option<(&ImmutableKdTree<f32, 3>, NonZero<usize>)> {
        let tree = self.tree.as_ref().filter(|_| is_finite(place));
        tree.zip(NonZero::new(count.min(self.indices.len())))
    }
}
