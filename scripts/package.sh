#!/usr/bin/env bash
# Make the CPack archive of the release build, and print its path.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
build release
cpack --config "$root/build/release/CPackConfig.cmake" >&2
ls "$root"/build/release/cairn-*.tar.gz
