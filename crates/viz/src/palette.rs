//! The colours that the page and the picture share.

use perception_core::Class;

pub(crate) type Colour = [u8; 3];

pub(crate) const BACKGROUND: Colour = [13, 17, 23];
pub(crate) const FOREGROUND_POINTS: Colour = [240, 244, 250];
/// What stands still is shaded from the first colour at the ground to the second at the top.
pub(crate) const BACKDROP: [Colour; 2] = [[52, 68, 93], [126, 152, 178]];
pub(crate) const ZONE: Colour = [86, 211, 200];
pub(crate) const LINE: Colour = [255, 214, 102];
pub(crate) const EXCLUSION: Colour = [125, 133, 144];
/// An occupied zone, or a sensor in trouble.
pub(crate) const ALERT: Colour = [255, 99, 99];
pub(crate) const UNWATCHED: Colour = [170, 178, 189];

/// The colour of a class, as red, green and blue. A custom class's follows from its name.
pub fn class_colour(class: &Class) -> [u8; 3] {
    const SPARE: [Colour; 4] = [[255, 121, 108], [148, 226, 213], [190, 214, 96], [224, 176, 136]];
    match class {
        Class::Pedestrian => [255, 166, 43],
        Class::Cyclist => [62, 220, 151],
        Class::Car => [77, 178, 255],
        Class::Animal => [247, 129, 191],
        Class::Other => [178, 156, 255],
        Class::Unknown => [240, 228, 110],
        Class::Custom(name) => SPARE[name.bytes().map(usize::from).sum::<usize>() % SPARE.len()],
    }
}
