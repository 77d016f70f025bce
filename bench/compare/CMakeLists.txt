add_executable(cairn_bench cairn_engine.c lineup.c main.c rays.c report.c trial.c)
cairn_target_options(cairn_bench)
set_target_properties(cairn_bench PROPERTIES OUTPUT_NAME cairn-bench)
target_link_libraries(cairn_bench PRIVATE cairn_command_line cairn_scenes)

# Each peer is a library of its own, so that its compiler flags reach nothing else.
function(cairn_peer name source definition)
    add_library(${name} STATIC ${source})
    cairn_target_options(${name})
    target_link_libraries(${name} PRIVATE cairn_scenes ${ARGN})
    target_link_libraries(cairn_bench PRIVATE ${name})
    target_compile_definitions(cairn_bench PRIVATE ${definition})
endfunction()

find_package(box3d CONFIG QUIET)
if(box3d_FOUND)
    cairn_peer(cairn_peer_box3d peers/box3d.c WITH_BOX3D box3d::box3d)
endif()

if(Jolt_FOUND)
    cairn_peer(cairn_peer_jolt peers/jolt.cpp WITH_JOLT Jolt::Jolt)
    target_compile_options(cairn_peer_jolt PRIVATE -fno-rtti)
endif()

pkg_check_modules(BULLET QUIET IMPORTED_TARGET bullet)
if(BULLET_FOUND)
    cairn_peer(cairn_peer_bullet peers/bullet.cpp WITH_BULLET PkgConfig::BULLET)
endif()
