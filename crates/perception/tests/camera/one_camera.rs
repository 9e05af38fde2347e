use std::sync::{Arc, Mutex};

use approx::assert_abs_diff_eq;
use perception::camera::{CameraConfig, CameraError, ImagePipeline, Source, TrackerChoice};
use perception::reid::{ColourStripes, GalleryConfig};
use perception::stereo_track::FigureSettings;
use perception::{
    Detection, Detector, Embedder, Image, ImageBox, ImageSize, ImageView, RgbImage, Shot, Sighting,
    StageError, TrackState,
};

use crate::time;

fn body(left: usize, top: usize) -> ImageBox {
    ImageBox::from_corner(left as f64, top as f64, 30.0, 80.0)
}

/// Chequered figures in red, green and blue on grey, later ones in front.
fn picture(bodies: &[ImageBox]) -> RgbImage {
    Image::from_fn(ImageSize::new(400, 160), |x, y| {
        let here = ImageBox::from_corner(x as f64, y as f64, 1.0, 1.0);
        let Some(who) = bodies.iter().rposition(|body| body.iou(&here) > 0.0) else {
            return [110; 3];
        };
        let (across, down) =
            ((x - bodies[who].left as usize) / 5, (y - bodies[who].top as usize) / 5);
        let mut colour = [((across * 37 + down * 91).pow(2) % 83) as u8; 3];
        colour[who] += 150;
        colour
    })
}

fn seen(bodies: &[ImageBox]) -> Source {
    Source::Sightings(bodies.iter().map(|body| Detection::new(*body).into()).collect())
}

#[test]
fn flow_follows_a_turn_that_happens_between_key_frames() {
    let mut pipeline = ImagePipeline::builder().build().unwrap();
    for (frame, (left, top)) in
        [(50, 40), (53, 40), (56, 40), (57, 42), (55, 44), (52, 46)].into_iter().enumerate()
    {
        let bodies = [body(left, top)];
        let source = if frame == 0 { seen(&bodies) } else { Source::Flow };
        let tracks = pipeline.process_from(time(frame), picture(&bodies).view(), source).unwrap();
        assert_abs_diff_eq!(tracks[0].shape.center(), bodies[0].center(), epsilon = 0.5);
    }
}

#[test]
fn someone_who_vanishes_between_key_frames_is_not_carried_on() {
    let mut pipeline = ImagePipeline::builder().build().unwrap();
    let bodies = [body(50, 40)];
    pipeline.process_from(time(0), picture(&bodies).view(), seen(&bodies)).unwrap();
    let tracks = pipeline.process_from(time(1), picture(&[]).view(), Source::Flow).unwrap();
    assert_eq!(tracks[0].state, TrackState::Coasting);
}

#[test]
fn someone_hidden_for_longer_than_a_track_lives_keeps_their_id_and_hindsight_fills_the_gap() {
    let config = CameraConfig { offline: true, ..CameraConfig::default() };
    let mut pipeline = ImagePipeline::builder().config(config).build().unwrap();
    for frame in 0..60 {
        let bodies = Vec::from_iter((!(20..45).contains(&frame)).then(|| body(20 + 4 * frame, 40)));
        let tracks =
            pipeline.process_from(time(frame), picture(&bodies).view(), seen(&bodies)).unwrap();
        assert!(tracks.iter().all(|track| track.id.0 == 1), "frame {frame}");
    }
    let hidden = &pipeline.finish().unwrap()[30][0];
    assert_eq!((hidden.id.0, hidden.state), (1, TrackState::Coasting));
    assert_abs_diff_eq!(hidden.shape.left, 140.0, epsilon = 2.0);
}

#[test]
fn a_track_keeps_its_id_for_as_long_as_it_lives_whatever_the_gallery_remembers() {
    let no_gallery = GalleryConfig { capacity: 0, ..Default::default() };
    for (gallery, lifetime, hidden) in [(no_gallery, 3.0, 25), (Default::default(), 10.0, 80)] {
        let track =
            TrackerChoice::Kalman(Box::new(FigureSettings { lifetime, ..Default::default() }));
        let config = CameraConfig { gallery, track, ..Default::default() };
        let mut pipeline = ImagePipeline::builder().config(config).build().unwrap();
        let image = picture(&[body(50, 40)]);
        for frame in 0..25 + hidden {
            let bodies =
                Vec::from_iter((!(20..20 + hidden).contains(&frame)).then(|| body(50, 40)));
            let tracks = pipeline.process_from(time(frame), image.view(), seen(&bodies)).unwrap();
            assert!(tracks.len() >= bodies.len(), "{lifetime} s, frame {frame}");
            assert!(tracks.iter().all(|track| track.id.0 == 1), "{lifetime} s, frame {frame}");
        }
    }
}

/// Says that whoever is at x = 50 has taken on another's colours once there are two people.
struct Spoiled;

fn spoiled_looks(area: &ImageBox, is_covered: bool) -> Vec<f32> {
    match (area.left == 50.0, is_covered) {
        (true, false) => vec![1.0, 0.0, 0.0],
        (true, true) => vec![0.5, 0.6, 0.6],
        (false, _) => vec![0.0, 1.0, 0.0],
    }
}

