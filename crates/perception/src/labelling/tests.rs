use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use perception_core::{
    Box3, Class, ClassScores, Classifier, Cluster, Detection, Scan, StageError, Timestamp, Track,
    TrackId,
};

use super::*;

/// Takes an object's first x for its class: 0 is a pedestrian, 1 a car, and anything else fails.
struct Scripted(Arc<AtomicUsize>);

impl Classifier for Scripted {
    fn classify(
        &mut self,
        scan: &Scan,
        objects: &[&[u32]],
    ) -> Result<Vec<ClassScores>, StageError> {
        self.0.fetch_add(objects.len(), Ordering::Relaxed);
        let class = [Class::Pedestrian, Class::Car]
            .get(scan.points[0][0] as usize)
            .cloned()
            .ok_or("broken")?;
        Ok(vec![[(class, 0.95), (Class::Other, 0.05)].into_iter().collect(); objects.len()])
    }
}

/// One track before a labeller, at ten frames a second.
struct Stage {
    labeller: Labeller,
    looks: Arc<AtomicUsize>,
    exporter: Option<ObjectExporter>,
    frame: usize,
    id: u64,
    height: f64,
}

impl Stage {
    fn new(rule: Rule) -> Self {
        let (config, looks) =
            (LabellingConfig { rule, ..LabellingConfig::default() }, Arc::default());
        let labeller =
            Labeller::with_classifier(config, Box::new(Scripted(Arc::clone(&looks)))).unwrap();
        Self { labeller, looks, exporter: None, frame: 0, id: 1, height: 1.7 }
    }

    /// The track's class after `frames` frames in which it has `points` points that look like `answer`.
    fn show(&mut self, frames: usize, answer: u8, points: u32) -> Result<Class, StageError> {
        let shape = Box3::new([0.0, 0.0, self.height / 2.0], [0.5, 0.5, self.height], 0.0);
        let cloud = vec![[f32::from(answer), 1.0, 0.0]; 1000];
        let clusters =
            [Cluster { points: (0..points).collect(), detection: Detection::new(shape) }];
        let mut class = Class::Unknown;
        for _ in 0..frames {
            self.frame += 1;
            let scan = Scan::new(&cloud, Timestamp::from_seconds(self.frame as f64 / 10.0));
            let mut tracks = [Track {
                detection: (points > 0).then_some(0),
                ..Track::new(TrackId(self.id), shape)
            }];
            self.labeller.label(&scan, &clusters, &mut tracks)?;
            self.exporter
                .iter_mut()
                .try_for_each(|export| export.write(self.frame, &scan, &clusters, &tracks))?;
            class = tracks[0].class.clone();
        }
        Ok(class)
    }
}

#[test]
fn a_settled_track_is_classified_once_a_second_and_keeps_its_label_while_hidden() {
    let mut stage = Stage::new(Rule::Evidence);
    assert_eq!(stage.show(1, 0, 100).unwrap(), Class::Pedestrian);
    stage.show(102, 0, 100).unwrap();
    assert_eq!(stage.looks.load(Ordering::Relaxed), 3 + 10);
    assert_eq!(stage.show(20, 1, 0).unwrap(), Class::Pedestrian);
}

#[test]
fn a_flicker_does_not_change_a_label_but_a_lasting_change_does() {
    let mut stage = Stage::new(Rule::Evidence);
    stage.show(50, 0, 100).unwrap();
    for _ in 0..5 {
        assert_eq!(stage.show(6, 1, 100).unwrap(), Class::Pedestrian);
        stage.show(14, 0, 100).unwrap();
    }
    assert_eq!(stage.show(20, 1, 100).unwrap(), Class::Car);
}

#[test]
fn a_few_points_say_little_and_a_much_better_view_is_taken_at_once() {
    let mut stage = Stage::new(Rule::Evidence);
    assert_eq!(stage.show(2, 0, 6).unwrap(), Class::Unknown);
    assert_eq!(stage.show(5, 0, 6).unwrap(), Class::Pedestrian);
    assert_eq!(stage.show(1, 1, 400).unwrap(), Class::Car);
}

#[test]
fn a_pedestrian_who_sinks_to_a_dogs_height_must_earn_the_label_again_or_stand_up() {
    let mut stage = Stage::new(Rule::Evidence);
    for (height, answer, points, class) in [
        (1.7, 0, 100, Class::Pedestrian),
        (0.6, 1, 3, Class::Unknown),
        (1.7, 1, 3, Class::Pedestrian),
        (0.9, 0, 100, Class::Pedestrian),
        (1.7, 0, 100, Class::Pedestrian),
        (0.6, 1, 30, Class::Car),
    ] {
        stage.height = height;
        assert_eq!(stage.show(3, answer, points).unwrap(), class, "{height} m, {points} points");
    }
}

