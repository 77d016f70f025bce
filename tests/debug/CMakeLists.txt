cairn_test(debug SOURCES drawing.c LIBRARIES cairn_scenes)
