#!/usr/bin/env python3
"""Prints each crate's dependencies and cold build time, as a Markdown table.

The default command is built once from nothing, in release and on one core. A crate's time is the
sum over all that it needs with its default features. The build is left in target/cold.
"""

import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "target" / "cold"


def cargo(arguments: str) -> str:
    command = ["cargo", *arguments.split(), "--locked"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def needs(selection: str) -> set[str]:
    tree = cargo(f"tree --package {selection} --edges normal,build --prefix none")
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def main() -> None:
    shutil.rmtree(TARGET, ignore_errors=True)
    cargo(f"build --release --jobs 1 --timings --target-dir {TARGET.relative_to(ROOT)}")
    page = (TARGET / "cargo-timings" / "cargo-timing.html").read_text()
    seconds: Counter[str] = Counter()
    for unit in json.loads(re.findall(r"const UNIT_DATA = (\[.*?\n\]);", page, re.DOTALL)[0]):
        seconds[f"{unit['name']} v{unit['version']}"] += unit["duration"]

    crates = json.loads(cargo("metadata --no-deps --format-version 1"))["packages"]
    selections = [crate["name"] for crate in crates if crate["publish"] != []]
    rows = []
    for selection in [*selections, "perception --no-default-features"]:
        needed = needs(selection)
        rows.append((sum(seconds[name] for name in needed), selection, len(needed) - 1))
    print("| Crate | Dependencies | Seconds |\n|---|---|---|")
    for total, selection, count in sorted(rows):
        print(f"| `{selection}` | {count} | {total:.0f} |")
    print("Slowest:", ", ".join(f"{name} {time:.0f} s" for name, time in seconds.most_common(14)))


if __name__ == "__main__":
    main()