#[test]
fn the_vote_needs_eight_of_the_last_ten_frames() {
    let mut stage = Stage::new(Rule::Vote);
    assert_eq!(stage.show(7, 0, 100).unwrap(), Class::Unknown);
    assert_eq!(stage.show(1, 0, 100).unwrap(), Class::Pedestrian);
    assert_eq!(stage.show(2, 1, 100).unwrap(), Class::Pedestrian);
    assert_eq!(stage.show(1, 1, 100).unwrap(), Class::Unknown);
    assert_eq!(stage.looks.load(Ordering::Relaxed), 11);
}

#[test]
fn a_failed_frame_changes_nothing_and_saved_state_reads_back() {
    let mut stage = Stage::new(Rule::Evidence);
    stage.show(2, 0, 100).unwrap();
    let saved = serde_json::to_string(&stage.labeller.state).unwrap();
    assert_eq!(stage.show(1, 9, 100).unwrap_err().to_string(), "broken");
    assert_eq!(stage.labeller.state, serde_json::from_str(&saved).unwrap());
}

#[test]
fn memory_stays_flat_as_tracks_come_and_go() {
    let mut stage = Stage::new(Rule::Evidence);
    for id in 0..500 {
        stage.id = id;
        stage.show(10, 0, 100).unwrap();
    }
    let state = serde_json::to_value(&stage.labeller.state).unwrap();
    assert!(state["opinions"].as_object().unwrap().len() <= 61);
}

#[test]
fn an_export_files_whole_tracks_under_their_last_label_and_reads_back_as_training_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut stage = Stage::new(Rule::Vote);
    stage.exporter = Some(ObjectExporter::create(folder.path()).unwrap());
    for (id, frames, answer) in [(1, 9, 0), (2, 8, 0), (3, 10, 1), (4, 3, 1)] {
        stage.id = id;
        stage.show(frames, answer, 30).unwrap();
    }
    let files = |track: &str| folder.path().join(track).read_dir().unwrap().count();
    assert_eq!(
        ["pedestrian/track-1", "car/track-3", "unknown/track-4", "unknown"].map(files),
        [9, 10, 3, 1]
    );

    let dataset = FolderReader::default().objects(&[folder.path().to_owned()]).unwrap();
    assert_eq!(dataset.classes, [Class::Car, Class::Pedestrian]);
    assert_eq!((dataset.training.len(), dataset.validation.len()), (19, 8));
    assert!(
        ObjectExporter::create(folder.path())
            .unwrap_err()
            .to_string()
            .contains("already holds files")
    );
}

#[test]
fn an_export_keeps_a_tracks_files_together_when_its_label_lapses_or_it_is_long_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let mut stage = Stage::new(Rule::Vote);
    stage.exporter = Some(ObjectExporter::create(folder.path()).unwrap());
    let files = || folder.path().join("pedestrian/track-1").read_dir().unwrap().count();
    stage.show(10, 0, 30).unwrap();
    assert_eq!((stage.show(5, 1, 30).unwrap(), files()), (Class::Unknown, 12));
    stage.show(700, 0, 0).unwrap();
    assert_eq!((stage.show(10, 0, 30).unwrap(), files()), (Class::Pedestrian, 22));
}

#[test]
fn a_class_name_cannot_lead_out_of_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let shape = Box3::point([0.0; 3]);
    let track = Track {
        class: Class::from_name("../up"),
        detection: Some(0),
        ..Track::new(TrackId(1), shape)
    };
    let cluster = Cluster { points: vec![0], detection: Detection::new(shape) };
    let mut exporter = ObjectExporter::create(folder.path()).unwrap();
    exporter.write(7, &Scan::new(&[[0.0; 3]], Timestamp::ZERO), &[cluster], &[track]).unwrap();
    assert!(folder.path().join("___up/track-1/000007.pcd").exists());
}

#[test]
fn scenes_read_with_their_labels_and_a_short_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    for scene in ["a", "b"] {
        write(&format!("{scene}.xyz"), "0 0 1\n0 0 2\n0 0 3\n");
        write(&format!("{scene}.txt"), "\u{feff}Car\r\nunknown\r\nroad \r\n\r\n");
    }
    let read = |path: &Path| FolderReader::default().scenes(&[path.to_owned()]);
    let dataset = read(folder.path()).unwrap();
    assert_eq!(dataset.classes, ["car", "road"].map(Class::from_name));
    assert_eq!(dataset.validation[0].points, [[0.0, 0.0, 1.0], [0.0, 0.0, 3.0]]);
    assert_eq!(dataset.validation[0].labels, [0, 1]);

    write("b.txt", "car\n");
    assert!(read(folder.path()).unwrap_err().to_string().ends_with("b.txt: 1 labels for 3 points"));
}

#[test]
fn a_weights_file_of_either_kind_serves_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.safetensors");
    let config = LabellingConfig { weights: Some(path.clone()), ..LabellingConfig::default() };
    assert!(Labeller::new(config.clone()).unwrap_err().to_string().ends_with("own.safetensors"));
    for bytes in [pointnet::PointClassifier::EMBEDDED, pointnet::Segmenter::EMBEDDED] {
        std::fs::write(&path, bytes).unwrap();
        Labeller::new(config.clone()).unwrap();
    }
}
