add_library(cairn_recorded_game STATIC game.c)
cairn_target_options(cairn_recorded_game)
target_link_libraries(cairn_recorded_game PUBLIC cairn_playground)

add_executable(write_recording write_recording.c)
cairn_target_options(write_recording)
target_link_libraries(write_recording PRIVATE cairn_recorded_game)

cairn_test(replay SOURCES replay.c LIBRARIES cairn_recorded_game LABELS threads)
cairn_test(record_files SOURCES files.c LIBRARIES cairn_recorded_game)
cairn_test(record_compare SOURCES compare.c LIBRARIES cairn_recorded_game)
cairn_test(black_box SOURCES black_box.c LIBRARIES cairn_recorded_game)
cairn_test(record_forms SOURCES forms.c LIBRARIES cairn_recorded_game)
target_compile_definitions(test_record_files PRIVATE GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden")
target_compile_definitions(test_record_forms PRIVATE _POSIX_C_SOURCE=200809L
    HEADERS="${PROJECT_SOURCE_DIR}/runtime/include/cairn/*.h")
