// Shows a contact to the caller's editor.
#pragma once

#include "physics/narrowphase/narrowphase.h"
#include "runtime/world/world.h"

ContactEditor edit_contact; // its context is the world
