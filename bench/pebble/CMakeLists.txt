# Pebble beside whichever of Chipmunk2D and Box2D are installed.
enable_language(CXX)

add_executable(pebble_bench main.cpp scenes.cpp measure.cpp run_pebble.cpp)
cairn_target_options(pebble_bench)
set_target_properties(pebble_bench PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
# The project gives no build type flags for C++, and the harness must not slow the peers' inline code.
target_compile_options(pebble_bench PRIVATE -O2 -DNDEBUG)
target_link_libraries(pebble_bench PRIVATE pebble)

find_library(PEBBLE_CHIPMUNK chipmunk)
if(PEBBLE_CHIPMUNK)
    target_sources(pebble_bench PRIVATE run_chipmunk.cpp)
    target_compile_definitions(pebble_bench PRIVATE WITH_CHIPMUNK)
    target_link_libraries(pebble_bench PRIVATE ${PEBBLE_CHIPMUNK})
endif()

find_package(box2d 2.4 QUIET)
if(box2d_FOUND)
    target_sources(pebble_bench PRIVATE run_box2d.cpp)
    target_compile_definitions(pebble_bench PRIVATE WITH_BOX2D)
    target_link_libraries(pebble_bench PRIVATE box2d::box2d)
endif()
