# Every suite runs on both number types.
foreach(suite motion contacts joints frames input)
    cairn_test(pebble_${suite} SOURCES ${suite}_test.c LIBRARIES pebble)
    cairn_test(pebble_fixed_${suite} SOURCES ${suite}_test.c LIBRARIES pebble_fixed)
endforeach()

find_package(Threads REQUIRED)
cairn_test(pebble_snapshots SOURCES snapshots_test.c LIBRARIES pebble Threads::Threads LABELS threads)
cairn_test(pebble_numbers SOURCES numbers_test.c)

# Needs no cmocka, so that scripts/pebble-check.sh can build it for other platforms too.
add_executable(test_pebble_golden golden.c)
cairn_target_options(test_pebble_golden)
set_target_properties(test_pebble_golden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_pebble_golden PRIVATE pebble_fixed)
add_test(NAME pebble_golden COMMAND test_pebble_golden)
