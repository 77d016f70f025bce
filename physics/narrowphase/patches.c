#include "physics/narrowphase/patches.h"

#include "physics/constraints/contact/touches.h"

static PairFrame frame_of(const Bodies *bodies, const Pair *pair, const Constraint *contact)
{
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    return (PairFrame){
        .center_a = position_sub(bodies->poses[pair->a].center, bodies->poses[pair->b].center),
        .a_is_static = contact->a_type == BODY_STATIC,
        .size = pair_contact_size(bodies, pair),
        .reach = 1.5f * min_float(a->radius, b->radius),
    };
}

Surface look_up_surface(const Bodies *bodies, const Pair *pair, const Patch *patch)
{
    const BodyPose *pose_a = &bodies->poses[pair->a], *pose_b = &bodies->poses[pair->b];
    const Material *a = &bodies->infos[pair->a].material, *b = &bodies->infos[pair->b].material;
    if (pair->test_class == PAIR_GENERAL) {
        a = geometry_material(pose_a->geometry, patch->feature_a, a);
        b = geometry_material(pose_b->geometry, patch->feature_b, b);
    }
    Surface surface = surface_between(a, b);
    if (!vec_is_zero(a->surface_velocity) || !vec_is_zero(b->surface_velocity))
        surface.belt = vec_sub(quat_rotate(pose_a->rotation, a->surface_velocity),
                               quat_rotate(pose_b->rotation, b->surface_velocity));
    return surface;
}

static bool may_have_cylinder(const Pair *pair)
{
    return pair->test_class == PAIR_CYLINDERS || pair->test_class == PAIR_GENERAL;
}

// An exact cylinder would rock on its neighbours in a heap for ever, or creep over a level floor, and keep the whole
// heap awake. Real ones flatten a little where they touch. Returns the rolling resistance (m) that stands for that, or
// 0.
static float settling_resistance(const Bodies *bodies, const Pair *pair, const Constraint *contact, const Patch *patch)
{
    const bool in_heap = contact->a_type == BODY_DYNAMIC;
    if (!may_have_cylinder(pair) || (patch->count > 2 && !in_heap))
        return 0;
    const Geometry *a = bodies->poses[pair->a].geometry, *b = bodies->poses[pair->b].geometry;
    const float radius = min_float(in_heap && a->form == CONVEX_CYLINDER ? a->core.upper.x : HUGE_FLOAT,
                                   b->form == CONVEX_CYLINDER ? b->core.upper.x : HUGE_FLOAT);
    if (radius == HUGE_FLOAT)
        return 0;
    const float pace =
        radius * vec_length_squared(vec_sub(bodies->motions[pair->b].spin, bodies->motions[pair->a].spin));
    if (pace < square(SETTLED_PACE) || pace > square(in_heap ? HEAP_PACE : GROUND_PACE))
        return 0;
    return (in_heap ? HEAP_RESISTANCE : GROUND_RESISTANCE) * radius;
}

// The same two convex pieces have the same materials.
static bool keeps_surface(const Constraint *contact, const Manifold *manifold, const Patch *patch)
{
    return contact->kernel != KERNEL_RICH &&
           (patch->feature_a.triangle & patch->feature_b.triangle & manifold->feature_a.triangle &
            manifold->feature_b.triangle) == NONE &&
           patch->feature_a.part == manifold->feature_a.part && patch->feature_b.part == manifold->feature_b.part;
}

// Whether all its points come down hard within one substep.
static bool lands_flat(const Bodies *bodies, const Pair *pair, const Patch *patch)
{
    const float closing =
        vec_dot(vec_sub(bodies->motions[pair->a].velocity, bodies->motions[pair->b].velocity), patch->normal);
    if (patch->count < 3 || closing < LANDING_SPEED)
        return false;
    const float *s = patch->separations;
    const float farthest = max_float(max_float(s[0], s[1]), max_float(s[2], s[patch->count - 1]));
    return (farthest - patch_separation(patch)) * SUBSTEP_RATE < 0.5f * closing;
}

