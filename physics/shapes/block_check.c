#include "physics/shapes/block_check.h"

#include "physics/shapes/quads.h"

#define NARROW_RUN 64 // numbers: a loop of fixed length, which compilers turn into SIMD

_Static_assert(sizeof(Geometry) == 104 && sizeof(Material) == 40, "cooked shapes hold these as they are");

bool block_holds(const Geometry *geometry, BlockOffset at, uint64_t count, size_t stride, size_t alignment)
{
    return at % alignment == 0 && at <= geometry->bytes && count <= (geometry->bytes - at) / stride;
}

bool block_holds_narrow(const Geometry *geometry, NarrowArray array, uint64_t count, uint32_t largest)
{
    return array.width == narrow_width(largest) && array.mask == narrow_array(0, array.width).mask &&
           block_holds(geometry, array.at, count * array.width + sizeof(uint32_t), 1, 1);
}

bool check_materials(const Geometry *geometry, BlockOffset at, uint32_t count, BlockCheck *check)
{
    BLOCK_REQUIRE(count <= MAX_BLOCK_MATERIALS && block_holds(geometry, at, count, sizeof(Material), BLOCK_ALIGNMENT),
                  "its %u materials are not within it", count);
    check->materials = block_array(geometry, at);
    check->material_count = count;
    return true;
}

bool floats_are_within(const void *floats, size_t count, float reach)
{
    const float *next = floats, *last = next + count - 4;
    Mask within = wide_abs(quad_load(last)) <= reach;
    for (; next + 4 < last; next += 8)
        within &= (wide_abs(quad_load(next)) <= reach) & (wide_abs(quad_load(next + 4)) <= reach);
    if (next < last)
        within &= wide_abs(quad_load(next)) <= reach;
    return mask_lanes(within) == 15;
}

// Of numbers that are 1 or 2 bytes wide.
ALWAYS_INLINE bool run_is_within(const unsigned char *bytes, size_t width, uint16_t largest, uint16_t special,
                                 uint32_t *specials)
{
    uint16_t found = 0, beyond = 0;
    for (size_t i = 0; i < NARROW_RUN; i++) {
        uint16_t number = bytes[i];
        if (width == 2)
            memcpy(&number, bytes + 2 * i, sizeof number);
        found = (uint16_t)(found + (number == special));
        beyond = (uint16_t)(beyond | ((number > largest) & (number != special)));
    }
    *specials += found;
    return !beyond;
}

bool narrow_is_within(const void *block, NarrowArray array, uint32_t count, uint32_t largest, uint32_t special,
                      uint32_t *specials)
{
    bool within = true;
    uint32_t i = 0;
    *specials = 0;
    for (; (array.width == 1 || array.width == 2) && count - i >= NARROW_RUN; i += NARROW_RUN) {
        const unsigned char *run = block_array(block, array.at + (uint64_t)i * array.width);
        within &= array.width == 1 ? run_is_within(run, 1, (uint16_t)largest, (uint16_t)special, specials)
                                   : run_is_within(run, 2, (uint16_t)largest, (uint16_t)special, specials);
    }
    for (; i < count; i++) {
        const uint32_t number = narrow_read(block, array, i);
        *specials += number == special;
        within &= number <= largest || number == special;
    }
    return within;
}

static bool mass_is_sound(const MassData *mass)
{
    const Vec3 inertia = mass->inertia;
    return floats_are_within(mass, sizeof *mass / sizeof(float), HUGE_FLOAT) && mass->mass >= 0 &&
           min_float(inertia.x, min_float(inertia.y, inertia.z)) >= 0 && vec_length(mass->center) <= 2 * BLOCK_REACH &&
           fabsf(vec_length_squared(mass->axes.v) + square(mass->axes.w) - 1) < 1e-4f;
}

// A bool may be read only once it is known to be one.
static bool flags_are_sound(const Geometry *geometry, bool only_static)
{
    const unsigned char expected[] = {true, false, false, only_static};
    return memcmp(block_array(geometry, offsetof(Geometry, has_solid)), expected, sizeof expected) == 0;
}

bool block_is_sound(const void *block, uint64_t size, BlockCheck *check)
{
    const Geometry *geometry = block;
    BLOCK_REQUIRE(size >= sizeof *geometry && geometry->bytes == size, "its size is not that of its record");
    BLOCK_REQUIRE(geometry->kind < GEOMETRY_KIND_COUNT && shape_type(geometry)->check_block,
                  "shapes of kind %u have no blocks", geometry->kind);
    const ShapeType *type = shape_type(geometry);
    const bool is_ground = type->traits & SHAPE_IS_GROUND;
    const uint32_t optional = is_ground ? 0 : SHAPE_ONE_SIDED | SHAPE_CLOSED | SHAPE_INSIDE_OUT;
    BLOCK_REQUIRE(geometry->form == type->form && (geometry->traits & ~optional) == type->traits &&
                      flags_are_sound(geometry, is_ground) && geometry->hash,
                  "its traits are not those of its kind");
    const Bounds core = geometry->core;
    BLOCK_REQUIRE(floats_are_within(&core, 6, BLOCK_REACH) && bounds_contain(core, (Bounds){core.lower, core.lower}) &&
                      geometry->rounding == 0 && geometry->inner_radius == 0 && geometry->outer_radius > 0 &&
                      geometry->outer_radius <= 4 * BLOCK_REACH,
                  "its bounds are out of range");
    BLOCK_REQUIRE(mass_is_sound(&geometry->unit_mass) && (is_ground || geometry->unit_mass.mass > 0),
                  "its mass is out of range");
    return type->check_block(geometry, check);
}
