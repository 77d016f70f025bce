#!/usr/bin/env bash
# Compare Cairn with its peers (see --help); `bench micro`, `hosts`, `wasm`, `characters`, `vehicles`, `streaming` or `recording` times that.
source "$(dirname "$0")/lib/setup.sh"

if [[ ${1:-} == wasm ]]; then
    shift
    need_wasm_packages
    need_node_packages
    build wasm cairn_wasm_bench
    # Without its baseline compiler, V8 optimises every engine from the start, so a short run measures no warming up.
    exec node --no-warnings --no-liftoff "$root/bench/wasm/main.mjs" "$root/build/wasm/cairn-bench.wasm" "$@"
fi

need_build_packages
need_packages libbenchmark-dev libbullet-dev
if [[ ${1:-} == micro ]]; then
    shift
    build bench cairn_microbench
    exec "$root/build/bench/cairn-microbench" "$@"
elif [[ ${1:-} == hosts ]]; then
    shift
    build bench cairn_hostbench
    exec "$root/build/bench/cairn-hostbench" "$@"
elif [[ ${1:-} == characters ]]; then
    shift
    build bench cairn_characterbench
    exec "$root/build/bench/cairn-characterbench" "$@"
elif [[ ${1:-} == recording ]]; then
    shift
    build bench cairn_recordbench
    exec "$root/build/bench/cairn-recordbench" "$@"
elif [[ ${1:-} == streaming ]]; then
    shift
    build bench cairn_streamingbench
    exec "$root/build/bench/cairn-streamingbench" "$@"
elif [[ ${1:-} == vehicles ]]; then
    shift
    build bench cairn_vehiclebench
    exec "$root/build/bench/cairn-vehiclebench" "$@"
fi
build bench cairn_bench
exec "$root/build/bench/cairn-bench" "$@"
