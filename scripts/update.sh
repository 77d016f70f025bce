#!/usr/bin/env bash
# Rewrite what the checks compare with: hashes, symbols, instructions, or those named.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/symbols.sh"
source "$root/scripts/lib/instructions.sh"

# rewrite FILE COMMAND... leaves the file alone if the command fails.
rewrite() {
    local text
    text=$("${@:2}")
    echo "$text" >"$1"
    echo "Wrote ${1#"$root"/}"
}

(($#)) || set -- hashes symbols instructions
for list in "$@"; do
    case $list in
    hashes)
        need_build_packages
        build release test_golden
        rewrite "$root/tests/platforms/hashes.txt" "$root/build/release/test_golden"
        ;;
    symbols) rewrite "$symbol_list" declared_symbols ;;
    instructions)
        need_build_packages valgrind
        build release cairn_cli
        rewrite "$instruction_list" recount_instructions
        ;;
    *) fail_usage "./dev update [hashes] [symbols] [instructions]" ;;
    esac
done
