if(NOT CAIRN_BUILD_TOOLS OR CMAKE_CROSSCOMPILING)
    return()
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
cairn_test(command SOURCES command.c LIBRARIES cairn_core PkgConfig::JANSSON)
add_dependencies(test_command cairn_cli)
target_compile_definitions(test_command PRIVATE _GNU_SOURCE CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>"
    SCENES_DIR="${PROJECT_SOURCE_DIR}/tests/gltf/scenes")
