cairn_test(contact_pairs SOURCES pairs.c reference.c LIBRARIES cairn_core)
cairn_test(contact_surfaces SOURCES surfaces.c reference.c LIBRARIES cairn_core)
cairn_test(contact_lanes SOURCES lanes.c reference.c LIBRARIES cairn_core)
cairn_test(contact_world SOURCES world.c LIBRARIES cairn_scenes cairn_core)
