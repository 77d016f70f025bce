#!/usr/bin/env bash
# Format all C and C++; with --check, only list what is not formatted.
source "$(dirname "$0")/lib/setup.sh"

case ${1:-} in
'') options=(-i) ;;
--check) options=(--dry-run --Werror) ;;
*) fail_usage "./dev format [--check]" ;;
esac
need_packages clang-format
cd "$root"
project_files '*.c' '*.h' '*.cpp' '*.hpp' | xargs -P "$cores" -n 50 clang-format "${options[@]}"
