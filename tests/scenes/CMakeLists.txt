cairn_test(scene_layouts SOURCES layouts.c LIBRARIES cairn_scenes)
