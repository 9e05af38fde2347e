"""Times the reading of bags and captures beside rosbags, velodyne-decoder and ouster-sdk.

Each side goes from a path to every frame's returns, with their intensity, in memory. Run
`cargo build --release -p perception-bench-io` first. Install rosbags 0.11 last: ouster-sdk pins an
older one, which cannot write MCAP, and reads captures without it.
"""

import side_by_side  # isort: skip

import struct
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import velodyne_decoder
from ouster.sdk import core, open_source
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

CLOUD = "sensor_msgs/msg/PointCloud2"


def read_bag(path: Path) -> int:
    total = 0
    with AnyReader([path]) as reader:
        clouds = [c for c in reader.connections if c.msgtype == CLOUD]
        for connection, _, raw in reader.messages(clouds):
            message: Any = reader.deserialize(raw, connection.msgtype)
            offsets = {field.name: field.offset for field in message.fields}
            count, step = message.width * message.height, message.point_step
            xyz = np.ndarray((count, 3), "f4", message.data, offsets["x"], (step, 4))
            strength = np.ndarray(count, "f4", message.data, offsets["intensity"], step)
            # The peer is spared the search for beams with no return.
            total += min(len(xyz.copy()), len(strength.copy()))
    return total


def read_velodyne(path: Path) -> int:
    return sum(len(points) for _, points in velodyne_decoder.read_pcap(str(path)))


def read_ouster(path: Path) -> int:
    source: Any = open_source(str(path))
    to_points = core.XYZLutFloat(source.sensor_info[0])
    total = 0
    for (frame,) in source:
        ranges = frame.field("RANGE")
        to_points(ranges)
        total += int(np.count_nonzero(ranges))
    return total


def write_bag(writer: Any, is_ros1: bool) -> None:
    """The street recording, 112,000 points a frame, in the layout of Velodyne's driver."""
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    types: Any = store.types
    serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    layout = {"x": 0, "y": 4, "z": 8, "intensity": 16}
    fields = [types["sensor_msgs/msg/PointField"](n, o, 7, 1) for n, o in layout.items()]
    with writer:
        connection = writer.add_connection("/points", CLOUD, typestore=store)
        files = sorted(side_by_side.data("lidar/street-queue").glob("*.laz"))
        for index, file in enumerate(files):
            scan = laspy.read(file)
            points = np.column_stack([scan.xyz, scan.intensity])
            padded = np.zeros((len(points), 8), "f4")
            padded[:, [0, 1, 2, 4]] = points
            stamp = types["builtin_interfaces/msg/Time"](index + 1, 0)
            header = types["std_msgs/msg/Header"](*[index][:is_ros1], stamp, "lidar")
            shape = (1, len(points), fields, False, 32, padded.nbytes)
            message = types[CLOUD](header, *shape, padded.view("u1").ravel(), True)
            writer.write(connection, (index + 1) * 10**9, serialise(message, CLOUD))


def large_bags(folder: Path) -> list[Path]:
    paths = [folder / "street.bag", folder / "street-lz4.bag"]
    for path in paths:
        writer = rosbag1.Writer(path)
        if "lz4" in path.name:
            writer.set_compression(writer.CompressionFormat.LZ4)
        write_bag(writer, is_ros1=True)
    for name in ("street-sqlite", "street-mcap", "street-mcap-zstd"):
        plugin = rosbag2.StoragePlugin["MCAP" if "mcap" in name else "SQLITE3"]
        writer2 = rosbag2.Writer(folder / name, version=9, storage_plugin=plugin)
        if "zstd" in name:
            zstd = rosbag2.CompressionFormat.ZSTD
            writer2.set_compression(rosbag2.CompressionMode.STORAGE, zstd)
        write_bag(writer2, is_ros1=False)
        paths.append(folder / name)
    return paths


def repeated(path: Path, folder: Path, advance: Callable[[bytearray, int], None]) -> Path:
    """A capture 30 times as long; `advance` moves a packet on by so many repeats."""
    data, longer = path.read_bytes(), folder / f"30x-{path.name}"
    with longer.open("wb") as file:
        file.write(data[:24])
        for repeat in range(30):
            offset = 24
            while offset < len(data):
                end = offset + 16 + struct.unpack_from("<I", data, offset + 8)[0]
                record, offset = bytearray(data[offset:end]), end
                add(record, "<I", 0, repeat)
                if len(record) > 1200:
                    advance(record, repeat)
                file.write(record)
    if path.with_suffix(".json").exists():
        longer.with_suffix(".json").write_bytes(path.with_suffix(".json").read_bytes())
    return longer


def add(record: bytearray, kind: str, offset: int, amount: int) -> None:
    struct.pack_into(kind, record, offset, struct.unpack_from(kind, record, offset)[0] + amount)


def compare(path: Path, peer: str, read: Callable[[Path], int]) -> None:
    ours = side_by_side.run_json("recording-timing", path)
    points = read(path)
    assert abs(ours["points"] - points) <= 0.01 * points, (path, ours, points)
    side_by_side.report(path.name, ours["ms"], peer, side_by_side.best_ms(lambda: read(path), 3))


def main() -> None:
    samples = side_by_side.data("formats")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bags = [samples / "ros" / bag for bag in ("ros1-lz4.bag", "ros2-mcap", "ros2-sqlite")]
        for path in bags + large_bags(folder):
            compare(path, "rosbags", read_bag)
        captures = sorted(samples.glob("pcap/velodyne/*.pcap"))
        longer = repeated(captures[0], folder, lambda p, n: add(p, "<I", 58 + 1200, n * 10**6))
        for path in [*captures, longer]:
            compare(path, "velodyne-decoder", read_velodyne)
        captures = sorted(samples.glob("pcap/ouster/*.pcap"))
        longer = repeated(captures[1], folder, lambda p, n: add(p, "<H", 58 + 2, 3 * n))
        for path in [*captures, longer]:
            compare(path, "ouster-sdk", read_ouster)


if __name__ == "__main__":
    main()
