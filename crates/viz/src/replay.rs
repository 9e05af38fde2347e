use perception_core::nalgebra::Vector3;
use perception_core::{Event, Origin, Point, Scan, Timestamp, Track, is_finite};

use crate::backdrop::Backdrop;
use crate::film::Film;
use crate::site::Site;
use crate::timeline::{Sighting, Timeline};
use crate::trails::Trails;

/// What there is to show of one frame.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub(crate) time: Timestamp,
    pub(crate) points: &'a [Point],
    pub(crate) origin: Origin,
    pub(crate) foreground: &'a [u32],
    pub(crate) tracks: &'a [Track],
    events: &'a [Event],
}

impl<'a> Moment<'a> {
    /// A scan, which may be empty, and the tracks in the source's coordinates.
    pub fn new(scan: &Scan<'a>, tracks: &'a [Track]) -> Self {
        let origin = Origin::default();
        Self { time: scan.time, points: scan.points, origin, foreground: &[], events: &[], tracks }
    }

    /// Says what the scan's points are measured from, if not from (0, 0, 0): the cloud's origin.
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Says which points move, by index. They are shown frame by frame; the rest make one still backdrop.
    pub fn with_foreground(self, foreground: &'a [u32]) -> Self {
        Self { foreground, ..self }
    }

    /// Says what the frame raised. Events are listed, and give zones and lines their numbers.
    pub fn with_events(self, events: &'a [Event]) -> Self {
        Self { events, ..self }
    }

    /// A place near what it holds, if it holds anything.
    fn place(&self) -> Option<Vector3<f64>> {
        let of_points =
            self.points.iter().any(|&point| is_finite(point)).then(|| self.origin.position());
        let mut of_tracks = self.tracks.iter().filter(|track| track.shape.is_finite());
        let of_points = of_points.filter(|place| is_finite(place.cast().into()));
        of_points.or_else(|| Some(of_tracks.next()?.shape.center))
    }
}

/// Takes a recording frame by frame, in bounded memory, and makes a page and a picture of it.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) title: String,
    /// Everything is stored relative to this place, so that map coordinates fit in few bits.
    pub(crate) anchor: Option<Vector3<f64>>,
    pub(crate) sensor: Option<Vector3<f64>>,
    last_time: Option<Timestamp>,
    pub(crate) seconds: f64,
    pub(crate) backdrop: Backdrop,
    pub(crate) timeline: Timeline,
    pub(crate) trails: Trails,
    pub(crate) site: Site,
    pub(crate) film: Film,
}

impl Replay {
    /// An empty replay. The title may be any text, such as the recording's name.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            anchor: None,
            sensor: None,
            last_time: None,
            seconds: 0.0,
            backdrop: Backdrop::default(),
            timeline: Timeline::default(),
            trails: Trails::default(),
            site: Site::default(),
            film: Film::default(),
        }
    }

    /// Adds events to the latest frame, such as those that end a recording.
    pub fn push_events(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.site.push(self.seconds, &event.kind));
    }

    /// Adds the next frame. What cannot be drawn, such as a NaN, is left out, and where the clock
    /// jumps back the replay's own time stands still.
    pub fn push(&mut self, moment: &Moment) {
        let previous = self.last_time.replace(moment.time).unwrap_or(moment.time);
        self.seconds += moment.time.seconds_since(previous).max(0.0);
        self.anchor = self.anchor.or_else(|| moment.place());
        let anchor = self.anchor.unwrap_or_default();
        if let (Origin::Sensor(sensor), [_, ..]) = (moment.origin, moment.points) {
            self.sensor = Some(sensor - anchor);
        }
        self.backdrop.push(moment, moment.origin.position() - anchor);
        self.timeline.push(moment, self.seconds, anchor);
        Sighting::all(moment, anchor).for_each(|sighting| self.trails.push(sighting));
        self.push_events(moment.events);
    }
}
