// Which bodies, and which touches of them, a character heeds.
#pragma once

#include "runtime/gameplay/character/walker.h"

Role role_of(const cairn_world *world, uint32_t body);

// By its filter, its callback, and what its body ignores or is joined to. The parts of a compound are filtered later.
bool walker_meets(const Walker *walker, uint32_t body);

bool walker_edits(const Walker *walker, uint32_t body);

// Asks the contact editor about a touch that was found with the capsule at `at`. The editor is shown the separation
// from where the character really is, and not from the place that it is trying.
cairn_contact_edit walker_edit(const Walker *walker, const Touch *touch, Vec3 at);

cairn_material touch_material(const cairn_world *world, const Touch *touch);
