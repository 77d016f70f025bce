// Finding bonds and anchors where chunks touch, and refusing chunks that overlap.
#include "physics/base/trig.h"
#include "runtime/world/convert.h"
#include "tests/world/rig.h"

#include <cairn/fracture.h>

#include <string.h>

#define ROOM 2048

static cairn_bond bonds[ROOM];

static cairn_part chunk_at(cairn_shape shape, float x, float y, float z)
{
    cairn_part chunk = cairn_part_defaults(shape);
    chunk.position = (cairn_vec3){x, y, z};
    return chunk;
}

static uint32_t find(cairn_world *world, cairn_bond_search search)
{
    uint32_t count;
    OK(cairn_bonds_find(world, &search, bonds, ROOM, &count));
    return count;
}

// Of the one bond between two chunks, or 0.
static double area_between(cairn_world *world, cairn_part a, cairn_part b, float gap)
{
    const cairn_part pair[] = {a, b};
    cairn_bond_search search = cairn_bond_search_defaults(pair, 2);
    search.gap = gap;
    return find(world, search) ? bonds[0].area : 0;
}

static double anchored_area(cairn_world *world, cairn_part chunk, cairn_part support)
{
    cairn_bond_search search = cairn_bond_search_defaults(&chunk, 1);
    search.supports = &support;
    search.support_count = 1;
    if (!find(world, search))
        return 0;
    assert_int_equal(bonds[0].b, CAIRN_NONE);
    return bonds[0].area;
}

static Transform random_pose(uint64_t *seed, float reach)
{
    float n[7];
    for (int i = 0; i < 7; i++)
        n[i] = random_between(seed, -1, 1);
    return (Transform){vec_scale((Vec3){n[0], n[1], n[2]}, reach), quat_normalize((Quat){{n[3], n[4], n[5]}, n[6]})};
}

static cairn_part placed(cairn_part chunk, Transform pose)
{
    chunk.position = vec_to_api(transform_point(pose, vec_from_api(chunk.position)));
    chunk.rotation = quat_to_api(quat_mul(pose.rotation, quat_from_api(chunk.rotation)));
    return chunk;
}

static cairn_part turned(cairn_part chunk, Vec3 axis, float angle)
{
    chunk.rotation = quat_to_api(quat_from_axis_angle(axis, angle));
    return chunk;
}

// Bricks that meet only along an edge get no bond, however rounding places them.
TEST(a_block_of_bricks_has_the_same_bonds_wherever_it_stands)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape brick = box_shape(world, 0.4f, 0.1f, 0.2f);
    uint64_t seed = 1;
    for (int trial = 0; trial < 12; trial++) {
        const Transform pose = random_pose(&seed, trial % 2 ? 300 : 1);
        cairn_part chunks[125];
        for (int i = 0; i < 125; i++) {
            const int x = i % 5, y = i / 5 % 5, z = i / 25;
            chunks[i] = placed(chunk_at(brick, 0.4f * (float)x, 0.1f * (float)y, 0.2f * (float)z), pose);
        }
        assert_int_equal(find(world, cairn_bond_search_defaults(chunks, 125)), 300);
        for (int i = 0; i < 300; i++) {
            const uint32_t stride = bonds[i].b - bonds[i].a;
            const Vec3 axis = quat_rotate(pose.rotation, (Vec3){stride == 1, stride == 5, stride == 25});
            assert_near(bonds[i].area, stride == 1 ? 0.02 : stride == 5 ? 0.08 : 0.04, 1e-4);
            assert_near(vec_dot(vec_from_api(bonds[i].normal), axis), 1, 1e-5);
            assert_near(vec_length(vec_from_api(bonds[i].side)), stride == 1 ? 0.2 : 0.4, 1e-3);
            assert_true(!i || bonds[i].a * 125 + bonds[i].b > bonds[i - 1].a * 125 + bonds[i - 1].b);
        }
    }
    cairn_world_destroy(world);
}

TEST(a_box_that_lies_askew_on_another_has_the_area_that_sampling_finds)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape lower = box_shape(world, 1, 1, 1), upper = box_shape(world, 1.6f, 0.5f, 0.4f);
    uint64_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        const Transform pose = random_pose(&seed, 10);
        const Vec3 at = random_pose(&seed, 1).position;
        const cairn_part top = turned(chunk_at(upper, at.x, 0.75f, at.z), (Vec3){0, 1, 0}, 3 * at.y);
        uint32_t hits = 0;
        Vec3 sum = {0, 0, 0};
        for (int i = 0; i < 200; i++)
            for (int k = 0; k < 200; k++) {
                const Vec3 point = {((float)i - 99.5f) / 200, 0.5f, ((float)k - 99.5f) / 200};
                const Vec3 local = quat_unrotate(quat_from_api(top.rotation), vec_sub(point, at));
                const bool inside = fabsf(local.x) < 0.8f && fabsf(local.z) < 0.2f;
                hits += inside;
                sum = vec_add_scaled(sum, point, inside);
            }
        assert_near(area_between(world, placed(chunk_at(lower, 0, 0, 0), pose), placed(top, pose), 1e-3f), hits / 4e4,
                    3e-3);
        if (hits > 1000)
            assert_below(vec_length(vec_sub(vec_from_api(bonds[0].position),
                                            transform_point(pose, vec_scale(sum, 1 / (float)hits)))),
                         5e-3);
    }
    cairn_world_destroy(world);
}

