#!/usr/bin/env bash
# Build for other compilers and platforms, or those named, and check the golden hashes wherever a program can be run.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/symbols.sh"

known=(gcc clang lanes16 aarch64 windows clang-cl macos-x86_64 macos-aarch64 wasm)
platforms=("$@")
(($#)) || platforms=("${known[@]}")

for platform in "${platforms[@]}"; do
    case $platform in
    gcc) need_build_packages ;;
    clang | lanes16) need_build_packages clang ;;
    aarch64) need_build_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    windows) need_build_packages gcc-mingw-w64-x86-64-win32 clang-tools lld llvm wine64 libwine-dev ;;
    clang-cl) need_build_packages clang-tools lld llvm wine64 libwine-dev ;;
    macos-x86_64 | macos-aarch64)
        need_build_packages llvm
        need_zig
        ;;
    wasm)
        need_wasm_packages
        need_node_packages
        ;;
    *) fail_usage "./dev platforms$(printf ' [%s]' "${known[@]}")" ;;
    esac
done

# Wine keeps its files in the build, does not look for Mono or Gecko, and reads file names by the locale.
export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8

run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error
}

play_native_recording_as_wasm() {
    [[ -n ${CI:-} ]] || build release write_recording # CI has built it, and is using that build in its other lane
    "$root/build/release/write_recording" "$root/build/wasm/native.rec" 30 200
    (cd "$root/build/wasm" && node --no-warnings "$root/tests/platforms/run-wasi.js" test_play.wasm native.rec)
}

# build_client PRESET TOOLCHAIN [CMAKE OPTIONS] installs the preset's build, and builds a game's project against that.
build_client() {
    local out=$root/build/$1
    rm -rf "$out/install" "$out/client"
    build "$1"
    cmake --install "$out" --prefix "$out/install" >/dev/null
    cmake -S "$root/tests/platforms/client" -B "$out/client" -DCMAKE_BUILD_TYPE=Release \
        --toolchain "$root/cmake/toolchains/$2.cmake" -DCMAKE_PREFIX_PATH="$out/install" "${@:3}" >/dev/null
    cmake --build "$out/client" >&2
}

# check_windows PRESET ARCHIVE. Whichever compiler built the DLL, a program by clang-cl and lld-link must work with it.
check_windows() {
    local out=$root/build/$1
    run_tests "$out"
    build_client "$1" clang-cl
    run_tests "$out/client"
    grep -q '/install/lib/cairn\.lib' "$out/client/build.ninja"
    check_symbols llvm-nm "$out/install/lib/"{cairn.lib,"$2"}
    check_unfused llvm-objdump "$out/install/bin/"*cairn.dll
}

# has_load_command FILE PATTERN
has_load_command() {
    grep -qE "$2" <<<"$(llvm-objdump --macho --private-headers "$1")" || {
        echo "$1 has no load command like: $2" >&2
        return 1
    }
}

# Nothing here can run a Mac's programs, so this reads what its loader would.
check_macos() {
    local out=$root/build/$1
    build_client "$1" macos -DCMAKE_SYSTEM_PROCESSOR="${1#macos-}"
    check_symbols llvm-nm "$out/install/lib/libcairn".{a,dylib}
    check_unfused llvm-objdump "$out/install/lib/libcairn.dylib"
    has_load_command "$out/install/lib/libcairn.dylib" 'name @rpath/libcairn\.[0-9.]+\.dylib '
    has_load_command "$out/install/lib/libcairn.dylib" 'path @loader_path '
    has_load_command "$out/client/stack" "path $out/install/lib "
    echo "Compiled and linked; not run"
}

for platform in "${platforms[@]}"; do
    echo "== $platform"
    if [[ $platform == lanes16 ]] && ! has_avx2; then
        echo "Skipping the 16-lane kernels, for want of AVX2" >&2
        continue
    fi
    build "$platform" platform_tests
    case $platform in
    aarch64)
        run_tests "$root/build/aarch64"
        check_symbols aarch64-linux-gnu-nm "$root/build/aarch64/libcairn".{a,so}
        check_unfused aarch64-linux-gnu-objdump "$root/build/aarch64/libcairn.so"
        ;;
    windows) check_windows windows libcairn.a ;;
    clang-cl) check_windows clang-cl cairn-static.lib ;;
    macos-*) check_macos "$platform" ;;
    wasm)
        run_tests "$root/build/wasm"
        play_native_recording_as_wasm
        "$root/dev" bench wasm wall:4 --steps 30 --rounds 1
        ;;
    *) run_tests "$root/build/$platform" ;;
    esac
done
