//! Delimited text as people save it.

use proptest::prelude::*;

use crate::scratch::{assert_fails_with, cases, cloud};

#[test]
fn csv_clouds_from_many_tools_read_alike() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let texts = [
        "x,y,z\n1.5,2,-3\n4,5.25,6\n",
        "X;Y;Z\r\n1,5;2;-3\r\n4;5,25;6\r\n;;\r\n",
        "sep=;\nX (m);Y (m);Z (m)\n1,500;2,000;\u{2212}3,000\n4,000;5,250;6,000",
        "//X,Y,Z,Scalar field\n1.5,2,-3,0\n4,5.25,6,0\n",
        "\"Points:0\",\"Points:1\",\"Points:2\"\n1.5,2,-3\n4,5.25,6\n",
        "ring,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2\n0,1.5,2,-3\n1,4,5.25,6\n",
        "\u{feff}Scan 3 of the north gate\n\nz,y,x,note\n-3,2,1.5,\"a, \"\"b\"\"\nc\"\n6,5.25,4,\n",
        "Scan of the north gate\n1.5 2 -3\n  4\t5.25   6\n",
        "# x y z\n1.5 2 -3\n# a remark\n4 5.25 6\n",
        "1,5\t2\t-3\r4\t5,25\t6\r",
        "\"1,5\",2,-3\n4,\"5,25\",6\n",
        "1.5, 2, -3,\n4, 5.25, 6,\n",
        "2\n1.5 2 -3 7\n4 5.25 6 8\n",
        "x,y,z\n[m],[m],[m]\n1.5,2,-3\n4,5.25,6\n",
        "Sensor pose,7,8,9\nx,y,z\n1.5,2,-3\n4,5.25,6\n",
        ",x,y,z\n0,1.5e0,2,-3\n1,+4,5.25,6\n",
    ];
    let files = texts
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain([utf16("\u{feff}x\ty\tz\n1.5\t2\t-3\n4\t5.25\t6")]);
    for file in files {
        let shown = String::from_utf8_lossy(&file);
        let points =
            cloud("a.csv", &file).unwrap_or_else(|error| panic!("{shown}: {error}")).points;
        assert_eq!(points, [[1.5, 2.0, -3.0], [4.0, 5.25, 6.0]], "{shown}");
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    for (text, cause) in [
        ("x,y,z\n\"1,234\",2,3\n", "line 2: x (column 1) is `1,234`, which is ambiguous"),
        ("x,y,z\n1,5,2,5,3,5\n", "line 2: 6 fields under a header of 3"),
        ("x;y;z\n1,5;2,5;3.5\n", "`3.5`, which does not have the decimal mark"),
        ("x,y,z,X\n1,2,3,4\n", "columns 1 and 4 are both `x`"),
        ("x,y,depth\n1,2,3\n", "no column `z`"),
        ("range,azimuth,pitch\n1,2,3\n", "no column `x` among range, azimuth, pitch"),
        ("x,y,z\r\n\r\n1,2,3\r\n#N/A,2,3\r\n", "line 4: x (column 1) is `#N/A`"),
        ("x,y,z,note\n1,2,3,\"two\nlines\"\n1,,3,\n", "line 4: y (column 2) is missing"),
        ("1 2 3\n4 5\n", "line 2: 2 fields, but the first row has 3"),
        ("3\n1 2 3\n", "claims 3 points"),
        ("Dear reader,\nthis is no cloud.\n", "line 1"),
    ] {
        assert_fails_with(cloud("a.csv", text), cause);
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_delimiter_and_decimal_mark_do_not_change_the_points(
        points in prop::collection::vec(prop::array::uniform3(-20_000..20_000), 1..20),
        (delimiter, mark) in prop::sample::select(vec![
            (",", "."), (", ", "."), (";", "."), ("|", "."), (" ", "."), ("\t", "."),
            (";", ","), ("\t", ","), (" ", ","),
        ]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
        has_header: bool,
    ) {
        let points: Vec<[f32; 3]> = points.iter().map(|point| point.map(|cm: i32| cm as f32 / 100.0)).collect();
        let rows = points.iter().map(|point| point.map(|value| format!("{value:.2}").replace('.', mark)).join(delimiter));
        let lines: Vec<String> = has_header.then(|| ["x", "y", "z"].join(delimiter)).into_iter().chain(rows).collect();
        prop_assert_eq!(cloud("a.txt", lines.join(ending)).unwrap().points, points);
    }
}
