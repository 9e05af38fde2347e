//! Zones, counting lines, the sensor's health, and the events that they raise.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Class, Timestamp, TrackId};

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

/// The state of a sensor. Unless it is `Ready`, an absence of tracks says nothing about the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// The background is not known yet.
    Learning,
    /// Its tracks can be trusted.
    #[default]
    Ready,
    /// It no longer points where it did.
    Moved,
    /// Something covers it.
    Blocked,
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Learning => "learning",
            Self::Ready => "ready",
            Self::Moved => "moved",
            Self::Blocked => "blocked",
        })
    }
}

/// Why an object is no longer in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Departure {
    /// It was seen outside.
    Exited,
    /// Its track ended inside.
    Lost,
    /// It turned out to be of a class that the zone does not report.
    Reclassified,
}

/// One object's passage over a counting line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    /// The line's name.
    pub line: String,
    /// Who crossed.
    pub id: TrackId,
    /// What it is counted as.
    pub class: Class,
    /// Which way it went.
    pub direction: Direction,
    /// Seconds from the moment it was first seen over the line to the event.
    pub ago: f64,
}

/// Something that happened on the site, or to its sensor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The time of the frame that raised it.
    pub time: Timestamp,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// An object has been in a zone for its minimum dwell: the alarm.
    Enter {
        /// The zone's name.
        zone: String,
        /// Who entered.
        id: TrackId,
        /// What it is.
        class: Class,
    },
    /// An object that entered a zone is in it no longer.
    Leave {
        /// The zone's name.
        zone: String,
        /// Who left.
        id: TrackId,
        /// What it is.
        class: Class,
        /// Seconds from its first sighting inside to its last.
        dwell: f64,
        /// How the visit ended.
        cause: Departure,
    },
    /// The number of objects in a zone has changed.
    Occupancy {
        /// The zone's name.
        zone: String,
        /// `None` while the sensor cannot tell.
        count: Option<usize>,
    },
    /// A line's count has gone up by one.
    Cross(Crossing),
    /// An earlier `Cross` is taken back, because the object turned out to be of another class.
    Retract(Crossing),
    /// The sensor's health has changed.
    Health {
        /// What it is now.
        state: Health,
    },
    /// The scene has been learned again after the sensor moved.
    Realigned {
        /// How far it had turned, in radians, which tracks are corrected for. `None` if the scene was not
        /// recognised: tracks then no longer line up with zones and lines.
        angle: Option<f64>,
    },
    /// A live sensor has stopped sending.
    Silent {
        /// For how long so far.
        seconds: f64,
    },
    /// Frames that were due did not come.
    FramesMissing {
        /// The time lost.
        seconds: f64,
    },
}

/// A line for a person to read.
impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enter { zone, id, class } => write!(f, "{class} {id} entered {zone}"),
            Self::Leave { zone, id, class, dwell, cause } => {
                let verb = match cause {
                    Departure::Exited => "left",
                    Departure::Lost => "was lost in",
                    Departure::Reclassified => "no longer counts in",
                };
                write!(f, "{class} {id} {verb} {zone} after {dwell:.1} s")
            }
            Self::Occupancy { zone, count: Some(count) } => write!(f, "{count} in {zone}"),
            Self::Occupancy { zone, count: None } => write!(f, "{zone} is not watched"),
            Self::Cross(Crossing { line, id, class, direction, .. }) => {
                write!(f, "{class} {id} crossed {line} to the {direction}")
            }
            Self::Retract(Crossing { line, id, class, .. }) => {
                write!(f, "{id} no longer counts as {class} at {line}")
            }
            Self::Health { state } => write!(f, "the sensor is {state}"),
            Self::Realigned { angle: Some(angle) } => {
                write!(f, "a turn of {:.1} degrees is corrected for", angle.to_degrees())
            }
            Self::Realigned { angle: None } => {
                write!(f, "the scene is not recognised: check the mount")
            }
            Self::Silent { seconds } => write!(f, "the sensor has been silent for {seconds:.0} s"),
            Self::FramesMissing { seconds } => write!(f, "{seconds:.1} s of frames are missing"),
        }
    }
}

/// How many objects of one class have crossed one line one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCount {
    /// The line's name.
    pub line: String,
    /// What crossed.
    pub class: Class,
    /// Which way.
    pub direction: Direction,
    /// How many.
    pub count: u64,
}
