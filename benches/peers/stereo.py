"""Stereo matching, corners and optical flow against OpenCV: accuracy, then time.

Build first: cargo build --release -p perception-bench-stereo -p perception-cli
Run one part with `stereo.py accuracy`, `matching` or `flow`.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from side_by_side import best_ms, data, report, run_json

# isort: split
import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

KITTI = data("kitti-stereo-2015")


def gray(path: Path, flags: int = cv2.IMREAD_GRAYSCALE) -> Array:
    """An image file's pixels."""
    return np.asarray(cv2.imread(str(path), flags))


def sgbm(disparities: int) -> Any:
    """OpenCV's matcher in its best mode on KITTI."""
    return cv2.StereoSGBM.create(
        numDisparities=disparities,
        blockSize=5,
        P1=200,
        P2=800,
        uniquenessRatio=10,
        speckleWindowSize=100,
        speckleRange=2,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )


def d1_and_density(disparity: Array, truth: Array) -> Array:
    """KITTI's D1 with holes (NaN) filled from the farther neighbour in the row, and the density."""

    def carried_right(values: Array) -> Array:
        known = np.where(np.isnan(values), 0, np.arange(values.shape[1]))
        return np.take_along_axis(values, np.maximum.accumulate(known, axis=1), axis=1)

    filled = np.fmin(carried_right(disparity), carried_right(disparity[:, ::-1])[:, ::-1])
    good = np.abs(filled - truth) <= np.maximum(3, 0.05 * truth)
    return 100 * np.array([1 - good[truth > 0].mean(), np.isfinite(disparity)[truth > 0].mean()])


def accuracy(scratch: Path) -> None:
    """Scores the `disparity` command and OpenCV alike."""
    run_json(
        "perception", "disparity", KITTI / "image_2", KITTI / "image_3", "--out", scratch, "--json"
    )
    rows = {}
    for path in sorted((KITTI / "disp_noc_0").iterdir()):
        truth, ours = (
            gray(file, cv2.IMREAD_UNCHANGED) / 256 for file in (path, scratch / path.name)
        )
        peer = (
            sgbm(128).compute(*(gray(KITTI / side / path.name) for side in ("image_2", "image_3")))
            / 16
        )
        maps = np.where(ours > 0, ours, np.nan), np.where(peer >= 0, peer, np.nan)
        rows[path.stem] = np.concatenate([d1_and_density(each, truth) for each in maps])
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    print("| pair | D1 % | density % | OpenCV D1 % | density % | D1 ratio |")
    for name, row in rows.items():
        print(
            f"| {name} |", " | ".join(f"{value:.2f}" for value in row), f"| {row[0] / row[2]:.2f} |"
        )


def time_matching(scratch: Path, size: tuple[int, int], threads: int, **settings: Any) -> None:
    """Times both matchers on a KITTI pair scaled to `size`."""
    paths = [scratch / f"{side}.png" for side in ("image_2", "image_3")]
    pair = [cv2.resize(gray(KITTI / path.stem / "000022_10.png"), size) for path in paths]
    for path, image in zip(paths, pair, strict=True):
        cv2.imwrite(str(path), image)
    cv2.setNumThreads(threads)
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    peer = sgbm(settings["disparities"])
    ours = run_json("stereo-timing", *paths, json.dumps(settings), 7)
    case = f"{size[0]}x{size[1]}, {threads} thread(s), {settings}, peak {ours['peak_memory']}"
    report(case, ours["ms"], "OpenCV SGBM 3WAY", best_ms(lambda: peer.compute(*pair), 7))


def matching(scratch: Path) -> None:
    """Times each size, two threads, and the matcher without AVX-512."""
    for size, disparities in [((1242, 375), 128), ((640, 480), 128), ((1920, 1080), 256)]:
        for threads in (2, 1):
            time_matching(scratch, size, threads, disparities=disparities)
    time_matching(scratch, (1242, 375), 1, disparities=128, instruction_set="avx2")
    time_matching(scratch, (1242, 375), 1, disparities=128, paths="three")


def compare_flow(scratch: Path, name: str, frames: list[Path], truth: Array) -> None:
    """Follows OpenCV's corners with both trackers; `truth` is NaN where it is unknown."""
    first, second = map(gray, frames)

    def detect() -> Array:
        return np.asarray(cv2.goodFeaturesToTrack(first, 1000, 0.01, 5)).reshape(-1, 2)

    def follow(start: Array, end: Array, points: Array) -> Array:
        ends, found, _ = cv2.calcOpticalFlowPyrLK(start, end, points, points.copy())
        return np.where(found.reshape(-1, 1) > 0, ends, np.nan)

    points = detect()
    (scratch / "points.json").write_text(json.dumps(points.tolist()))
    ours = run_json(
        "flow-run", *frames, scratch / "points.json", os.environ.get("FLOW_SETTINGS", "{}")
    )
    peer = follow(first, second, points)
    returns = np.linalg.norm(follow(second, first, np.nan_to_num(peer)) - points, axis=1) <= 1
    target = points + truth[points[:, 1].astype(int), points[:, 0].astype(int)]
    print(f"{name}: {len(points)} corners, {np.isfinite(target[:, 0]).sum()} with truth")
    for mode, theirs in [
        ("unchecked", peer),
        ("checked", np.where(returns[:, None], peer, np.nan)),
    ]:
        ends = np.array([end or [np.nan] * 2 for end in ours[mode]["ends"]])
        errors = np.linalg.norm(np.array([ends, theirs]) - target, axis=2)
        both = np.isfinite(errors).all(axis=0)
        for who, error in zip(("ours", "OpenCV"), errors, strict=True):
            print(
                f"  {mode} {who}: {np.isfinite(error).sum()} kept, mean {np.nanmean(error):.3f} px;"
                f" on the {both.sum()} that both keep, mean {error[both].mean():.3f},"
                f" median {np.median(error[both]):.3f}"
            )
    corners_ms, flow_ms = best_ms(detect), best_ms(lambda: follow(first, second, points))
    report(f"{name}, corners", ours["corners_ms"], "OpenCV", corners_ms)
    report(f"{name}, flow one way", ours["unchecked"]["ms"], "OpenCV", flow_ms)
    total = ours["corners_ms"] + ours["checked"]["ms"]
    report(f"{name}, corners and flow both ways", total, "OpenCV, one way", corners_ms + flow_ms)


def flow(scratch: Path) -> None:
    """Compares on both pairs with true flow."""
    kitti, whale = data("optical-flow/kitti"), data("optical-flow/RubberWhale")
    stored = gray(kitti / "flow_gt.png", cv2.IMREAD_UNCHANGED)
    truth = np.where(stored[..., :1] > 0, (stored[..., :0:-1] - 32768.0) / 64, np.nan)
    compare_flow(scratch, "KITTI", [kitti / "frame1.png", kitti / "frame2.png"], truth)
    stored = np.asarray(cv2.readOpticalFlow(str(whale / "flow10.flo")))
    truth = np.where(np.abs(stored) < 1e9, stored, np.nan)
    compare_flow(scratch, "RubberWhale", [whale / "frame10.png", whale / "frame11.png"], truth)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for part in (accuracy, matching, flow):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
