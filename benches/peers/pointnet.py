"""PointNet++ against ONNX Runtime, and farthest-point sampling against fpsample.

Build first: cargo build --release -p perception-bench-pointnet
Needs: onnx, onnxruntime, safetensors, fpsample

Our time covers thinning, normalising, sampling, grouping and the layers. ONNX Runtime runs only the
layers, with batch normalisation folded in, and is handed each neighbour's index and offset.
"""

import side_by_side as bench  # isort: skip

import os
import tempfile
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import fpsample
import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


class Graph:
    """An ONNX graph that takes its dense layers, in order, from a weights file."""

    def __init__(self, weights: Path) -> None:
        self.tensors = load_file(weights)
        self.layers = iter(sorted({name.rsplit(".", 1)[0] for name in self.tensors}))
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.constants: list[Any] = []

    def input(self, name: str, kind: int, shape: list[int | None]) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operation: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output

    def mlp(self, rows: str, depth: int, relu: bool = True) -> str:
        for _ in range(depth):
            layer = next(self.layers)
            weight, bias = self.tensors[f"{layer}.weight"], self.tensors.get(f"{layer}.bias")
            if bias is None:
                scale, shift, mean, variance = (
                    self.tensors[f"{layer}.{part}"]
                    for part in ("scale", "shift", "mean", "variance")
                )
                gain = scale / np.sqrt(variance + np.float32(1e-5))
                weight, bias = weight * gain, shift - mean * gain
            rows = self.node("Gemm", rows, self.constant(weight), self.constant(bias))
            rows = self.node("Relu", rows) if relu else rows
        return rows


def session(design: Any, weights: Path, feature_columns: int) -> onnxruntime.InferenceSession:
    graph = Graph(weights)
    features = (
        [graph.input("features", TensorProto.FLOAT, [None, feature_columns])]
        if feature_columns
        else []
    )
    for level, abstraction in enumerate(design["abstractions"]):
        pooled = []
        for index, scale in enumerate(abstraction["scales"]):
            rows = graph.input(f"offsets{level}.{index}", TensorProto.FLOAT, [None, 3])
            for shared in features:
                members = graph.input(f"members{level}.{index}", TensorProto.INT64, [None])
                rows = graph.node("Concat", graph.node("Gather", shared, members), rows, axis=1)
            rows = graph.mlp(rows, len(scale["widths"]))
            shape = np.array([-1, scale["neighbours"], scale["widths"][-1]])
            balls = graph.node("Reshape", rows, graph.constant(shape))
            pooled.append(graph.node("ReduceMax", balls, axes=[1], keepdims=0))
        joined = graph.node("Concat", *pooled, axis=1) if len(pooled) > 1 else pooled[0]
        features = [graph.mlp(joined, len(abstraction["refine"]))]
    rows = graph.node(
        "Concat", *features, graph.input("centres", TensorProto.FLOAT, [None, 3]), axis=1
    )
    rows = graph.node("ReduceMax", graph.mlp(rows, len(design["output"]["cloud"])), axes=[0])
    rows = graph.node("Softmax", graph.mlp(graph.mlp(rows, len(design["head"])), 1, relu=False))

    output = helper.make_tensor_value_info(rows, TensorProto.FLOAT, None)
    whole = helper.make_graph(graph.nodes, "pointnet", graph.inputs, [output], graph.constants)
    model = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def feed(design: Any, case: Any) -> dict[str, np.ndarray]:
    """One object's inputs. A ball that is not full repeats its last member."""
    inputs = {
        "features": np.array(case["features"], np.float32).reshape(case["points"], -1),
        "centres": np.array(case["levels"][-1]["centres"], np.float32),
    }
    for level, (abstraction, data) in enumerate(
        zip(design["abstractions"], case["levels"], strict=True)
    ):
        for index, (scale, balls) in enumerate(
            zip(abstraction["scales"], data["scales"], strict=True)
        ):
            ends = np.array(balls["ends"])[:, None]
            starts = np.vstack([[0], ends[:-1]])
            places = np.minimum(starts + np.arange(scale["neighbours"]), ends - 1).ravel()
            inputs[f"members{level}.{index}"] = np.array(balls["members"], np.int64)[places]
            inputs[f"offsets{level}.{index}"] = np.array(balls["offsets"], np.float32)[places]
    return inputs


def classification(architecture: str, points: int, folder: Path) -> None:
    weights = folder / "weights.safetensors"
    ours = bench.run_json("pointnet-timings", "classify", architecture, points, weights)
    feeds = [feed(ours["design"], case) for case in ours["cases"]]
    peer = session(ours["design"], weights, feeds[0]["features"].shape[1])
    feeds = [{given.name: inputs[given.name] for given in peer.get_inputs()} for inputs in feeds]
    for inputs, case in zip(feeds, ours["cases"], strict=True):
        np.testing.assert_allclose(peer.run(None, inputs)[0][0], case["probabilities"], atol=1e-4)
    peer_ms = bench.best_ms(lambda: [peer.run(None, inputs) for inputs in feeds], 40) / len(feeds)
    bench.report(f"{architecture}, {points} points", ours["ms"], "ONNX Runtime", peer_ms)


def sampling(name: str, cloud: np.ndarray, count: int, folder: Path) -> None:
    """fpsample gets whichever tree height suits it best."""
    cloud.tofile(folder / "cloud.bin")
    ours = bench.run_json("pointnet-timings", "sample", folder / "cloud.bin", count)
    points, first = np.ascontiguousarray(cloud[:, :3]), ours["picks"][0]
    assert ours["picks"][:50] == list(fpsample.fps_sampling(points, 50, first))

    def peer_ms(height: int) -> float:
        return bench.best_ms(lambda: fpsample.bucket_fps_kdline_sampling(points, count, height), 10)

    best = min(peer_ms(height) for height in range(2, 10) if 2**height < len(points))
    bench.report(f"sampling {count} of {len(points)}, {name}", ours["ms"], "fpsample", best)


def main() -> None:
    rng = np.random.default_rng(0)
    scan = np.fromfile(next(bench.data("lidar/semantic-kitti").glob("*.bin")), np.float32).reshape(
        -1, 4
    )
    with tempfile.TemporaryDirectory() as folder:
        for architecture in ("classifier", "big-multi-scale"):
            for points in (50, 200, 512):
                classification(architecture, points, Path(folder))
        for count, points in ((256, 512), (512, 2048), (4096, 50_000)):
            sampling("real scan", rng.permutation(scan)[:points], count, Path(folder))
            sampling("uniform cube", rng.random((points, 4), np.float32), count, Path(folder))


if __name__ == "__main__":
    main()
