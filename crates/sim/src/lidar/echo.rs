use crate::geometry::{Finish, Solid, Vec3};

/// The reflectivity that a sensor just detects at its greatest range; data sheets quote 10%.
const FAINTEST: f32 = 0.1;

/// The light that comes back from `solid` at `distance` along `direction`, as a multiple of the
/// least that a sensor of `max_range` detects. Below 1, it serves as the chance of a return.
#[inline]
pub(crate) fn echo_strength(solid: &Solid, direction: Vec3, distance: f32, max_range: f32) -> f32 {
    let share = match solid.surface.finish {
        Finish::Gloss | Finish::Glass => squareness(solid, direction, distance).powi(2),
        _ => 1.0,
    };
    share * solid.surface.reflectivity * (max_range / distance).powi(2) / FAINTEST
}

/// The cosine of the angle of incidence.
fn squareness(solid: &Solid, direction: Vec3, distance: f32) -> f32 {
    let inverse = solid.inverse();
    let point = inverse * (direction * distance - solid.place.shift);
    inverse.tr_mul(&solid.form.normal(point)).normalize().dot(&direction)
}
