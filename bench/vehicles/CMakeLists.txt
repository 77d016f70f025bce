add_executable(cairn_vehiclebench cairn_race.cpp main.cpp)
cairn_target_options(cairn_vehiclebench)
set_target_properties(cairn_vehiclebench PROPERTIES OUTPUT_NAME cairn-vehiclebench)
target_link_libraries(cairn_vehiclebench PRIVATE cairn_command_line cairn_core)

# A library of its own, so that Jolt's compiler flags reach nothing else.
if(Jolt_FOUND)
    add_library(cairn_jolt_race STATIC jolt_race.cpp)
    cairn_target_options(cairn_jolt_race)
    target_compile_options(cairn_jolt_race PRIVATE -fno-rtti)
    target_link_libraries(cairn_jolt_race PRIVATE cairn_core Jolt::Jolt)
    target_link_libraries(cairn_vehiclebench PRIVATE cairn_jolt_race)
    target_compile_definitions(cairn_vehiclebench PRIVATE WITH_JOLT)
endif()
