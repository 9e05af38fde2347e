//! The sensor's health, and the events that it and a site's zones and lines raise.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Class, Direction, Timestamp, TrackId};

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
