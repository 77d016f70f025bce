find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRN_JANSSON REQUIRED IMPORTED_TARGET jansson)

# The trigonometry is compiled in again, because the core does not export it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
cairn_add_objects(cairn_gltf_objects ${sources} ${PROJECT_SOURCE_DIR}/physics/base/trig.c)
target_compile_definitions(cairn_gltf_objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
set(links PkgConfig::CAIRN_JANSSON)

if(meshoptimizer_FOUND)
    target_compile_definitions(cairn_gltf_objects PRIVATE CAIRN_WITH_MESHOPT)
    list(APPEND links meshoptimizer::meshoptimizer)
endif()
if(draco_FOUND)
    target_sources(cairn_gltf_objects PRIVATE draco.cpp)
    target_compile_definitions(cairn_gltf_objects PRIVATE CAIRN_WITH_DRACO)
    set_target_properties(cairn_gltf_objects PROPERTIES
        CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    list(APPEND links draco::draco ${cairn_cxx_runtime})
endif()

target_link_libraries(cairn_gltf_objects PRIVATE ${links})
cairn_publish(cairn_gltf FILE cairn-gltf ALIAS gltf PREFIX gltf_
    OBJECTS cairn_gltf_objects USES cairn LINKS ${links} ${cairn_libm})
