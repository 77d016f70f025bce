#!/usr/bin/env bash
# Build and run the tests; further arguments go to ctest.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
build release
ctest --test-dir "$root/build/release" --parallel "$cores" --output-on-failure "$@"
