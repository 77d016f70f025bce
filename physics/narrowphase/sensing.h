// The overlaps of a pair's sensors. A test only finds out that something differs, and takes no memory. The parts are
// listed when the change is made.
#pragma once

#include "physics/narrowphase/narrowphase.h"

#define SENSOR_CHANGES (CHANGE_INSIDE_A | CHANGE_INSIDE_B | CHANGE_VISITS)

void test_sensors(const Events *events, const Bodies *bodies, const Pair *pair, PairChange *change);

// Each of the change's finds needs room for a visit, an event, and two keys of scratch.
void change_sensors(Events *events, const Bodies *bodies, Pair *pair, const PairChange *change, uint64_t *scratch);
