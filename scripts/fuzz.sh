#!/usr/bin/env bash
# Fuzz one target of tests/fuzz: NAME [SECONDS [libFuzzer options]].
source "$(dirname "$0")/lib/setup.sh"

name=${1:-}
inputs=$root/tests/fuzz/inputs
if [[ -z $name || ! -d $inputs/$name ]]; then
    echo "usage: ./dev fuzz NAME [SECONDS [OPTIONS]], where NAME is one of: $(cd "$inputs" && echo *)" >&2
    exit 2
fi
need_build_packages
need_packages clang libclang-rt-dev
build fuzz "fuzz_$name" write_fuzz_seeds

# What fails lands in findings/: once it is fixed, make it small and keep it in tests/fuzz/inputs.
work=$root/build/fuzz/work/$name
mkdir -p "$work/corpus" "$work/findings"
"$root/build/fuzz/write_fuzz_seeds" "$name" "$work/corpus"
export CMOCKA_TEST_ABORT=1 # a failed assertion then prints its message
options=(-max_total_time="${2:-60}" -timeout=20 -artifact_prefix="$work/findings/")
[[ ! -f $root/tests/fuzz/$name.dict ]] || options+=(-dict="$root/tests/fuzz/$name.dict")
exec "$root/build/fuzz/fuzz_$name" "${options[@]}" "${@:3}" "$work/corpus" "$inputs/$name"
