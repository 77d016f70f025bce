# A game's project for another platform, which scripts/platforms.sh builds against an install of Cairn. The game's compiler
# need not be the one that built the library.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C)
find_package(cairn REQUIRED)
enable_testing()

add_executable(by_value by_value.c)
add_executable(stack ../../package/stack.c)
foreach(program by_value stack)
    target_link_libraries(${program} PRIVATE cairn::shared)
    add_test(NAME ${program} COMMAND ${program})
endforeach()

if(WIN32)
    add_custom_command(TARGET stack POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:cairn::shared> .)
endif()
