"""What the peer benchmarks share: one thread, the data folder, timing, and the table of ratios.

Import it before any numerical library, so that the thread limits hold.
"""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

for variable in ("OMP", "OPENBLAS", "MKL", "PARLAY", "RAYON", "NUMBA"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"

ROOT = Path(__file__).resolve().parents[2]


def data(name: str) -> Path:
    """The path of `name` in the real data."""
    return Path(os.environ["PERCEPTION_DATA"]) / name


def binary(name: str) -> Path:
    """One of the workspace's release binaries, built beforehand."""
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / name


def run_json(name: str, *args: object) -> Any:
    """Runs the `binary` of this name, and parses what it prints."""
    command = [str(binary(name)), *map(str, args)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def best_ms(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs of `work`, in milliseconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def report(case: str, ours_ms: float, peer: str, peer_ms: float) -> None:
    """Prints one row of a Markdown table: case, our time, peer, its time, ratio."""
    print(f"| {case} | {ours_ms:.4g} | {peer} | {peer_ms:.4g} | {peer_ms / ours_ms:.1f}x |")
