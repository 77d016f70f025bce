#include "physics/bodies/bodies.h"

#include <string.h>

const BodyColumn body_columns[BODY_COLUMNS] = {
    {offsetof(Bodies, poses), sizeof(BodyPose)},        {offsetof(Bodies, motions), sizeof(BodyMotion)},
    {offsetof(Bodies, dynamics), sizeof(BodyDynamics)}, {offsetof(Bodies, boxes), sizeof(BodyBox)},
    {offsetof(Bodies, loads), sizeof(BodyLoad)},        {offsetof(Bodies, nodes), sizeof(BodyNode)},
    {offsetof(Bodies, infos), sizeof(BodyInfo)},        {offsetof(Bodies, marks), sizeof(uint8_t)},
};

static char *column_of(const Bodies *bodies, int column)
{
    char *items;
    memcpy(&items, (const char *)bodies + body_columns[column].offset, sizeof items);
    return items;
}

static bool grow_columns(Bodies *bodies, Heap *heap, uint32_t rows)
{
    for (int i = 0; i < BODY_COLUMNS; i++)
        if (!heap_grow_array_to(heap, (char *)bodies + body_columns[i].offset, &bodies->rows[i], bodies_end(bodies),
                                rows, body_columns[i].stride))
            return false;
    return true;
}

static uint32_t next_capacity(uint32_t capacity, uint32_t wanted)
{
    return divide_up(heap_next_capacity(capacity, wanted), HEAP_ALIGNMENT) * HEAP_ALIGNMENT;
}

// The last column is the last to grow.
bool bodies_reserve_rows(Bodies *bodies, Heap *heap, uint32_t end)
{
    const uint32_t rows = bodies->rows[BODY_COLUMNS - 1];
    return end <= rows || grow_columns(bodies, heap, next_capacity(rows, end));
}

bool bodies_reserve(Bodies *bodies, Heap *heap, uint32_t capacity)
{
    if (!ARRAY_RESERVE(heap, bodies->noted, capacity))
        return false;
    if (capacity <= bodies->capacity)
        return true;
    capacity = next_capacity(bodies->capacity, capacity);
    if (bodies->level.end) // so only the level moves its columns, which loaders write to
        capacity = min_u32(capacity, bodies->level.first);
    if (!grow_columns(bodies, heap, capacity))
        return false;
    bodies->capacity = capacity;
    return true;
}

void bodies_release(Bodies *bodies, Heap *heap)
{
    for (int i = 0; i < BODY_COLUMNS; i++)
        heap_release(heap, column_of(bodies, i), bodies->rows[i] * body_columns[i].stride);
    ARRAY_RELEASE(heap, bodies->noted);
    ARRAY_RELEASE(heap, bodies->pages.stamps);
    ARRAY_RELEASE(heap, bodies->trait_pages.stamps);
    bit_set_release(&bodies->level.loaded, heap);
    bit_set_release(&bodies->level.edited, heap);
    bit_set_release(&bodies->level.tied, heap);
    ARRAY_RELEASE(heap, bodies->level.originals);
    ARRAY_RELEASE(heap, bodies->level.waiting);
}

void bodies_list_free_slot(Bodies *bodies, uint32_t body)
{
    BodyNode *node = write_node(bodies, body);
    node->next = bodies->first_free;
    node->previous = NONE;
    if (node->next != NONE)
        write_node(bodies, node->next)->previous = body;
    bodies->first_free = body;
}

// New slots are free, and the lowest is taken first.
static void add_slots(Bodies *bodies, uint32_t end)
{
    ASSERT(end <= bodies->capacity && end <= bodies_most(bodies));
    const uint32_t first = bodies->slots;
    bodies->slots = end;
    for (uint32_t body = end; body-- > first;) {
        *write_pose(bodies, body) = (BodyPose){.geometry_room = 0};
        *write_motion(bodies, body) = (BodyMotion){0};
        *write_dynamics(bodies, body) = (BodyDynamics){0};
        *write_box(bodies, body) = (BodyBox){0};
        *write_load(bodies, body) = (BodyLoad){0};
        *write_node(bodies, body) = UNLINKED_NODE(BODY_STATIC);
        *write_info(bodies, body) = (BodyInfo){.shape = NONE, .target = NONE, .first_joint = NONE};
        *write_marks(bodies, body) = 0;
        bodies_list_free_slot(bodies, body);
    }
}

uint32_t bodies_take_slot(Bodies *bodies, uint32_t body)
{
    if (body == NONE)
        body = bodies->first_free == NONE ? bodies->slots : bodies->first_free;
    if (body >= bodies->slots)
        add_slots(bodies, body + 1);
    const BodyNode node = bodies->nodes[body];
    *(node.previous == NONE ? &bodies->first_free : &write_node(bodies, node.previous)->next) = node.next;
    if (node.next != NONE)
        write_node(bodies, node.next)->previous = node.previous;
    write_info(bodies, body)->generation++;
    bodies->live++;
    return body;
}

void bodies_free_slot(Bodies *bodies, uint32_t body)
{
    write_info(bodies, body)->generation++;
    bodies_list_free_slot(bodies, body);
    bodies->live--;
}

void body_note(Bodies *bodies, uint32_t body)
{
    if (bodies->marks[body] & MARK_NOTED || body >= bodies->slots)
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
