# shellcheck shell=bash
# What a built library holds: the names that it gives to a linker, against the committed list, and its instructions.
symbol_list=${root:?}/tests/package/symbols.txt

# exported_symbols NM LIBRARY. Mach-O puts an underscore before each name. Windows libraries also have the loader's
# glue, constants and renamed inner functions, which no C program can name.
exported_symbols() {
    local options=(--extern-only --defined-only)
    [[ $2 != *.so ]] || options+=(--dynamic)
    "$1" "${options[@]}" "$2" | awk 'NF == 3 && $2 != "I" {print $3}' | sed 's/^_cairn_/cairn_/' |
        grep -E '^[A-Za-z_][A-Za-z0-9_]*$' | grep -vE '^__(imp_|IMPORT_|NULL_IMPORT_)' | LC_ALL=C sort -u
}

# check_symbols NM LIBRARY... compares each library with its part of the list.
check_symbols() {
    local nm=$1 library part
    shift
    for library in "$@"; do
        part=(-v)
        [[ ${library##*/} != *gltf* ]] || part=()
        if ! diff <(grep "${part[@]}" '^cairn_gltf_' "$symbol_list") <(exported_symbols "$nm" "$library"); then
            echo "$library does not export the listed names. If the API was meant to change, run ./dev update symbols" >&2
            return 1
        fi
    done
}

# check_unfused OBJDUMP LIBRARY... fails on a fused multiply-add, in kernels that this CPU cannot run too.
check_unfused() {
    local code
    code=$("$1" --disassemble --no-show-raw-insn "${@:2}")
    if grep -m 5 -E '\s(vfn?m(add|sub)|fn?m(add|sub)\s|fml[as][.[:space:]])' <<<"$code"; then
        echo "${*:2}: a fused multiply-add, as above, would make results depend on the CPU" >&2
        return 1
    fi
}

# Every function that the public headers declare.
declared_symbols() {
    cat "$root"/runtime/include/cairn/*.h | tr '\n' ' ' | grep -oE 'CAIRN_API [a-z][^;(#]*\(' |
        grep -oE '[A-Za-z0-9_]+\($' | tr -d '(' | LC_ALL=C sort -u
}
