#!/usr/bin/env bash
# Use the NuGet package outside the checkout, and compare C# with C: a run's hashes, the structs, the functions.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/dotnet.sh"
source "$root/scripts/lib/symbols.sh"

need_dotnet
package=$("$root/dev" nuget)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export NUGET_PACKAGES=$work/packages # or an earlier package of this version would be taken from the cache
cp -r "$root/bindings/csharp/example" "$root/tests/csharp" "$root/tests/gltf/scenes/yard.gltf" "$work"

# build_csharp FOLDER builds a project into FOLDER/out, with the analysers on.
build_csharp() {
    dotnet build "$work/$1" --disable-build-servers --source "${package%/*}" --output "$work/$1/out" --verbosity quiet \
        -p:AnalysisMode=Recommended -warnaserror >&2
}

# build_c NAME SOURCE
build_c() {
    cc -I "$root/runtime/include" "$2" -L "$root/build/release" -lcairn -Wl,-rpath,"$root/build/release" -o "$work/$1"
}

checks() {
    dotnet "$work/csharp/out/Checks.dll" "$@"
}

# The two languages differ in case and in underscores.
without_spelling() {
    tr -d _ | tr '[:upper:]' '[:lower:]' | sort
}

check_twin() {
    build_csharp example
    build_c twin "$root/tests/csharp/twin.c"
    "$work/twin" >"$work/twin.txt"
    dotnet "$work/example/out/Stack.dll" | tee /dev/stderr | diff "$work/twin.txt" -
}

check_declarations() {
    build_c layout "$root/build/csharp/generated/layout.c"
    "$work/layout" | without_spelling >"$work/layout.txt"
    checks layout | without_spelling | diff "$work/layout.txt" -
    checks functions | LC_ALL=C sort | diff "$symbol_list" -
    echo "$(grep -vc '\.' "$work/layout.txt") structs and $(wc -l <"$symbol_list") functions agree with C"
}

# The manual's blocks make one program, once the world outlasts the first.
check_manual() {
    awk '/^```/ {inside = $0 == "```csharp"; next} inside && !/world.Destroy/' \
        "$root/docs/csharp.md" >"$work/example/Program.cs"
    build_csharp example
    dotnet "$work/example/out/Stack.dll" | grep 'falls at 9.81 m/s'
}

check_other_version() {
    echo 'unsigned cairn_version(void) { return 990102; }' |
        cc -shared -fPIC -x c - -o "$work"/example/out/runtimes/linux-*/native/libcairn.so
    if (ulimit -c 0 && dotnet "$work/example/out/Stack.dll" || exit) &>"$work/refusal.txt"; then
        echo "The example ran with a library of another version" >&2
        return 1
    fi
    grep -o 'The native Cairn library is version 99\.1\.2.*' "$work/refusal.txt"
}

node --test "$root/tests/csharp/generator.test.mjs"
for folder in bindings/csharp tests/csharp; do # not the root: it would follow Wine's links out of build/
    dotnet format whitespace "$root/$folder" --folder --verify-no-changes
done
check_twin
build_csharp csharp
check_declarations
checks calls "$work/yard.gltf"
check_manual
check_other_version
