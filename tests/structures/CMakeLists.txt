foreach(name statics breaking life)
    cairn_test(structure_${name} SOURCES ${name}.c model.c LIBRARIES cairn::cairn)
endforeach()
cairn_test(structure_state SOURCES state.c model.c LIBRARIES cairn_core LABELS threads)
