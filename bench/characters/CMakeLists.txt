add_executable(cairn_characterbench cairn_crowd.cpp main.cpp)
cairn_target_options(cairn_characterbench)
set_target_properties(cairn_characterbench PROPERTIES OUTPUT_NAME cairn-characterbench)
target_link_libraries(cairn_characterbench PRIVATE cairn_command_line cairn_core)

# A library of its own, so that Jolt's compiler flags reach nothing else.
if(Jolt_FOUND)
    add_library(cairn_jolt_crowd STATIC jolt_crowd.cpp)
    cairn_target_options(cairn_jolt_crowd)
    target_compile_options(cairn_jolt_crowd PRIVATE -fno-rtti)
    target_link_libraries(cairn_jolt_crowd PRIVATE cairn_core Jolt::Jolt)
    target_link_libraries(cairn_characterbench PRIVATE cairn_jolt_crowd)
    target_compile_definitions(cairn_characterbench PRIVATE WITH_JOLT)
endif()
