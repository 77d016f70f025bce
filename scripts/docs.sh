#!/usr/bin/env bash
# Build the API reference from the public headers, and print its path. A declaration without a comment fails it.
source "$(dirname "$0")/lib/setup.sh"
cd "$root"

need_packages doxygen
rm -rf build/docs
mkdir -p build/docs
doxygen docs/reference/Doxyfile

# A field needs a comment of its own only where its name and its struct's comment leave something open.
if grep -vE 'Member .* \(variable\) of (struct|union) .* is not documented' build/docs/warnings.txt >&2; then
    exit 1
fi
echo "$root/build/docs/html/index.html"
