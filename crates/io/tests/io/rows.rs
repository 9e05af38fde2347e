use std::f64::consts::FRAC_PI_2;
use std::fs::read_to_string;

use approx::assert_abs_diff_eq;
use perception_core::{Box3, Class, ImageBox, Timestamp, Track, TrackId, TrackState};
use perception_io::kitti::CameraBox;
use perception_io::{DetectionFormat, detections_csv, kitti, mot, tracks_csv};
use proptest::prelude::*;

use crate::scratch::{Scratch, assert_fails_with, cases};

pub const KITTI: &str = "\
3 7 Car 0 1 -1.5 10 20 110.5 70 1.5 1.6 4 2 1.7 30 0 0.9
3 -1 DontCare -1 -1 -10 5 6 7 8 -1 -1 -1 -1000 -1000 -1000 -10
";
pub const MOT: &str =
    "1,-1,10.5,20,30,40,0.25,-1,-1,-1\n2,4,1,2,3,4,0,7,0.5\n2,5,1,2,3,4,1,8.5,9,0\n";

#[test]
fn kitti_boxes_come_out_with_z_up_and_are_written_back_as_they_were() {
    let scratch = Scratch::new();
    let path = scratch.file("0000.txt", KITTI);
    let rows = kitti::read(&path).unwrap();
    let car = rows[0].box3.unwrap();
    assert_abs_diff_eq!(car.center.as_slice(), &[30.0, -2.0, -0.95][..], epsilon = 1e-12);
    assert_eq!((car.size, car.yaw), ([4.0, 1.6, 1.5].into(), -FRAC_PI_2));
    assert_eq!((rows[0].id, &rows[0].class, rows[0].score), (Some(7), &Class::Car, Some(0.9)));
    assert!(rows[1].is_dont_care());
    assert_eq!((rows[1].line, rows[1].id, rows[1].box3, rows[1].score), (2, None, None, None));

    kitti::write(&path, &rows).unwrap();
    assert_eq!(read_to_string(&path).unwrap(), KITTI);
    kitti::write_objects(&path, &rows).unwrap();
    assert_eq!(
        kitti::read_objects(&path).unwrap()[0],
        kitti::Row { frame: 0, id: None, ..rows[0].clone() }
    );
}

#[test]
fn mot_rows_are_written_back_as_they_were() {
    let scratch = Scratch::new();
    let path = scratch.file("gt.txt", MOT.replace(",4,1,2", ",4.0,1,2"));
    let rows = mot::read(&path).unwrap();
    assert_eq!(rows[0].image_box, ImageBox { left: 10.5, top: 20.0, right: 40.5, bottom: 60.0 });
    assert_eq!((rows[1].id, rows[1].class, rows[1].visibility), (Some(4), Some(7), Some(0.5)));
    assert_eq!((rows[2].class, rows[2].position), (None, Some([8.5, 9.0, 0.0])));
    mot::write(&path, &rows).unwrap();
    assert_eq!(read_to_string(&path).unwrap(), MOT);
}

#[test]
fn sequence_info_gives_the_rate_and_the_length() {
    let scratch = Scratch::new();
    let read = |text| mot::read_sequence_info(scratch.file("seqinfo.ini", text));
    let info =
        read("\u{feff}[Sequence]\r\nname=Gate\r\nframeRate = 7.5\r\nseqLength=60\r\n").unwrap();
    assert_eq!((info.name.as_deref(), info.rate, info.length), (Some("Gate"), Some(7.5), Some(60)));
    assert_fails_with(read("[Sequence]\nframeRate=0"), "line 2: frameRate is `0`");
}

#[test]
fn bad_rows_are_named_by_line_and_value() {
    let scratch = Scratch::new();
    let file = |text: &str| scratch.file("rows.txt", text);
    assert_fails_with(
        kitti::read(file(&KITTI.replace("110.5", "nan"))),
        "line 1: right (column 9) is `nan`",
    );
    assert_fails_with(kitti::read(file(&KITTI[..80])), "line 2: 6 fields");
    assert_fails_with(kitti::read(file("not a table")), "line 1");
    assert_fails_with(mot::read(file("\n-1,1,1,1,1,1")), "line 2: the frame (column 1) is `-1`");
    assert_fails_with(mot::read(file("1,a,b,c,d,e\n1,1,1,1,1,1")), "line 1: the id");
    assert_fails_with(mot::read(file("1,1.5,1,1,1,1")), "`1.5`, which is not a whole number");
    for (text, cause) in [
        ("frame,x,z\n0,1,2", "no column `y`"),
        ("frame,x,y,w,h\n0,1,2,3,4", "corner or its centre"),
        ("frame,x (mm),y (mm)\n0,1,2", "`x (mm)` must be in metres"),
        ("frame,x,y\n-,cm,cm\n0,1,2", "`x (cm)` must be in metres"),
        ("frame,x,y,score\n0,1,2,0.5\n1,1,2,", "line 3: the score is missing"),
        ("time,x,y\n1617181723250,1,2", "too large to be seconds"),
    ] {
        assert_fails_with(detections_csv::read(file(text)), cause);
    }
}

