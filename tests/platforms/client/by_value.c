// Passes and returns structs of each size that a calling convention tells apart, to a library that another compiler
// may have built: in one register, in several, and in memory; and back again, into a callback.
#include <cairn/cairn.h>

#include <stdio.h>

#define EXPECT(fact) ((fact) || (printf("line %d: not so: %s\n", __LINE__, #fact), false))

static const cairn_position far_away = {1e6 + 0.25, -2, 3};
static const cairn_quat half_turn = {0, 1, 0, 0};

static bool same_place(cairn_position a, cairn_position b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool descriptors_come_back_whole(void)
{
    const cairn_shape shape = {7, 0xF00D};
    const cairn_query cast = cairn_query_shape_cast(shape, far_away, half_turn, (cairn_vec3){4, 5, 6}, 8.5f);
    const cairn_joint_def joint = cairn_joint_defaults((cairn_body){1, 2}, (cairn_body){3, 4});
    const cairn_clock clock = cairn_clock_defaults();
    const cairn_filter filter = cairn_filter_defaults();
    const cairn_body_def body = cairn_body_defaults(shape);
    return EXPECT(cast.shape.index == 7 && cast.shape.stamp == 0xF00D) && EXPECT(same_place(cast.position, far_away)) &&
           EXPECT(cast.rotation.y == 1 && cast.rotation.w == 0) && EXPECT(cast.direction.z == 6) &&
           EXPECT(cast.max_distance == 8.5f) && EXPECT(joint.body_a.stamp == 2 && joint.body_b.index == 3) &&
           EXPECT(clock.max_steps == 4 && clock.dropped == 0) && EXPECT(body.shape.stamp == 0xF00D) &&
           EXPECT(filter.mask && filter.mask == body.filter.mask) &&
           EXPECT(cairn_material_defaults().friction == body.material.friction) &&
           EXPECT(cairn_simd_available(CAIRN_SIMD_SCALAR) && !cairn_simd_available((cairn_simd)99));
}

static bool is_the_one(void *context, cairn_body body, uint64_t user_data)
{
    const cairn_body *wanted = context;
    return body.index == wanted->index && body.stamp == wanted->stamp && user_data == UINT64_MAX - 1;
}

static bool world_gets_what_was_passed(cairn_world *world)
{
    cairn_shape box = {0};
    cairn_shape_box(world, (cairn_vec3){1, 2, 3}, &box);
    cairn_body_def def = cairn_body_defaults(box);
    def.user_data = UINT64_MAX - 1;
    cairn_body body = {0};
    cairn_body_create(world, &def, &body);
    cairn_body_set_pose(world, body, far_away, half_turn);
    cairn_body_set_velocity(world, body, (cairn_vec3){1, 2, 3}, (cairn_vec3){4, 5, 6});
    cairn_body_state state = {0};
    cairn_body_get_state(world, body, &state);

    cairn_query ray = cairn_query_ray((cairn_position){far_away.x, 10, far_away.z}, (cairn_vec3){0, -1, 0}, 20);
    ray.accept = is_the_one;
    ray.context = &body;
    cairn_hit hit = {0};
    uint32_t hits = 0;
    cairn_world_query(world, &ray, &hit, 1, &hits);
    return EXPECT(same_place(state.position, far_away) && state.rotation.y == 1) &&
           EXPECT(state.velocity.z == 3 && state.angular_velocity.x == 4) &&
           EXPECT(hits == 1 && hit.distance > 9.999f && hit.distance < 10.001f);
}

int main(void)
{
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world = NULL;
    const bool passed = descriptors_come_back_whole() && EXPECT(cairn_world_create(&def, &world) == CAIRN_OK) &&
                        world_gets_what_was_passed(world);
    cairn_world_destroy(world);
    return !passed;
}
