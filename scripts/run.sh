#!/usr/bin/env bash
# Build and run a scene; further arguments go to `cairn run`.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
build release cairn_cli
exec "$root/build/release/cairn" run "$@"
