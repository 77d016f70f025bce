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

add_subdirectory(compare)
add_subdirectory(hosts)
add_subdirectory(characters)
add_subdirectory(recording)
add_subdirectory(vehicles)
