cairn_peer_bench(streamingbench
    SOURCES
    cairn_land.cpp
    cooking.cpp
    editing.cpp
    main.cpp
    tiles.cpp
    JOLT
    jolt_cooking.cpp
    jolt_editing.cpp
    jolt_land.cpp
    jolt_start.cpp)
target_link_libraries(cairn_streamingbench PRIVATE Threads::Threads)

find_package(box3d CONFIG QUIET)
if(box3d_FOUND)
    target_sources(cairn_streamingbench PRIVATE box3d_land.cpp)
    target_link_libraries(cairn_streamingbench PRIVATE box3d::box3d)
    target_compile_definitions(cairn_streamingbench PRIVATE WITH_BOX3D)
endif()
