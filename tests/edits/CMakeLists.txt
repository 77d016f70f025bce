cairn_test(nested_compounds SOURCES nesting.c LIBRARIES cairn_core)
