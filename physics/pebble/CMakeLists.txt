# Pebble: cairn::pebble (float), cairn::pebble_fixed, and bare WebAssembly modules of both.

function(pebble_library target)
    add_library(${target} STATIC pebble.c)
    add_library(cairn::${target} ALIAS ${target})
    cairn_library_options(${target})
    # Without these two, a compiler may call into libc for a loop that copies, or for a stack check.
    cairn_flags(${target} -ffreestanding -fno-stack-protector)
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

pebble_library(pebble)
pebble_library(pebble_fixed)
target_compile_definitions(pebble_fixed PUBLIC PEBBLE_FIXED)
if(CAIRN_SANITIZE)
    # Inlined and instrumented, fixed point is slow to compile. The float library covers the paths for speed.
    cairn_flags(pebble_fixed -Os)
endif()
if(CAIRN_INSTALL)
    install(TARGETS pebble pebble_fixed EXPORT cairn-targets)
    install(FILES include/pebble.h TYPE INCLUDE)
else()
    set_target_properties(pebble pebble_fixed PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

find_program(PEBBLE_CLANG clang)
find_program(PEBBLE_WASM_LD wasm-ld)
if(NOT PEBBLE_CLANG OR NOT PEBBLE_WASM_LD)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c *.h include/*.h)

# Three features that every current engine has; and no passes that add counters, temporaries or copies of code, which cost
# bytes and gain nothing before an engine's own optimiser.
set(small -mnontrapping-fptoint -msign-ext -mbulk-memory -Xclang -disable-lifetime-markers
    -mllvm -disable-lsr -mllvm -disable-lftr -mllvm -enable-pre=false -mllvm -enable-load-pre=false
    -mllvm -jump-threading-threshold=0)

# A module uses its first 8,192 bytes of memory, for its stack and one table. The rest is the host's.
function(pebble_module name)
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${name}.wasm BYPRODUCTS ${name}.o DEPENDS ${sources} VERBATIM
        COMMAND ${PEBBLE_CLANG} --target=wasm32 -std=c17 -Oz -ffreestanding -fno-math-errno -ffp-contract=off
            -fvisibility=default ${small} ${ARGN}
            -I${PROJECT_SOURCE_DIR} -c ${CMAKE_CURRENT_SOURCE_DIR}/pebble.c -o ${name}.o
        COMMAND ${PEBBLE_WASM_LD} --no-entry --export-dynamic --stack-first -z stack-size=4096
            --strip-all --compress-relocations ${name}.o -o ${PROJECT_BINARY_DIR}/${name}.wasm)
endfunction()

pebble_module(pebble)
pebble_module(pebble-fixed -DPEBBLE_FIXED)
add_custom_target(pebble_wasm DEPENDS ${PROJECT_BINARY_DIR}/pebble.wasm ${PROJECT_BINARY_DIR}/pebble-fixed.wasm)
