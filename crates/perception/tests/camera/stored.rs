use perception::camera::{Source, StoredSightings};
use perception::detections::ScoreUnit;
use perception::io::camera::{read_poses, write_poses};
use perception::{Class, ImageSize, Pose};

const SIZE: ImageSize = ImageSize::new(4, 3);

fn read(text: &str) -> perception::io::Result<StoredSightings> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    StoredSightings::read(&file, ScoreUnit::Probability)
}

#[test]
fn mots_runs_go_down_the_columns() {
    // Runs of 4, 2, 1, 1 and 4: from the fourth on, each is written as the change from two before.
    let stored = read("0 2001 2 3 4 421O3\r\n\r\n0 10000 10 3 4 0<\r\n").unwrap();
    let Ok(Source::Sightings(sightings)) = stored.source(0, SIZE, 1) else { panic!() };
    assert_eq!((sightings.len(), &sightings[0].detection.class), (1, &Class::Pedestrian));
    assert_eq!(
        Vec::from_iter(sightings[0].mask.as_ref().unwrap().pixels()),
        [(1, 1), (2, 1), (1, 2)]
    );
    let error = stored.source(0, ImageSize::new(8, 6), 1).unwrap_err().to_string();
    assert!(error.ends_with("the mask is for a 4x3 image, but the images are 8x6"), "{error}");
}

#[test]
fn damaged_masks_are_refused_with_their_line() {
    for runs in ["421O", "421O3z", "oooooooooooooooo0"] {
        let error = read(&format!("0 1 1 3 4 421O3\n1 1 1 3 4 {runs}\n")).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains("do not fill"), "{error}");
    }
}

#[test]
fn a_file_with_every_third_frame_leaves_the_others_to_flow() {
    let rows = (1..40)
        .step_by(3)
        .filter(|frame| *frame != 7)
        .map(|frame| format!("{frame},-1,0,0,2,2,0.9,-1,-1,-1\n"));
    let stored = read(&rows.collect::<String>()).unwrap();
    let count = |index| match stored.source(index, SIZE, 1).unwrap() {
        Source::Sightings(sightings) => Some(sightings.len()),
        _ => None,
    };
    assert_eq!([0, 1, 2, 3, 6].map(count), [Some(1), None, None, Some(1), Some(0)]);
}

#[test]
fn poses_come_back_as_written_and_forward_is_the_optical_z() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let pose = Pose::new([1.0, 2.0, 3.0].into(), [0.1, -0.2, 0.7].into());
    write_poses(&file, &[pose]).unwrap();
    approx::assert_abs_diff_eq!(read_poses(&file).unwrap()[0], pose, epsilon = 1e-6);
    std::fs::write(&file, "1 0 0 0 0 1 0 0 0 0 1 5\n").unwrap();
    assert_eq!(read_poses(&file).unwrap(), [Pose::translation(5.0, 0.0, 0.0)]);
    std::fs::write(&file, "2 0 0 0 0 1 0 0 0 0 1 5\n").unwrap();
    assert!(read_poses(&file).unwrap_err().to_string().contains("not a rotation"));
}
