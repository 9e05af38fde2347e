"""DBSCAN against PyPI `dbscan` and scikit-learn, and the pipeline against the thesis's method.

Build first: cargo build --release -p perception-cli
"""

import tempfile
import time
from pathlib import Path

from side_by_side import best_ms, data, report, run_json

import laspy
import numpy as np
from dbscan import DBSCAN as parallel_dbscan
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial import cKDTree
from sklearn.cluster import DBSCAN

Cloud = NDArray[np.float64]
EPS, MIN_POINTS = 0.5, 5
CELL, MARGIN = np.radians(0.4), 0.2


def read(recording: str) -> list[Cloud]:
    """The frames, rounded to the 32-bit floats that we compute on."""
    paths = sorted(data(f"lidar/{recording}").glob("*.laz"))
    return [np.array(laspy.read(path).xyz, np.float32).astype(np.float64) for path in paths]


def our_dbscan(points: Cloud) -> tuple[float, NDArray[np.int64]]:
    """The mean milliseconds of `perception cluster` over copies of a cloud, and its labels."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for copy in range(40):
            np.pad(points, ((0, 0), (0, 1))).astype("<f4").tofile(folder / f"{copy}.bin")
        settings = ["--eps", EPS, "--min-points", MIN_POINTS, "--threads", 1, "--json"]
        result = run_json("perception", "cluster", folder, "--out", folder / "out", *settings)
        return result["ms"]["total"], np.loadtxt(folder / "out/0.txt", np.int64)


def compare_dbscan(case: str, points: Cloud) -> None:
    ours_ms, ours = our_dbscan(points)
    reference = DBSCAN(eps=EPS, min_samples=MIN_POINTS)
    reference_ms = best_ms(lambda: reference.fit(points), 1)
    core = reference.core_sample_indices_
    pairs = set(zip(ours[core], reference.labels_[core], strict=True))
    assert len(pairs) == ours.max() + 1 == reference.labels_.max() + 1, "the partitions differ"
    assert np.array_equal(ours < 0, reference.labels_ < 0), "the noise differs"
    # A border point is labelled too, so the labels alone do not show that the core points agree.
    reach, _ = cKDTree(points[core]).query(points[ours >= 0])
    assert reach.max() <= EPS, "a labelled point is out of reach of every core point"
    case = f"DBSCAN, {case}, {len(points):,} points"
    peer_ms = best_ms(lambda: parallel_dbscan(points, eps=EPS, min_samples=MIN_POINTS), 10)
    report(case, ours_ms, "dbscan", peer_ms)
    report(case, ours_ms, "scikit-learn", reference_ms)


def cells_and_ranges(points: Cloud) -> tuple[NDArray[np.int64], Cloud]:
    ranges = np.linalg.norm(points, axis=1)
    column = ((np.arctan2(points[:, 1], points[:, 0]) + np.pi) / CELL).astype(np.int64)
    row = ((np.arcsin(points[:, 2] / ranges) + np.pi / 2) / CELL).astype(np.int64)
    return row * 1024 + column, ranges


def plain_pipeline_ms(frames: list[Cloud], calibration: int) -> float:
    """Max-distance filter, DBSCAN, and Kalman filters matched by the Hungarian method."""
    background = np.full(1024 * 512, np.inf)
    for points in frames[:calibration]:
        np.minimum.at(background, *cells_and_ranges(points))
    step = np.eye(4) + 0.1 * np.eye(4, k=2)
    means, covariances = np.zeros((0, 4)), np.zeros((0, 4, 4))
    start = time.perf_counter()
    for points in frames[calibration:]:
        cells, ranges = cells_and_ranges(points)
        kept = points[ranges + MARGIN < background[cells]]
        labels = DBSCAN(eps=EPS, min_samples=MIN_POINTS).fit_predict(kept) if len(kept) else []
        centers = [kept[labels == label, :2].mean(axis=0) for label in set(labels) - {-1}]
        seen = np.reshape(centers, (-1, 2))
        means, covariances = means @ step.T, step @ covariances @ step.T + 0.1 * np.eye(4)
        old, new = linear_sum_assignment(np.linalg.norm(means[:, None, :2] - seen, axis=2))
        spread = covariances[old]
        gains = spread[:, :, :2] @ np.linalg.inv(spread[:, :2, :2] + 0.01 * np.eye(2))
        updated = means[old] + np.einsum("nij,nj->ni", gains, seen[new] - means[old, :2])
        means = np.pad(seen, ((0, 0), (0, 2)))
        covariances = np.tile(np.eye(4), (len(seen), 1, 1))
        means[new], covariances[new] = updated, spread - gains @ spread[:, :2]
    return 1000 * (time.perf_counter() - start) / (len(frames) - calibration)


def compare_pipeline(recording: str, frames: list[Cloud], calibration: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        arguments = ["lidar", data(f"lidar/{recording}"), "--out", out, "--threads", 1, "--json"]
        runs = [run_json("perception", *arguments)["ms"] for _ in range(3)]
    ours = min(runs, key=lambda ms: ms["total"])
    tracking = ours["filter"] + ours["cluster"] + ours["track"]
    plain = min(plain_pipeline_ms(frames, calibration) for _ in range(2))
    report(f"Filter, cluster and track, {recording}", tracking, "numpy, scikit-learn, scipy", plain)
    print(f"With labelling it takes {ours['total'] / tracking:.2f} times as long: {ours}")


def main() -> None:
    indoor, street = read("indoor-two-people"), read("street-queue")
    raised = street[0][street[0][:, 2] > -1.4]
    compare_dbscan("every 30th point of the street", np.ascontiguousarray(raised[::30]))
    compare_dbscan("an indoor frame", indoor[100])
    compare_dbscan("a street frame above the road", raised)
    compare_pipeline("indoor-two-people", indoor, 10)
    compare_pipeline("street-queue", street, 5)


if __name__ == "__main__":
    main()
