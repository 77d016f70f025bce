// Props are sized to the scene, since models come in any size, and start over the places that are likeliest to hold
// them. The work is done in axes whose Y is up.
#include "runtime/tools/scenes/drop.h"
#include "runtime/tools/scenes/builder.h"
#include "runtime/tools/scenes/vectors.h"

#include <stdlib.h>

#define SMALLEST_PROP 0.005f // m
#define USUAL_PROP 0.5f      // m
#define OPEN_GROUND 10.0f    // m: the least width of the rain over a backdrop
#define BACKDROP_RATIO 8     // a body that is this much wider than all the rest is only their ground
#define UNBOUNDED 1e6f       // m: a shape that reaches farther has no end
#define SPACING 2.0f         // in sizes of a prop; any turn of one fits, with its jitter
#define ENOUGH_SPOTS 25
#define LEVEL_GROUND 0.9f // the least upward part of a normal, which is a slope of 26 degrees

typedef enum Footing { FOOTING_NONE, FOOTING_SOME, FOOTING_LEVEL } Footing;

typedef struct Spot {
    float x, z;
    Footing footing;
} Spot;

typedef struct Drop {
    cairn_world *world;
    Quat upright;        // turns Y against gravity
    Bounds region;       // what the props cover; its top is the highest point of all
    float size;          // m, of a prop
    SceneBuilder random; // only its seed
} Drop;

static Quat turn_against(cairn_vec3 gravity)
{
    const float x = fabsf(gravity.x), y = fabsf(gravity.y), z = fabsf(gravity.z), half = 0.70710678f;
    if (y >= x && y >= z)
        return gravity.y > 0 ? (Quat){{1, 0, 0}, 0} : (Quat){{0, 0, 0}, 1};
    if (x >= z)
        return (Quat){{0, 0, gravity.x > 0 ? half : -half}, half};
    return (Quat){{gravity.z > 0 ? -half : half, 0, 0}, half};
}

static cairn_position world_position(const Drop *drop, Vec3 place)
{
    return moved_by((cairn_position){0}, quat_rotate(drop->upright, place));
}

static float width_of(Bounds bounds)
{
    return max_float(bounds.upper.x - bounds.lower.x, bounds.upper.z - bounds.lower.z);
}

static bool is_empty(Bounds bounds)
{
    return bounds.lower.x > bounds.upper.x;
}

static Bounds open_ground(void)
{
    return bounds_around((Vec3){0, 0, 0}, (Vec3){OPEN_GROUND / 2, 0, OPEN_GROUND / 2});
}

// Empty for what is not solid. A plane counts as open ground around its origin.
static Bounds body_bounds(const Drop *drop, cairn_body body)
{
    cairn_body_info info;
    cairn_body_state state;
    cairn_shape_info shape;
    if (cairn_body_get_info(drop->world, body, &info) != CAIRN_OK || !info.shape.stamp ||
        info.flags & (CAIRN_BODY_SENSOR | CAIRN_BODY_DISABLED) ||
        cairn_body_get_state(drop->world, body, &state) != CAIRN_OK ||
        cairn_shape_get_info(drop->world, info.shape, &shape) != CAIRN_OK)
        return BOUNDS_EMPTY;
    Bounds own = {to_vec(shape.lower), to_vec(shape.upper)};
    if (width_of(own) > 2 * UNBOUNDED)
        own = open_ground();
    const Quat back = quat_conjugate(drop->upright);
    const Vec3 position = quat_rotate(back, offset_between((cairn_position){0}, state.position));
    return bounds_transform(own, (Transform){position, quat_mul(back, to_quat(state.rotation))});
}

