use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What an object is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Class {
    /// A person on foot.
    Pedestrian,
    /// A bicycle or motorcycle with its rider.
    Cyclist,
    /// A car, van or truck.
    Car,
    /// A four-legged animal.
    Animal,
    /// Known to be none of the above.
    Other,
    /// Not decided.
    #[default]
    Unknown,
    /// A class of the user's own or of a data set, such as `forklift` or KITTI's `Van`.
    /// Make it with [`Class::from_name`], so that a built-in name never ends up here.
    Custom(Arc<str>),
}

impl Class {
    /// Every class but [`Custom`](Self::Custom).
    pub const BUILT_IN: [Self; 6] =
        [Self::Pedestrian, Self::Cyclist, Self::Car, Self::Animal, Self::Other, Self::Unknown];

    /// The built-in class of that name in any letter case, or else a custom one spelt as given.
    pub fn from_name(name: &str) -> Self {
        (Self::BUILT_IN.into_iter())
            .find(|class| class.name().eq_ignore_ascii_case(name))
            .unwrap_or_else(|| Self::Custom(name.into()))
    }

    /// The name used in files: lower case for the built-in classes.
    pub fn name(&self) -> &str {
        match self {
            Self::Pedestrian => "pedestrian",
            Self::Cyclist => "cyclist",
            Self::Car => "car",
            Self::Animal => "animal",
            Self::Other => "other",
            Self::Unknown => "unknown",
            Self::Custom(name) => name,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<String> for Class {
    fn from(name: String) -> Self {
        Self::from_name(&name)
    }
}

impl From<Class> for String {
    fn from(class: Class) -> Self {
        class.name().to_owned()
    }
}

/// A classifier's answer for one object. Empty when it has no opinion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassScores {
    /// Each class considered, with its probability.
    pub probabilities: Vec<(Class, f32)>,
}

impl ClassScores {
    /// The most probable class and its probability.
    pub fn best(&self) -> Option<&(Class, f32)> {
        self.probabilities.iter().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl FromIterator<(Class, f32)> for ClassScores {
    fn from_iter<I: IntoIterator<Item = (Class, f32)>>(probabilities: I) -> Self {
        Self { probabilities: probabilities.into_iter().collect() }
    }
}

/// Weight gathered for each class over a track's life, so that one odd frame does not change its label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassEvidence {
    weights: Vec<(Class, f32)>,
}

impl ClassEvidence {
    /// Adds `weight` for `class`. `Unknown`, and a weight that is not a positive number, say nothing.
    pub fn add(&mut self, class: &Class, weight: f32) {
        if *class == Class::Unknown || !(weight.is_finite() && weight > 0.0) {
            return;
        }
        match self.weights.iter_mut().find(|(known, _)| known == class) {
            Some((_, total)) => *total += weight,
            None => self.weights.push((class.clone(), weight)),
        }
    }

    /// Scales all that was gathered by `factor`, so that newer evidence counts for more.
    pub fn fade(&mut self, factor: f32) {
        self.weights.iter_mut().for_each(|(_, weight)| *weight *= factor);
    }

    /// The weight gathered for `class`.
    pub fn weight(&self, class: &Class) -> f32 {
        self.weights.iter().find(|(known, _)| known == class).map_or(0.0, |(_, weight)| *weight)
    }

    /// The weight gathered for all classes.
    pub fn total(&self) -> f32 {
        self.weights.iter().map(|(_, weight)| weight).sum()
    }

    /// The class with the most weight, the earliest seen on a tie; `Unknown` before any evidence.
    pub fn leader(&self) -> &Class {
        let heaviest = self.weights.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        heaviest.map_or(&Class::Unknown, |(class, _)| class)
    }
}
