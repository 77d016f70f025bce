find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# The trigonometry is compiled in again, because the core does not export it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cairn_gltf STATIC ${sources} ${PROJECT_SOURCE_DIR}/physics/math/trig.c)
add_library(cairn::gltf ALIAS cairn_gltf)
cairn_target_options(cairn_gltf)
set_target_properties(cairn_gltf PROPERTIES C_VISIBILITY_PRESET hidden EXPORT_NAME gltf)
target_compile_definitions(cairn_gltf PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(cairn_gltf PUBLIC cairn::cairn PRIVATE PkgConfig::JANSSON m)