static Bounds find_region(const Drop *drop, const cairn_body *bodies, uint32_t count)
{
    Bounds widest = BOUNDS_EMPTY, rest = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const Bounds own = body_bounds(drop, bodies[i]);
        const bool wider = width_of(own) > width_of(widest);
        rest = bounds_union(rest, wider ? widest : own);
        widest = wider ? own : widest;
    }
    const Bounds all = bounds_union(widest, rest);
    if (is_empty(all))
        return open_ground();
    const float half = max_float(width_of(rest), OPEN_GROUND) / 2;
    if (is_empty(rest) || width_of(widest) < BACKDROP_RATIO * 2 * half)
        return all;
    const Vec3 middle = bounds_center(rest);
    return (Bounds){{middle.x - half, all.lower.y, middle.z - half}, {middle.x + half, all.upper.y, middle.z + half}};
}

// Looks straight down. A tilted plane may rise above the region, which then grows.
static bool sound(Drop *drop, float from, float x, float z, float *height, float *upward)
{
    const Vec3 up = quat_rotate(drop->upright, (Vec3){0, 1, 0});
    const cairn_query ray = cairn_query_ray(world_position(drop, (Vec3){x, from, z}), from_vec(vec_scale(up, -1)),
                                            2 * (from - drop->region.lower.y));
    cairn_hit hit;
    uint32_t count = 0;
    if (cairn_world_query(drop->world, &ray, &hit, 1, &count) != CAIRN_OK || count == 0 || hit.started_inside)
        return false;
    *height = from - hit.distance;
    *upward = fabsf(vec_dot(to_vec(hit.normal), up));
    drop->region.upper.y = max_float(drop->region.upper.y, *height);
    return true;
}

// Level footing is gentle ground at about one height under the middle and the corners of a prop.
static Footing find_footing(Drop *drop, float from, float x, float z)
{
    float middle, height, upward;
    if (!sound(drop, from, x, z, &middle, &upward))
        return FOOTING_NONE;
    const float reach = drop->size * SPACING / 2;
    for (int i = 0; i < 4 && upward >= LEVEL_GROUND; i++)
        if (!sound(drop, from, i & 1 ? x + reach : x - reach, i & 2 ? z + reach : z - reach, &height, &upward) ||
            fabsf(height - middle) > reach)
            return FOOTING_SOME;
    return upward >= LEVEL_GROUND ? FOOTING_LEVEL : FOOTING_SOME;
}

// A lattice over the region, in a random order. Null when out of memory.
static Spot *survey(Drop *drop, uint32_t *count)
{
    const Vec3 middle = bounds_center(drop->region), half = bounds_half(drop->region);
    const float pitch = SPACING * drop->size, from = drop->region.upper.y + width_of(drop->region) + drop->size;
    const uint32_t columns = max_u32((uint32_t)(2 * half.x / pitch), 1),
                   rows = max_u32((uint32_t)(2 * half.z / pitch), 1);
    *count = columns * rows;
    Spot *spots = calloc(*count, sizeof *spots);
    for (uint32_t i = 0; spots && i < *count; i++) {
        const uint32_t column = i % columns, row = i / columns;
        const float x = middle.x + pitch * ((float)column - (float)(columns - 1) / 2);
        const float z = middle.z + pitch * ((float)row - (float)(rows - 1) / 2);
        const uint32_t place = (uint32_t)builder_random(&drop->random, 0, i + 1);
        spots[i] = spots[place];
        spots[place] = (Spot){x, z, find_footing(drop, from, x, z)};
    }
    return spots;
}

static uint32_t count_spots(const Spot *spots, uint32_t count, Footing footing)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += spots[i].footing == footing;
    return found;
}

// A prop is a fortieth of a small scene, half a metre in a level, and large enough to see in a vast one. Where such
// props find too few level spots, as on a statue, smaller ones are tried.
static Spot *size_and_survey(Drop *drop, uint32_t props, uint32_t *count)
{
    const float width = width_of(drop->region), smallest = max_float(SMALLEST_PROP, width / 400);
    drop->size = max_float(min_float(width / 40, USUAL_PROP), smallest);
    for (int halvings = 0;; halvings++) {
        Spot *spots = survey(drop, count);
        if (!spots || halvings == 2 || drop->size / 2 < smallest ||
            count_spots(spots, *count, FOOTING_LEVEL) >= min_u32(props, ENOUGH_SPOTS))
            return spots;
        free(spots);
        drop->size /= 2;
    }
}

