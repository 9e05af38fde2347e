//! The pace and size by which stages tell road users apart before they have a label.

/// People on foot do not keep this pace, in m/s, for long or while close together.
pub const DRIVING_SPEED: f64 = 2.5;
/// A footprint longer or wider than this, in metres, is more than a bicycle or motorcycle with its rider.
pub const RIDER: [f64; 2] = [2.55, 1.25];
/// A large car's length and width.
pub const LARGE_CAR: [f64; 2] = [5.8, 2.4];
/// Those of the largest road vehicle.
pub const BUS: [f64; 2] = [19.0, 3.0];