#[test]
fn each_format_is_recognised() {
    let scratch = Scratch::new();
    let format = |text: &str| DetectionFormat::of(scratch.file("rows.txt", text));
    assert_eq!(format(KITTI).unwrap(), Some(DetectionFormat::Kitti));
    assert_eq!(format(MOT).unwrap(), Some(DetectionFormat::Mot));
    assert_eq!(format("frame,x,y,z\n").unwrap(), Some(DetectionFormat::Csv));
    assert_eq!(format("\n").unwrap(), None);
    assert_fails_with(format("0,1,2,3"), "no header such as");
}

#[test]
fn detection_csv_takes_image_boxes_with_depth_and_points_with_times() {
    let scratch = Scratch::new();
    let rewritten = |text: &str| {
        let path = scratch.file("rows.csv", text);
        detections_csv::write(&path, &detections_csv::read(&path).unwrap()).unwrap();
        read_to_string(path).unwrap()
    };
    assert_eq!(
        rewritten(
            "frame,object_id,label,confidence,x1,y1,x2,y2,depth_m\n007,0,Car,0.5,1,2,3,4,6.5\n8,1,,0.5,1,2,3,4,nan"
        ),
        "frame,id,class,left,top,right,bottom,depth,score\n7,0,car,1,2,3,4,6.5,0.5\n8,1,,1,2,3,4,,0.5\n"
    );
    assert_eq!(
        rewritten("Time;X;Y\n1617181723,000000001;1;2\n1617181723,000000001;3;4\n1617181724;5;6"),
        "frame,time,id,x,y,z\n0,1617181723.000000001,,1,2,0\n0,1617181723.000000001,,3,4,0\n1,1617181724,,5,6,0\n"
    );
}

fn track(class: &str) -> Track {
    Track {
        class: Class::from_name(class),
        state: TrackState::Coasting,
        velocity: [1.5, -0.25, 0.0].into(),
        score: 0.75,
        ..Track::new(TrackId(3), Box3::new([500_000.125, 2.0, 1.0], [4.0, 2.0, 1.5], 0.5))
    }
}

#[test]
fn tracks_read_back_and_class_names_stay_text() {
    let scratch = Scratch::new();
    let path = scratch.path().join("tracks.csv");
    let tracks = ["car", "=SUM(A1)", "'-x", "fork, \"big\""].map(track);
    let time = Timestamp::from_nanos(1_617_181_723_000_000_001);
    let mut writer = tracks_csv::Writer::create(&path);
    writer.write(9, time, &tracks).unwrap();

    let text = read_to_string(&path).unwrap();
    let first = "9,1617181723.000000001,3,car,coasting,500000.125,2,1,1.5,-0.25,0,4,2,1.5,0.5,0.75";
    assert!(
        text.starts_with(&format!("{}\n{first}\n", tracks_csv::HEADER)) && text.contains(",'=SUM")
    );
    let rows = tracks_csv::read(&path).unwrap();
    assert!(rows.iter().all(|row| (row.frame, row.time) == (9, Some(time))));
    assert_eq!(rows.into_iter().map(|row| row.track).collect::<Vec<_>>(), tracks);
}

#[test]
fn a_restart_moves_aside_what_was_written_after_the_state_was_saved() {
    let scratch = Scratch::new();
    let path = scratch.file("tracks.csv", "earlier");
    let frames = |path| Vec::from_iter(tracks_csv::read(path).unwrap().iter().map(|row| row.frame));
    let write = |mut writer: tracks_csv::Writer, frames: std::ops::Range<u64>| {
        frames.for_each(|frame| writer.write(frame, Timestamp::ZERO, &[track("car")]).unwrap());
    };
    write(tracks_csv::Writer::create(&path), 0..0);
    assert_eq!(read_to_string(&path).unwrap(), "earlier");
    write(tracks_csv::Writer::create(&path), 8..12);
    write(tracks_csv::Writer::resume(&path, 10).unwrap(), 10..13);
    write(tracks_csv::Writer::resume(&path, 12).unwrap(), 12..14);
    write(tracks_csv::Writer::resume(&path, 14).unwrap(), 14..15);
    assert_eq!(frames(path), [8, 9, 10, 11, 12, 13, 14]);
    assert_eq!(frames(scratch.path().join("tracks.unsaved-1.csv")), [10, 11]);
    assert_eq!(frames(scratch.path().join("tracks.unsaved-2.csv")), [12]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 3);
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_kitti_box_has_its_nose_where_the_development_kit_puts_it(
        location in prop::array::uniform3(-50.0..50.0),
        dimensions in prop::array::uniform3(0.1..5.0),
        rotation_y in -3.1_f64..3.1,
    ) {
        let upright = Box3::from(CameraBox { dimensions, location, rotation_y });
        let [x, y, z] = location;
        let reach = dimensions[2] / 2.0;
        let (right, forward) = (x + reach * rotation_y.cos(), z - reach * rotation_y.sin());
        let corners = upright.corners();
        let nose = (corners[0] + corners[3]) / 2.0;
        assert_abs_diff_eq!(nose.as_slice(), &[forward, -right, -y][..], epsilon = 1e-9);
        assert_abs_diff_eq!(CameraBox::from(upright).rotation_y, rotation_y, epsilon = 1e-9);
    }
}
