//! The zones and counting lines of a site.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Class;

/// An area of the site in which objects are reported. Places are in the tracks' coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    /// What events call it.
    pub name: String,
    /// The corners seen from above, in order, either way round.
    pub polygon: Vec<[f64; 2]>,
    /// The lowest and highest z. An object counts if any of its height lies between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<[f64; 2]>,
    /// The classes to report. If there are none, everything is.
    #[serde(default)]
    pub classes: Vec<Class>,
    /// Seconds for which an object must stay before it is reported.
    #[serde(default)]
    pub min_dwell: f64,
    /// Metres that an object must go past the edge to have left.
    #[serde(default = "default_hysteresis")]
    pub hysteresis: f64,
}

/// More than a standing object's centre wanders, and less than a stride.
fn default_hysteresis() -> f64 {
    0.5
}

impl Zone {
    /// A zone that reports everything at once, at any height.
    pub fn new(name: impl Into<String>, polygon: impl Into<Vec<[f64; 2]>>) -> Self {
        Self {
            name: name.into(),
            polygon: polygon.into(),
            height: None,
            classes: Vec::new(),
            min_dwell: 0.0,
            hysteresis: default_hysteresis(),
        }
    }
}

/// An area in which objects are in no zone and cross no line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusion {
    /// What messages and pictures call it.
    pub name: String,
    /// The corners seen from above, in order, either way round.
    pub polygon: Vec<[f64; 2]>,
    /// The lowest and highest z. An object is excluded if its centre lies between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<[f64; 2]>,
}

/// A line on the ground across which objects are counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountingLine {
    /// What events call it.
    pub name: String,
    /// One end.
    pub from: [f64; 2],
    /// The other end.
    pub to: [f64; 2],
    /// The only direction to count. Without one, each is counted apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// The classes to count. If there are none, everything is.
    #[serde(default)]
    pub classes: Vec<Class>,
    /// Metres that an object must go past the line to have crossed it.
    #[serde(default = "default_hysteresis")]
    pub hysteresis: f64,
}

impl CountingLine {
    /// A line that counts everything, both ways.
    pub fn new(name: impl Into<String>, from: [f64; 2], to: [f64; 2]) -> Self {
        let hysteresis = default_hysteresis();
        Self { name: name.into(), from, to, direction: None, classes: Vec::new(), hysteresis }
    }
}

/// The side that an object crosses to, for someone who stands at a line's `from` and faces its `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From their right to their left.
    Left,
    /// From their left to their right.
    Right,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Left { "left" } else { "right" })
    }
}
