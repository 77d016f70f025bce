# shellcheck shell=bash
# What every ./dev command starts from: the project's root, its packages and its builds.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=$(nproc)

# Installs those of the named Debian packages that are missing.
need_packages() {
    local missing=() package as_root=()
    command -v dpkg-query >/dev/null || return 0
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() {
    need_packages build-essential cmake pkg-config libck-dev libjansson-dev libcmocka-dev libtbb-dev
}

# Installs Node, then the packages of package-lock.json unless they are current.
need_node_packages() {
    command -v npm >/dev/null || need_packages nodejs npm
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
        (cd "$root" && npm ci --no-audit --no-fund >&2)
}

# build PRESET [TARGET...] configures and builds into build/PRESET. CI makes warnings errors.
build() {
    local preset=$1 options=()
    shift
    [[ -z ${CI:-} ]] || options=(-DCAIRN_WERROR=ON)
    cmake -S "$root" --preset "$preset" "${options[@]}" >/dev/null
    cmake --build "$root/build/$preset" --parallel "$cores" ${1:+--target} "$@" >&2
}
