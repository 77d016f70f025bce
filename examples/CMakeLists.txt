# Each example checks its own outcome, and so is a test too. scripts/trace-check.sh builds the one for Tracy.
foreach(name character destruction engine_loop motor_hinge ragdoll spring_mass vehicle)
    add_executable(example_${name} ${name}/main.c)
    cairn_target_options(example_${name})
    target_link_libraries(example_${name} PRIVATE cairn::cairn)
    add_test(NAME example_${name} COMMAND example_${name})
endforeach()

target_link_libraries(example_engine_loop PRIVATE Threads::Threads)
set_tests_properties(example_engine_loop PROPERTIES LABELS threads)
add_dependencies(threads_tests example_engine_loop)

add_subdirectory(pebble)
