//! The files that a pipeline's run leaves in its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use perception::io::{camera, json_lines, tracks_csv, write_file};
use perception::scene_events::{Monitor, Settings};
use perception::viz::Replay;
use perception::{Class, Event, Health, Timestamp, Track, TrackId};
use serde_json::json;

use crate::earlier::Earlier;
use crate::report::Report;

/// A track unreported for this many seconds is counted and forgotten, which keeps memory flat.
const GONE_AFTER: f64 = 600.0;
pub const TRACKS: &str = "tracks.csv";
const EVENTS: &str = "events.jsonl";
const REPLAY: &str = "replay.html";
const OVERVIEW: &str = "overview.png";

/// The replay gets passed around, so its title leaves out the folders above the input.
pub fn title_of(input: &Path) -> String {
    input.file_name().unwrap_or(input.as_os_str()).to_string_lossy().into_owned()
}

pub struct Outputs {
    pub replay: Replay,
    folder: PathBuf,
    tracks: tracks_csv::Writer,
    events: json_lines::Writer,
    stream: Option<json_lines::Writer>,
    earlier: Earlier,
    has_state: bool,
    first_frame: u64,
    next_frame: u64,
    health: Health,
    recent: BTreeMap<TrackId, (Timestamp, Class)>,
    gone: BTreeMap<Class, u64>,
}

impl Outputs {
    /// `saved_frames` is for a run with a state: how many frames that holds. After any, the run adds to
    /// the tracks and events that are there.
    pub fn new(
        folder: &Path,
        title: &str,
        site: &Settings,
        saved_frames: Option<u64>,
        stream: bool,
    ) -> Result<Self> {
        let (tracks, events) = (folder.join(TRACKS), folder.join(EVENTS));
        let first_frame = saved_frames.unwrap_or(0);
        let (tracks, events) = match first_frame {
            0 => (tracks_csv::Writer::create(tracks), json_lines::Writer::create(events)),
            _ => (
                tracks_csv::Writer::resume(tracks, first_frame)?,
                json_lines::Writer::resume(events, first_frame)?,
            ),
        };
        let mut replay = Replay::new(title);
        replay.set_site(&site.zones, &site.lines, &site.exclusions);
        Ok(Self {
            replay,
            folder: folder.to_owned(),
            tracks,
            events,
            stream: stream.then(|| json_lines::Writer::new(std::io::stdout(), "standard output")),
            earlier: Earlier::default(),
            has_state: saved_frames.is_some(),
            first_frame,
            next_frame: first_frame,
            health: Health::Learning,
            recent: BTreeMap::new(),
            gone: BTreeMap::new(),
        })
    }

    /// Takes the next frame. The replay is the caller's to feed.
    pub fn write(
        &mut self,
        time: Timestamp,
        health: Health,
        tracks: &[Track],
        events: &[Event],
    ) -> Result<()> {
        let frame = self.next_frame;
        if frame == 0 {
            self.earlier = Earlier::set_aside(
                [TRACKS, EVENTS, REPLAY, OVERVIEW].map(|name| self.folder.join(name)),
            )?;
        }
        (self.next_frame, self.health) = (frame + 1, health);
        self.recent.extend(tracks.iter().map(|track| (track.id, (time, track.class.clone()))));
        for (_, (_, class)) in
            self.recent.extract_if(.., |_, (seen, _)| time.seconds_since(*seen).abs() > GONE_AFTER)
        {
            *self.gone.entry(class).or_default() += 1;
        }
        self.tracks.write(frame, time, tracks)?;
        self.events.events(frame, events)?;
        self.stream
            .as_mut()
            .map(|stream| stream.tracks(frame, time, health, tracks))
            .transpose()?;
        Ok(())
    }

    /// Adds events to the latest frame, if there has been one.
    pub fn write_events(&mut self, events: &[Event]) -> Result<()> {
        if let Some(frame) = self.next_frame.checked_sub(1) {
            self.replay.push_events(events);
            self.events.events(frame, events)?;
        }
        Ok(())
    }

    /// Waits until the tracks and events so far would outlast a power loss.
    pub fn sync(&self) -> Result<()> {
        Ok(self.tracks.sync().and(self.events.sync())?)
    }

    /// Finishes the files with what there is, and then passes on the error of `outcome`, if any.
    /// Only a run that succeeds does away with earlier files.
    pub fn finish(mut self, outcome: Result<()>, monitor: &Monitor) -> Result<Report> {
        let frames = self.next_frame - self.first_frame;
        let page = self.folder.join(REPLAY);
        let written = || {
            write_file(&page, |file| self.replay.write_html(file))?;
            Ok(camera::write_rgb(self.folder.join(OVERVIEW), self.replay.overview().view())?)
        };
        let outcome = outcome.and(if frames > 0 { written() } else { Ok(()) });
        drop((self.tracks, self.events));
        let tidied = match outcome {
            Ok(()) => self.earlier.discard(),
            // The next run goes on from the state, and must find this one's files.
            Err(_) if self.has_state => Ok(()),
            Err(_) => self.earlier.restore(),
        };
        outcome.and(tidied)?;

        self.recent.into_values().for_each(|(_, class)| *self.gone.entry(class).or_default() += 1);
        let (classes, counts, health) = (self.gone, monitor.counts(), self.health);
        let tracks: u64 = classes.values().sum();
        let mut lines = vec![format!("{tracks} tracks in {frames} frames")];
        lines.extend(
            classes
                .iter()
                .map(|(class, count)| format!("  {count} {}", class.name().escape_debug())),
        );
        lines.extend(counts.iter().map(|total| {
            let (line, class) = (total.line.escape_debug(), total.class.name().escape_debug());
            format!("{line}: {} {class} to the {}", total.count, total.direction)
        }));
        if frames > 0 {
            lines.extend(
                (health != Health::Ready).then(|| format!("At the end the sensor was {health}")),
            );
            lines.push(format!(
                "Replay: {} (tracks.csv, events.jsonl and overview.png are beside it)",
                page.display()
            ));
        }
        let json = json!({
            "frames": frames, "tracks": tracks, "classes": classes, "counts": counts, "health": health,
            "replay": page.display().to_string(),
        });
        Ok(Report::new(lines.join("\n"), json))
    }
}
