cairn_test(bit_set SOURCES bit_set.c LIBRARIES cairn_core)
