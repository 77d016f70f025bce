// Spheres, capsules and boxes that a query takes by value. They are built on its stack, by the builders of all shapes.
#pragma once

#include "runtime/api/checks.h"

typedef struct PrimitiveRoom {
    _Alignas(HEAP_ALIGNMENT) unsigned char bytes[4096];
    size_t used;
} PrimitiveRoom;

cairn_status check_primitive(const Call *call, const cairn_primitive *primitive);
const Geometry *build_primitive(PrimitiveRoom *room, const cairn_primitive *primitive);
