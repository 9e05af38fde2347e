"""Times whole commands, with their start-up and files, on a usual input and on ten times as much.

    cargo build --release --features full
    RUSTFLAGS='--cfg disable_dispatch_avx512' \\
        cargo build --release --features full --target-dir target/avx2
    pip install numpy laspy[lazrs] opencv-python-headless
    python benches/peers/scaling.py [--avx2 target/avx2/release/perception] [WORD...]

Only the cases whose names hold one of the words are run. Every input is made here, and none is
used elsewhere. `train reid` downloads its backbone on the first run.

The second build takes AVX-512 out of our kernels and out of training's matrix products. burn's
element-wise loops have no switch for it, and use it wherever the processor has it.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import side_by_side

# isort: split
import cv2
import laspy
import numpy as np

BINARY = side_by_side.binary("perception")
RANDOM = np.random.default_rng(7)
Maker = Callable[[Path, int], str]


def run(command: str, binary: Path = BINARY) -> None:
    subprocess.run([binary, *command.split()], check=True, capture_output=True)


def write_cloud(path: Path, points: np.ndarray) -> None:
    count, floats = len(points), points.astype("<f4")
    if path.suffix in (".las", ".laz"):
        survey = laspy.create(point_format=1)
        survey.header.scales = [0.001] * 3
        survey.xyz = points
        survey.write(path)
    elif path.suffix == ".csv":
        np.savetxt(path, points, "%.3f", ",", header="x,y,z", comments="")
    elif path.suffix == ".bin":
        np.pad(floats, ((0, 0), (0, 1))).tofile(path)
    elif path.suffix == ".ply":
        axes = "".join(f"property float {axis}\n" for axis in "xyz")
        header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{axes}end_header\n"
        path.write_bytes(header.encode() + floats.tobytes())
    else:
        header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS {count}\nDATA binary\n"
        path.write_bytes(header.encode() + floats.tobytes())


def bodies(places: np.ndarray, points_each: int) -> np.ndarray:
    """Upright blobs of a person's size, standing 3 m below the sensor."""
    feet = np.pad(np.repeat(places, points_each, 0), ((0, 0), (0, 1)), constant_values=-3)
    return feet + RANDOM.uniform([-0.2, -0.2, 0], [0.2, 0.2, 1.7], feet.shape)


def grid(count: int) -> np.ndarray:
    side = int(np.ceil(count**0.5))
    return 2.0 * np.column_stack(np.divmod(np.arange(count), side)) - side + 0.7