impl Embedder for Spoiled {
    fn embed(
        &mut self,
        _: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError> {
        let looks = |object: &&Sighting| spoiled_looks(&object.detection.shape, objects.len() > 1);
        Ok(objects.iter().map(looks).collect())
    }
}

#[test]
fn the_looks_of_a_partly_covered_person_are_not_learned_whoever_embedded_them() {
    for brings_looks in [false, true] {
        let mut pipeline = ImagePipeline::builder().embedder(Spoiled).build().unwrap();
        let image = picture(&[]);
        for frame in 0..50 {
            // From frame 30 on, somebody nearer covers 30% of the first.
            let bodies = &[body(50, 40), body(71, 41)][..if frame < 30 { 1 } else { 2 }];
            let sighting = |area: &ImageBox| {
                let appearance = brings_looks.then(|| spoiled_looks(area, bodies.len() > 1));
                Detection { appearance, ..Detection::new(*area) }.into()
            };
            let source = Source::Sightings(bodies.iter().map(sighting).collect());
            let tracks = pipeline.process_from(time(frame), image.view(), source).unwrap();
            let first = tracks.iter().find(|track| track.detection == Some(0)).unwrap();
            assert_eq!(first.id.0, 1, "frame {frame}, {brings_looks}");
        }
    }
}

/// Notes the left edge of each crop that it is given.
struct Counting(Arc<Mutex<Vec<f64>>>);

impl Embedder for Counting {
    fn embed(
        &mut self,
        image: ImageView<[u8; 3]>,
        objects: &[&Sighting],
    ) -> Result<Vec<Vec<f32>>, StageError> {
        self.0.lock().unwrap().extend(objects.iter().map(|object| object.detection.shape.left));
        ColourStripes.embed(image, objects)
    }
}

#[test]
fn a_lone_person_is_seldom_embedded_and_a_covered_one_never() {
    let crops = Arc::default();
    let mut pipeline =
        ImagePipeline::builder().embedder(Counting(Arc::clone(&crops))).build().unwrap();
    let bodies = [body(50, 40), body(200, 30), body(208, 40)];
    for frame in 0..50 {
        pipeline.process_from(time(frame), picture(&bodies).view(), seen(&bodies)).unwrap();
    }
    let count = |left| crops.lock().unwrap().iter().filter(|crop| **crop == left).count();
    assert_eq!([50.0, 200.0, 208.0].map(count), [12, 0, 50]);
}

/// Fails on its second call.
struct Flaky(usize);

impl Detector for Flaky {
    fn detect(&mut self, _: &Shot) -> Result<Vec<Sighting>, StageError> {
        self.0 += 1;
        if self.0 == 2 {
            Err("no memory".into())
        } else {
            Ok(vec![Detection::new(body(50, 40)).into()])
        }
    }
}

#[test]
fn refused_frames_and_a_failed_stage_leave_the_pipeline_usable() {
    let (mut pipeline, image) =
        (ImagePipeline::builder().detector(Flaky(0)).build().unwrap(), picture(&[body(50, 40)]));
    pipeline.process(time(0), image.view()).unwrap();
    assert!(matches!(pipeline.process(time(0), image.view()), Err(CameraError::TimeOrder { .. })));
    let small = Image::filled(ImageSize::new(4, 4), [0; 3]);
    let error = pipeline.process(time(1), small.view()).unwrap_err();
    assert_eq!(error.to_string(), "the image is 4x4, but the previous one was 400x160");
    assert!(matches!(
        pipeline.process(time(1), image.view()),
        Err(CameraError::Stage { stage: "detect", .. })
    ));
    assert_eq!(pipeline.process(time(1), image.view()).unwrap()[0].id.0, 1);
}

#[test]
fn boxes_outside_the_image_or_without_area_do_no_harm() {
    let mut pipeline = ImagePipeline::builder().build().unwrap();
    let odd = [ImageBox::default(), ImageBox::from_corner(-1e9, -1e9, 2e9, 2e9), body(5000, 40)];
    for frame in 0..4 {
        let source = if frame % 2 == 0 { seen(&odd) } else { Source::Flow };
        let tracks = pipeline.process_from(time(frame), picture(&[]).view(), source).unwrap();
        assert!(tracks.len() == 3 && tracks.iter().all(|track| track.shape.is_finite()));
    }
}

#[test]
fn a_flood_of_sightings_is_refused_by_its_size() {
    let (mut pipeline, image) = (ImagePipeline::builder().build().unwrap(), picture(&[]));
    let flood = Vec::from_iter((0..4097).map(|person| body(100 * person, 40)));
    let error = pipeline.process_from(time(0), image.view(), seen(&flood)).err().unwrap();
    assert_eq!(error.to_string(), "the frame has 4097 objects, but at most 4096 can be tracked");
    assert_eq!(pipeline.process_from(time(0), image.view(), seen(&flood[..9])).unwrap().len(), 9);
}
