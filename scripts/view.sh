#!/usr/bin/env bash
# Build the live viewer and open a scene; further arguments go to `cairn-view`.
source "$(dirname "$0")/lib/setup.sh"

need_viewer_packages
build release cairn_view
exec "$root/build/release/cairn-view" "$@"
