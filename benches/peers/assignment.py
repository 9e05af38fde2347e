"""Times dense assignment beside scipy and `lap.lapjv`, and checks that the totals agree.

Build first: cargo build --release -p perception-bench-tracking
"""

from side_by_side import best_ms, report, run_json  # isort: skip

import tempfile
from pathlib import Path

import lap
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def compare(case: str, costs: np.ndarray, folder: Path) -> None:
    """Prints our time beside the faster peer's."""
    costs.astype("<f8").tofile(folder / "costs")
    ours = run_json("time-assignment", folder / "costs", len(costs))
    assert np.isclose(ours["total"], costs[linear_sum_assignment(costs)].sum())
    repeats = max(3, 4000 // len(costs))
    peers = {
        "scipy": best_ms(lambda: linear_sum_assignment(costs), repeats),
        "lap.lapjv": best_ms(lambda: lap.lapjv(costs), repeats),
    }
    report(case, ours["ms"], *min(peers.items(), key=lambda peer: peer[1]))


def main() -> None:
    """Distances from tracks to shuffled, noisy detections of them; then costs with no structure."""
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for size in (20, 200, 1000):
            tracks = random.uniform(0, 5 * size**0.5, (size, 2))
            for noise in (0.2, 1.0):
                seen = random.permutation(tracks + random.normal(0, noise, (size, 2)))
                compare(f"{size}, noise {noise} m", cdist(tracks, seen), Path(folder))
            compare(f"{size}, uniform", random.random((size, size)), Path(folder))


if __name__ == "__main__":
    main()
