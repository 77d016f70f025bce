find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(CAIRN_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Public test files; tests skip without them")

add_custom_target(threads_tests)

# cairn_test(NAME SOURCES ... LIBRARIES ... LABELS ...) adds one cmocka program as the test NAME.
# Labels pick what the sanitizers run: "threads" for ThreadSanitizer; "slow" is left out of both.
function(cairn_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LABELS")
    add_executable(test_${name} ${TEST_SOURCES})
    cairn_target_options(test_${name})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA m)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS "${TEST_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT CAIRN_SHARED_DIR=${CAIRN_SHARED_DIR})
    if(threads IN_LIST TEST_LABELS AND NOT slow IN_LIST TEST_LABELS)
        add_dependencies(threads_tests test_${name})
    endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX /package/CMakeLists.txt$) # a project of its own
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
