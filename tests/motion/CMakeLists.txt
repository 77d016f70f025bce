foreach(name rotation fast_bodies forces contacts squeezing sensors stalls needles)
    cairn_test(${name} SOURCES ${name}.c LIBRARIES cairn::cairn)
endforeach()
cairn_test(invariants SOURCES invariants.c random_scene.c trial.c LIBRARIES cairn::cairn LABELS slow)
