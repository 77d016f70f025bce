#!/usr/bin/env bash
# Compare Cairn with its peers (--help lists the options); `bench micro` times small parts, `bench hosts` job systems.
source "$(dirname "$0")/lib/setup.sh"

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
fi
build bench cairn_bench
exec "$root/build/bench/cairn-bench" "$@"
