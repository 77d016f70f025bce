#!/usr/bin/env bash
# Check that the benchmarks build and run, and that each engine's side of the comparison holds the scenes.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
need_packages libbenchmark-dev libbullet-dev

jolt=$root/build/jolt
if command -v micromamba >/dev/null; then
    need_jolt
else
    echo "Skipping Jolt, for want of micromamba" >&2
fi

# The release build already has the library.
trap 'cmake -S "$root" --preset release -DCAIRN_BUILD_BENCH=OFF >/dev/null' EXIT
cmake -S "$root" --preset release -DCAIRN_BUILD_BENCH=ON -DJolt_DIR="$jolt/lib/cmake/Jolt" >/dev/null
build release cairn_bench cairn_microbench cairn_characterbench cairn_vehiclebench cairn_streamingbench cairn_recordbench

compare() {
    "$root/build/release/cairn-bench" --format csv --rounds 1 "$@"
}

# require CONDITION reads the table, whose columns the condition finds as $(at["name"]).
require() {
    awk -F, "NR == 1 { for (i = 1; i <= NF; i++) at[\$i] = i; next }
        { print } !($1) { print \"The row above is wrong\"; wrong = 1 } END { exit wrong || NR < 2 }"
}

# shellcheck disable=SC2016 # the dollars are awk's
{
    compare wall:4,pyramid:3 --steps 60 | require '$(at["drift"]) < 0.05 && $(at["ms"]) > 0'
    compare wall:4,net:4,debris:30 --steps 60 --engines bullet --threads 1 | require '$(at["gap"]) < 0.2 && $(at["lost"]) == 0'
    compare net:4,ragdolls:2 --steps 90 | require '$(at["gap"]) < 0.2 && $(at["drift"]) > 0.5'
    compare debris:30,spheres:30 --steps 150 | require '$(at["lost"]) == 0 && $(at["height"]) < 2'
    compare level:9,furniture:8,canal:9,interior:9 --steps 150 | require '$(at["lost"]) == 0 && $(at["height"]) < 2'
    compare barge:3,hail:12,scree:9 --steps 60 | require '$(at["lost"]) == 0'
    compare building:1,welded:1 --steps 5 --threads 1 | require '$(at["lost"]) == 0'
    compare rays:30 --steps 1 | require '$(at["hits"]) == 1'
    compare overlap-sphere:9,overlap-box:9 --steps 1 | require '$(at["hits"]) > 1.5'
}
"$root/build/release/cairn-microbench" --benchmark_filter=village --benchmark_min_time=0.01
"$root/build/release/cairn-characterbench" --characters 9 --steps 60 --rounds 1 --threads 2
"$root/build/release/cairn-vehiclebench" --cars 10 --steps 120 --rounds 1
"$root/build/release/cairn-streamingbench" --rounds 1
"$root/build/release/cairn-recordbench" level:9 --steps 60
