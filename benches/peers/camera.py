"""Times a whole frame of `perception stereo` against OpenCV's semi-global matcher alone.

Build first: cargo build --release -p perception-cli
"""

import tempfile
from functools import partial
from pathlib import Path

from side_by_side import best_ms, data, report, run_json
from stereo import gray, sgbm

# isort: split
import cv2


def opencv_ms(left: Path, right: Path) -> float:
    """The mean over the pairs of OpenCV's best time, with 128 disparities as ours."""
    matcher = sgbm(128)
    times = []
    for path in sorted(left.iterdir())[:7]:
        first, second = gray(path), gray(right / path.name)
        times.append(best_ms(partial(matcher.compute, first, second), repeats=3))
    return sum(times) / len(times)


def compare(case: str, left: Path, right: Path, calibration: Path, out: Path) -> None:
    """Prints the ratio for one sequence, and our stages' times."""
    options = ("--calib", calibration, "--out", out, "--threads", 1, "--json")
    ms = run_json("perception", "stereo", left, right, *options)["ms"]
    report(case, ms["total"], "OpenCV StereoSGBM alone", opencv_ms(left, right))
    print("   ", ", ".join(f"{stage} {time:.2f}" for stage, time in ms.items()))


def main() -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        folder, kitti = Path(name), data("kitti-tracking")
        left, right = (kitti / side / "0010" for side in ("image_02", "image_03"))
        compare("A whole frame, KITTI 0010", left, right, kitti / "calib/0010.txt", folder / "real")
        options = ("--stereo", "--crossings", "--seed", 101, "--frames", 30)
        run_json("perception", "simulate", *options, "--out", folder, "--json")
        left, right = folder / "left", folder / "right"
        compare(
            "A whole frame, rendered crowd", left, right, folder / "calib.txt", folder / "crowd"
        )


if __name__ == "__main__":
    main()
