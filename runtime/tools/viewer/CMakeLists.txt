# cairn-view. With CAIRN_BUILD_VIEWER at AUTO it is left out where a library is missing, and from sanitized builds.
if(NOT CAIRN_BUILD_VIEWER STREQUAL "AUTO")
    set(required REQUIRED)
elseif(CAIRN_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
endif()
pkg_check_modules(VIEWER ${required} IMPORTED_TARGET glfw3>=3.3 epoxy imgui libpng)
if(NOT VIEWER_FOUND)
    return()
endif()

enable_language(CXX)
add_executable(cairn_view
    camera.c
    hand.c
    history.c
    input.c
    inspector.cpp
    main.c
    meshes.c
    options.c
    panel.cpp
    picked.c
    pieces.c
    playback.c
    playground.c
    render.c
    screenshot.c
    scrubber.cpp
    shaders.c
    simulation.c
    timeline.cpp
    ui.cpp
    viewer.c)
cairn_target_options(cairn_view)
set_target_properties(cairn_view PROPERTIES OUTPUT_NAME cairn-view CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
target_compile_definitions(cairn_view PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(cairn_view SYSTEM PRIVATE ${VIEWER_imgui_INCLUDEDIR}/backends)
target_link_libraries(cairn_view PRIVATE cairn_command_line cairn_open PkgConfig::VIEWER ${CMAKE_DL_LIBS})
