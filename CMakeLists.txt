cmake_minimum_required(VERSION 3.21)
project(cairn VERSION 1.0.0 LANGUAGES C DESCRIPTION "A multithreaded 3D rigid-body runtime")

option(CAIRN_BUILD_TOOLS "Build the glTF library, the scenes and the programs" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_BENCH "Build the benchmarks" OFF)
option(CAIRN_WERROR "Treat compiler warnings as errors" OFF)
set(CAIRN_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(CairnOptions)
include(CairnLibrary)

if(CAIRN_BUILD_TOOLS OR CAIRN_BUILD_TESTS OR CAIRN_BUILD_BENCH)
    add_subdirectory(runtime/scenes)
endif()

if(CAIRN_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
