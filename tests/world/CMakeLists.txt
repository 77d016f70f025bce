foreach(name mechanics stacks sleep events bodies bad_input)
    cairn_test(${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()
cairn_test(determinism SOURCES determinism.c LIBRARIES cairn_scenes LABELS slow)
