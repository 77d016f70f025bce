add_library(cairn_recorded_game STATIC game.c)
cairn_target_options(cairn_recorded_game)
target_link_libraries(cairn_recorded_game PUBLIC cairn_playground)

add_executable(write_recording write_recording.c)
cairn_target_options(write_recording)
target_link_libraries(write_recording PRIVATE cairn_recorded_game)

add_executable(write_yard write_yard.c)
cairn_target_options(write_yard)
target_link_libraries(write_yard PRIVATE cairn::cairn m)
if(CAIRN_BUILD_TOOLS) # the desync of docs/replay.md, through the command
    add_test(NAME yard_desync
        COMMAND sh -c "\"$0\" server.rec && \"$0\" client.rec --desync && \"$1\" diff server.rec client.rec; echo $?"
            $<TARGET_FILE:write_yard> $<TARGET_FILE:cairn_cli>)
    set_tests_properties(yard_desync PROPERTIES LABELS slow
        PASS_REGULAR_EXPRESSION "step 41:.*cairn_body_apply_force.*1, barrel.*force.z.*15.1741314.*15.1741323\n3\n")
endif()

cairn_test(replay SOURCES replay.c LIBRARIES cairn_recorded_game LABELS threads)
cairn_test(record_files SOURCES files.c LIBRARIES cairn_recorded_game)
cairn_test(record_compare SOURCES compare.c LIBRARIES cairn_recorded_game)
cairn_test(black_box SOURCES black_box.c LIBRARIES cairn_recorded_game)
cairn_test(record_forms SOURCES forms.c LIBRARIES cairn_recorded_game)
target_compile_definitions(test_record_files PRIVATE GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}/golden")
target_compile_definitions(test_record_forms PRIVATE _POSIX_C_SOURCE=200809L
    HEADERS="${PROJECT_SOURCE_DIR}/runtime/include/cairn/*.h")
cairn_test(record_inspect SOURCES inspect.c LIBRARIES cairn_recorded_game Threads::Threads LABELS threads)

# Every example is built once more, with its worlds recorded and replayed.
add_library(cairn_recorded_example STATIC recorded_example.c)
cairn_target_options(cairn_recorded_example)
target_link_libraries(cairn_recorded_example PRIVATE cairn_recorded_game)
file(GLOB folders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*)
list(FILTER folders EXCLUDE REGEX "/(CMakeLists.txt|pebble|tracy|\\.[^/]*)$") # the two make no Cairn world
foreach(folder ${folders})
    get_filename_component(name ${folder} NAME)
    if(NOT EXISTS ${folder}/main.c)
        add_test(NAME recorded_${name} COMMAND ${CMAKE_COMMAND} -E cat ${folder}/main.c) # fails, and says why
        continue()
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    cairn_test(recorded_${name} SOURCES ${sources}
        LIBRARIES cairn_recorded_example $<TARGET_PROPERTY:example_${name},LINK_LIBRARIES>)
    target_compile_definitions(test_recorded_${name} PRIVATE $<TARGET_PROPERTY:example_${name},COMPILE_DEFINITIONS>
        cairn_world_create=recorded_world_create cairn_world_destroy=recorded_world_destroy)
    set_target_properties(test_recorded_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # the lint has the example
    set_property(TEST recorded_${name} APPEND PROPERTY ENVIRONMENT CMOCKA_TEST_ABORT=1)
endforeach()
