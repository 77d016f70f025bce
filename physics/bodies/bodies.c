#include "physics/bodies/bodies.h"

#include <string.h>

const BodyColumn body_columns[BODY_COLUMNS] = {
    {offsetof(Bodies, poses), sizeof(BodyPose)},        {offsetof(Bodies, motions), sizeof(BodyMotion)},
    {offsetof(Bodies, dynamics), sizeof(BodyDynamics)}, {offsetof(Bodies, boxes), sizeof(BodyBox)},
    {offsetof(Bodies, loads), sizeof(BodyLoad)},        {offsetof(Bodies, nodes), sizeof(BodyNode)},
    {offsetof(Bodies, infos), sizeof(BodyInfo)},        {offsetof(Bodies, marks), sizeof(uint8_t)},
};

// All columns share one block, so that growing is all or nothing.
static size_t block_size(uint32_t capacity)
{
    uint64_t size = 0;
    for (int i = 0; i < BODY_COLUMNS; i++)
        size += (uint64_t)capacity * body_columns[i].stride;
    return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

static void release_columns(Bodies *bodies, Heap *heap)
{
    heap_release(heap, (void *)bodies->poses, block_size(bodies->capacity));
}

bool bodies_reserve(Bodies *bodies, Heap *heap, uint32_t capacity)
{
    if (!ARRAY_RESERVE(heap, bodies->noted, capacity))
        return false;
    if (capacity <= bodies->capacity)
        return true;
    Bodies grown = *bodies;
    grown.capacity = divide_up(heap_next_capacity(bodies->capacity, capacity), HEAP_ALIGNMENT) * HEAP_ALIGNMENT;
    char *block = heap_allocate(heap, block_size(grown.capacity));
    if (!block)
        return false;
    for (int i = 0; i < BODY_COLUMNS; i++) {
        char *old;
        memcpy(&old, (char *)bodies + body_columns[i].offset, sizeof old);
        if (bodies->slots)
            memcpy(block, old, bodies->slots * body_columns[i].stride);
        memcpy((char *)&grown + body_columns[i].offset, &block, sizeof block);
        block += grown.capacity * body_columns[i].stride;
    }
    release_columns(bodies, heap);
    *bodies = grown;
    return true;
}

void bodies_release(Bodies *bodies, Heap *heap)
{
    release_columns(bodies, heap);
    ARRAY_RELEASE(heap, bodies->noted);
    ARRAY_RELEASE(heap, bodies->pages.stamps);
    ARRAY_RELEASE(heap, bodies->trait_pages.stamps);
}

uint32_t bodies_take_slot(Bodies *bodies)
{
    uint32_t body = bodies->first_free;
    if (body == NONE) {
        ASSERT(bodies->slots < bodies->capacity);
        body = bodies->slots++;
        write_info(bodies, body)->generation = 0;
        *write_marks(bodies, body) = 0;
    } else {
        bodies->first_free = bodies->nodes[body].next;
    }
    write_info(bodies, body)->generation++;
    bodies->live++;
    return body;
}

void bodies_free_slot(Bodies *bodies, uint32_t body)
{
    write_info(bodies, body)->generation++;
    write_node(bodies, body)->next = bodies->first_free;
    bodies->first_free = body;
    bodies->live--;
}

void body_note(Bodies *bodies, uint32_t body)
{
    if (bodies->marks[body] & MARK_NOTED)
        return;
    *write_marks(bodies, body) |= MARK_NOTED;
    ARRAY_PUSH(bodies->noted, body);
}

Transform body_transform(const BodyPose *pose, Position origin)
{
    if (pose->geometry && geometry_is_half_space(pose->geometry)) {
        // A plane's own origin may be too far away for a float; any point of it serves as well.
        const Vec3 up = quat_rotate(pose->rotation, (Vec3){0, 1, 0});
        const Position on_plane = body_origin(pose);
        const double height = (on_plane.x - origin.x) * (double)up.x + (on_plane.y - origin.y) * (double)up.y +
                              (on_plane.z - origin.z) * (double)up.z;
        return (Transform){vec_scale(up, (float)height), pose->rotation};
    }
    const Vec3 center = position_sub(pose->center, origin);
    return (Transform){vec_sub(center, quat_rotate(pose->rotation, pose->local_center)), pose->rotation};
}

// A lock is a reaction that cancels the spin about its axis, and that reaction turns the body about the others.
static Mat3 lock_turn(Mat3 inverse, int axis)
{
    const Vec3 column = axis == 0 ? inverse.x : axis == 1 ? inverse.y : inverse.z;
    const Vec3 reaction = vec_scale(column, -inverse_or_zero(vec_at(column, axis)));
    return (Mat3){vec_add_scaled(inverse.x, column, reaction.x), vec_add_scaled(inverse.y, column, reaction.y),
                  vec_add_scaled(inverse.z, column, reaction.z)};
}

Vec3 body_apply_inverse_inertia(const Bodies *bodies, uint32_t body, Vec3 impulse)
{
    const BodyDynamics *dynamics = &bodies->dynamics[body];
    const Mat3 axes = quat_to_matrix(quat_mul(bodies->poses[body].rotation, dynamics->inertia_axes));
    const Vec3 moments = dynamics->inverse_inertia;
    Mat3 inverse = {mat_apply(axes, vec_mul(moments, (Vec3){axes.x.x, axes.y.x, axes.z.x})),
                    mat_apply(axes, vec_mul(moments, (Vec3){axes.x.y, axes.y.y, axes.z.y})),
                    mat_apply(axes, vec_mul(moments, (Vec3){axes.x.z, axes.y.z, axes.z.z}))};
    for (int axis = 0; axis < 3; axis++)
        if (dynamics->flags & BODY_LOCK_TURN_X << axis)
            inverse = lock_turn(inverse, axis);
    return without_locked(mat_apply(inverse, impulse), dynamics->flags, BODY_LOCK_TURN_X);
}
