#!/usr/bin/env bash
# Hold random scenes to the laws of motion: COUNT seeds from FIRST on.
source "$(dirname "$0")/lib/setup.sh"

(($# == 2)) || fail_usage "./dev invariants FIRST COUNT"
need_build_packages
build release test_invariants
"$root/build/release/tests/test_invariants" "$@"
