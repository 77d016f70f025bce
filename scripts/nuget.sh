#!/usr/bin/env bash
# Make the NuGet package for C#, and print its path. Each RUNTIME=LIBRARY adds a native library of another platform.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/dotnet.sh"

staging=$root/build/csharp

# add_library RUNTIME LIBRARY. Where .NET runs on Windows, it does not look for a name that starts with "lib".
add_library() {
    local name=${2##*/}
    [[ $name != *.dll ]] || name=${name#lib}
    install -D -m 755 "$2" "$staging/runtimes/$1/native/$name"
}

for extra in "$@"; do
    [[ $extra == ?*=?* && -f ${extra#*=} ]] ||
        fail_usage "./dev nuget [RUNTIME=LIBRARY...], as in win-x64=path/to/cairn.dll"
done
need_build_packages clang
command -v node >/dev/null || need_packages nodejs
need_dotnet
build release cairn_shared cairn_gltf_shared

rm -rf "$staging/generated" "$staging/runtimes" "$staging"/*.nupkg
node "$root/bindings/csharp/generator/generate.mjs" "$root/runtime/include" "$staging/generated"
host=linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
add_library "$host" "$root/build/release/libcairn.so"
add_library "$host" "$root/build/release/runtime/tools/gltf/libcairn-gltf.so"
for extra in "$@"; do
    add_library "${extra%%=*}" "${extra#*=}"
done
dotnet pack "$root/bindings/csharp/Cairn" --disable-build-servers --artifacts-path "$staging/artifacts" \
    --output "$staging" >&2
ls "$staging"/*.nupkg
