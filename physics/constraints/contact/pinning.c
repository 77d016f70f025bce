#include "physics/constraints/contact/pinning.h"

#include "physics/graph/island_walk.h"

// A contact that must hold.
typedef struct Anvil {
    Vec3 normal;
    float depth; // m
} Anvil;

// The deepest that faces most nearly along each axis, and against it.
typedef struct Anvils {
    Anvil facing[6];
} Anvils;

static bool is_anvil(const Constraint *contact, const Manifold *manifold, Vec3 gravity)
{
    const bool is_floor = -vec_dot(manifold->normal, gravity) > FLOOR_COSINE * vec_length(gravity);
    return !(contact->state & CONTACT_MUTED) &&
           (contact->a_type == BODY_STATIC || (contact->a_type == BODY_KINEMATIC && is_floor));
}

static void add_anvil(Anvils *anvils, const Manifold *manifold)
{
    const int axis = vec_greatest_axis(vec_abs(manifold->normal));
    Anvil *anvil = &anvils->facing[2 * axis + (vec_at(manifold->normal, axis) < 0)];
    const float depth = -manifold_separation(manifold);
    if (vec_is_zero(anvil->normal) || depth > anvil->depth)
        *anvil = (Anvil){manifold->normal, depth};
}

// m of overlap with the deepest anvil that opposes the normal by this cosine; -HUGE_FLOAT if none does.
static float depth_against(const Anvils *anvils, Vec3 normal, float cosine)
{
    float depth = -HUGE_FLOAT;
    for (int i = 0; i < 6; i++)
        if (-vec_dot(anvils->facing[i].normal, normal) > cosine)
            depth = max_float(depth, anvils->facing[i].depth);
    return depth;
}

// m of overlap after the step, if the dynamic body cannot give way.
static float coming_depth(const Bodies *bodies, const Constraint *contact, const Manifold *manifold, float dt)
{
    const BodyMotion *press = &bodies->motions[contact->a];
    const Vec3 velocity = vec_add(press->velocity, vec_cross(press->spin, manifold->arm_a));
    return vec_dot(velocity, manifold->normal) * dt - manifold_separation(manifold);
}

// m of overlap from which a body is let go. A thin one must be, before its centre is pressed through a surface.
static float pinned_depth(const Bodies *bodies, uint32_t body, const Manifold *manifold)
{
    const BodyBox *box = &bodies->boxes[body];
    const Vec3 normal = quat_unrotate(bodies->poses[body].rotation, manifold->normal);
    const float width = 2 * (vec_dot(vec_abs(normal), box->core_half) + box->rounding);
    return PINNED_DEPTH * min_float(manifold->size, width);
}

static Anvils anvils_of_body(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, Vec3 gravity,
                             uint32_t body)
{
    Anvils anvils = {0};
    for (uint32_t id = bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
         id = contact_at(graph, id)->next_owned)
        if (is_anvil(contact_at(graph, id), &manifolds->items[id], gravity))
            add_anvil(&anvils, &manifolds->items[id]);
    return anvils;
}

// Only a body that is caught squarely is sure not to give way. One that is struck at a slant may well fly off.
static bool will_be_flattened(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules,
                              uint32_t id)
{
    const Constraint *contact = contact_at(graph, id);
    const Manifold *manifold = &manifolds->items[id];
    const float excess =
        coming_depth(bodies, contact, manifold, rules->dt) - pinned_depth(bodies, contact->b, manifold);
    if (excess <= 0)
        return false;
    const Anvils anvils = anvils_of_body(graph, bodies, manifolds, rules->gravity, contact->b);
    return excess + depth_against(&anvils, manifold->normal, SQUARELY_PINNED) > 0;
}

static void release(Graph *graph, Manifolds *manifolds, uint32_t id)
{
    Manifold *manifold = &manifolds_in_play(manifolds)[id];
    contact_in_play(graph, id)->state |= CONTACT_RUN_THROUGH | CONTACT_STALE;
    memset(manifold->forces, 0, sizeof manifold->forces);
    manifold->friction_force = manifold->mean_friction = vec_splat(0);
}

void release_pinned_bodies(Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules, Island *island)
{
    Anvils anvils = {0};
    const uint32_t first = island_first(bodies, island, FAMILY_CONTACT);
    for (uint32_t id = first; id != NONE; id = island_next(graph, bodies, FAMILY_CONTACT, id))
        if (is_anvil(contact_at(graph, id), &manifolds->items[id], rules->gravity))
            add_anvil(&anvils, &manifolds->items[id]);
    island->flags &= ~(uint32_t)ISLAND_PINNED;
    for (uint32_t id = first; id != NONE; id = island_next(graph, bodies, FAMILY_CONTACT, id)) {
        const Manifold *manifold = &manifolds->items[id];
        if (contact_at(graph, id)->a_type != BODY_KINEMATIC || contact_at(graph, id)->state & CONTACT_MUTED)
            continue;
        const float depth = depth_against(&anvils, manifold->normal, PINNED_COSINE) - manifold_separation(manifold);
        const float limit = pinned_depth(bodies, contact_at(graph, id)->b, manifold);
        const bool is_pinned = depth > limit || will_be_flattened(graph, bodies, manifolds, rules, id);
        if (is_pinned)
            release(graph, manifolds, id);
        island->flags |= is_pinned || depth > CRUSHED / PINNED_DEPTH * limit ? ISLAND_PINNED : 0;
    }
}

void foresee_pinning(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules)
{
    const Pairs *pairs = &graph->pairs;
    for (uint32_t i = 0; bodies->kinematic && i < graph->islands.awake.count; i++) {
        const Island *press = &graph->islands.slots.items[graph->islands.awake.items[i]];
        if (!(press->flags & ISLAND_KINEMATIC))
            continue;
        for (uint32_t entry = bodies->nodes[press->first_body].first_pair; entry != NONE;
             entry = next_pair_entry(pairs, entry)) {
            const Pair *pair = &pairs->slots.items[entry / 2];
            for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
                if (will_be_flattened(graph, bodies, manifolds, rules, id))
                    write_island(&graph->islands, bodies->nodes[pair->b].island)->flags |= ISLAND_PINNED;
        }
    }
}
