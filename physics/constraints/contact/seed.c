#include "physics/constraints/contact/seed.h"

#include "physics/base/sort.h"
#include "physics/bodies/margins.h"

static Vec3 up_of(const Seeder *seeder)
{
    return vec_normalize_or(vec_negate(seeder->gravity), vec_splat(0));
}

static bool is_fresh(const Bodies *bodies, uint32_t body)
{
    return body_is_live(bodies, body) && body_flags(bodies, body) & BODY_FRESH;
}

// The body that the contact holds up, or NONE.
static uint32_t supported_body(const Seeder *seeder, Vec3 up, uint32_t id)
{
    const Bodies *bodies = seeder->bodies;
    const Constraint *contact = contact_at(seeder->graph, id);
    const Manifold *manifold = &seeder->manifolds->items[id];
    const float level = vec_dot(manifold->normal, up);
    const Vec3 velocity = vec_sub(bodies->motions[contact->b].velocity, bodies->motions[contact->a].velocity);
    if (fabsf(level) < SEED_LEVEL || contact->state & CONTACT_MUTED ||
        fabsf(vec_dot(velocity, manifold->normal)) > SEED_SPEED ||
        manifold_separation(manifold) > CORRECTION_THRESHOLD * manifold->size)
        return NONE;
    if (contact->a_type != BODY_DYNAMIC)
        return level > 0 ? contact->b : NONE;
    return !is_fresh(bodies, contact->a) ? NONE : level > 0 ? contact->b : contact->a;
}

// Lists the supports, highest first, and counts each body's.
static uint32_t list_supports(const Seeder *seeder, uint64_t *keys)
{
    const Bodies *bodies = seeder->bodies;
    const Vec3 up = up_of(seeder);
    const Position origin = bodies->poses[bodies->noted.items[0]].center;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bodies->noted.count; i++) {
        const uint32_t body = bodies->noted.items[i];
        if (!is_fresh(bodies, body))
            continue;
        for (uint32_t id = bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
             id = contact_at(seeder->graph, id)->next_owned) {
            const uint32_t upper = supported_body(seeder, up, id);
            if (upper == NONE)
                continue;
            const float height = vec_dot(position_sub(bodies->poses[upper].center, origin), up);
            keys[count++] = (uint64_t)sortable_float(-height) << 32 | id << 1 | (upper == body);
            seeder->supports[upper]++;
        }
    }
    sort_keys(keys, keys + count, count);
    return count;
}

void strain_island(Graph *graph, const Bodies *bodies, uint32_t id, float size, float force)
{
    const Constraint *contact = contact_at(graph, id);
    const BodyDynamics *dynamics = bodies->dynamics;
    const float acceleration = force * (dynamics[contact->a].inverse_mass + dynamics[contact->b].inverse_mass);
    Island *island = write_island(&graph->islands, bodies->nodes[contact->b].island);
    island->strain.sag = max_float(island->strain.sag, acceleration / judged_width(size));
    island->strain.buckle = max_float(island->strain.buckle, acceleration / (2 * size));
}

static void press(const Seeder *seeder, uint32_t id, float force)
{
    Manifold *manifold = &manifolds_in_play(seeder->manifolds)[id];
    uint32_t closed = 0;
    for (int i = 0; i < 4; i++)
        closed += manifold->separations[i] <= CORRECTION_THRESHOLD * manifold->size;
    for (int i = 0; i < 4; i++)
        manifold->forces[i] =
            manifold->separations[i] <= CORRECTION_THRESHOLD * manifold->size ? force / (float)closed : 0;
    strain_island(seeder->graph, seeder->bodies, id, manifold->size, force);
}

// The supports come by height, which is no order in memory.
ALWAYS_INLINE void prefetch_support(const Seeder *seeder, const uint64_t *keys, uint32_t at, uint32_t last)
{
    const uint32_t far = (uint32_t)keys[min_u32(at + 12, last)] >> 1;
    const Constraint *near = contact_at(seeder->graph, (uint32_t)keys[min_u32(at + 6, last)] >> 1);
    prefetch(contact_at(seeder->graph, far));
    prefetch(&seeder->manifolds->items[far].size);
    prefetch_to_write(seeder->manifolds->items[far].forces);
    prefetch(&seeder->bodies->dynamics[near->a]);
    prefetch(&seeder->bodies->dynamics[near->b]);
}

bool seed_fresh_stacks(const Seeder *seeder, Heap *heap, KeyArray *keys)
{
    Bodies *bodies = seeder->bodies;
    size_t contacts = 0;
    for (uint32_t i = 0; i < bodies->noted.count; i++) {
        const uint32_t body = bodies->noted.items[i];
        seeder->supports[body] = 0;
        if (is_fresh(bodies, body))
            for (uint32_t id = bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
                 id = contact_at(seeder->graph, id)->next_owned)
                contacts++;
    }
    if (!contacts)
        return true;
    if (!ARRAY_RESERVE(heap, *keys, 2 * contacts))
        return false;

    const uint32_t count = list_supports(seeder, keys->items);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_support(seeder, keys->items, i, count - 1);
        const uint32_t id = (uint32_t)keys->items[i] >> 1;
        const Constraint *contact = contact_at(seeder->graph, id);
        const uint32_t upper = keys->items[i] & 1 ? contact->b : contact->a, lower = contact->a ^ contact->b ^ upper;
        const Vec3 pull = without_locked(seeder->gravity, body_flags(bodies, upper), BODY_LOCK_X);
        const float weight = bodies->infos[upper].mass * bodies->dynamics[upper].gravity_factor * vec_length(pull);
        const float share = max_float(weight + bodies->loads[upper].carried, 0) / (float)seeder->supports[upper];
        if (lower == contact->b || contact->a_type == BODY_DYNAMIC)
            write_load(bodies, lower)->carried += share;
        press(seeder, id, share);
    }
    for (uint32_t i = 0; i < bodies->noted.count; i++)
        write_load(bodies, bodies->noted.items[i])->carried = 0;
    return true;
}
