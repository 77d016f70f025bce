#!/usr/bin/env bash
# Measure the tests' line coverage of runtime, physics and jobs; the report is build/coverage/report/index.html.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages gcovr
build coverage
out=$root/build/coverage
find "$out" -name '*.gcda' -delete
ctest --test-dir "$out" --parallel "$cores" --output-on-failure "$@"

# The viewer is left out: its check needs a display. Threads race on the counters, which can make one negative.
mkdir -p "$out/report"
cd "$root"
gcovr -j "$cores" --root . --filter runtime/ --filter physics/ --filter jobs/ --exclude runtime/tools/viewer/ \
    --gcov-ignore-parse-errors --html-details "$out/report/index.html" --print-summary --fail-under-line 90 "$out"
