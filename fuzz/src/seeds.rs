//! Small sound files, from which the fuzzer works its way to unsound ones.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat};

use crate::files::LOG_FOLLOWS;
use crate::wire::{datagrams, ouster, ouster_metadata, pcap, pcapng, velodyne};

const ROWS: [&str; 7] = [
    "3 7 Car 0 1 -1.5 10 20 110.5 70 1.5 1.6 4 2 1.7 30 0 0.9\n",
    "Car 0 1 -1.5 10 20 110.5 70 1.5 1.6 4 2 1.7 30 0\n",
    "1,2,10,20,30,40,0.5,-1,-1,-1\n",
    "Tracks\nframe;time;id;x;y;z;class;state;vx;vy\n0;0,1;1;\"1,5\";2;3;\"a\"\"b\";seen;1;1\n",
    "[Sequence]\nframeRate=7\nseqLength=9\n",
    "1 0 0 0 0 1 0 0 0 0 1 2\n",
    "0 2001 2 4 3 264\n",
];
const CALIBRATIONS: [&str; 5] = [
    "P2: 7e2 0 600 40 0 700 180 0 0 0 1 0\nP3: 700 0 600 -338 0 700 180 0 0 0 1 0\n\
     R0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: 1 0 0 5 0 1 0 6 0 0 1 7\n",
    "S_02: 90 50\nK_02: 9 0 6 0 9 2 0 0 1\nD_02: 1 2 0 0 0\nS_rect_02: 80 40\n\
     R_rect_02: 1 0 0 0 1 0 0 0 1\nP_rect_02: 7 0 6 0 0 7 1 0 0 0 1 0\nP_rect_03: 7 0 6 -3 0 7 1 0 0 0 1 0\n",
    "cam0=[9 0 2; 0 9 2; 0 0 1]\ncam1=[9 0 3; 0 9 2; 0 0 1]\ndoffs=1\nbaseline=200\nwidth=74\nheight=50\n",
    "%YAML:1.0\n---\nM1: !!opencv-matrix\n  data: [5, 0, 3, 0, 5, 2, 0, 0, 1]\nM2: [5, 0, 3, 0, 5, 2, 0, 0, 1]\n\
     D1: [0, 0, 0, 0]\nD2: [0, 0, 0, 0]\nR: [0.1, 0, 0]\nT: [-0.1, 0, 0]\nimageSize: [64, 48]\n",
    "image_width: 64\nimage_height: 48\ncamera_matrix:\n  data: [5, 0, 3, 0, 5, 2, 0, 0, 1]\n\
     distortion_model: equidistant\ndistortion_coefficients:\n  data: [1, 2, 3, 4]\nrectification_matrix:\n  \
     data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\nprojection_matrix:\n  data: [4, 0, 3, -1, 0, 4, 2, 0, 0, 0, 1, 0]\n",
];

pub fn of(target: &str) -> Vec<Vec<u8>> {
    let floats = &[1.5_f32; 8].map(f32::to_le_bytes).concat();
    let join = |text: &str, bytes: &[u8]| [text.as_bytes(), bytes].concat();
    match target {
        "pcd" => {
            let header = "FIELDS x y z i\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\nWIDTH 2\nHEIGHT 1\n\
                          VIEWPOINT 0 0 1 1 0 0 0\nPOINTS 2\nDATA";
            // Four bytes as they are, and then a reference back to them.
            let packed = [&words(&[8, 32]), &[3][..], &floats[..4], &[0xe0, 19, 3]].concat();
            [("ascii", &b"1 2 3 4\n5 6 7 8\n"[..]), ("binary", floats), ("binary_compressed", &packed)]
                .map(|(encoding, body)| join(&format!("{header} {encoding}\n"), body))
                .into()
        }
        "ply" => [("ascii", &b"1 0\n1 2 3\n4 5 6\n"[..]), ("binary_little_endian", floats)]
            .map(|(encoding, body)| {
                let header = format!(
                    "ply\nformat {encoding} 1.0\nelement face 1\nproperty list uchar int a\nelement vertex 2\n\
                     property float x\nproperty double y\nproperty short z\nend_header\n"
                );
                join(&header, body)
            })
            .into(),
        "las" => [(1, false), (1, true), (3, true), (6, true), (7, true)].map(survey).into(),
        "cloud_table" => texts(&["Scan\n//X;Y;Z;Intensity\n1,5;2;\"3\";4\n", "2\n1 2 3\n4 5 nan\n"]),
        "point_cloud2" => {
            let field = |axis: u32| words(&[2, u32::from(b'x') + axis, 4 * axis, 7, 1]);
            let (start, end) = (words(&[256, 1, 0, 0, 2, 1, 3]), words(&[0, 12, 16, 32]));
            vec![[start, field(0), field(1), field(2), end, floats.clone()].concat(), floats.clone()]
        }
        "rows" => texts(&ROWS),
        "calibration" => texts(&CALIBRATIONS),
        "float_maps" => {
            vec![join("Pf\n4 2\n-1.0\n", floats), [join("PIEH", &words(&[2, 2])), floats.clone()].concat()]
        }
        "images" => vec![
            picture(DynamicImage::new_rgb8(9, 9), ImageFormat::Jpeg),
            picture(DynamicImage::new_luma16(3, 2), ImageFormat::Png),
            picture(DynamicImage::new_rgb16(3, 2), ImageFormat::Png),
        ],
        "ros1" => ["plain.bag", "lz4.bag", "bz2.bag"].map(bag).into(),
        "mcap" => ["plain.mcap", "two-topics.mcap"].map(bag).into(),
        "sqlite" => {
            let killed = [&bag("killed.db3"), LOG_FOLLOWS, &bag("killed.db3-wal")].concat();
            vec![bag("plain.db3"), bag("zstd.db3"), killed]
        }
        "capture" => [datagrams([0, 40, 74, 75].map(velodyne)), datagrams([3, 4].map(ouster))]
            .iter()
            .flat_map(|packets| [pcap(packets), pcapng(packets)])
            .collect(),
        "ouster_metadata" => vec![ouster_metadata([0, 63]).into()],
        "weights" => crate::weights::seeds(),
        _ => vec![vec![0; 48], vec![255; 49]],
    }
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|&text| text.into()).collect()
}

fn bag(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../crates/io/tests/bags/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn picture(image: DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn survey((format, is_compressed): (u8, bool)) -> Vec<u8> {
    let format = las::point::Format { is_compressed, ..las::point::Format::new(format).unwrap() };
    let mut header = las::Builder::from((1, 4));
    header.point_format = format;
    let mut writer =
        las::Writer::new(Cursor::new(Vec::new()), header.into_header().unwrap()).unwrap();
    for x in 0..5 {
        let color = format.has_color.then(Default::default);
        let point = las::Point { x: x.into(), gps_time: Some(0.0), color, ..Default::default() };
        writer.write_point(point).unwrap();
    }
    writer.into_inner().unwrap().into_inner()
}
