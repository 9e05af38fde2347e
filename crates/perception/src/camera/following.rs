//! What one camera and two have in common: key frames, flow, embeddings, tracks and identities.

use perception_core::nalgebra::Vector2;
use perception_core::{
    Detection, Detector, Embedder, GrayImage, ImageSize, Prediction, Shot, Sighting, Timestamp,
    Track, TrackState,
};
use reid::{Gallery, Glimpse};
use stereo_track::{Carrier, Figure, KeyFrameTracker};

use super::CameraError;
use super::crops::judge_crops;
use super::hindsight::Hindsight;
use crate::StageTimes;

/// The most objects in one frame. Each is compared with every other, for who hides whom.
pub(super) const MAX_SIGHTINGS: usize = 4096;

/// What a frame's objects come from. A track's `detection` is an index into a key frame's
/// sightings, and `None` where flow found it.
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

/// What is kept of a detection that the tracker was given.
pub(super) struct Fed {
    /// Its index among the sightings, of which some may have been dropped.
    sighting: usize,
    /// Its embedding, if that is of a clean crop.
    looks: Option<Vec<f32>>,
}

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
        let (tracks, fed) = match sightings {
            Some(sightings) => self.take_key_frame(time, shot, sightings, place)?,
            None => (self.carry(time, &gray, place)?, Vec::new()),
        };
        self.until_key = if is_key { self.key_frames } else { self.until_key }.saturating_sub(1);
        self.latest = Some((time, gray.size()));
        self.carrier.advance(gray, !is_key);

        let seen = tracks.iter().filter(|track| track.state == TrackState::Seen);
        let glimpses: Vec<_> = seen.map(|track| glimpse(track, &fed)).collect();
        let identified = self.times.time("identify", || self.gallery.identify(time, &glimpses));
        identified.map_err(CameraError::in_stage("identify"))?;
        let person = |track: &Track<Figure>| {
            let (id, detection) = (self.gallery.person_on(track.id)?, sighting_of(track, &fed));
            Some(Track { id, detection, ..track.clone() })
        };
        let people = tracks.iter().filter_map(person).collect();
        if let Some(hindsight) = &mut self.hindsight {
            hindsight.record(time, tracks, fed);
        }
        Ok(people)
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

    /// The tracker's tracks as expected at `time`. While it has one, the gallery keeps its id.
    fn predict(&mut self, time: Timestamp) -> Vec<Prediction<Figure>> {
        let predicted = self.tracker.predict(time);
        self.gallery.hold(time, predicted.iter().filter_map(|track| track.id));
        predicted
    }

    fn take_key_frame(
        &mut self,
        time: Timestamp,
        shot: &Shot,
        mut sightings: Vec<Sighting>,
        place: &mut Placing,
    ) -> Result<(Vec<Track<Figure>>, Vec<Fed>), CameraError> {
        if sightings.len() > MAX_SIGHTINGS {
            return Err(CameraError::TooManyObjects(sightings.len()));
        }
        let placed = sightings.iter_mut().enumerate().filter_map(|(index, sighting)| {
            let shape = place(sighting, false)?;
            let Detection { score, class, appearance, .. } = sighting.detection.clone();
            Some((index, Detection { shape, score, class, appearance, covariance: None }))
        });
        let (kept, mut detections): (Vec<_>, Vec<_>) = placed.unzip();
        let predicted = self.predict(time);
        let crops =
            judge_crops(&detections, &predicted, |track| self.gallery.is_stale(track, time));
        let (objects, blank): (Vec<_>, Vec<_>) = (kept.iter().zip(&mut detections).zip(&crops))
            .filter(|((_, seen), crop)| crop.is_wanted && seen.appearance.is_none())
            .map(|((&index, seen), _)| (&sightings[index], &mut seen.appearance))
            .unzip();
        let embeddings = self.times.time("embed", || match objects[..] {
            [] => Ok(Vec::new()),
            _ => self.embedder.embed(shot.image, &objects),
        });
        let embeddings = embeddings.map_err(CameraError::in_stage("embed"))?;
        blank.into_iter().zip(embeddings).for_each(|(blank, looks)| *blank = Some(looks));

        let tracks = self.times.time("track", || self.tracker.update(time, &detections));
        let fed = kept.into_iter().zip(detections).zip(crops).map(|((sighting, seen), crop)| Fed {
            sighting,
            looks: seen.appearance.filter(|_| crop.is_clean),
        });
        Ok((tracks.map_err(CameraError::in_stage("track"))?, fed.collect()))
    }

    fn carry(
        &mut self,
        time: Timestamp,
        gray: &GrayImage,
        place: &mut Placing,
    ) -> Result<Vec<Track<Figure>>, CameraError> {
        let previous = self.latest.map_or(time, |(previous, _)| previous);
        let (before, seconds) = (self.predict(previous), time.seconds_since(previous));
        let carried = self.times.time("flow", || self.carrier.carry(gray.view(), &before, seconds));
        // Flow tells neither what a thing is nor which way it faces, so those are the track's.
        let placed = |(figure, track): (Option<Figure>, &Prediction<Figure>)| {
            let figure = figure?;
            let mask =
                figure.silhouette.map(|outline| outline.to_mask(&figure.image_box, gray.size()));
            let detection = Detection::new(figure.image_box).with_class(track.class.clone());
            let mut sighting = Sighting { mask, ..detection.into() };
            let Figure { image_box, mut place, .. } = place(&mut sighting, true)?;
            if let Some((place, earlier)) = place.as_mut().zip(track.shape.place) {
                place.body.yaw = earlier.body.yaw;
            }
            Some(Detection::new(Figure { image_box, place, ..figure }))
        };
        let carried = carried.map_err(CameraError::in_stage("flow"))?;
        let found: Vec<_> = carried.into_iter().zip(&before).map(placed).collect();
        let tracks = self.times.time("track", || self.tracker.follow(time, &found));
        tracks.map_err(CameraError::in_stage("track"))
    }
}

/// The index of the sighting that fed a tracker's track.
pub(super) fn sighting_of(track: &Track<Figure>, fed: &[Fed]) -> Option<usize> {
    Some(fed.get(track.detection?)?.sighting)
}

/// A track as re-identification takes it: on the ground if it has a place, and else in the image.
pub(super) fn glimpse(track: &Track<Figure>, fed: &[Fed]) -> Glimpse {
    let area = &track.shape.image_box;
    let (position, velocity, height) = match &track.shape.place {
        Some(place) => (place.body.center.xy(), place.velocity.xy(), place.body.size.max()),
        None => (
            Vector2::new(area.center().x, area.bottom),
            track.velocity.xy(),
            area.height().max(area.width()),
        ),
    };
    let embedding = track.detection.and_then(|index| fed.get(index)?.looks.clone());
    Glimpse { track: track.id, position, velocity, height, class: track.class.clone(), embedding }
}
