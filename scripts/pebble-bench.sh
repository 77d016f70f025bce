#!/usr/bin/env bash
# Time Pebble beside Chipmunk2D and Box2D; an argument sets the number of rounds.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
need_packages libbenchmark-dev libchipmunk-dev libbox2d-dev
cmake -S "$root" --preset release -DCAIRN_BUILD_BENCH=ON >/dev/null
build release pebble_bench
exec "$root/build/release/pebble_bench" "$@"
