//! What one camera and two have in common: key frames, flow, embeddings, tracks and identities.

use perception_core::nalgebra::Vector2;
use perception_core::{
    Detection, Detector, Embedder, GrayImage, ImageSize, Shot, Sighting, Timestamp, Track,
    TrackState,
};
use reid::{Gallery, Glimpse};
use stereo_track::{Carrier, Figure, KeyFrameTracker};

use super::CameraError;
use super::crops::worth_embedding;
use super::hindsight::Hindsight;
use crate::StageTimes;

/// What a frame's objects come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The pipeline's detector on key frames, and optical flow on the others.
    Detector,
    /// These, as on a key frame.
    Sightings(Vec<Sighting>),
    /// Optical flow alone, as between key frames.
    Flow,
}

/// Turns a sighting into the figure that is tracked, or drops it. It is told whether flow found it.
pub(super) type Placing<'a> = dyn FnMut(&mut Sighting, bool) -> Option<Figure> + 'a;

/// Each detection's embedding, if a clean crop of it was taken.
pub(super) type CleanLooks = Vec<Option<Vec<f32>>>;

pub(super) struct Following {
    pub detector: Option<Box<dyn Detector>>,
    pub embedder: Box<dyn Embedder>,
    pub tracker: Box<dyn KeyFrameTracker>,
    pub carrier: Carrier,
    pub gallery: Gallery,
    pub hindsight: Option<Hindsight>,
    pub key_frames: usize,
    /// The frames still to be carried before the next key frame.
    pub until_key: usize,
    pub latest: Option<(Timestamp, ImageSize)>,
    pub times: StageTimes,
}

impl Following {
    /// Refuses a frame that cannot follow the last.
    pub fn check(&self, time: Timestamp, size: ImageSize) -> Result<(), CameraError> {
        match self.latest {
            Some((previous, _)) if time <= previous => {
                Err(CameraError::TimeOrder { time, previous })
            }
            Some((_, previous)) if size != previous => {
                Err(CameraError::SizeChanged { size, previous })
            }
            _ => Ok(()),
        }
    }

    /// Takes a checked frame; `gray` is the shot's image.
    pub fn step(
        &mut self,
        time: Timestamp,
        shot: &Shot,
        gray: GrayImage,
        source: Source,
        place: &mut Placing,
    ) -> Result<Vec<Track<Figure>>, CameraError> {
        let sightings = match source {
            Source::Sightings(sightings) => Some(sightings),
            Source::Detector if self.until_key == 0 => Some(self.detect(shot)?),
            Source::Detector | Source::Flow => None,
        };
        let is_key = sightings.is_some();
        let (mut tracks, looks) = match sightings {
            Some(sightings) => self.take_key_frame(time, shot, sightings, place)?,
            None => (self.carry(time, &gray, place)?, Vec::new()),
        };
        self.until_key = if is_key { self.key_frames } else { self.until_key }.saturating_sub(1);
        self.latest = Some((time, gray.size()));
        self.carrier.advance(gray, !is_key);

        let seen = tracks.iter().filter(|track| track.state == TrackState::Seen);
        let glimpses: Vec<_> = seen.map(|track| glimpse(track, &looks)).collect();
        if let Some(hindsight) = &mut self.hindsight {
            hindsight.record(time, &tracks, looks);
        }
        let identified = self.times.time("identify", || self.gallery.identify(time, &glimpses));
        identified.map_err(CameraError::in_stage("identify"))?;
        tracks
            .retain_mut(|track| self.gallery.person_on(track.id).map(|id| track.id = id).is_some());
        Ok(tracks)
    }

    /// The repaired tracks of each frame; none unless they were kept.
    pub fn finish(&mut self) -> Result<Vec<Vec<Track<Figure>>>, CameraError> {
        let Some(hindsight) = self.hindsight.take() else { return Ok(Vec::new()) };
        hindsight.finish(self.tracker.hindsight()).map_err(CameraError::in_stage("repair"))
    }

