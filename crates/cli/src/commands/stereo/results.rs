//! The files of a stereo run, and its score if there is a truth.

use std::path::Path;

use anyhow::Result;
use perception::camera::{RenderedScore, RenderedTruth, StereoOutput, StereoPipeline};
use perception::io::kitti;
use perception::metrics::Summary;
use perception::stereo_geom::StereoCloud;
use perception::viz::{Moment, Thumbnail};
use perception::{Camera, ImageBox, Origin, Point, Scan};
use serde_json::json;

use super::footage::Frame;
use crate::outputs::Outputs;
use crate::report::Report;

pub const KITTI: &str = "kitti.txt";
/// The replay's cloud takes about this many of an image's columns, out to this many metres.
const CLOUD_EXTENT: (usize, f64) = (250, 40.0);
/// Its points are this high above the ground, so that the top view shows neither road nor treetops.
const CLOUD_HEIGHTS: std::ops::Range<f64> = 0.25..2.5;

/// What is needed of a frame to write its tracks.
struct Scene {
    index: u64,
    camera: Camera,
    bounds: ImageBox,
    /// Measured from the camera, along the world's axes.
    points: Vec<Point>,
    truth: Option<RenderedTruth>,
}

pub struct Results {
    outputs: Outputs,
    kitti: kitti::Writer,
    score: Option<RenderedScore>,
    /// Offline, the frames wait here for their repaired tracks.
    waiting: Option<Vec<(Scene, Thumbnail)>>,
}

impl Results {
    pub fn create(
        folder: &Path,
        title: &str,
        pipeline: &StereoPipeline,
        offline: bool,
    ) -> Result<Self> {
        Ok(Self {
            outputs: Outputs::new(folder, title, pipeline.monitor().settings(), None, false)?,
            kitti: kitti::Writer::create(folder.join(KITTI))?,
            score: None,
            waiting: offline.then(Vec::new),
        })
    }

    /// Takes the frame that `pipeline` has just processed.
    pub fn push(
        &mut self,
        frame: Frame,
        pipeline: &StereoPipeline,
        output: &StereoOutput,
    ) -> Result<()> {
        let (Frame { index, truth, left, .. }, pose) = (frame, output.pose());
        let (image, rig) = (output.rectified().unwrap_or(&left), pipeline.rig());
        let cloud = StereoCloud::new(
            rig,
            pipeline.disparity(),
            image.width() / CLOUD_EXTENT.0,
            CLOUD_EXTENT.1,
        );
        let points = (cloud.points.into_iter().map(|point| point.map(f64::from).into()))
            .filter(|point| {
                output
                    .ground()
                    .is_none_or(|ground| CLOUD_HEIGHTS.contains(&ground.height_of(*point)))
            })
            .map(|point| (pose.rotation * point).cast().into())
            .collect();
        let (camera, bounds) = (rig.left().placed(pose), image.size().bounds());
        let scene = Scene { index: index as u64, camera, bounds, points, truth };
        let thumbnail = || Thumbnail::new(image.view());
        match &mut self.waiting {
            Some(waiting) => waiting.push((scene, thumbnail())),
            None => self.write(&scene, thumbnail, output)?,
        }
        Ok(())
    }

    /// Finishes the files, also when `outcome` is the error that ended the run.
    pub fn finish(mut self, pipeline: &mut StereoPipeline, outcome: Result<()>) -> Result<Report> {
        let outcome = outcome.and(self.write_rest(pipeline));
        let outcome = outcome.and_then(|()| Ok(self.kitti.finish()?));
        let report = self.outputs.finish(outcome, pipeline.monitor())?.with_times(pipeline.times());
        let Some(score) = self.score else { return Ok(report) };
        let (summary, offset) = (score.scores().summary(), score.mean_offset());
        let report = report.with(
            "scores",
            json!(summary),
            format!("Simulated pedestrians inside 20 m:\n{}\n{summary}", Summary::HEADER),
        );
        Ok(report.with("mean_offset", json!(offset), format!("Mean offset: {offset:.3} m")))
    }

    /// Writes the frames that waited for hindsight, and the events that end the run.
    fn write_rest(&mut self, pipeline: &mut StereoPipeline) -> Result<()> {
        let waiting = self.waiting.take().unwrap_or_default();
        for ((scene, thumbnail), output) in waiting.into_iter().zip(pipeline.finish()?) {
            self.write(&scene, || thumbnail, &output)?;
        }
        self.outputs.write_events(&pipeline.reset())
    }

    fn write(
        &mut self,
        scene: &Scene,
        thumbnail: impl FnOnce() -> Thumbnail,
        output: &StereoOutput,
    ) -> Result<()> {
        let tracks = output.tracks();
        self.outputs.write(output.time(), output.health(), tracks, output.events())?;
        let boxes = tracks
            .iter()
            .zip(output.outlines())
            .map(|(track, outline)| (track, outline.left.intersection(&scene.bounds)));
        let boxes = boxes.filter(|(_, area)| area.area() > 0.0);
        let rows = boxes.clone().map(|(track, image_box)| kitti::Row {
            frame: scene.index,
            id: Some(track.id.0),
            class: track.class.clone(),
            image_box,
            box3: Some(track.shape.transformed(&output.pose().inverse())),
            score: Some(track.score.into()),
            ..kitti::Row::default()
        });
        self.kitti.write(&rows.collect::<Vec<_>>())?;

        let all: Vec<u32> = (0..).take(scene.points.len()).collect();
        let moment = Moment::new(&Scan::new(&scene.points, output.time()), tracks)
            .with_foreground(&all)
            .with_events(output.events());
        self.outputs
            .replay
            .push(&moment.with_origin(Origin::Sensor(output.pose().translation.vector)));
        self.outputs.replay.push_picture(thumbnail, scene.camera, boxes);
        if let Some(truth) = &scene.truth {
            self.score.get_or_insert_default().push(truth, tracks)?;
        }
        Ok(())
    }
}
