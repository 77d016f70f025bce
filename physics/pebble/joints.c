// Joints: adding and removing them, and turning each into rows for the solver.
#include "physics/pebble/world.h"

static inline bool is_centre(const pebble_vec *anchor)
{
    return anchor->x == 0 && anchor->y == 0;
}

// From a body's centre to an anchor.
SHARED vec arm(const Body *body, const pebble_vec *anchor)
{
    if (!FOR_SIZE && is_centre(anchor))
        return zero_vec();
    return rotate(from_public(anchor), turn_of(body->angle));
}

SHARED num relative_angle(const Body *a, const Body *b)
{
    return sub(b->angle, a->angle);
}

// A spring is a soft rod whose force is that of the length averaged over three steps, weighted 1:2:1. That keeps its
// energy, and stays stable where several springs pull on one body. `damping` becomes the gain on its error.
static void tune_spring(Joint *joint, fine phase)
{
    const fine resistance = add(phase / 4, to_fine(2 * joint->def.damping));
    const fine stiffness = mul(product(phase, resistance, 24), joint->def.weight);
    joint->def.damping = divide(phase, resistance);
    joint->block.weight = ratio(stiffness, add(FINE(1), stiffness));
}

int pebble_joint_add(pebble_world *world, const pebble_joint_def *def)
{
    Body *a = find_body(world, def->a), *b = find_body(world, def->b);
    const uint32_t type = def->type;
    if (!a || !b || a == b || !((a->flags | b->flags) & BODY_DYNAMIC))
        return PEBBLE_BAD_INDEX;
    if (type > PEBBLE_WELD || !in_range(&def->anchor_a.x, 6, -100, 100) || !in_range(&def->length, 2, 0, 30000) ||
        !in_range(&def->damping, 1, 0, 10) || !in_range(&def->weight, 1, 0, 1) || def->min_angle > def->max_angle)
        return PEBBLE_OUT_OF_RANGE;
    if (type == PEBBLE_SPRING && def->frequency >= from_int(2 * (int)world->def.rate))
        return PEBBLE_UNSTABLE_SPRING;
    Joint *joint = world->joints;
    uint32_t index = 0;
    for (; joint < world->joints_end && joint->block.row_count; joint++)
        index++;
    if (index == world->def.joints)
        return PEBBLE_FULL;

    world->joints_end += joint == world->joints_end;
    copy(&joint->def, def, sizeof *def);
    Block *block = &joint->block;
    const vec from_b = minus(arm(a, &def->anchor_a), between(a, b));
    block->a = (int16_t)def->a;
    block->b = (int16_t)def->b;
    block->row_count = 1;
    block->weight = to_fraction(def->weight);
    if (!positive(def->length))
        joint->def.length = length(minus(from_b, arm(b, &def->anchor_b)));
    if (!FOR_SIZE)
        block->centred = type < PEBBLE_HINGE && is_centre(&def->anchor_a) && is_centre(&def->anchor_b);
    if (type == PEBBLE_SPRING)
        tune_spring(joint, per_step(world, def->frequency));
    if (type >= PEBBLE_HINGE) {
        const bool hinge = type == PEBBLE_HINGE;
        const num play = hinge ? sub(def->max_angle, def->min_angle) / 2 : 0;
        to_public(&joint->def.anchor_b, rotate(from_b, turn_of(-b->angle)));
        joint->def.min_angle = add(relative_angle(a, b), hinge ? add(def->min_angle, play) : 0);
        joint->def.max_angle = play;
        block->row_count = play < PI ? 3 : 2;
        b->flags |= BODY_PINNED;
    }
    return (int)index;
}

pebble_status pebble_joint_remove(pebble_world *world, int joint)
{
    if ((uint32_t)joint >= world->def.joints || !world->joints[joint].block.row_count)
        return PEBBLE_BAD_INDEX;
    clear(&world->joints[joint], sizeof(Joint));
    return PEBBLE_OK;
}

static bool pinned_together(const pebble_world *world, int a, int b)
{
    // Two pairs of numbers with one sum and one product are the same, in either order.
    for (const Joint *joint = world->joints; joint < world->joints_end; joint++)
        if (joint->def.a + joint->def.b == a + b && joint->def.a * joint->def.b == a * b &&
            joint->def.type >= PEBBLE_HINGE)
            return true;
    return false;
}

