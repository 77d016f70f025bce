if(NOT CAIRN_BUILD_TOOLS)
    message(FATAL_ERROR "CAIRN_BUILD_BENCH needs CAIRN_BUILD_TOOLS")
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)

# Link this for a main() that runs the BENCHMARKS of a program's C files.
add_library(cairn_bench_harness STATIC harness/bench.cpp)
cairn_target_options(cairn_bench_harness)
target_link_libraries(cairn_bench_harness PRIVATE benchmark::benchmark)

file(GLOB micro_sources CONFIGURE_DEPENDS micro/*.c)
add_executable(cairn_microbench ${micro_sources})
cairn_target_options(cairn_microbench)
set_target_properties(cairn_microbench PROPERTIES OUTPUT_NAME cairn-microbench)
target_link_libraries(cairn_microbench PRIVATE cairn_bench_harness cairn_scenes cairn_core)

find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
    # Jolt's package picks its definitions by our configuration, but they must match the one that it was built in.
    get_target_property(jolt_configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
    get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    if(jolt_configurations STREQUAL "DISTRIBUTION" AND jolt_definitions)
        string(REGEX REPLACE "JPH_PROFILE_ENABLED|JPH_DEBUG_RENDERER" "" jolt_definitions "${jolt_definitions}")
        set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions}")
    endif()
endif()

# cairn_peer_bench(NAME SOURCES FILE... JOLT FILE...) adds the program cairn-NAME. If Jolt was found, it has the second
# list too, and WITH_JOLT is defined. Those files are a library of their own, so that Jolt's flags reach nothing else.
function(cairn_peer_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 bench "" "" "SOURCES;JOLT")
    add_executable(cairn_${name} ${bench_SOURCES})
    cairn_target_options(cairn_${name})
    set_target_properties(cairn_${name} PROPERTIES OUTPUT_NAME cairn-${name})
    target_link_libraries(cairn_${name} PRIVATE cairn_command_line cairn_core)
    if(Jolt_FOUND)
        add_library(cairn_${name}_jolt STATIC ${bench_JOLT})
        cairn_target_options(cairn_${name}_jolt)
        target_compile_options(cairn_${name}_jolt PRIVATE -fno-rtti)
        target_link_libraries(cairn_${name}_jolt PRIVATE cairn_core Jolt::Jolt)
        target_link_libraries(cairn_${name} PRIVATE cairn_${name}_jolt)
        target_compile_definitions(cairn_${name} PRIVATE WITH_JOLT)
    endif()
endfunction()

add_subdirectory(compare)
add_subdirectory(hosts)
add_subdirectory(characters)
add_subdirectory(recording)
add_subdirectory(streaming)
add_subdirectory(vehicles)