static void set_contact(const Narrowphase *narrowphase, const Pair *pair, uint32_t id, const Patch *patch, bool carry)
{
    Constraint *contact = contact_in_play(narrowphase->graph, id);
    Manifold *manifold = &manifolds_in_play(narrowphase->manifolds)[id];
    const PairFrame frame = frame_of(narrowphase->bodies, pair, contact);
    // It stays for the step that lets go of the blow's force. The next test then gives it back to the faster kernel.
    const bool lands = lands_flat(narrowphase->bodies, pair, patch), exact = lands || contact->state & CONTACT_LANDING;
    // A single point keeps no account of tilt, which moves the far end of a long compound by more than its margin.
    const bool one_point = patch->count == 1 && frame.size == pair_size(narrowphase->bodies, pair);
    const uint32_t plain_kernel = one_point ? KERNEL_POINT : exact ? KERNEL_RICH : KERNEL_PATCH;
    const float resistance = settling_resistance(narrowphase->bodies, pair, contact, patch);
    contact->state = exact ? CONTACT_STALE | (lands ? CONTACT_LANDING : CONTACT_LANDED) : 0;

    if (carry && !(pair->flags & PAIR_SPECIAL) &&
        (!may_have_cylinder(pair) || (resistance == 0 && keeps_surface(contact, manifold, patch)))) {
        if (contact->kernel == KERNEL_POINT && plain_kernel == KERNEL_POINT)
            manifold_set_point(manifold, patch, &frame);
        else
            manifold_set_patch(manifold, patch, &frame, true);
        contact->kernel = (uint8_t)plain_kernel;
        return;
    }

    Surface surface = look_up_surface(narrowphase->bodies, pair, patch);
    surface.rolling_resistance = max_float(surface.rolling_resistance, resistance);
    const uint32_t flags = pair->flags & PAIR_SPECIAL
                               ? body_flags(narrowphase->bodies, pair->a) | body_flags(narrowphase->bodies, pair->b)
                               : 0;
    if (flags & BODY_EDITED) { // never recycled, since an editor may be set at any time
        const bool enabled = !narrowphase->edit || narrowphase->edit(narrowphase->edit_context, pair, patch, &surface);
        contact->state |= enabled ? CONTACT_STALE : CONTACT_STALE | CONTACT_MUTED;
        carry &= enabled;
    }
    manifold_set_patch(manifold, patch, &frame, carry);
    manifold->radius = max_float(manifold->radius, resistance);
    manifold_set_surface(manifold, &surface);
    const bool plain = surface_is_plain(&surface) && !(flags & BODY_LOCKS_MOVE);
    contact->kernel = (uint8_t)(plain ? plain_kernel : KERNEL_RICH);
}

void pair_set_new_contact(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch)
{
    set_contact(narrowphase, pair, pair->first_contact, patch, false);
}

// How unlike an old manifold a patch is; HUGE_FLOAT if it cannot be the same contact.
static float mismatch(const Manifold *manifold, const Patch *patch)
{
    const float cosine = vec_dot(manifold->normal, patch->normal);
    if (cosine < SAME_PATCH)
        return HUGE_FLOAT;
    // A patch over several parts is named after the deepest, which changes as the body rocks.
    const bool same_parts =
        manifold->feature_a.part == patch->feature_a.part && manifold->feature_b.part == patch->feature_b.part;
    if (!same_parts && cosine < MERGE_COSINE)
        return HUGE_FLOAT;
    const float distance = vec_length_squared(vec_sub(patch->points[0], manifold_point(manifold, 0)));
    return 100 * (1 - cosine) + distance / square(manifold->reach);
}

