//! Damaged files give a result or a one-line error.

use perception_io::{
    Coordinates, DetectionFormat, detections_csv, kitti, mot, read_cloud, tracks_csv,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::rows::{KITTI, MOT};
use crate::scratch::{Scratch, cases, floats, packed};

fn sound_files() -> Vec<(&'static str, Vec<u8>)> {
    let pcd = |encoding: &str, body: &[u8]| {
        let header = format!(
            "FIELDS x y z i\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\nPOINTS 2\nDATA {encoding}\n"
        );
        ("a.pcd", [header.as_bytes(), body].concat())
    };
    let ply = "ply\nformat binary_little_endian 1.0\nelement face 1\nproperty list uchar uchar a\n\
               element vertex 2\nproperty float x\nproperty float y\nproperty short z\nend_header\n";
    let values = floats(&[1.0; 8]);
    vec![
        pcd("ascii", b"1 2 3 4\n5 6 7 8\n"),
        pcd("binary", &values),
        pcd("binary_compressed", &packed(&values)),
        ("a.ply", [ply.as_bytes(), &values].concat()),
        ("a.bin", values),
        ("a.csv", "frame;time;id;x;y;z;class\n0;0,1;1;\"1,5\";2;3;\u{a0}\"v\u{e9}lo\"\n".into()),
        ("a.txt", KITTI.into()),
        ("a.txt", MOT.into()),
        #[cfg(feature = "las")]
        ("a.las", crate::scratch::las_bytes(&[[1.0, 2.0, 3.0]; 9], 1, false)),
        #[cfg(feature = "las")]
        ("a.laz", crate::scratch::las_bytes(&[[1.0, 2.0, 3.0]; 9], 1, true)),
        #[cfg(feature = "las")]
        ("a.laz", crate::scratch::las_bytes(&[[1.0, 2.0, 3.0]; 9], 6, true)),
    ]
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn no_damage_causes_a_panic(
        (name, mut bytes) in prop::sample::select(sound_files()),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), prop::sample::select(b"\"\n\r ,;0-".to_vec())]), 0..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let scratch = Scratch::new();
        let path = scratch.file(name, bytes);
        let errors = [
            read_cloud(&path, &Coordinates::default()).err(),
            DetectionFormat::of(&path).err(),
            kitti::read(&path).err(),
            mot::read(&path).err(),
            detections_csv::read(&path).err(),
            tracks_csv::read(&path).err(),
        ];
        for message in errors.iter().flatten().map(ToString::to_string) {
            prop_assert!(message.contains(name) && !message.contains('\n'), "{message}");
        }
    }
}
