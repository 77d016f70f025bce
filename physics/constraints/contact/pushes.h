// Measures what moving kinematic bodies do to an island through its contacts, for the energy guard.
#pragma once

#include "physics/solver/energy_guard.h"

extern const PushMeter contact_push_meter;
