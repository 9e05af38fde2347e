/// Red, green and blue, from 0 to 1.
pub(crate) type Colour = [f32; 3];

/// What a solid is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    /// Scatters light evenly: skin, bark, rubber, concrete.
    Matt,
    /// Matt, with folds and a weave.
    Cloth,
    /// Mirrors most of a beam away unless it arrives square on.
    Gloss,
    /// Glossy, and lets most beams through.
    Glass,
    /// A beam gets about this many metres in before it meets a leaf.
    Foliage(f32),
    /// Stops this share of the beams: wire netting, spokes.
    Mesh(f32),
    /// A wall with windows.
    Facade,
}

/// How a solid looks to a camera and to a LiDAR.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub finish: Finish,
    pub colour: Colour,
    /// The share of a laser's light that comes back, from 0 to 1.
    pub reflectivity: f32,
}

impl Surface {
    pub const RUBBER: Self = Self::new(Finish::Matt, [0.09; 3], 0.05);
    pub const STEEL: Self = Self::new(Finish::Matt, [0.5, 0.52, 0.55], 0.35);
    pub const CONCRETE: Self = Self::new(Finish::Matt, [0.6, 0.58, 0.55], 0.3);
    pub const BARK: Self = Self::new(Finish::Matt, [0.33, 0.25, 0.18], 0.3);
    pub const GLASS: Self = Self::new(Finish::Glass, [0.14, 0.18, 0.22], 0.04);
    /// Signs, lamps and number plates, which send the beam straight back.
    pub const REFLECTOR: Self = Self::new(Finish::Matt, [0.85, 0.85, 0.8], 1.0);

    pub const fn new(finish: Finish, colour: Colour, reflectivity: f32) -> Self {
        Self { finish, colour, reflectivity }
    }

    /// Whether some beams get past it.
    pub fn is_porous(&self) -> bool {
        matches!(self.finish, Finish::Glass | Finish::Foliage(_) | Finish::Mesh(_))
    }
}