// Sets a row less its share of the rows before it (Gram-Schmidt), so that solving them in turn solves them together.
SHARED void set_joint_row(const pebble_world *world, Block *block, Row *row, vec axis, vec arms, num error,
                          bool one_sided)
{
    set_row(row, body_a(world, block), &world->bodies[block->b], axis, arms, error);
    row->least = one_sided ? 0 : NO_BOUND;
    row->constant[MOTION] = is_soft(block) || (one_sided && positive(error)) ? to_fine(error) : 0;
    for (const Row *earlier = block->rows; earlier < row; earlier++) {
        const num overlap = -mul(coupling(block, row, earlier), earlier->mass);
        row->axis = plus_times(row->axis, earlier->axis, overlap);
        row->arms = plus_times(row->arms, earlier->arms, overlap);
        for (int pass = MOTION; pass <= POSE; pass++)
            row->constant[pass] = add_mul(row->constant[pass], earlier->constant[pass], overlap);
    }
    set_mass(block, row);
}

// What prepare_joint() comes to for a rigid rod between two centres.
HOT void prepare_strut(Joint *joint, const Body *a, const Body *b, bool only_b)
{
    Row *row = joint->block.rows;
    const vec apart = between(a, b), axis = opposite(direction(apart));
    joint->block.share_a = only_b ? 0 : share_of(a, b);
    row->axis = axis;
    row->constant[POSE] = sub(sub(joint->def.length, length(apart)), dot(apart, axis));
    row->mass = divide(ONE, dot(axis, axis));
    row->least = NO_BOUND;
}

HOT void prepare_joint(const pebble_world *world, Joint *joint, const Body *a, const Body *b)
{
    Block *block = &joint->block;
    const pebble_joint_def *def = &joint->def;
    const vec arm_a = arm(a, &def->anchor_a), arm_b = arm(b, &def->anchor_b);
    const vec apart = plus(between(a, b), minus(arm_b, arm_a));
    // A distance's row is the length to spare, so that a rope only ever pushes it up.
    const bool pin = block->row_count > 1;
    vec axis = pin ? pack(ONE, 0) : opposite(direction(apart));
    for (int i = 0; i <= pin; i++, axis = left_of(axis))
        set_joint_row(world, block, &block->rows[i], axis, vec2(cross(arm_a, axis), cross(arm_b, axis)),
                      pin ? dot(apart, axis) : sub(def->length, length(apart)), def->type == PEBBLE_ROPE);
    if (def->type == PEBBLE_SPRING) {
        const fine opening = measure(block->rows, &a->state[MOTION], &b->state[MOTION], 0);
        block->rows[0].constant[MOTION] = mul(sub(block->rows[0].constant[MOTION], opening / 4), def->damping);
    }
    if (block->row_count == 3) {
        // The angle to spare before the nearer limit.
        const num angle = wrap(sub(relative_angle(a, b), def->min_angle));
        const bool limits = positive(def->max_angle);
        const num sign = limits && positive(angle) ? -ONE : ONE;
        set_joint_row(world, block, &block->rows[2], zero_vec(), vec2(sign, sign), add_mul(def->max_angle, angle, sign),
                      limits);
    }
}

enum { HELD = -1, HUNG = -2 }; // by a later joint; from the ground. Below any value of `stirred`.

// Marks, from the last joint back, those whose body b has nothing else to hold it.
static void find_hanging(const pebble_world *world)
{
    for (Joint *joint = world->joints_end; joint > world->joints;) {
        Block *block = &(--joint)->block;
        Body *b = body_b(world, block);
        if (!block->row_count)
            continue;
        joint->hanging = b->flags & BODY_DYNAMIC && !b->hanging;
        b->hanging = HELD;
        if (!joint->hanging)
            body_a(world, block)->hanging = HELD;
    }
}

// After find_hanging(), a joint whose b hangs from fixed ground moves b alone. That restores a whole chain in one pass:
// "follow the leader" (Mueller, Kim and Chentanez, 2012).
static void prepare_joints(const pebble_world *world)
{
    for (Joint *joint = world->joints; joint < world->joints_end; joint++) {
        Body *a = body_a(world, &joint->block), *b = body_b(world, &joint->block);
        if (!joint->block.row_count)
            continue;
        const bool follows = joint->hanging && (!(a->flags & BODY_DYNAMIC) || a->hanging == HUNG);
        joint->hanging = false;
        if (follows)
            b->hanging = HUNG;
        if (!FOR_SIZE && joint->block.centred && joint->def.type == PEBBLE_ROD && !is_soft(&joint->block)) {
            prepare_strut(joint, a, b, follows);
        } else {
            set_shares(world, &joint->block, follows);
            prepare_joint(world, joint, a, b);
        }
    }
}
