#!/usr/bin/env bash
# Fail if a step of a few small scenes takes over 5% more instructions than tests/instructions.txt says.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/instructions.sh"

if ! has_avx2; then
    echo "Skipping the instruction counts, for want of AVX2" >&2
    exit 0
fi
need_build_packages valgrind
build release cairn_cli

recount_instructions | paste "$instruction_list" - | awk '
    { printf "%-14s %12.0f instructions, %+.1f%%\n", $1, $6, 100 * ($6 / $3 - 1) }
    !($6 > 0 && $6 <= 1.05 * $3) { slower = 1 }
    $6 < 0.95 * $3 { faster = 1 }
    END {
        if (slower) print "A scene costs more than it did. If that is the price of the change, run ./dev update instructions"
        else if (faster) print "A scene costs less than it did. To guard the gain, run ./dev update instructions"
        exit slower
    }'