TEST(faces_bond_across_the_gap_and_through_a_slight_overlap_but_an_edge_does_not)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape cube = box_shape(world, 1, 1, 1);
    const cairn_part base = chunk_at(cube, 0, 0, 0);
    assert_near(area_between(world, base, chunk_at(cube, 0, 1.01f, 0), 0.001f), 0, 0);
    assert_near(area_between(world, base, chunk_at(cube, 0, 1.01f, 0), 0.011f), 1, 1e-5);
    assert_near(area_between(world, base, chunk_at(cube, 0, 0.95f, 0), 0), 1, 1e-5);
    assert_near(area_between(world, base, turned(chunk_at(cube, 0, 1.2071f, 0), (Vec3){0, 0, 1}, PI / 4), 0.01f), 0, 0);
    cairn_world_destroy(world);
}

TEST(round_chunks_bond_with_what_is_within_the_gap)
{
    cairn_world *world = world_of(restless_def());
    cairn_shape drum;
    OK(cairn_shape_cylinder(world, 1, 0.5f, 0.5f, &drum));
    const cairn_shape slab = box_shape(world, 4, 1, 4), ball = ball_shape(world, 0.5f);
    uint64_t seed = 3;
    for (int trial = 0; trial < 8; trial++) {
        const Transform pose = random_pose(&seed, 3);
        const cairn_part floor = placed(chunk_at(slab, 0, -0.5f, 0), pose),
                         column = placed(chunk_at(drum, 0, 1, 0), pose);
        const Vec3 up = quat_rotate(pose.rotation, (Vec3){0, 1, 0});
        assert_near(area_between(world, floor, column, 1e-3f), PI / 4, 0.005);
        assert_near(vec_dot(vec_from_api(bonds[0].normal), up), 1, 1e-5);
        assert_near(area_between(world, column, placed(chunk_at(drum, 0, 3, 0), pose), 1e-3f), PI / 4, 0.005);
        assert_near(vec_dot(vec_from_api(bonds[0].normal), up), 1, 1e-5);
        assert_near(area_between(world, floor, placed(chunk_at(drum, 2, 1, 0), pose), 1e-3f), PI / 8, 0.005);

        // The base of a cap of height h on a ball of radius r has a squared radius of h (2 r - h).
        const cairn_part globe = placed(chunk_at(ball, 0, 0.5f, 0), pose);
        assert_near(area_between(world, globe, floor, 0.1f), PI * 0.1 * 0.9, 0.005);
        assert_near(area_between(world, globe, placed(chunk_at(ball, 0, 1.5f, 0), pose), 0.1f), PI * 0.05 * 0.95,
                    0.005);
        const cairn_part log = placed(turned(chunk_at(drum, 0, 0.5f, 0), (Vec3){1, 0, 0}, PI / 2), pose);
        assert_near(area_between(world, floor, log, 0.1f), 2 * 2 * 0.3, 0.01);
        assert_near(area_between(world, floor, placed(chunk_at(ball, 0, 0.7f, 0), pose), 0.1f), 0, 0);
    }
    cairn_world_destroy(world);
}

