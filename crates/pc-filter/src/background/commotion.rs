//! Tells stirring leaves from objects by the company they keep.
//!
//! However well a tree is known, the wind brings some of its leaves to new places. Those lie among
//! many more that were recognised, whereas the points of an object lie among each other.

use perception_core::Point;
use rustc_hash::FxHashMap;

/// The side of a cube in metres. A point is judged by its own cube and the 26 around it.
const CUBE: f32 = 0.6;
/// Recognised clutter counts this many times as much as new points.
const CLUTTER_WEIGHT: i32 = 2;

/// For one scan, the new points in each cube less the recognised clutter.
#[derive(Clone, Debug, Default)]
pub(super) struct Commotion {
    cubes: FxHashMap<[i32; 3], Cube>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cube {
    balance: i32,
    is_object: Option<bool>,
}

fn cube_of(point: Point) -> [i32; 3] {
    // Shifted so that truncation is the floor within 10 km.
    point.map(|value| (value * (1.0 / CUBE) + 16_384.0) as i32)
}

impl Commotion {
    pub fn clear(&mut self) {
        self.cubes.clear();
    }

    pub fn add_new(&mut self, point: Point) {
        self.cubes.entry(cube_of(point)).or_default().balance += 1;
    }

    pub fn add_clutter(&mut self, point: Point) {
        self.cubes.entry(cube_of(point)).or_default().balance -= CLUTTER_WEIGHT;
    }

    /// Whether new points outweigh the clutter around `point`.
    pub fn is_object(&mut self, point: Point) -> bool {
        let own @ [x, y, z] = cube_of(point);
        if let Some(verdict) = self.cubes.get(&own).and_then(|cube| cube.is_object) {
            return verdict;
        }
        let around = (0..27).map(|step| {
            [
                x.wrapping_add(step % 3 - 1),
                y.wrapping_add(step / 3 % 3 - 1),
                z.wrapping_add(step / 9 - 1),
            ]
        });
        let balance: i32 =
            around.filter_map(|cube| self.cubes.get(&cube)).map(|cube| cube.balance).sum();
        *self.cubes.entry(own).or_default().is_object.insert(balance > 0)
    }
}
