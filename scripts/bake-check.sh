#!/usr/bin/env bash
# Check baked files with the Khronos validator, and play them in three.js.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
need_node_packages
build release cairn_cli

scenes=(wreck:3 shapes:9 ragdolls:2 demolition:1 "$root/tests/gltf/scenes/"*.gltf)
samples=${CAIRN_SHARED_DIR:-$root/../shared}/gltf/samples
if [[ -d $samples ]]; then
    scenes+=("$samples"/*/*.gltf "$samples"/*/*.glb)
else
    echo "Skipping the public samples, which are not at $samples" >&2
fi
node "$root/tests/gltf/bake-check.js" "$root/build/release/cairn" "${scenes[@]}"