TEST(chunks_are_anchored_on_and_in_ground_of_every_kind)
{
    cairn_world *world = world_of(restless_def());
    cairn_part grounds[5];
    cairn_shape shape;
    OK(cairn_shape_plane(world, &shape));
    grounds[0] = cairn_part_defaults(shape);
    grounds[1] = cairn_part_defaults(box_shape(world, 9, 4, 9));
    grounds[1].position.y = -2;
    OK(cairn_shape_compound(world, &grounds[1], 1, &shape));
    grounds[2] = cairn_part_defaults(shape);
    const cairn_vec3 corners[] = {{-5, 0, -5}, {-5, 0, 5}, {5, 0, 5}, {5, 0, -5}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const cairn_mesh_def mesh = cairn_mesh_defaults(corners, 4, indices, 2);
    OK(cairn_shape_mesh(world, &mesh, &shape));
    grounds[3] = cairn_part_defaults(shape);
    static const float heights[64];
    const cairn_height_field_def field = cairn_height_field_defaults(heights, 8, 8);
    OK(cairn_shape_height_field(world, &field, &shape));
    grounds[4] = cairn_part_defaults(shape);
    grounds[4].position = (cairn_vec3){-3.3f, 0, -3.6f};

    const cairn_shape block = box_shape(world, 2, 2, 1);
    for (int i = 0; i < 5; i++) {
        assert_near(anchored_area(world, chunk_at(block, 0.2f, 1, 0), grounds[i]), 2, 1e-4);
        assert_near(bonds[0].normal.y, -1, 1e-6);
        assert_near(bonds[0].position.x, 0.2, 1e-4);
        assert_near(anchored_area(world, chunk_at(block, 0.2f, 0.4f, 0), grounds[i]), 2, 1e-3);
        assert_near(bonds[0].position.y, 0, 1e-4);
        const cairn_part on_edge = turned(chunk_at(block, 0, sqrtf(2) - 0.25f, 0), (Vec3){0, 0, 1}, PI / 4);
        assert_near(anchored_area(world, on_edge, grounds[i]), 0.5, 1e-3);
        assert_near(anchored_area(world, chunk_at(block, 0, 1.01f, 0), grounds[i]), 0, 0);
    }
    cairn_world_destroy(world);
}

static cairn_status create_structure(cairn_world *world, const cairn_part *chunks, uint32_t count)
{
    cairn_shape compound;
    OK(cairn_shape_compound(world, chunks, count, &compound));
    const cairn_structure_def def = cairn_structure_defaults(compound, NULL, 0);
    return cairn_structure_create(world, &def, NULL);
}

TEST(chunks_may_overlap_by_a_quarter_of_the_thinner_and_no_more)
{
    cairn_world *world = world_of(restless_def());
    cairn_shape drum;
    OK(cairn_shape_cylinder(world, 0.2f, 0.3f, 0.3f, &drum));
    const cairn_shape cube = box_shape(world, 1, 1, 1),
                      kinds[] = {box_shape(world, 3, 0.4f, 3), ball_shape(world, 0.2f), drum};
    uint64_t seed = 4;
    for (int trial = 0; trial < 24; trial++) {
        const Transform pose = random_pose(&seed, 50);
        const bool deep = trial % 2;
        const cairn_part chunks[] = {placed(chunk_at(cube, 9, 0, 0), pose), placed(chunk_at(cube, 0, -0.5f, 0), pose),
                                     placed(chunk_at(kinds[trial % 3], 0.1f, deep ? 0.09f : 0.11f, 0), pose)};
        assert_int_equal(create_structure(world, chunks, 3), deep ? CAIRN_ERROR_INVALID : CAIRN_OK);
        assert_true(!deep || strstr(cairn_world_error(world), "chunks 1 and 2 overlap by 0.11 m"));
    }
    cairn_world_destroy(world);
}

// Two beams cross edge to edge, where no face of either parts them.
TEST(chunks_that_touch_edge_to_edge_or_were_cut_from_one_shape_do_not_overlap)
{
    cairn_world *world = world_of(restless_def());
    const cairn_part beams[] = {turned(chunk_at(box_shape(world, 9, 1, 1), 0, 0, 0), (Vec3){1, 0, 0}, PI / 4),
                                turned(chunk_at(box_shape(world, 1, 1, 9), 0, sqrtf(2), 0), (Vec3){0, 0, 1}, PI / 4)};
    OK(create_structure(world, beams, 2));
    for (uint64_t seed = 0; seed < 10; seed++) {
        cairn_fracture_def def = cairn_fracture_defaults(box_shape(world, 20, seed % 2 ? 0.01f : 5, 3), 60, seed);
        def.relaxations = 0;
        def.grain.x = seed % 3 ? 1 : 100;
        cairn_fracture *fracture;
        OK(cairn_fracture_create(world, &def, &fracture));
        const cairn_fracture_contents cut = cairn_fracture_get_contents(fracture);
        OK(create_structure(world, cut.chunks, cut.chunk_count));
        cairn_fracture_destroy(fracture);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_of_bricks_has_the_same_bonds_wherever_it_stands),
        cmocka_unit_test(a_box_that_lies_askew_on_another_has_the_area_that_sampling_finds),
        cmocka_unit_test(faces_bond_across_the_gap_and_through_a_slight_overlap_but_an_edge_does_not),
        cmocka_unit_test(round_chunks_bond_with_what_is_within_the_gap),
        cmocka_unit_test(chunks_are_anchored_on_and_in_ground_of_every_kind),
        cmocka_unit_test(chunks_may_overlap_by_a_quarter_of_the_thinner_and_no_more),
        cmocka_unit_test(chunks_that_touch_edge_to_edge_or_were_cut_from_one_shape_do_not_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
