# shellcheck shell=bash
# Counts the instructions inside cairn_world_step(). On one thread and one instruction set they are the same on any CPU.
instruction_list=${root:?}/tests/instructions.txt

# count_instructions SCENE STEPS
count_instructions() {
    local report=$root/build/release/callgrind.out
    valgrind --quiet --tool=callgrind --toggle-collect=cairn_world_step --callgrind-out-file="$report" \
        "$root/build/release/cairn" run "$1" --steps "$2" --threads 1 --simd avx2 --no-sleep --json >/dev/null </dev/null &&
        awk '$1 == "totals:" {print $2}' "$report"
}

# Prints the committed list with today's counts.
recount_instructions() {
    local scene steps count
    while read -r scene steps _; do
        count=$(count_instructions "$scene" "$steps") || return
        echo "$scene $steps $count"
    done <"$instruction_list"
}
