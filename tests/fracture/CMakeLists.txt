cairn_test(fracture_cutting SOURCES cutting.c LIBRARIES cairn_core)
cairn_test(fracture_bonds SOURCES bonds.c LIBRARIES cairn_core)
