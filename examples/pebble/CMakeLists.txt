add_executable(pebble_topple topple.c)
cairn_target_options(pebble_topple)
target_link_libraries(pebble_topple PRIVATE cairn::pebble)
add_test(NAME pebble_topple COMMAND pebble_topple)

# The same program in fixed point as a WASI command. It needs wasi-libc and clang's runtime for wasm32.
if(TARGET pebble_wasm)
    set(pebble ${PROJECT_SOURCE_DIR}/physics/pebble)
    add_custom_target(pebble_wasi BYPRODUCTS ${PROJECT_BINARY_DIR}/pebble-topple.wasm VERBATIM
        COMMAND ${PEBBLE_CLANG} --target=wasm32-wasi -std=c17 -Oz -s -DPEBBLE_FIXED -I${PROJECT_SOURCE_DIR} -I${pebble}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/topple.c ${pebble}/pebble.c -o ${PROJECT_BINARY_DIR}/pebble-topple.wasm)
endif()
