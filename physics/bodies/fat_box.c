#include "physics/bodies/fat_box.h"

#include "physics/bodies/fat_rule.h"

Bounds body_local_bounds(const Bodies *bodies, uint32_t body)
{
    const BodyBox *box = &bodies->boxes[body];
    const Transform turned = {vec_splat(0), bodies->poses[body].rotation};
    const Bounds core = bounds_transform(bounds_around(box->core_center, box->core_half), turned);
    const Vec3 ball = vec_splat(bodies->motions[body].radius);
    const Bounds bounds = bounds_grow(core, box->rounding);
    if (bodies->nodes[body].type == BODY_STATIC)
        return bounds;
    return bounds_intersection(bounds, (Bounds){vec_negate(ball), ball});
}

static Outlook outlook_of(const Bodies *bodies, uint32_t body, float dt)
{
    const BodyMotion *motion = &bodies->motions[body];
    return look_ahead((WideInt)body_flags(bodies, body), bodies->poses[body].size, motion->lever,
                      wide3_splat(vec_scale(motion->velocity, dt)), vec_length(motion->spin) * dt);
}

static Bounds box_with_room(const Bodies *bodies, uint32_t body, FatRoom room)
{
    const Bounds near = bounds_grow(body_local_bounds(bodies, body), room.all_round);
    return bounds_at(bounds_sweep(near, wide3_lane(&room.move, 0)), bodies->poses[body].center);
}

bool body_fits_fat_box(const Bodies *bodies, uint32_t body, float dt)
{
    const Outlook outlook = outlook_of(bodies, body, dt);
    return bounds_contain(body_fat_box(&bodies->boxes[body]), box_with_room(bodies, body, needed_room(&outlook)));
}

static void set_fat_box(Bodies *bodies, uint32_t body, Bounds fat)
{
    BodyBox *box = write_box(bodies, body);
    box->fat_lower = fat.lower;
    box->fat_upper = fat.upper;
}

void body_refatten(Bodies *bodies, uint32_t body, float dt)
{
    const Outlook outlook = outlook_of(bodies, body, dt);
    set_fat_box(bodies, body, box_with_room(bodies, body, given_room(&outlook)));
}

void body_fatten_over_path(Bodies *bodies, uint32_t body)
{
    const BodyMotion *motion = &bodies->motions[body];
    const FatRoom path = {min_float(motion->swing, motion->lever), wide3_splat(vec_negate(motion->move))};
    set_fat_box(bodies, body, bounds_union(body_fat_box(&bodies->boxes[body]), box_with_room(bodies, body, path)));
}
