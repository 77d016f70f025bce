// Drops the contacts of ejecta with the rims of their holes, and shows the others to the caller's editor.
#pragma once

#include "physics/narrowphase/narrowphase.h"
#include "runtime/world/world.h"

ContactEditor edit_contact; // its context is the world

// Null where it would have nothing to do.
static inline ContactEditor *contact_editor_of(const cairn_world *world)
{
    return world->editor || world->structures.live ? edit_contact : NULL;
}
