#!/usr/bin/env bash
# Check the golden hashes on other compilers and platforms: gcc, clang, lanes16, aarch64, windows, wasm, or those named.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/symbols.sh"

platforms=("$@")
(($#)) || platforms=(gcc clang lanes16 aarch64 windows wasm)

packages=()
for platform in "${platforms[@]}"; do
    case $platform in
    gcc) ;;
    clang | lanes16) packages+=(clang) ;;
    aarch64) packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user) ;;
    windows) packages+=(gcc-mingw-w64-x86-64-win32 wine64) ;;
    wasm)
        packages+=(clang lld llvm wasi-libc libclang-rt-dev-wasm32)
        command -v node >/dev/null || packages+=(nodejs)
        ;;
    *) fail_usage "./dev platforms [gcc] [clang] [lanes16] [aarch64] [windows] [wasm]" ;;
    esac
done
need_build_packages "${packages[@]}"

# Wine keeps its files in the build, and does not look for Mono or Gecko.
export WINEPREFIX=$root/build/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

for platform in "${platforms[@]}"; do
    echo "== $platform"
    if [[ $platform == lanes16 ]] && ! has_avx2; then
        echo "Skipping the 16-lane kernels, for want of AVX2" >&2
        continue
    fi
    build "$platform" platform_tests
    ctest --test-dir "$root/build/$platform" --output-on-failure --no-tests=error
    case $platform in
    aarch64) check_symbols aarch64-linux-gnu-nm "$root/build/aarch64/libcairn".{a,so} ;;
    windows) check_symbols x86_64-w64-mingw32-nm "$root/build/windows/libcairn".{a,dll.a} ;;
    esac
done
