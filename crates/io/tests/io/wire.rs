//! Sensor packets and captures made for a test.

use serde_json::json;

/// Packets in one turn of [`velodyne`]'s head.
pub const TURN: usize = 75;

/// Packet `number` of a VLP-16 whose second laser, 1 degree up, sees a round wall at 10 m. Its clock
/// passes the hour at packet 100.
pub fn velodyne(number: usize) -> Vec<u8> {
    let mut packet = Vec::new();
    for block in 0..12 {
        let azimuth = (40 * (12 * number + block) % 36_000) as u16;
        packet.extend(
            [&[0xff, 0xee][..], &azimuth.to_le_bytes(), &[0, 0, 0, 0x88, 0x13, 7], &[0; 90]]
                .concat(),
        );
    }
    let micros = (3_600_000_000 + 1327 * number - 132_700) % 3_600_000_000;
    [packet, (micros as u32).to_le_bytes().into(), vec![0x37, 0x22]].concat()
}

/// An Ouster with 16 level beams and 64 columns, as newer firmware describes it.
pub fn ouster_metadata(window: [usize; 2]) -> String {
    let flipped = [-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 36, 0, 0, 0, 1];
    let zeros = [0; 16];
    json!({
        "beam_intrinsics": {
            "beam_altitude_angles": zeros, "beam_azimuth_angles": zeros, "lidar_origin_to_beam_origin_mm": 15,
        },
        "lidar_intrinsics": {"lidar_to_sensor_transform": flipped},
        "lidar_data_format": {
            "columns_per_frame": 64.0, "column_window": window, "udp_profile_lidar": "RNG19_RFL8_SIG16_NIR16_DUAL",
        },
        "sensor_info": {"prod_sn": "77"},
    })
    .to_string()
}

/// Its packet `number`, four to a frame, with returns at 5 and 8 m. The frame id wraps at packet 4.
pub fn ouster(number: usize) -> Vec<u8> {
    let frame = ((number / 4) as u16).wrapping_sub(1).to_le_bytes();
    let mut packet = [&[1, 0][..], &frame, &[0, 0, 0, 77], &[0; 24]].concat();
    for column in 16 * number..16 * number + 16 {
        packet.extend((1_562_500 * column as u64).to_le_bytes());
        packet.extend([column as u8 % 64, 0, 1, 0]);
        packet.extend([5000u32 | 9 << 24, 8000, 0, 0].map(u32::to_le_bytes).concat().repeat(16));
    }
    [packet, vec![0; 32]].concat()
}

/// The Ethernet frames of a datagram from 10.0.0.`host`, with a VLAN tag, in fragments if it is large.
pub fn ethernet(host: u8, id: usize, payload: &[u8]) -> Vec<Vec<u8>> {
    let datagram =
        [&[9, 64, 9, 64][..], &(payload.len() as u16 + 8).to_be_bytes(), &[0, 0], payload].concat();
    let frames = datagram.chunks(1480).enumerate().map(|(index, part)| {
        let more = if 1480 * (index + 1) < datagram.len() { 0x2000 } else { 0 };
        let words = [0x8100, 1, 0x0800, 0x4500, 20 + part.len(), id, more | (185 * index), 17, 0];
        let words = words.map(|word| (word as u16).to_be_bytes()).concat();
        [&[0; 12][..], &words, &[10, 0, 0, host, 10, 0, 0, 9], part].concat()
    });
    frames.collect()
}

pub fn datagrams(payloads: impl IntoIterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    payloads.into_iter().enumerate().flat_map(|(id, payload)| ethernet(1, id, &payload)).collect()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The frames 1.327 ms apart, from 1000 s.
pub fn pcap(frames: &[Vec<u8>]) -> Vec<u8> {
    let mut file = words(&[0xa1b2_c3d4, 0x0004_0002, 0, 0, 65_535, 1]);
    for (index, frame) in (0..).zip(frames) {
        file.extend(words(&[1000, 1327 * index, frame.len() as u32, frame.len() as u32]));
        file.extend(frame);
    }
    file
}

/// The same, with times in nanoseconds.
pub fn pcapng(frames: &[Vec<u8>]) -> Vec<u8> {
    let mut file =
        words(&[0x0a0d_0d0a, 28, 0x1a2b_3c4d, 1, !0, !0, 28, 1, 32, 1, 0, 0x0001_0009, 9, 0, 32]);
    for (index, frame) in (0..).zip(frames) {
        let (nanos, size): (u64, _) = (1_000_000_000_000 + 1_327_000 * index, frame.len() as u32);
        let length = 32 + size.next_multiple_of(4);
        file.extend(words(&[6, length, 0, (nanos >> 32) as u32, nanos as u32, size, size]));
        file.extend(frame);
        file.resize(file.len().next_multiple_of(4), 0);
        file.extend(words(&[length]));
    }
    file
}
