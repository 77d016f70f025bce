#!/usr/bin/env bash
# Run the tests under tsan (those labelled "threads"), asan with UBSan (all but "slow"), or the one named.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages clang libclang-rt-dev llvm
export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1

# Clang 14's sanitizers crash at random on kernels that spread addresses over more than 28 bits.
fixed_addresses=(setarch "$(uname -m)" --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()

(($#)) || set -- tsan asan
for preset in "$@"; do
    case $preset in
    tsan)
        build tsan threads_tests
        labels=(--label-regex threads --label-exclude slow)
        ;;
    asan)
        build asan
        labels=(--label-exclude slow)
        ;;
    *) fail_usage "./dev sanitize [tsan] [asan]" ;;
    esac
    "${fixed_addresses[@]}" ctest --test-dir "$root/build/$preset" --parallel "$cores" --output-on-failure \
        --no-tests=error "${labels[@]}"
done
