if(NOT CAIRN_BUILD_TOOLS)
    return()
endif()

add_library(gltf_fixture STATIC fixture.c)
cairn_target_options(gltf_fixture)
target_compile_definitions(gltf_fixture PUBLIC _GNU_SOURCE SCENES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(gltf_fixture PUBLIC cairn::gltf PkgConfig::CMOCKA m)

foreach(name bodies exporters files joints levels meshes omi refusals public_bodies public_joints public_samples)
    cairn_test(gltf_${name} SOURCES ${name}.c LIBRARIES gltf_fixture)
endforeach()

if(meshoptimizer_FOUND)
    cairn_test(gltf_meshopt SOURCES meshopt.c LIBRARIES gltf_fixture meshoptimizer::meshoptimizer)
endif()
if(draco_FOUND)
    cairn_test(gltf_draco SOURCES draco.c draco_encoder.cpp LIBRARIES gltf_fixture draco::draco)
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
cairn_test(gltf_bake SOURCES bake.c LIBRARIES gltf_fixture PkgConfig::JANSSON)
