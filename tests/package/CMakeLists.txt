# A game's project, which scripts/package-check.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)
set(CMAKE_C_STANDARD 99)
enable_testing()

# game_program(NAME SOURCE LIBRARIES [ARGUMENT...])
function(game_program name source libraries)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${libraries})
    add_test(NAME ${name} COMMAND ${name} ${ARGN})
endfunction()

if(CAIRN_URL)
    # A game that hands its flags to every target. These come after a target's own options.
    add_library(game_flags INTERFACE)
    target_compile_options(game_flags INTERFACE -O0 -ffast-math -fassociative-math -ffp-contract=fast -march=native -flto
        $<$<C_COMPILER_ID:GNU>:-fsingle-precision-constant -std=gnu17>)
    target_link_options(game_flags INTERFACE -ffast-math -flto)
    link_libraries(game_flags)
    add_compile_options(-D_GNU_SOURCE -D_DEFAULT_SOURCE -Werror)
    set(CAIRN_WERROR ON CACHE BOOL "So that Cairn's warnings under these flags are errors too")

    include(FetchContent)
    FetchContent_Declare(cairn GIT_REPOSITORY ${CAIRN_URL} GIT_TAG ${CAIRN_COMMIT})
    set(CAIRN_BUILD_PLATFORM_TESTS ON CACHE BOOL "The golden hashes, under this project's flags")
    FetchContent_MakeAvailable(cairn)
else()
    find_package(cairn 1.0 REQUIRED COMPONENTS gltf)
    game_program(stack_shared stack.c cairn::shared)
    game_program(load load.c cairn::gltf ${PROJECT_SOURCE_DIR}/workshop.gltf)
    game_program(load_shared load.c cairn::gltf_shared ${PROJECT_SOURCE_DIR}/workshop.gltf)

    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 11)
    find_package(TBB REQUIRED)
    game_program(arena arena.cpp "cairn::cairn;TBB::tbb")
    game_program(load_beside_cpp "load.c;exceptions.cpp" cairn::gltf ${PROJECT_SOURCE_DIR}/workshop.gltf)
endif()

game_program(stack stack.c cairn::cairn)
game_program(pebble_float pebble.c cairn::pebble)
game_program(pebble_fixed_point pebble.c cairn::pebble_fixed)
