# The trigonometry is compiled in again, because the library does not export it.
add_library(cairn_scenes STATIC add_to_world.c builder.c building.c catalog.c hail.c interior.c jointed.c machines.c
    measure.c outdoors.c piles.c props.c stacks.c structure.c ${PROJECT_SOURCE_DIR}/physics/base/trig.c)
cairn_target_options(cairn_scenes)
target_link_libraries(cairn_scenes PUBLIC cairn::cairn ${cairn_libm})

if(CAIRN_BUILD_TOOLS)
    add_library(cairn_open STATIC drop.c notes.c open.c)
    cairn_target_options(cairn_open)
    target_link_libraries(cairn_open PUBLIC cairn_scenes cairn::gltf)
endif()
