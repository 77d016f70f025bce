// Gets a character clear of what has moved into it, without pushing it through anything else. Where there is no room
// it stays, puts up with the overlap, and is crushed.
#pragma once

#include "runtime/gameplay/character/walker.h"

// `carried` is how far its ground has just moved it. Sets the character's `crushed` and `crush`.
void recover(Walker *walker, Vec3 carried);

// Where the character's centre would be with another shape, if there is room for that.
bool find_room_for(const cairn_world *world, const cairn_character *character, cairn_shape shape, Position *center);
