#include "physics/bodies/fat_box.h"

#include "physics/tuning.h"

Bounds body_local_bounds(const Space *space, uint32_t body)
{
    const BodyBox *box = &space->bodies.boxes[body];
    const Transform turned = {vec_splat(0), space->bodies.poses[body].rotation};
    const Bounds core = bounds_transform(bounds_around(box->core_center, box->core_half), turned);
    const Vec3 ball = vec_splat(space->bodies.motions[body].radius);
    const Bounds bounds = bounds_grow(core, box->rounding);
    if (space->bodies.nodes[body].type == BODY_STATIC)
        return bounds;
    return bounds_intersection(bounds, (Bounds){vec_negate(ball), ball});
}

// The next step's move, as far as contacts look ahead. They look all the way for a kinematic body, which no sweep
// could stop.
static Vec3 next_move(const Space *space, uint32_t body)
{
    const Vec3 move = vec_scale(space->bodies.motions[body].velocity, space->dt);
    if (space->bodies.nodes[body].type == BODY_KINEMATIC)
        return move;
    const float ahead = body_flags(&space->bodies, body) & BODY_JOINED ? LOOK_AHEAD_JOINED : LOOK_AHEAD;
    return vec_limit(move, ahead * space->bodies.poses[body].size);
}

static float next_swing(const Space *space, uint32_t body)
{
    const BodyMotion *motion = &space->bodies.motions[body];
    const float most = space->bodies.nodes[body].type == BODY_KINEMATIC ? DRIVEN_TURN_AHEAD : TURN_AHEAD;
    return motion->lever * min_float(vec_length(motion->spin) * space->dt, most);
}

static float own_margin(const Space *space, uint32_t body)
{
    return 0.5f * contact_margin(min_float(space->bodies.poses[body].size, FAT_SIZE_LIMIT));
}

bool body_fits_fat_box(const Space *space, uint32_t body)
{
    const Bounds near = bounds_grow(body_local_bounds(space, body), own_margin(space, body) + next_swing(space, body));
    const Bounds needed = bounds_at(bounds_sweep(near, next_move(space, body)), space->bodies.poses[body].center);
    return bounds_contain(body_fat_box(&space->bodies.boxes[body]), needed);
}

static void set_fat_box(BodyBox *box, Bounds fat)
{
    box->fat_lower = fat.lower;
    box->fat_upper = fat.upper;
}

void body_refatten(Space *space, uint32_t body)
{
    const BodyPose *pose = &space->bodies.poses[body];
    const Vec3 move = next_move(space, body);
    const float spare = (FAT_MARGIN - 0.5f * CONTACT_MARGIN) * min_float(pose->size, FAT_SIZE_LIMIT);
    const float room = own_margin(space, body) + spare + 2 * next_swing(space, body);

    // Reaching far ahead saves searches but makes pairs, so a fast body gets fewer steps of room than a slow one.
    const Vec3 beyond = vec_limit(vec_scale(move, FAT_STEPS - 1), pose->size);
    const Bounds fat = bounds_sweep(bounds_grow(body_local_bounds(space, body), room), vec_add(move, beyond));
    set_fat_box(&space->bodies.boxes[body], bounds_at(fat, pose->center));
}

void body_fatten_over_path(Space *space, uint32_t body)
{
    const BodyMotion *motion = &space->bodies.motions[body];
    const Bounds near = bounds_grow(body_local_bounds(space, body), min_float(motion->swing, motion->lever));
    const Bounds path = bounds_at(bounds_sweep(near, vec_negate(motion->move)), space->bodies.poses[body].center);
    BodyBox *box = &space->bodies.boxes[body];
    set_fat_box(box, bounds_union(body_fat_box(box), path));
}
