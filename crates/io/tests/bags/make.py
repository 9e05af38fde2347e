"""Writes the bags that the tests read, with SQLite itself and with `rosbags`.

Each has 12 clouds on /points, 0.1 s apart from 100 s; cloud n has 10 n points (n, i, 1). Run it in
an empty folder.
"""

import shutil
import sqlite3
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

CLOUD, TEXT = "sensor_msgs/msg/PointCloud2", "std_msgs/msg/String"


def write(writer: Any, is_ros1: bool, topics: list[str]) -> None:
    store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    types: Any = store.types
    serialise = store.serialize_ros1 if is_ros1 else store.serialize_cdr
    fields = [types["sensor_msgs/msg/PointField"](a, 4 * i, 7, 1) for i, a in enumerate("xyz")]
    with writer:
        notes = writer.add_connection("/notes", TEXT, typestore=store)
        clouds = [writer.add_connection(topic, CLOUD, typestore=store) for topic in topics]
        for n in range(12):
            nanos = 10**11 + n * 10**8
            stamp = types["builtin_interfaces/msg/Time"](*divmod(nanos, 10**9))
            header = types["std_msgs/msg/Header"](*[n][:is_ros1], stamp, "lidar")
            data = np.array([(n, i, 1) for i in range(10 * n)], "f4").ravel().view("u1")
            cloud = types[CLOUD](header, 1, 10 * n, fields, False, 12, 0, data, True)
            writer.write(notes, nanos, serialise(types[TEXT]("note"), TEXT))
            for connection in clouds:
                writer.write(connection, nanos + 5000, serialise(cloud, CLOUD))


def ros2(name: str, plugin: str, compression: str, topics: list[str]) -> None:
    writer = rosbag2.Writer(Path("bag"), version=9, storage_plugin=rosbag2.StoragePlugin[plugin])
    if compression:
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    write(writer, False, topics)
    next(Path("bag").glob("bag.*")).rename(name)
    shutil.rmtree("bag")


for method in ("plain", "lz4", "bz2"):
    bag = rosbag1.Writer(Path(f"{method}.bag"))
    bag.chunk_threshold = 4000
    if method != "plain":
        bag.set_compression(bag.CompressionFormat[method.upper()])
    write(bag, True, ["/points"])
ros2("plain.mcap", "MCAP", "", ["/points"])
ros2("two-topics.mcap", "MCAP", "STORAGE", ["/points", "/rear/points"])
for name, compression in (("plain.db3", ""), ("zstd.db3", "MESSAGE")):
    ros2(name, "SQLITE3", compression, ["/points"])
    sqlite3.connect(name).executescript("PRAGMA page_size = 512; VACUUM")

# What a killed recorder leaves: the last clouds are only in the write-ahead log.
database = sqlite3.connect(shutil.copy("plain.db3", "open.db3"))
rows = database.execute("SELECT * FROM messages WHERE id > 20").fetchall()
database.executescript("DELETE FROM messages WHERE id > 20; VACUUM; PRAGMA journal_mode = WAL")
with database:
    database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
for ending in ("", "-wal"):
    shutil.copy(f"open.db3{ending}", f"killed.db3{ending}")
database.close()
Path("open.db3").unlink()
