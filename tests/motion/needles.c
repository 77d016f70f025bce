// Bodies that are a hundred times as long as they are thick stay on their side of a mesh, and come to rest.
#include "tests/motion/measures.h"

#define ROOM 0.4f // m along each side

// The floor is at y = 0.
static cairn_world *mesh_room(cairn_world_def def, float size)
{
    cairn_world *world = world_of(def);
    cairn_body_def room = def_at(mesh_box_shape(world, size, size, size), 0, size / 2, 0);
    room.type = CAIRN_BODY_STATIC;
    add(world, room);
    return world;
}

// m by which its centre is inside the room.
static double inset_of(const cairn_world *world, cairn_body body, float size)
{
    const cairn_position at = state_of(world, body).center_of_mass;
    return size / 2 - fmax(fabs(at.y - size / 2), fmax(fabs(at.x), fabs(at.z)));
}

static double least_inset(cairn_world *world, cairn_body body, float size, int steps)
{
    double least = size;
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        least = fmin(least, inset_of(world, body, size));
    }
    cairn_world_destroy(world);
    return least;
}

static cairn_body_def lying_def(cairn_shape shape, double x, double y)
{
    cairn_body_def def = def_at(shape, x, y, 0.03);
    def.rotation = turn_about((cairn_vec3){1, 0, 0}, acos(0));
    return def;
}

// Its overlap with the wall is least just as it passes through.
TEST(needle_with_its_tip_in_a_wall_does_not_swing_through)
{
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        cairn_world *world = mesh_room(restless_def(), ROOM);
        cairn_body_def def =
            def_at(i % 2 ? box_shape(world, 0.001f, 0.04f, 0.001f) : cylinder_shape(world, 0.04f, 5e-4f),
                   ROOM / 2 - 0.003, ROOM / 2, 0.05);
        def.rotation = random_turn(&seed);
        def.velocity = random_vector(&seed, 5);
        def.velocity.x += 10;
        def.angular_velocity = random_direction(&seed, 900);
        assert_above(least_inset(world, add(world, def), ROOM, 4), 0);
    }
}

// Its contact sees the blow coming, so it is not swept, and that contact gives by more than the needle is thick.
TEST(needle_that_topples_stays_above_the_floor)
{
    uint64_t seed = 3;
    for (int i = 0; i < 100; i++) {
        cairn_world *world = mesh_room(restless_def(), 4);
        const float half = random_between(&seed, 0.05f, 0.2f), lean = random_between(&seed, 0.2f, 1);
        cairn_body_def def = def_at((cairn_shape){0, 0}, 0.5, half * cosf(lean) + 0.001, 0);
        OK(cairn_shape_cylinder(world, half, 0, random_between(&seed, 5e-4f, 2e-3f), &def.shape));
        def.rotation = turn_about((cairn_vec3){1, 0, 0}, lean);
        const cairn_body needle = add(world, def);
        for (int step = 0; step < 120; step++)
            OK(cairn_world_step(world, DT / 2));
        assert_above(least_inset(world, needle, 4, 1), 0);
    }
}

TEST(slow_press_leaves_a_needle_on_the_floor)
{
    for (int i = 1; i <= 8; i++) {
        cairn_world *world = mesh_room(restless_def(), 2);
        const cairn_body needle = add(world, lying_def(capsule_shape(world, 0.2f, 5e-4f), 0.3, 5e-4));
        cairn_body_def press = def_at(box_shape(world, 0.4f, 0.1f, 0.4f), 0.3, 0.0512, 0);
        press.type = CAIRN_BODY_KINEMATIC;
        press.velocity.y = -0.003f * (float)i;
        add(world, press);
        assert_above(least_inset(world, needle, 2, 90), 0);
    }
}

// One of its sides is two triangles that are almost in one plane. It sags by more than they differ, so it needs the
// corners of both.
TEST(twisted_needle_falls_asleep)
{
    uint64_t seed = 2;
    for (int i = 0; i < 60; i++) {
        cairn_world *world = i % 2 ? mesh_room(cairn_world_defaults(), 2) : floored(cairn_world_defaults());
        const float r = random_between(&seed, 5e-4f, 1e-3f), h = random_between(&seed, 0.02f, 0.08f);
        const cairn_vec3 corners[] = {{-r, -h, -r},    {r, -h, -r}, {0, -h, r}, {-r, h, -r}, {0.6f * r, h, -0.8f * r},
                                      {0, 0.7f * h, r}};
        cairn_body_def def = def_at(hull_shape(world, corners, 6), 0.3, 0.1, 0);
        def.rotation = random_turn(&seed);
        add(world, def);
        run(world, 600);
        assert_int_equal(stats_of(world).awake_bodies, 0);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(needle_with_its_tip_in_a_wall_does_not_swing_through),
                                       cmocka_unit_test(needle_that_topples_stays_above_the_floor),
                                       cmocka_unit_test(slow_press_leaves_a_needle_on_the_floor),
                                       cmocka_unit_test(twisted_needle_falls_asleep)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
