//! Writes the least of ONNX's protobuf that the runtime will load.

use std::io::Write;

use tempfile::NamedTempFile;

/// An axis that may have any length.
pub const ANY: u64 = u64::MAX;
const FLOAT: u64 = 1;
const INT64: u64 = 7;

/// What a model answers.
pub enum Output<'a> {
    Floats(&'a [u64], &'a [f32]),
    Integers(&'a [i64]),
    /// Each image of the input as one row.
    Flattened,
}

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 128 {
        bytes.push(value as u8 | 128);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

fn nested(field: u64, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let bytes: Vec<u8> = parts.iter().flat_map(AsRef::as_ref).copied().collect();
    [varint(field << 3 | 2), varint(bytes.len() as u64), bytes].concat()
}

/// A `ValueInfoProto`.
fn port(field: u64, name: &str, kind: u64, shape: &[u64]) -> Vec<u8> {
    let axis =
        |&length: &u64| nested(1, &[if length == ANY { Vec::new() } else { number(1, length) }]);
    let tensor =
        nested(1, &[number(1, kind), nested(2, &shape.iter().map(axis).collect::<Vec<_>>())]);
    nested(field, &[nested(1, &[name]), nested(2, &[tensor])])
}

/// A model whose input, `image`, has this shape, and whose outputs are `out0`, `out1` and so on.
pub fn model(input: &[u64], outputs: &[Output]) -> NamedTempFile {
    let mut graph = vec![nested(2, &["test"]), port(11, "image", FLOAT, input)];
    for (index, output) in outputs.iter().enumerate() {
        let (name, store) = (format!("out{index}"), format!("stored{index}"));
        let node = |from: &str, op| {
            nested(1, &[nested(1, &[from]), nested(2, &[&name]), nested(4, &[op])])
        };
        let (kind, shape, bytes): (_, _, Vec<u8>) = match output {
            Output::Floats(shape, values) => {
                (FLOAT, shape.to_vec(), values.iter().flat_map(|v| v.to_le_bytes()).collect())
            }
            Output::Integers(values) => (
                INT64,
                vec![values.len() as u64],
                values.iter().flat_map(|v| v.to_le_bytes()).collect(),
            ),
            Output::Flattened => {
                graph.extend([node("image", "Flatten"), port(12, &name, FLOAT, &[ANY, ANY])]);
                continue;
            }
        };
        let axes = shape.iter().flat_map(|&length| number(1, length)).collect();
        let stored = nested(5, &[axes, number(2, kind), nested(8, &[&store]), nested(9, &[bytes])]);
        graph.extend([stored, node(&store, "Identity"), port(12, &name, kind, &shape)]);
    }
    let mut file = NamedTempFile::with_suffix(".onnx").unwrap();
    file.write_all(&[number(1, 8), nested(8, &[number(2, 13)]), nested(7, &graph)].concat())
        .unwrap();
    file
}
