# The parts of the viewer that need no window. scripts/viewer-check.sh tests the rest.
if(CAIRN_BUILD_TOOLS)
    set(parts camera.c hand.c history.c picked.c pieces.c playback.c playground.c simulation.c)
    set(viewer ${PROJECT_SOURCE_DIR}/runtime/tools/viewer)
    list(TRANSFORM parts PREPEND ${viewer}/)
    cairn_test(viewer SOURCES simulation.c ${parts} LIBRARIES cairn_open cairn_command_line)
    cairn_test(viewer_playback SOURCES playback.c ${viewer}/playback.c
        LIBRARIES cairn_recorded_game cairn_command_line)
endif()
