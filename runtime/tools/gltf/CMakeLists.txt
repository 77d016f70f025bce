find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRN_JANSSON REQUIRED IMPORTED_TARGET jansson)

# The trigonometry is compiled in again, because the core does not export it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
cairn_add_objects(cairn_gltf_objects ${sources} ${PROJECT_SOURCE_DIR}/physics/base/trig.c)
target_compile_definitions(cairn_gltf_objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(cairn_gltf_objects PRIVATE PkgConfig::CAIRN_JANSSON)
cairn_publish(cairn_gltf FILE cairn-gltf ALIAS gltf PREFIX gltf_
    OBJECTS cairn_gltf_objects USES cairn LINKS PkgConfig::CAIRN_JANSSON m)
