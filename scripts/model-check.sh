#!/usr/bin/env bash
# Model-check the deque and the park/wake protocol with spin, and show that each fence is needed.
source "$(dirname "$0")/lib/setup.sh"

need_packages build-essential spin

# check MODEL VARIANT VERDICT: searches every state of the model with VARIANT defined, and looks for VERDICT.
check() {
    local model=$1 variant=$2 verdict=$3 folder=$root/build/models/$1-$2
    mkdir -p "$folder"
    cd "$folder"
    spin "-D$variant" -a "$root/tests/jobs/models/$model.pml" >&2
    cc -w -DSAFETY -o pan pan.c
    ./pan -m100000 >report.txt
    if ! grep -q "$verdict" report.txt || grep -q -E 'search depth too small|out of memory' report.txt; then
        cat report.txt >&2
        echo "$model with $variant: expected \"$verdict\"" >&2
        return 1
    fi
    printf '%-8s %-16s %-20s %s states\n' "$model" "$variant" "$verdict" "$(awk '/states, stored/ {print $1}' report.txt)"
}

check deque ALL_FENCES 'errors: 0'
check deque NO_PUSH_FENCE '1: assertion violated'
check deque NO_POP_FENCE '1: assertion violated'
check deque NO_STEAL_FENCE '1: assertion violated'
check parking ALL_FENCES 'errors: 0'
check parking NO_WAKE_FENCE '1: invalid end state'
check parking NO_TICKET_FENCE '1: invalid end state'