    pub fn reset(&mut self) {
        self.tracker.reset();
        self.gallery.reset();
        (self.latest, self.until_key) = (None, 0);
    }

    fn detect(&mut self, shot: &Shot) -> Result<Vec<Sighting>, CameraError> {
        let detector = self.detector.as_mut().ok_or(CameraError::NoDetector)?;
        self.times.time("detect", || detector.detect(shot)).map_err(CameraError::in_stage("detect"))
    }

    fn take_key_frame(
        &mut self,
        time: Timestamp,
        shot: &Shot,
        mut sightings: Vec<Sighting>,
        place: &mut Placing,
    ) -> Result<(Vec<Track<Figure>>, CleanLooks), CameraError> {
        let mut detections = Vec::with_capacity(sightings.len());
        sightings.retain_mut(|sighting| {
            let Some(shape) = place(sighting, false) else { return false };
            let Detection { score, class, appearance, .. } = sighting.detection.clone();
            detections.push(Detection { shape, score, class, appearance, covariance: None });
            true
        });
        let mut crops = worth_embedding(&detections, &self.tracker.predict(time), |track| {
            self.gallery.is_stale(track, time)
        });
        let mut looks: CleanLooks = detections.iter().map(|seen| seen.appearance.clone()).collect();
        crops.retain(|crop| looks[crop.detection].is_none());
        let objects: Vec<_> = crops.iter().map(|crop| &sightings[crop.detection]).collect();
        let embeddings = self.times.time("embed", || match objects[..] {
            [] => Ok(Vec::new()),
            _ => self.embedder.embed(shot.image, &objects),
        });
        for (crop, embedding) in
            crops.iter().zip(embeddings.map_err(CameraError::in_stage("embed"))?)
        {
            looks[crop.detection] = crop.is_clean.then(|| embedding.clone());
            detections[crop.detection].appearance = Some(embedding);
        }
        let tracks = self.times.time("track", || self.tracker.update(time, &detections));
        Ok((tracks.map_err(CameraError::in_stage("track"))?, looks))
    }

    fn carry(
        &mut self,
        time: Timestamp,
        gray: &GrayImage,
        place: &mut Placing,
    ) -> Result<Vec<Track<Figure>>, CameraError> {
        let previous = self.latest.map_or(time, |(previous, _)| previous);
        let before = self.tracker.predict(previous);
        let seconds = time.seconds_since(previous);
        let carried = self.times.time("flow", || self.carrier.carry(gray.view(), &before, seconds));
        let mut placed = |figure: Figure| {
            let mask =
                figure.silhouette.map(|outline| outline.to_mask(&figure.image_box, gray.size()));
            let mut sighting = Sighting { mask, ..Detection::new(figure.image_box).into() };
            let Figure { image_box, place, .. } = place(&mut sighting, true)?;
            Some(Detection::new(Figure { image_box, place, ..figure }))
        };
        let carried = carried.map_err(CameraError::in_stage("flow"))?;
        let found: Vec<_> = carried.into_iter().map(|figure| placed(figure?)).collect();
        let tracks = self.times.time("track", || self.tracker.follow(time, &found));
        tracks.map_err(CameraError::in_stage("track"))
    }
}

/// A track as re-identification takes it: on the ground if it has a place, and else in the image.
pub(super) fn glimpse(track: &Track<Figure>, looks: &CleanLooks) -> Glimpse {
    let area = &track.shape.image_box;
    let (position, velocity, height) = match &track.shape.place {
        Some(place) => (place.body.center.xy(), place.velocity.xy(), place.body.size.max()),
        None => (
            Vector2::new(area.center().x, area.bottom),
            track.velocity.xy(),
            area.height().max(area.width()),
        ),
    };
    let embedding = track.detection.and_then(|index| looks.get(index)?.clone());
    Glimpse { track: track.id, position, velocity, height, class: track.class.clone(), embedding }
}
