use perception_core::Track;

/// What part a true object plays in the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It must be found.
    #[default]
    Scored,
    /// It need not be found, and a result that matches it is neither right nor wrong.
    Ignored,
    /// It need not be found, and it excuses nothing: a result that fits it better than any
    /// ignored object stays in the score. MOTChallenge treats cars and occluders so.
    Bystander,
}

/// A true object in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Truth<Shape> {
    /// Who it is.
    pub id: u64,
    /// Where it is.
    pub shape: Shape,
    /// Whether it counts.
    pub role: Role,
}

impl<Shape> Truth<Shape> {
    /// An object that must be found.
    pub fn new(id: u64, shape: Shape) -> Self {
        Self { id, shape, role: Role::Scored }
    }

    /// The same object, [ignored](Role::Ignored) if `ignored` is true.
    pub fn ignored_if(self, ignored: bool) -> Self {
        Self { role: if ignored { Role::Ignored } else { self.role }, ..self }
    }
}

/// A tracker's answer for one object in one frame: a [`Track`], or a pair of an id and a shape.
pub trait Tracked<Shape> {
    /// The track's id.
    fn id(&self) -> u64;
    /// Where the object is said to be.
    fn shape(&self) -> &Shape;
}

impl<Shape> Tracked<Shape> for Track<Shape> {
    fn id(&self) -> u64 {
        self.id.0
    }

    fn shape(&self) -> &Shape {
        &self.shape
    }
}

impl<Shape> Tracked<Shape> for (u64, Shape) {
    fn id(&self) -> u64 {
        self.0
    }

    fn shape(&self) -> &Shape {
        &self.1
    }
}
