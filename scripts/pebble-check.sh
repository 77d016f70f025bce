#!/usr/bin/env bash
# Check Pebble's sizes, its hash on other platforms, its JavaScript, and its demo in a browser.
source "$(dirname "$0")/lib/setup.sh"

need_build_packages
need_packages clang lld wasi-libc libclang-rt-dev-wasm32 gcc-arm-none-eabi gcc-aarch64-linux-gnu \
    libc6-dev-arm64-cross qemu-user chromium fonts-dejavu-core
need_node_packages
build release pebble_wasm pebble_wasi pebble pebble_fixed
cd "$root"
out=build/release
fixed=(-std=c17 -DPEBBLE_FIXED -I. -Iphysics/pebble/include physics/pebble/pebble.c)

# at_most LIMIT WHAT BYTES
at_most() {
    echo "$2: $3 bytes, of at most $1"
    (($3 <= $1))
}

at_most 12288 pebble.wasm "$(wc -c <$out/pebble.wasm)"

# Linked with nothing but the compiler's support routines, so a call into libc fails here.
arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -ffreestanding -nostdlib "${fixed[@]}" -lgcc -Wl,--entry=pebble_step \
    -o $out/pebble-m0.elf
read -r code data zeroed _ < <(arm-none-eabi-size $out/pebble-m0.elf | tail -n 1)
at_most 12288 "Cortex-M0 code" "$code"
at_most 0 "Cortex-M0 globals" $((data + zeroed))

if nm --undefined-only $out/physics/pebble/libpebble{,_fixed}.a | grep ' U '; then
    echo "The native libraries need the symbols above." >&2
    exit 1
fi

# ./dev test checks the hash of the native build for speed, and that 500 circles pile up in 41,000 bytes.
echo -n "native, for size: "
cc -Os "${fixed[@]}" tests/pebble/golden.c -o $out/pebble-golden
$out/pebble-golden
echo -n "aarch64: "
aarch64-linux-gnu-gcc -O2 -static "${fixed[@]}" tests/pebble/golden.c -o $out/pebble-golden-aarch64
qemu-aarch64 $out/pebble-golden-aarch64
echo -n "WebAssembly: "
clang --target=wasm32-wasi -Oz -mbulk-memory "${fixed[@]}" tests/pebble/golden.c -o $out/pebble-golden.wasm
node --no-warnings examples/pebble/run-wasi.js $out/pebble-golden.wasm
node --no-warnings examples/pebble/run-wasi.js $out/pebble-topple.wasm

node --test --test-reporter=spec tests/pebble/*.test.js
