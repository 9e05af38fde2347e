//! One run of the LiDAR pipeline, with the files that it writes.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use indicatif::ProgressBar;
use perception::io::Recording;
use perception::labelling::ObjectExporter;
use perception::lidar::{LidarError, LidarOutput};
use perception::site::write_state;
use perception::{Event, EventKind, Frame, LidarPipeline, Timestamp};
use serde_json::json;

use super::Args;
use crate::context::Context;
use crate::outputs::Outputs;
use crate::report::Report;

/// Seconds of recording between saves of the state.
const SAVE_EVERY: f64 = 60.0;
/// A frame up to this many seconds behind the latest is late. Further back, the clock was reset.
const LATE: f64 = 2.0;
/// A live sensor is reported silent after this many seconds, and again after each `SILENCE[1]` more.
const SILENCE: [f64; 2] = [2.0, 60.0];

pub struct Run {
    pipeline: LidarPipeline,
    outputs: Outputs,
    exporter: Option<ObjectExporter>,
    state: Option<PathBuf>,
    saved: Option<Timestamp>,
    stale_frames: u64,
}

impl Run {
    pub fn new(
        pipeline: LidarPipeline,
        title: &str,
        args: &Args,
        context: &Context,
    ) -> Result<Self> {
        let exporter = args.export_objects.as_ref().map(ObjectExporter::create).transpose()?;
        let (folder, site) = (context.output_folder(&args.out)?, pipeline.monitor().settings());
        let resumed = args.state.as_ref().map(|_| pipeline.frames());
        let outputs = Outputs::new(folder, title, site, resumed, args.stream)?;
        Ok(Self {
            pipeline,
            outputs,
            exporter,
            state: args.state.clone(),
            saved: None,
            stale_frames: 0,
        })
    }

    /// Takes every frame of `recording`; those without times of their own come at `rate`.
    pub fn follow(
        &mut self,
        recording: &mut Recording,
        rate: f64,
        progress: &ProgressBar,
    ) -> Result<()> {
        let has_times = recording.has_times();
        // A recording that is given again after a restart is skipped up to where the state was saved.
        let mut is_catching_up = !recording.is_live();
        while let Some(mut frame) = self.next_frame(recording)? {
            progress.inc(1);
            if !has_times {
                frame.time =
                    self.pipeline.latest().map_or(frame.time, |latest| latest.after(1.0 / rate));
            }
            match self.pipeline.latest().map(|latest| latest.seconds_since(frame.time)) {
                Some(behind) if behind >= 0.0 && (behind <= LATE || is_catching_up) => {
                    self.stale_frames += 1;
                    continue;
                }
                Some(behind) if behind > LATE => {
                    self.outputs.write_events(&self.pipeline.finish())?
                }
                _ => {}
            }
            is_catching_up = false;
            self.take(&frame).with_context(|| format!("frame {}", frame.name))?;
        }
        Ok(())
    }

    fn next_frame(&mut self, recording: &mut Recording) -> Result<Option<Frame>> {
        let (mut seconds, mut patience) = (0.0, SILENCE[0]);
        while !recording.wait(Duration::from_secs_f64(patience)) {
            (seconds, patience) = (seconds + patience, SILENCE[1]);
            let kind = EventKind::Silent { seconds };
            eprintln!("warning: {kind}");
            if let Some(latest) = self.pipeline.latest() {
                self.outputs.write_events(&[Event { time: latest.after(seconds), kind }])?;
            }
        }
        Ok(recording.next().transpose()?)
    }

    pub fn take(&mut self, frame: &Frame) -> Result<LidarOutput> {
        let number = self.pipeline.frames();
        let output = self.pipeline.process(frame).map_err(|error| match error {
            LidarError::SensorPosition(cause) => anyhow!("{cause}; give --sensor-position X,Y,Z"),
            other => other.into(),
        })?;
        self.outputs.write(frame.time, output.health(), output.tracks(), output.events())?;
        self.outputs.replay.push(&self.pipeline.moment(frame, &output));
        if let Some(exporter) = &mut self.exporter {
            exporter.write(
                number as usize,
                &output.objects(),
                output.clusters(),
                output.tracks(),
            )?;
        }
        // The first frame is saved too, so that a path that cannot be written shows at once.
        if self.saved.is_none_or(|saved| frame.time.seconds_since(saved).abs() >= SAVE_EVERY) {
            self.save()?;
        }
        Ok(output)
    }

    fn save(&mut self) -> Result<()> {
        self.saved = self.pipeline.latest();
        let Some(path) = &self.state else { return Ok(()) };
        // The files must never be behind the state, or a power loss would leave a gap in them.
        self.outputs.sync()?;
        Ok(write_state(path, &self.pipeline.snapshot().map_err(anyhow::Error::from_boxed)?)?)
    }

    /// Finishes the files, also when `outcome` is the error that ended the run.
    pub fn finish(mut self, outcome: Result<()>) -> Result<Report> {
        // With a state, visits stay open for the next run to carry on.
        let closed = match self.state {
            Some(_) if self.saved.is_none() => Ok(()),
            Some(_) => self.save(),
            None => self.outputs.write_events(&self.pipeline.finish()),
        };
        let report = self.outputs.finish(outcome.and(closed), self.pipeline.monitor())?;
        let stale = self.stale_frames;
        let note = if stale > 0 {
            format!("{stale} frames were no later than one already taken, and were skipped")
        } else {
            String::new()
        };
        Ok(report.with("stale_frames", json!(stale), note).with_times(self.pipeline.times()))
    }
}
