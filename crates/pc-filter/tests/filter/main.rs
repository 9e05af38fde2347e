//! What `pc-filter` promises. The cases that need a tracker too are tested with the pipeline.

mod background;
mod ground;
mod room;
mod thinning;

use pc_filter::{Filter, Point, Scan, Timestamp};

fn kept(filter: &mut impl Filter, points: &[Point]) -> Vec<u32> {
    filter.filter(&Scan::new(points, Timestamp::ZERO), &[]).unwrap()
}
