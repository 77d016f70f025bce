#!/usr/bin/env bash
# Build Pebble's platform game and serve it on loopback; an argument sets the port.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
need_packages clang lld
command -v node >/dev/null || need_packages nodejs
build release pebble_wasm
exec node "$root/examples/pebble/serve.js" "$root/build/release/pebble.wasm" "$@"
