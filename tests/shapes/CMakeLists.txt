cairn_test(shape_mass SOURCES mass.c LIBRARIES cairn_core)
cairn_test(shape_hulls SOURCES hulls.c LIBRARIES cairn_core)
cairn_test(shape_triangles SOURCES triangles.c LIBRARIES cairn_core)
cairn_test(shape_api SOURCES api.c LIBRARIES cairn_core)