// Moves the spots to use to the front: the level ones, unless they would get more than four props each; or else any
// over something.
static uint32_t choose_spots(Spot *spots, uint32_t count, uint32_t props)
{
    uint32_t kept = 0;
    const Footing least = 4 * count_spots(spots, count, FOOTING_LEVEL) >= props ? FOOTING_LEVEL
                          : count_spots(spots, count, FOOTING_NONE) < count     ? FOOTING_SOME
                                                                                : FOOTING_NONE;
    for (uint32_t i = 0; i < count; i++)
        if (spots[i].footing >= least)
            spots[kept++] = spots[i];
    return kept;
}

enum { CRATE, BALL, PLANK, CAPSULE, DRUM, PROP_KINDS };

static cairn_status create_shape(const Drop *drop, int kind, cairn_shape *shape)
{
    const float half = drop->size / 2;
    switch (kind) {
    case BALL:
        return cairn_shape_sphere(drop->world, 0.8f * half, shape);
    case CAPSULE:
        return cairn_shape_capsule(drop->world, 0.6f * half, 0.6f * half, 0.6f * half, shape);
    case DRUM:
        return cairn_shape_cylinder(drop->world, 0.6f * half, half, half, shape);
    default:
        return cairn_shape_box(drop->world,
                               kind == CRATE ? (cairn_vec3){half, half, half}
                                             : (cairn_vec3){1.3f * half, 0.4f * half, 0.7f * half},
                               shape);
    }
}

static cairn_body_def prop_def(Drop *drop, cairn_shape shape, Spot spot, uint32_t layer)
{
    const float jitter = 0.1f * drop->size;
    Vec3 place = {spot.x, drop->region.upper.y + drop->size * SPACING * (float)(layer + 1), spot.z};
    place.x += (float)builder_random(&drop->random, -jitter, jitter);
    place.z += (float)builder_random(&drop->random, -jitter, jitter);
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = world_position(drop, place);
    def.rotation = builder_random_rotation(&drop->random);
    def.material.rolling_resistance = 0.15f * drop->size; // or the round ones would all roll off the edge in the end
    def.filter.category = UINT64_MAX;                     // so that every allow list of a file admits it
    return def;
}

static cairn_status rain(Drop *drop, uint32_t count, uint64_t first_number, cairn_body *props)
{
    uint32_t spot_count;
    Spot *spots = size_and_survey(drop, count, &spot_count);
    if (!spots)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    spot_count = max_u32(choose_spots(spots, spot_count, count), 1);
    cairn_shape shapes[PROP_KINDS];
    cairn_status status = CAIRN_OK;
    for (int kind = 0; kind < PROP_KINDS && status == CAIRN_OK; kind++)
        status = create_shape(drop, kind, &shapes[kind]);
    for (uint32_t i = 0; i < count && status == CAIRN_OK; i++) {
        cairn_body_def def = prop_def(drop, shapes[i % PROP_KINDS], spots[i % spot_count], i / spot_count);
        def.user_data = first_number + i;
        status = cairn_body_create(drop->world, &def, &props[i]);
    }
    free(spots);
    return status;
}

cairn_status drop_props(cairn_world *world, uint32_t count, uint64_t first_number, cairn_body *props)
{
    cairn_settings settings;
    uint32_t body_count = 0;
    const cairn_status status = cairn_world_get_settings(world, &settings);
    if (status != CAIRN_OK)
        return status;
    cairn_world_get_bodies(world, NULL, 0, &body_count);
    cairn_body *bodies = calloc((size_t)body_count + 1, sizeof *bodies);
    if (!bodies)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    cairn_world_get_bodies(world, bodies, body_count, &body_count);
    Drop drop = {.world = world, .upright = turn_against(settings.gravity), .random.seed = 1};
    drop.region = find_region(&drop, bodies, body_count);
    free(bodies);
    return rain(&drop, count, first_number, props);
}
