//! Real stereo measurements: YOLO boxes with depths on KITTI tracking 0017.

use anyhow::Result;
use perception::Class;
use perception::detections::{DetectionFile, ScoreUnit, TrackJob};
use perception::io::{camera::read_calibration, kitti as files};
use perception::metrics::{Summary, kitti};
use perception::scoring::kitti_object;

use crate::data;

/// The pedestrians' scores under KITTI's rules, and the matched ones' median error on the ground in metres.
pub fn run(job: TrackJob) -> Result<(Summary, f64)> {
    let calibration = read_calibration(data("kitti-tracking/calib/0017.txt")?)?;
    let file =
        DetectionFile::read(data("kitti-tracking/stereo-depth/0017.csv")?, ScoreUnit::Probability)?;
    let tracked = TrackJob { calibration: Some(calibration), ..job }.run(&file, &mut |_| ())?;
    let results: Vec<_> = (tracked.rows.into_iter())
        .map(|row| {
            let (frame, id, box3, image_box) =
                (row.frame, row.id, row.box3, row.image_box.unwrap_or_default());
            kitti_object(&files::Row {
                frame,
                id,
                class: row.class,
                image_box,
                box3,
                ..Default::default()
            })
        })
        .collect();
    let truth: Vec<_> =
        files::read(data("kitti-tracking/label_02/0017.txt")?)?.iter().map(kitti_object).collect();
    let sequence = kitti::image_sequence(&truth, &results, &Class::Pedestrian)?;
    let place = |rows: &[kitti::Object], frame, id| {
        Some(rows.iter().find(|row| (row.frame, row.id) == (frame, Some(id)))?.box3?.center.xy())
    };
    let mut errors: Vec<f64> = (sequence.matches().iter())
        .filter_map(|it| {
            Some((place(&truth, it.frame, it.truth)? - place(&results, it.frame, it.track)?).norm())
        })
        .collect();
    errors.sort_by(f64::total_cmp);
    Ok((sequence.score().summary(), errors.get(errors.len() / 2).copied().unwrap_or(f64::NAN)))
}
