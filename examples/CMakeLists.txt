# Each example checks its own outcome, and so is a test too. scripts/trace-check.sh builds the one for Tracy.
foreach(name character destruction engine_loop motor_hinge open_world ragdoll spring_mass vehicle)
    add_executable(example_${name} ${name}/main.c)
    cairn_target_options(example_${name})
    target_link_libraries(example_${name} PRIVATE cairn::cairn)
    add_test(NAME example_${name} COMMAND example_${name})
endforeach()

target_sources(example_open_world PRIVATE open_world/land.c open_world/loader.c)

foreach(name engine_loop open_world)
    target_link_libraries(example_${name} PRIVATE Threads::Threads)
    set_tests_properties(example_${name} PROPERTIES LABELS threads)
    add_dependencies(threads_tests example_${name})
endforeach()

add_subdirectory(pebble)
