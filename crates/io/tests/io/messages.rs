//! PointCloud2 in, JSON lines out.

use perception_core::{Box3, Event, EventKind, Health, Timestamp, Track, TrackId};
use perception_io::{PointCloud2, PointField, json_lines};

use crate::scratch::{Scratch, assert_fails_with, floats};

fn message(height: u32, width: u32, point_step: u32, data: &[u8]) -> PointCloud2<'_> {
    let fields = [("x", 0), ("y", 4), ("z", 8), ("intensity", 16)];
    let fields = fields.map(|(name, offset)| PointField { name, offset, datatype: 7 }).into();
    PointCloud2 { height, width, point_step, fields, data, ..PointCloud2::default() }
}

#[test]
fn padding_a_row_step_of_zero_and_infinities_are_read() {
    let rows =
        [[1.0, 2.0, 3.0, 9.0, 0.5], [f32::INFINITY; 5], [0.0; 5], [4.0, 5.0, 6.0, 9.0, 0.25]];
    let packed = floats(rows.as_flattened());
    let padded = [&packed[..40], &[7; 8], &packed[40..]].concat();
    for message in
        [message(2, 2, 20, &packed), PointCloud2 { row_step: 48, ..message(2, 2, 20, &padded) }]
    {
        let cloud = message.to_cloud().unwrap();
        assert_eq!(cloud.points, [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
        assert_eq!(cloud.intensity.unwrap(), [0.5, 0.25]);
    }
}

#[test]
fn big_endian_doubles_in_map_coordinates_lose_nothing() {
    let data = [500_000.125f64, 6_000_000.25, 10.0].map(f64::to_be_bytes).concat();
    let fields = [("x", 0), ("y", 8), ("z", 16)].map(|(name, offset)| PointField {
        name,
        offset,
        datatype: 8,
    });
    let message =
        PointCloud2 { is_bigendian: true, fields: fields.into(), ..message(1, 1, 24, &data) };
    assert_eq!(
        message.to_cloud().unwrap().position(0).as_slice(),
        [500_000.125, 6_000_000.25, 10.0]
    );
}

#[test]
fn a_message_that_claims_more_than_it_holds_is_refused() {
    assert_fails_with(message(1, 3, 20, &[0; 40]).to_cloud(), "claims 3 points");
    assert_fails_with(message(1, 3, 0, &[0; 40]).to_cloud(), "claims 3 points");
    assert_fails_with(message(u32::MAX, u32::MAX, 20, &[]).to_cloud(), "limit");
    assert_fails_with(message(1, 1, 16, &[0; 40]).to_cloud(), "`intensity`");
}

#[test]
fn json_lines_are_on_disk_at_once_and_replace_nothing_before_the_first_frame() {
    let scratch = Scratch::new();
    let path = scratch.file("events.jsonl", "{\"frame\":2,\"time\":1}\n{\"fra");
    let text = || std::fs::read_to_string(&path).unwrap();
    drop(json_lines::Writer::create(&path));
    let time = Timestamp::from_seconds(1.5);
    let kind = EventKind::Occupancy { zone: "a \"b\"\n".into(), count: None };
    let mut writer = json_lines::Writer::resume(&path, 3).unwrap();
    writer.events(3, &[Event { time, kind }]).unwrap();
    let line = r#"{"frame":3,"time":1.5,"event":"occupancy","zone":"a \"b\"\n","count":null}"#;
    assert_eq!(text(), format!("{{\"frame\":2,\"time\":1}}\n{line}\n"));

    let mut writer = json_lines::Writer::create(&path);
    let track = Track::new(TrackId(4), Box3::point([1.00004, 2.0, 3.0]));
    writer.tracks(0, time, Health::Ready, &[track]).unwrap();
    let start = r#"{"frame":0,"time":1.5,"health":"ready","tracks":[{"id":4,"class":"unknown","state":"seen","position":[1.0,2.0,3.0],"#;
    assert!(text().starts_with(start) && text().lines().count() == 1, "{}", text());
}
