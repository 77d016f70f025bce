if(NOT CAIRN_BUILD_TOOLS)
    return()
endif()

cairn_test(bad_input SOURCES calls.c spoil.c trial.c LIBRARIES cairn::gltf)
target_compile_definitions(test_bad_input PRIVATE _POSIX_C_SOURCE=200809L
    HEADERS="${PROJECT_SOURCE_DIR}/runtime/include/cairn/*.h"
    SCENE_FILE="${PROJECT_SOURCE_DIR}/tests/gltf/scenes/unseen.gltf")
