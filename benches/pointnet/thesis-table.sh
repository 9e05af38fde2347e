#!/usr/bin/env bash
# Trains each of the thesis's six architectures for about SECONDS (600 unless given) on one thread,
# then scores it. Run it from the repository's root; weights go to target/thesis-table/.
set -euo pipefail
seconds=${1:-600}
out=target/thesis-table
cargo build --release -p perception-cli -p perception-bench-pointnet --features perception-cli/full
for name in {small,big}-single-scale {small,big}-multi-scale {small,big}-segmenter; do
    [[ $name == *segmenter ]] && kind=segmenter || kind=classifier
    train() {
        rm -f "$out/$name.checkpoint"
        target/release/perception train "$kind" --architecture "$name" --threads 1 --out "$out/$name" "$@"
    }
    ms=$(train --epochs 1 --steps 50 --json | jq .ms.total)
    steps=$(jq -n "$seconds * 1000 / $ms / 10 | ceil")
    echo "$name: 10 epochs of $steps steps"
    train --epochs 10 --steps "$steps"
    target/release/pointnet-accuracy "$kind" --weights "$out/$name"
done
