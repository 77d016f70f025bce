// What cutting a shape and finding bonds share.
#pragma once

#include "physics/fracture/polygon.h"
#include "runtime/api/checks.h"
#include "runtime/world/convert.h"

#include <cairn/fracture.h>

#define MIN_BOND_AREA 1e-10f // m^2, as cairn_bond.area has it

// The world's allocator, without its budget.
static inline Heap heap_beside(const cairn_world *world)
{
    return (Heap){.allocate = world->heap.allocate, .release = world->heap.release, .context = world->heap.context};
}

static inline cairn_status allocator_refused(const Call *call)
{
    return call_fail(call, CAIRN_ERROR_OUT_OF_MEMORY, "the allocator refused");
}

static inline bool section_can_bond(const Section *section)
{
    return section->area >= MIN_BOND_AREA && section->width > 0;
}

static inline cairn_bond bond_of_section(uint32_t a, uint32_t b, const Section *section)
{
    const float side = sqrtf(section->area * section->length / section->width);
    return (cairn_bond){.a = a,
                        .b = b,
                        .position = vec_to_api(section->center),
                        .normal = vec_to_api(section->normal),
                        .area = section->area,
                        .side = vec_to_api(vec_scale(section->along, side))};
}