// Gives each patch the place in the pair's list of the contact that it continues, or NONE. Returns the places taken.
static uint32_t match(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches, uint32_t count,
                      uint32_t *places)
{
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        float best = HUGE_FLOAT;
        places[i] = NONE;
        uint32_t place = 0;
        for (uint32_t id = pair->first_contact; id != NONE;
             id = contact_at(narrowphase->graph, id)->next_in_pair, place++) {
            if (taken >> place & 1 || contact_at(narrowphase->graph, id)->state & (CONTACT_BLANK | CONTACT_MUTED))
                continue;
            const float cost = mismatch(&narrowphase->manifolds->items[id], &patches[i]);
            if (cost < best) {
                best = cost;
                places[i] = place;
            }
        }
        taken |= places[i] == NONE ? 0 : 1U << places[i];
    }
    return taken;
}

uint32_t pair_match_contacts(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches, uint32_t count)
{
    uint32_t places[MAX_PATCHES];
    return match(narrowphase, pair, patches, count, places);
}

// Returns the places in the pair's list that it has filled.
static uint32_t set_contacts(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches, uint32_t count,
                             const uint32_t *ids)
{
    uint32_t places[MAX_PATCHES];
    uint32_t taken = match(narrowphase, pair, patches, count, places);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = places[i] == NONE ? lowest_bit(~taken) : places[i];
        taken |= 1U << place;
        set_contact(narrowphase, pair, ids[place], &patches[i], places[i] != NONE);
    }
    return taken;
}

static void list_contacts(const Graph *graph, const Pair *pair, uint32_t ids[MAX_PATCHES])
{
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
        *ids++ = id;
}

void pair_set_patches(const Narrowphase *narrowphase, const Pair *pair, const Patch *patches)
{
    if (pair->contact_count == 1) {
        const uint32_t state = contact_at(narrowphase->graph, pair->first_contact)->state;
        set_contact(narrowphase, pair, pair->first_contact, patches, !(state & (CONTACT_BLANK | CONTACT_MUTED)));
        return;
    }
    uint32_t ids[MAX_PATCHES];
    list_contacts(narrowphase->graph, pair, ids);
    set_contacts(narrowphase, pair, patches, pair->contact_count, ids);
}

static void drop_farthest(Patch *patches, uint32_t count)
{
    uint32_t farthest = 0;
    for (uint32_t i = 1; i < count; i++)
        farthest = patch_separation(&patches[i]) > patch_separation(&patches[farthest]) ? i : farthest;
    patches[farthest] = patches[count - 1];
}

void pair_reuse_contacts(const Narrowphase *narrowphase, const Pair *pair, Patch *patches, uint32_t count)
{
    Manifold *manifolds = manifolds_in_play(narrowphase->manifolds);
    const uint32_t contacts = pair->contact_count;
    uint32_t ids[MAX_PATCHES];
    Blow blows[MAX_PATCHES];
    list_contacts(narrowphase->graph, pair, ids);
    for (uint32_t i = 0; i < contacts; i++)
        blows[i] = contact_blow(contact_at(narrowphase->graph, ids[i]), &manifolds[ids[i]]);
    for (; count > contacts; count--)
        drop_farthest(patches, count);
    const uint32_t filled = set_contacts(narrowphase, pair, patches, count, ids);
    for (uint32_t i = 0; i < contacts; i++) {
        Constraint *contact = contact_in_play(narrowphase->graph, ids[i]);
        if (!(filled >> i & 1)) {
            contact->state = CONTACT_MUTED | CONTACT_STALE;
            memset(manifolds[ids[i]].forces, 0, sizeof manifolds->forces);
        }
        contact_set_blow(contact, &manifolds[ids[i]], blows[i]);
    }
}

void fill_changed_pairs(const Narrowphase *narrowphase, uint32_t begin, uint32_t end)
{
    const PairChanges *out = narrowphase->out;
    for (uint32_t i = begin; i < end; i++) {
        const PairChange *change = &out->changes.items[i];
        if (change->patch_count)
            pair_set_patches(narrowphase, &narrowphase->graph->pairs.slots.items[change->pair],
                             out->patches.items + change->first_patch);
    }
}
