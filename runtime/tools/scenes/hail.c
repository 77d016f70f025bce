// The scene for continuous collision: bodies that cross a closed room in under half a second.
#include "runtime/tools/scenes/builder.h"
#include "runtime/tools/scenes/vectors.h"

#define HALF_ROOM 40.0 // m, to the middle of a wall

static SceneBody *add_bouncy(SceneBuilder *builder, uint32_t shape, cairn_position position, float mass)
{
    SceneBody *body = builder_body(builder, shape, position, mass);
    body->friction = 0.5f;
    body->restitution = 0.9f;
    return body;
}

static void add_room(SceneBuilder *builder)
{
    for (int axis = 0; axis < 3; axis++) {
        float size[3] = {81, 81, 81};
        size[axis] = 0.4f;
        const uint32_t wall = builder_box(builder, size[0], size[1], size[2]);
        for (int sign = -1; sign <= 1; sign += 2) {
            double place[3] = {0};
            place[axis] = sign * HALF_ROOM;
            add_bouncy(builder, wall, (cairn_position){place[0], place[1], place[2]}, STATIC_MASS);
        }
    }
    const double outside = HALF_ROOM + 0.5;
    builder->scene.low = (cairn_position){-outside, -outside, -outside};
    builder->scene.high = (cairn_position){outside, outside, outside};
}

static uint32_t add_corner(SceneBuilder *builder)
{
    const uint32_t foot = builder_box(builder, 1, 0.25f, 0.25f);
    const uint32_t post = builder_box(builder, 0.25f, 1, 0.25f);
    const ScenePart parts[] = {part_at(foot, 0.5f, 0, 0), part_at(post, 0, 0.6f, 0)};
    return builder_compound(builder, parts, 2);
}

void lay_out_hail(SceneBuilder *builder, uint32_t count)
{
    add_room(builder);
    uint32_t shapes[3];
    shapes[0] = builder_sphere(builder, 0.5f);
    shapes[1] = builder_box(builder, 0.5f, 1, 1);
    shapes[2] = add_corner(builder);
    for (uint32_t i = 0; i < count; i++) {
        cairn_position place;
        place.x = builder_random(builder, -36, 36);
        place.y = builder_random(builder, -36, 36);
        place.z = builder_random(builder, -36, 36);
        SceneBody *body = add_bouncy(builder, shapes[i % 3], place, 50);
        body->pose.rotation = builder_random_rotation(builder);
        body->velocity = from_vec(quat_rotate(to_quat(builder_random_rotation(builder)), (Vec3){200, 0, 0}));
    }
}
