"""Times the tracker beside `trackers`' ByteTrack and two Rust crates, and in growing crowds.

Build first:
    cargo build --release -p perception-bench-tracking
    cargo build --release --manifest-path benches/peers/rust-trackers/Cargo.toml --target-dir target
"""

from side_by_side import best_ms, data, report, run_json  # isort: skip

import numpy as np
import supervision as sv
from trackers import ByteTrackTracker

PETS_RATE = 7


def bytetrack_ms(rows: np.ndarray) -> float:
    """ByteTrack's time for a frame of MOTChallenge rows."""
    frames = [
        sv.Detections(
            xyxy=np.hstack([found[:, 2:4], found[:, 2:4] + found[:, 4:6]]),
            confidence=found[:, 6],
        )
        for found in (rows[rows[:, 0] == frame] for frame in np.unique(rows[:, 0]))
    ]

    def run() -> None:
        tracker = ByteTrackTracker(frame_rate=PETS_RATE)
        for frame in frames:
            tracker.update(frame)

    return best_ms(run) / len(frames)


def main() -> None:
    """Prints the table, then the growth with the number of objects."""
    pets = data("pets09/det.txt")
    ours = run_json("time-tracking", pets, PETS_RATE)
    peer_ms = bytetrack_ms(np.loadtxt(pets, delimiter=","))
    report("PETS09", ours["file"], "trackers ByteTrack", peer_ms)
    for case in run_json("rust-trackers"):
        for name, peer in case["peers"].items():
            assert min(peer["tracks"], case["ours"]["tracks"]) > 0.8 * case["objects"]
            report(f"{case['objects']} objects", case["ours"]["ms"], name, peer["ms"])
    _, fewer, more = ours["crowds"]
    for shape in ("boxes", "images"):
        print(
            f"{shape}: {more['objects']} objects take {more[shape]:.3g} ms, "
            f"{more[shape] / fewer[shape]:.1f}x what {fewer['objects']} do"
        )


if __name__ == "__main__":
    main()