def cloud(command: str, ending: str, count: int, folder: Path, scale: int) -> str:
    write_cloud(folder / f"a.{ending}", bodies(grid(count * scale // 200), 200))
    return f"{command} {folder}/a.{ending}"


def yard(walkers: int, density: int, folder: Path) -> str:
    """Four seconds of a floor, over which people walk from the second second on."""
    turns = RANDOM.uniform(0, 2 * np.pi, 20_000 * density)
    ranges = 3 / np.tan(RANDOM.uniform(0.03, 0.8, turns.shape))
    floor = np.column_stack([ranges * np.cos(turns), ranges * np.sin(turns), 0 * turns - 3])
    for frame in range(40):
        people = bodies(grid(walkers) + [0.12 * frame, 0], 100 * density * (frame >= 10))
        write_cloud(folder / f"{frame}.pcd", np.vstack([floor, people]))
    return f"lidar {folder}"


def street(folder: Path, scale: int) -> str:
    run(f"simulate --out {folder} --seed 77 --frames {60 * scale}")
    return f"lidar {folder}"


def objects(folder: Path, scale: int) -> str:
    run(f"simulate --out {folder} --seed 77 --objects {300 * scale}")
    return f"classify {folder}/car"


def rows(command: str, count: int, frames: int, widens: bool, folder: Path, scale: int) -> str:
    """Walkers on a grid, each of whom gives way to a new one every ten seconds."""
    count, frames = (count * scale, frames) if widens else (count, frames * scale)
    frame, index = np.divmod(np.arange(frames * count), count)
    age = (frame + index) % 100
    places = 2 * grid(count)[index] + np.outer(age, [0.02, 0.01])
    table = [frame, index + count * ((frame + index) // 100), *places.T, 0 * age]
    path = folder / "a.csv"
    np.savetxt(path, np.column_stack(table), "%.9g", ",", header="frame,id,x,y,z", comments="")
    return command.format(path)


def rendered(folder: Path, frames: int) -> list[Path]:
    run(f"simulate --stereo --crossings --seed 77 --frames {frames} --out {folder}")
    return [folder / "left", folder / "right"]


def pair(folder: Path, scale: int) -> str:
    for side in rendered(folder, 1):
        image = np.tile(np.asarray(cv2.imread(str(min(side.iterdir())))), (scale, 1, 1))
        cv2.imwrite(f"{side}.png", image)
    return f"disparity {folder}/left.png {folder}/right.png"


def sequence(flags: str, folder: Path, scale: int) -> str:
    left, right = rendered(folder, 5 * scale)
    return f"stereo {left} {right} --calib {folder}/calib.txt {flags}"


def crops(command: str, count: int, folder: Path, scale: int) -> str:
    """Four crops of each person, named as in Market-1501."""
    for number in range(count * scale):
        noise = RANDOM.integers(0, 255, (128, 64, 3), np.uint8)
        cv2.imwrite(f"{folder}/{number // 4}_c{number % 4}.png", noise)
    return f"{command} {folder}"


def training(network: str, folder: Path, scale: int) -> str:
    command = f"train {network} --epochs 1 --steps {10 * scale}"
    return crops(f"{command} --data", 16, folder, scale) if network == "reid" else command


def cases() -> Iterator[tuple[str, Maker]]:
    for ending in ("pcd", "ply", "bin", "las", "laz", "csv"):
        yield f"`info`, 200,000 points of {ending.upper()}", partial(cloud, "info", ending, 200_000)
    yield "`cluster`, 100,000 points", partial(cloud, "cluster", "pcd", 100_000)
    yield "`segment`, 20,000 points", partial(cloud, "segment", "pcd", 20_000)
    yield "`classify`, 300 objects", objects
    yield "`lidar`, 60 frames", street
    yield "`lidar`, 23,000 points a frame", lambda folder, scale: yard(30, scale, folder)
    yield "`lidar`, 100 people", lambda folder, scale: yard(100 * scale, 1, folder)
    for name in ("track", "track --offline", "track --tracker learned", "eval tracks"):
        command = name + (" {0} {0}" if "eval" in name else " {0}")
        yield f"`{name}`, 200 objects", partial(rows, command, 200, 100, True)
        yield f"`{name}`, 1,000 frames", partial(rows, command, 20, 1000, False)
    yield "`disparity`, 1242x375", pair
    yield "`stereo`, 5 pairs", partial(sequence, "")
    yield "`stereo --offline`, 5 pairs", partial(sequence, "--offline")
    yield "`embed`, 200 crops", partial(crops, "embed", 200)
    yield "`simulate`, 20 frames", lambda _, scale: f"simulate --frames {20 * scale}"
    yield "`simulate --stereo`, 2 pairs", lambda _, scale: f"simulate --stereo --frames {2 * scale}"
    for network in ("classifier", "segmenter", "tracker"):
        yield f"`train {network}`, 10 steps", partial(training, network)
    yield "`train reid`, 10 steps and 16 crops", partial(training, "reid")


def timed(command: str, threads: int, binary: Path = BINARY) -> float:
    def once() -> None:
        with tempfile.TemporaryDirectory() as folder:
            writes = command.split()[0] not in ("info", "classify", "eval")
            run(f"{command} --threads {threads}" + f" --out {folder}/out" * writes, binary)

    return side_by_side.best_ms(once, 2)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--avx2", type=Path)
    parser.add_argument("words", nargs="*", default=[""])
    arguments = parser.parse_args()
    print(f"Start-up: {side_by_side.best_ms(lambda: run('--version')):.1f} ms")
    print("| Usual input | Time | Ten times as much | Growth | On two threads | Without AVX-512 |")
    for name, make in cases():
        if not any(word in name for word in arguments.words):
            continue
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            command = make(Path(large), 10)
            usual, tenfold = timed(make(Path(small), 1), 1), timed(command, 1)
            cells = [f"{usual:.0f}", f"{tenfold:.0f}", f"{tenfold / usual:.1f}"]
            cells.append(f"{timed(command, 2):.0f}")
            cells.append(f"{timed(command, 1, arguments.avx2):.0f}" if arguments.avx2 else "")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
