set(CAIRN_CROWD 200 CACHE STRING "How many bodies a test makes at one point; a release is tried with 2000")

foreach(name mechanics stacks sleep events bodies surprises meddling crowds)
    cairn_test(${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()
target_compile_definitions(test_crowds PRIVATE CROWD=${CAIRN_CROWD})
cairn_test(hubs SOURCES hubs.c LIBRARIES cairn::cairn LABELS threads)
cairn_test(determinism SOURCES determinism.c LIBRARIES cairn_scenes LABELS slow)
cairn_test(room SOURCES room.c LIBRARIES cairn::cairn LABELS slow)
