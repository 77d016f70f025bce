// A scene's breakable structure in a Cairn world.
#pragma once

#include "runtime/tools/scenes/scene.h"

// `shapes` are the scene's, as the world has them.
cairn_status add_structure(const Scene *scene, cairn_world *world, const cairn_shape *shapes, uint32_t flags);
