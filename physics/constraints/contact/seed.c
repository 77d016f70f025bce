#include "physics/constraints/contact/seed.h"

#include "physics/base/sort.h"
#include "physics/tuning.h"

#define LEVEL_ENOUGH 0.9f // the cosine of the steepest contact that counts as a support
#define AT_REST 0.1f      // m/s

typedef struct Seeder {
    Space *space;
    Vec3 up;
} Seeder;

static bool is_fresh(const Space *space, uint32_t body)
{
    return body_is_live(&space->bodies, body) && body_flags(&space->bodies, body) & BODY_FRESH;
}

// The body that the contact holds up, or NONE.
static uint32_t supported_body(const Seeder *seeder, uint32_t id)
{
    const Space *space = seeder->space;
    const Link *link = contact_link(space, id);
    const Manifold *manifold = &space->manifolds.items[id];
    const float level = vec_dot(manifold->normal, seeder->up);
    const Vec3 velocity = vec_sub(space->bodies.motions[link->b].velocity, space->bodies.motions[link->a].velocity);
    if (fabsf(level) < LEVEL_ENOUGH || link->state & LINK_MUTED ||
        fabsf(vec_dot(velocity, manifold->normal)) > AT_REST ||
        manifold_separation(manifold) > PUSH_THRESHOLD * manifold->size)
        return NONE;
    if (link->a_type != BODY_DYNAMIC)
        return level > 0 ? link->b : NONE;
    return !is_fresh(space, link->a) ? NONE : level > 0 ? link->b : link->a;
}

// Lists the supports, highest first, and counts each body's in its row.
static uint32_t list_supports(const Seeder *seeder, uint64_t *keys)
{
    const Space *space = seeder->space;
    const Position origin = space->bodies.poses[space->noted.items[0]].center;
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->noted.count; i++) {
        const uint32_t body = space->noted.items[i];
        if (!is_fresh(space, body))
            continue;
        for (uint32_t id = space->bodies.nodes[body].first_link[LINK_CONTACT]; id != NONE;
             id = contact_link(space, id)->next_owned) {
            const uint32_t upper = supported_body(seeder, id);
            if (upper == NONE)
                continue;
            const float height = vec_dot(position_sub(space->bodies.poses[upper].center, origin), seeder->up);
            keys[count++] = (uint64_t)sortable_float(-height) << 32 | id << 1 | (upper == body);
            space->bodies.rows[upper]++;
        }
    }
    sort_keys(keys, keys + count, count);
    return count;
}

static void press(Space *space, uint32_t id, float force)
{
    Manifold *manifold = &space->manifolds.items[id];
    const Link *link = contact_link(space, id);
    uint32_t closed = 0;
    for (int i = 0; i < 4; i++)
        closed += manifold->separations[i] <= PUSH_THRESHOLD * manifold->size;
    for (int i = 0; i < 4; i++)
        manifold->forces[i] = manifold->separations[i] <= PUSH_THRESHOLD * manifold->size ? force / (float)closed : 0;

    const BodyResponse *responses = space->bodies.responses;
    const float acceleration = force * (responses[link->a].inverse_mass + responses[link->b].inverse_mass);
    Island *island = island_of(space, link->b);
    island->strain.sag = max_float(island->strain.sag, acceleration / sag_length(manifold->size));
    island->strain.buckle = max_float(island->strain.buckle, acceleration / (2 * manifold->size));
}

bool seed_fresh_stacks(Space *space, Heap *heap, KeyArray *keys)
{
    size_t contacts = 0;
    for (uint32_t i = 0; i < space->noted.count; i++) {
        const uint32_t body = space->noted.items[i];
        space->bodies.rows[body] = 0;
        if (is_fresh(space, body))
            for (uint32_t id = space->bodies.nodes[body].first_link[LINK_CONTACT]; id != NONE;
                 id = contact_link(space, id)->next_owned)
                contacts++;
    }
    const Seeder seeder = {space, vec_normalize_or(vec_negate(space->rules.gravity), vec_splat(0))};
    if (!contacts)
        return true;
    if (!ARRAY_RESERVE(heap, *keys, 2 * contacts))
        return false;

    BodyLoad *loads = space->bodies.loads;
    const uint32_t count = list_supports(&seeder, keys->items);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = (uint32_t)keys->items[i] >> 1;
        const Link *link = contact_link(space, id);
        const uint32_t upper = keys->items[i] & 1 ? link->b : link->a, lower = link->a ^ link->b ^ upper;
        const Vec3 pull = without_locked(space->rules.gravity, body_flags(&space->bodies, upper), BODY_LOCK_X);
        const float weight =
            space->bodies.infos[upper].mass * space->bodies.responses[upper].gravity_factor * vec_length(pull);
        const float share = max_float(weight + loads[upper].carried, 0) / (float)space->bodies.rows[upper];
        if (lower == link->b || link->a_type == BODY_DYNAMIC)
            loads[lower].carried += share;
        press(space, id, share);
    }
    for (uint32_t i = 0; i < space->noted.count; i++)
        loads[space->noted.items[i]].carried = 0;
    return true;
}
