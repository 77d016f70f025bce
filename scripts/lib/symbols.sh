# shellcheck shell=bash
# The names that a library gives to a linker, and the committed list of them.
symbol_list=${root:?}/tests/package/symbols.txt

# exported_symbols NM LIBRARY. An import library also has the loader's glue, which no C program can name.
exported_symbols() {
    local options=(--extern-only --defined-only)
    [[ $2 != *.so ]] || options+=(--dynamic)
    "$1" "${options[@]}" "$2" | awk 'NF == 3 && $2 != "I" {print $3}' | LC_ALL=C sort -u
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

# Every function that the public headers declare.
declared_symbols() {
    cat "$root"/runtime/include/cairn/*.h | tr '\n' ' ' | grep -oE 'CAIRN_API [a-z][^;(#]*\(' |
        grep -oE '[A-Za-z0-9_]+\($' | tr -d '(' | LC_ALL=C sort -u
}
