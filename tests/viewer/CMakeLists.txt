# The parts of the viewer that need no window. scripts/viewer-check.sh tests the rest.
if(CAIRN_BUILD_TOOLS)
    set(parts camera.c hand.c history.c playground.c simulation.c)
    list(TRANSFORM parts PREPEND ${PROJECT_SOURCE_DIR}/runtime/tools/viewer/)
    cairn_test(viewer SOURCES simulation.c ${parts} LIBRARIES cairn_open cairn_command_line)
endif()
