// Adding, reading, changing and removing bodies.
#include "physics/pebble/world.h"

static bool is_valid_state(const pebble_world *world, const pebble_pose *pose, const pebble_pose *velocity)
{
    const int fastest = 8 * (int)world->def.rate;
    return (!pose || in_range(&pose->x, 3, -POSITION_LIMIT, POSITION_LIMIT)) &&
           (!velocity || in_range(&velocity->x, 3, -fastest, fastest));
}

// Between velocities and motions.
SHARED void convert(num *to, const num *from, num factor, int shift)
{
    for (int i = 0; i < 3; i++)
        to[i] = product(from[i], factor, shift);
}

int pebble_body_add(pebble_world *world, const pebble_body_def *def)
{
    const bool dynamic = def->mass != 0;
    if ((uint32_t)def->shape > world->shape_count)
        return PEBBLE_BAD_INDEX;
    if (!is_valid_state(world, &def->pose, &def->velocity) ||
        (dynamic && !(def->mass >= NUM(0.001) && def->mass <= NUM(1000))))
        return PEBBLE_OUT_OF_RANGE;
    int index = 0;
    while (find_body(world, index))
        index++;
    if (index == (int)world->def.bodies)
        return PEBBLE_FULL;

    Body *body = &world->bodies[index];
    world->bodies_end += body == world->bodies_end;
    body->inverse_mass = divide(NUM(16), def->mass); // Only ratios matter, and 16 centres the range of masses.
    body->shape = (uint8_t)def->shape;
    body->flags = (uint8_t)(BODY_ALIVE | dynamic * BODY_DYNAMIC | (def->upright != 0) * BODY_UPRIGHT);
    pebble_body_set(world, index, &def->pose, &def->velocity);
    return index;
}

pebble_status pebble_body_remove(pebble_world *world, int body)
{
    Body *found = find_body(world, body);
    if (!found)
        return PEBBLE_BAD_INDEX;
    for (Joint *joint = world->joints; joint < world->joints_end; joint++)
        if (joint->def.a == body || joint->def.b == body)
            clear(joint, sizeof *joint);
    forget_contacts(world, body);
    // A free slot is a still particle without mass, which every stage of the step passes over.
    clear(found, sizeof *found);
    return PEBBLE_OK;
}

pebble_status pebble_body_get(const pebble_world *world, int body, pebble_pose *pose, pebble_pose *velocity)
{
    const Body *found = find_body(world, body);
    if (!found)
        return PEBBLE_BAD_INDEX;
    if (pose)
        copy(pose, &found->state[POSE], sizeof *pose);
    if (velocity)
        convert(&velocity->x, found->state[MOTION].values, from_int((int)world->def.rate), 24);
    return PEBBLE_OK;
}

pebble_status pebble_body_set(pebble_world *world, int body, const pebble_pose *pose, const pebble_pose *velocity)
{
    Body *found = find_body(world, body);
    if (!found)
        return PEBBLE_BAD_INDEX;
    if (!is_valid_state(world, pose, velocity))
        return PEBBLE_OUT_OF_RANGE;
    if (pose) {
        copy(&found->state[POSE], pose, sizeof *pose);
        found->flags = (uint8_t)((found->flags | BODY_DIRTY) & ~BODY_MOVING);
        forget_contacts(world, body);
    }
    if (velocity)
        convert(found->state[MOTION].values, &velocity->x, world->step, 31 - 8);
    return PEBBLE_OK;
}
