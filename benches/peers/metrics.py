"""Times `perception eval` against TrackEval, files included, and checks that the two agree.

Build first: cargo build --release -p perception-cli
"""

import contextlib
import io
import tempfile
from pathlib import Path
from typing import Any

from side_by_side import best_ms, data, report, run_json

# isort: split
import trackeval

QUIET = {"PRINT_CONFIG": False}
NO_OUTPUT = dict.fromkeys(
    ["PRINT_RESULTS", "TIME_PROGRESS", "OUTPUT_SUMMARY", "OUTPUT_DETAILED", "PLOT_CURVES"], False
)


def compare(case: str, dataset: Any, *arguments: object) -> None:
    """Scores one data set both ways. Only our time includes starting a process."""
    evaluator = trackeval.Evaluator({**QUIET, **NO_OUTPUT, "LOG_ON_ERROR": None})
    metrics = trackeval.metrics
    wanted = [metrics.HOTA(), metrics.CLEAR(dict(QUIET)), metrics.Identity(dict(QUIET))]
    runs: list[Any] = []
    with contextlib.redirect_stdout(io.StringIO()):
        peer_ms = best_ms(lambda: runs.append(evaluator.evaluate([dataset], wanted)), repeats=2)

    def score() -> Any:
        return run_json("perception", "eval", *arguments, "--json", "--threads", 1)

    (theirs,) = runs[0][0][dataset.get_name()].values()
    for name, ours in score()["classes"].items():
        peer = theirs["COMBINED_SEQ"][name]
        expected = {"mota": peer["CLEAR"]["MOTA"], "idf1": peer["Identity"]["IDF1"]}
        for key, part in [("hota", "HOTA"), ("ass_re", "AssRe"), ("ass_pr", "AssPr")]:
            expected[key] = peer["HOTA"][part].mean()
        for key, value in expected.items():
            assert abs(ours[key] - value) < 1e-9, (case, name, key, ours[key], value)
    report(case, best_ms(score), "TrackEval", peer_ms)


def folders(truth: Path, results: Path, output: str) -> dict[str, object]:
    """TrackEval's settings for a flat folder of results."""
    return {
        **QUIET,
        "GT_FOLDER": str(truth),
        "TRACKERS_FOLDER": str(results.parent),
        "TRACKERS_TO_EVAL": [results.name],
        "TRACKER_SUB_FOLDER": "",
        "OUTPUT_FOLDER": output,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as output:
        truth, results = data("kitti-tracking"), data("kitti-tracking/ciwt-results")
        kitti = trackeval.datasets.Kitti2DBox(folders(truth, results, output))
        compare("Scoring CIWT on KITTI, 21 sequences", kitti, "kitti", truth, results)

        truth, results = data("mot17/gt"), data("mot17/mpntrack-results")
        sequences = {file.stem: None for file in results.glob("*.txt")}
        mot = trackeval.datasets.MotChallenge2DBox(
            {**folders(truth, results, output), "SKIP_SPLIT_FOL": True, "SEQ_INFO": sequences}
        )
        compare("Scoring MPNTrack on MOT17, 2 sequences", mot, "mot", truth, results)


if __name__ == "__main__":
    main()
