#!/usr/bin/env bash
# Build programs outside the checkout: from the install, the archive and git (the last commit); try odd configures.
source "$(dirname "$0")/lib/setup.sh"
source "$root/scripts/lib/symbols.sh"

need_build_packages git
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/tests/package" "$work/game"
cp "$root/tests/gltf/scenes/workshop.gltf" "$work/game"

# build_game NAME [CMAKE OPTIONS] builds and runs tests/package as a project of its own.
build_game() {
    cmake -S "$work/game" -B "$work/$1-build" "${@:2}" >/dev/null
    cmake --build "$work/$1-build" --parallel "$cores" >&2
    ctest --test-dir "$work/$1-build" --output-on-failure --no-tests=error
}

check_headers() {
    local header strict=(-fsyntax-only -pedantic-errors -Wall -Wextra -Werror -I "$1")
    for header in "$1"/cairn/*.h "$1"/pebble.h; do
        cc -std=c99 "${strict[@]}" -x c "$header"
        c++ -std=c++11 "${strict[@]}" -x c++ "$header"
    done
}

check_pkg_config() {
    local -x PKG_CONFIG_PATH=$1/pkgconfig
    local shared static
    read -ra shared < <(pkg-config --cflags --libs cairn-gltf)
    cc -std=c99 "$work/game/load.c" "${shared[@]}" -o "$work/load"
    "$work/load" "$work/game/workshop.gltf"

    # The runtime asks for no other package, neither here nor from the loader.
    local -x PKG_CONFIG_LIBDIR=$PKG_CONFIG_PATH
    read -ra shared < <(pkg-config --cflags --libs cairn)
    read -ra static < <(pkg-config --cflags --libs --static cairn)
    cc -std=c99 "$work/game/stack.c" "${shared[@]}" -o "$work/stack"
    "$work/stack"
    if grep -E 'libck|-lck' <<<"$(ldd "$work/stack") ${static[*]}"; then
        echo "Users should not need Concurrency Kit" >&2
        return 1
    fi
    cc -std=c99 -static "$work/game/stack.c" "${static[@]}" -o "$work/stack"
    "$work/stack"
}

check_install() {
    build release
    cmake --install "$root/build/release" --prefix "$work/install" >/dev/null
    local lib
    lib=$(dirname "$(find "$work/install" -name libcairn.a)")
    if ! diff "$symbol_list" <(declared_symbols) || grep -v '^cairn_' "$symbol_list"; then
        echo "The headers do not declare the listed cairn_* names. If that is meant, run ./dev update symbols" >&2
        return 1
    fi
    check_symbols nm "$lib"/libcairn{,-gltf}.{a,so}
    check_unfused objdump "$lib"/libcairn{,-gltf}.so
    check_headers "$work/install/include"
    check_pkg_config "$lib"
    build_game install -DCMAKE_PREFIX_PATH="$work/install"
}

check_archive() {
    local archive
    archive=$("$root/dev" package | tail -n 1)
    mkdir "$work/archive"
    tar -xf "$archive" -C "$work/archive" --strip-components=1
    "$work/archive/bin/cairn" run tower:3 --steps 10 >/dev/null
    build_game archive -DCMAKE_PREFIX_PATH="$work/archive"
}

# A game with no build type, and flags that would change the results, still gets fast code and the golden hashes.
check_git() {
    local flags='-ffast-math -ffp-contract=fast -march=native -flto'
    build_game git -DCAIRN_URL="file://$root" -DCAIRN_COMMIT="$(git -C "$root" rev-parse HEAD)" \
        -DCMAKE_C_FLAGS="-O0 $flags" -DCAIRN_SIMD='avx2;neon' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    if grep '"command".*physics/solver/wide' "$work/git-build/compile_commands.json" | grep -vP -e '-O0.* -O2 (?!.*-O0)'; then
        echo "The kernels above are not optimised" >&2
        return 1
    fi
}

# configure_says TEXT [CMAKE OPTIONS]
configure_says() {
    local said
    said=$(cmake -S "$root" -B "$(mktemp -d -p "$work")" -DCAIRN_BUILD_TOOLS=OFF -DCAIRN_BUILD_TESTS=OFF "${@:2}" 2>&1) || true
    grep -F -e "$1" <<<"$said" || {
        printf '%s\nThe above does not say: %s\n' "$said" "$1" >&2
        return 1
    }
}

check_configure() {
    need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    local arm=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=armv8 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc)
    configure_says 'kernels: scalar, neon' "${arm[@]}" -DCAIRN_USE_CK=OFF
    if [[ $(uname -m) == x86_64 ]]; then
        configure_says 'kernels: scalar, sse2, avx2, avx512' -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=amd64
    fi
    configure_says -DCAIRN_USE_CK=OFF -DCMAKE_FIND_ROOT_PATH="$work" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
}

(($#)) || set -- install archive git configure
for origin in "$@"; do
    echo "== $origin"
    case $origin in
    install) check_install ;;
    archive) check_archive ;;
    git) check_git ;;
    configure) check_configure ;;
    *) fail_usage "./dev package-check [install] [archive] [git] [configure]" ;;
    esac
done
