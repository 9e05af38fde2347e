//! A yard small enough to scan thousands of times: ground, a wall with sky above it, and boards.

use pc_filter::{Box3, Filter, Point, Prediction, Scan, Timestamp};
use perception_core::TrackId;

pub const GROUND: f32 = -3.0;

/// An upright board across the x axis.
#[derive(Clone, Copy)]
pub struct Board {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

const WALL: Board = Board { x: 25.0, y: 0.0, width: 60.0, height: 3.0 };

impl Board {
    pub fn person(x: f32, y: f32) -> Self {
        Self { x, y, width: 0.5, height: 1.8 }
    }

    pub fn holds(&self, [x, y, z]: Point) -> bool {
        (x - self.x).abs() < 1e-3
            && (y - self.y).abs() <= self.width / 2.0
            && z <= GROUND + self.height
    }

    pub fn tracked(&self, travelled: f64) -> Prediction {
        let center = [self.x, self.y, GROUND + self.height / 2.0].map(f64::from);
        let shape = Box3::new(center, [0.3, self.width, self.height].map(f64::from), 0.0);
        Prediction { id: Some(TrackId(1)), travelled, ..Prediction::new(shape) }
    }
}

/// 32 beams over 40 degrees of azimuth, from a sensor that leans forward by `pitch`.
pub fn sweep(boards: &[Board], pitch: f32) -> Vec<Point> {
    let directions = (0..32).flat_map(|beam| {
        (0..160).map(move |column| (beam as f32 * 0.9 - 20.0, column as f32 * 0.25 - 20.0))
    });
    let cast = |(elevation, azimuth): (f32, f32)| {
        let (elevation, azimuth) = (elevation.to_radians(), azimuth.to_radians());
        let [x, y, z] =
            [elevation.cos() * azimuth.cos(), elevation.cos() * azimuth.sin(), elevation.sin()];
        let ray = [x * pitch.cos() + z * pitch.sin(), y, z * pitch.cos() - x * pitch.sin()];
        let hits = boards.iter().chain([&WALL]).map(|board| (board, board.x / ray[0]));
        let hits = hits
            .filter(|(board, range)| board.holds(ray.map(|v| v * range)))
            .map(|(_, range)| range);
        let range = hits.chain((ray[2] < 0.0).then(|| GROUND / ray[2])).reduce(f32::min)?;
        Some([x, y, z].map(|v| v * range))
    };
    directions.filter_map(cast).collect()
}

/// Feeds a filter at 10 Hz.
pub struct Watch<F> {
    pub filter: F,
    frame: u32,
}

impl<F: Filter> Watch<F> {
    pub fn new(filter: F) -> Self {
        Self { filter, frame: 0 }
    }

    /// Shows the same points for `seconds`, and returns the last foreground.
    pub fn show(&mut self, points: &[Point], predicted: &[Prediction], seconds: f64) -> Vec<Point> {
        let mut kept = Vec::new();
        for _ in 0..(seconds * 10.0).round() as u32 {
            let scan = Scan::new(points, Timestamp::from_seconds(f64::from(self.frame) / 10.0));
            kept = self.filter.filter(&scan, predicted).unwrap();
            self.frame += 1;
        }
        kept.iter().map(|&index| points[index as usize]).collect()
    }

    /// The share of the points on `board` that are kept after `seconds`. No other point may be.
    pub fn share_of(&mut self, board: Board, predicted: &[Prediction], seconds: f64) -> f64 {
        let points = sweep(&[board], 0.0);
        let kept = self.show(&points, predicted, seconds);
        assert!(kept.iter().all(|point| board.holds(*point)), "background was kept");
        kept.len() as f64 / points.iter().filter(|point| board.holds(**point)).count() as f64
    }
}
