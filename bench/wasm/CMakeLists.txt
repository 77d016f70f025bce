# Cairn and its scenes as a module that main.mjs calls into.
add_executable(cairn_wasm_bench module.c)
cairn_target_options(cairn_wasm_bench)
set_target_properties(cairn_wasm_bench PROPERTIES OUTPUT_NAME cairn-bench)
target_link_libraries(cairn_wasm_bench PRIVATE cairn_scenes)
target_link_options(cairn_wasm_bench PRIVATE -mexec-model=reactor LINKER:--export=malloc,--export=free)
