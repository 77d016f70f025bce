set(CAIRN_SOAK_STEPS 3000 CACHE STRING "The length of the soak test; a release is tried with 100000")

add_library(cairn_playground STATIC playground.c)
cairn_target_options(cairn_playground)
target_link_libraries(cairn_playground PUBLIC cairn_core PkgConfig::CMOCKA)

add_library(cairn_saved_files STATIC saved_files.c census.c)
cairn_target_options(cairn_saved_files)
target_link_libraries(cairn_saved_files PUBLIC cairn_playground)
target_compile_definitions(cairn_saved_files PRIVATE GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden")

add_executable(write_fixture write_fixture.c)
cairn_target_options(write_fixture)
target_link_libraries(write_fixture PRIVATE cairn_saved_files)

cairn_test(rollback SOURCES rollback.c LIBRARIES cairn_playground LABELS threads)
cairn_test(saved_worlds SOURCES saved_worlds.c LIBRARIES cairn_saved_files)
cairn_test(saved_versions SOURCES saved_versions.c LIBRARIES cairn_saved_files)
cairn_test(rebuilt_caches SOURCES rebuilt_caches.c LIBRARIES cairn_saved_files)
cairn_test(state_fields SOURCES fields.c LIBRARIES cairn_playground)
cairn_test(endurance SOURCES endurance.c LIBRARIES cairn_playground LABELS slow)
cairn_test(frame SOURCES frame.c LIBRARIES cairn_playground LABELS threads)
target_compile_definitions(test_endurance PRIVATE SOAK_STEPS=${CAIRN_SOAK_STEPS})
