cairn_test(broadphase SOURCES broadphase.c LIBRARIES cairn_core LABELS threads)
