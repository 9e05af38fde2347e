//! Each reader on a small and a large file, beside the general-purpose crate for its format.

use std::fmt::Write as _;
use std::fs::{File, write};
use std::io::BufReader;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use pcd_rs::{DataKind, DynReader, DynRecord, Field, Schema, ValueKind};
use perception_core::{Box3, Point, Timestamp, Track, TrackId};
use perception_io::{Coordinates, detections_csv, kitti, mot, read_cloud, tracks_csv};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::DefaultElement;

/// A 64-beam sweep of uneven walls, in millimetre steps.
fn sweep(count: usize) -> Vec<Point> {
    let point = |index: usize| {
        let turns = 64.0 * index as f32 / count as f32;
        let (azimuth, pitch) = (turns * std::f32::consts::TAU, turns.floor() / 160.0 - 0.3);
        let range = 20.0 + 8.0 * (5.0 * azimuth).sin() + 0.02 * (index as f32 * 2.4).sin();
        [azimuth.cos(), azimuth.sin(), pitch].map(|part| (part * range * 1e3).round() / 1e3)
    };
    (0..count).map(point).collect()
}

fn write_clouds(folder: &Path, points: &[Point]) {
    let count = points.len();
    let floats: Vec<u8> =
        points.iter().flat_map(|&[x, y, z]| [x, y, z, 0.5]).flat_map(f32::to_le_bytes).collect();
    let text: String = points.iter().map(|[x, y, z]| format!("{x} {y} {z} 0.5\n")).collect();
    write(folder.join("kitti.bin"), &floats).unwrap();
    write(folder.join("points.csv"), text.replace(' ', ",")).unwrap();
    write(folder.join("commas.csv"), text.replace(' ', ";").replace('.', ",")).unwrap();

    let names = ["x", "y", "z", "intensity"];
    let properties = names.map(|name| format!("property float {name}\n")).concat();
    for (format, body) in [("ascii", text.as_bytes()), ("binary_little_endian", &floats)] {
        let header =
            format!("ply\nformat {format} 1.0\nelement vertex {count}\n{properties}end_header\n");
        write(folder.join(format!("{format}.ply")), [header.as_bytes(), body].concat()).unwrap();
    }

    for (name, data_kind) in [
        ("ascii.pcd", DataKind::Ascii),
        ("binary.pcd", DataKind::Binary),
        ("compressed.pcd", DataKind::BinaryCompressed),
    ] {
        let schema = Some(Schema::from_iter(names.map(|name| (name, ValueKind::F32, 1))));
        let (width, viewpoint) = (count as u64, Default::default());
        let init =
            pcd_rs::WriterInit { width, height: 1, viewpoint, data_kind, schema, version: None };
        let mut writer = init.create(folder.join(name)).unwrap();
        for &[x, y, z] in points {
            writer
                .push(&DynRecord([x, y, z, 0.5].map(|value| Field::F32(vec![value])).into()))
                .unwrap();
        }
        writer.finish().unwrap();
    }

    for name in ["points.las", "points.laz"] {
        let mut writer = las::Writer::from_path(folder.join(name), Default::default()).unwrap();
        for [x, y, z] in points.iter().map(|point| point.map(f64::from)) {
            writer.write_point(las::Point { x, y, z, ..Default::default() }).unwrap();
        }
    }
}

/// The general-purpose crate's reader for `path`, where ours replaces one.
fn peer(path: &Path) -> Option<fn(&Path) -> usize> {
    match path.extension()?.to_str()? {
        "pcd" => Some(|path| {
            DynReader::open(path)
                .unwrap()
                .flatten()
                .filter_map(|point| point.to_xyz::<f32>())
                .collect::<Vec<_>>()
                .len()
        }),
        "ply" => Some(|path| {
            let mut file = BufReader::new(File::open(path).unwrap());
            Parser::<DefaultElement>::new().read_ply(&mut file).unwrap().payload["vertex"].len()
        }),
        _ => None,
    }
}

fn clouds(criterion: &mut Criterion, count: usize) {
    let folder = tempfile::tempdir().unwrap();
    write_clouds(folder.path(), &sweep(count));
    let mut files: Vec<_> =
        folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut group = criterion.benchmark_group(format!("{count} points"));
    group.throughput(Throughput::Elements(count as u64)).sampling_mode(SamplingMode::Flat);
    for path in &files {
        let name = path.file_name().unwrap().display();
        group.bench_function(format!("{name}/ours"), |b| {
            b.iter(|| read_cloud(path, &Coordinates::default()).unwrap());
        });
        if let Some(read) = peer(path) {
            group.bench_function(format!("{name}/crate"), |b| b.iter(|| read(path)));
        }
    }
}

fn rows(criterion: &mut Criterion, count: usize) {
    let folder = tempfile::tempdir().unwrap();
    let [kitti_path, mot_path, tracks_path] =
        ["kitti.txt", "mot.txt", "tracks.csv"].map(|name| folder.path().join(name));
    let (mut kitti_text, mut mot_text, mut tracks) = (String::new(), String::new(), Vec::new());
    for (id, [x, y, z]) in (0..).zip(sweep(count)) {
        let frame = id / 10;
        let place = format!("{x:.6} {y:.6} {z:.6}");
        writeln!(kitti_text, "{frame} {id} Car 0 0 {place} {place} 1.614 4.052 {place} {z:.6} 0.9")
            .unwrap();
        writeln!(mot_text, "{frame},{id},{x},{y},44.417,86.13,0.995474,-1,-1,-1").unwrap();
        tracks.push(Track::new(
            TrackId(id),
            Box3::new([x, y, z].map(f64::from), [4.05, 1.61, 1.5], z.into()),
        ));
    }
    write(&kitti_path, kitti_text).unwrap();
    write(&mot_path, mot_text).unwrap();
    let write_tracks = || {
        let mut writer = tracks_csv::Writer::create(&tracks_path);
        writer.write(0, Timestamp::ZERO, &tracks).unwrap();
    };
    write_tracks();
    let mut group = criterion.benchmark_group(format!("{count} rows"));
    group.throughput(Throughput::Elements(count as u64)).sampling_mode(SamplingMode::Flat);
    group.bench_function("kitti", |b| b.iter(|| kitti::read(&kitti_path).unwrap()));
    group.bench_function("mot", |b| b.iter(|| mot::read(&mot_path).unwrap()));
    group.bench_function("detections", |b| b.iter(|| detections_csv::read(&tracks_path).unwrap()));
    group.bench_function("tracks", |b| b.iter(|| tracks_csv::read(&tracks_path).unwrap()));
    group.bench_function("write tracks", |b| b.iter(write_tracks));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(200))
        .configure_from_args();
    for count in [1_000, 120_000, 1_200_000] {
        clouds(&mut criterion, count);
    }
    for count in [100, 100_000] {
        rows(&mut criterion, count);
    }
}
