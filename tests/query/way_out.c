// A shape that starts in the ground is told a way out, whatever triangles the ground is cut into.
#include "tests/query/ground.h"

enum { ROOM = 600 };

static cairn_hit hits[ROOM];

static uint32_t ask(const cairn_world *world, cairn_query query, cairn_query_mode mode)
{
    uint32_t count;
    query.mode = mode;
    OK(cairn_world_query(world, &query, hits, ROOM, &count));
    return count;
}

static cairn_query query_at(bool is_cast, cairn_shape shape, cairn_position position, cairn_quat rotation)
{
    return is_cast ? cairn_query_shape_cast(shape, position, rotation, (cairn_vec3){0.6f, -0.8f, 0}, 0)
                   : cairn_query_overlap(shape, position, rotation);
}

// m from its origin down to its lowest point, as a plane tells it.
static float reach_below(int kind, cairn_quat rotation)
{
    cairn_world *world = world_of(restless_def());
    cairn_shape plane;
    OK(cairn_shape_plane(world, &plane));
    cairn_body_def def = def_at(plane, 0, 0, 0);
    def.type = CAIRN_BODY_STATIC;
    add(world, def);
    ask(world, cairn_query_overlap(prop_shape(world, kind), (cairn_position){0, 0, 0}, rotation), CAIRN_QUERY_CLOSEST);
    cairn_world_destroy(world);
    return hits[0].depth;
}

TEST(the_way_out_of_a_flat_floor_is_straight_up)
{
    uint64_t seed = 1;
    for (int floor = 0; floor < 6; floor++) {
        cairn_world *world = world_of(restless_def());
        add_ground(world, floor % 2, floor < 2 ? 1 : floor < 4 ? 12 : 90, 0);
        for (int i = 0; i < 20 * PROP_KINDS; i++) {
            const cairn_quat rotation = i % 3 ? random_turn(&seed) : (cairn_quat){0, 0, 0, 1};
            const float below = reach_below(i % PROP_KINDS, rotation),
                        depth = below * random_between(&seed, 0.05f, 0.8f);
            const double x = random_between(&seed, -3, 3), z = random_between(&seed, -3, 3);
            const cairn_query query =
                query_at(i % 2, prop_shape(world, i % PROP_KINDS), (cairn_position){x, below - depth, z}, rotation);
            assert_int_equal(ask(world, query, CAIRN_QUERY_CLOSEST), 1);
            assert_true(hits[0].started_inside);
            assert_near(hits[0].normal.y, 1, 1e-4);
            assert_near(hits[0].depth, depth, 1e-3);
            for (uint32_t hit = 0, count = i % 5 ? 0 : ask(world, query, CAIRN_QUERY_ALL); hit < count; hit++) {
                assert_true(!hits[hit].started_inside || hits[hit].normal.y > 0.9999f);
                assert_below(hits[hit].depth, depth + 1e-3);
            }
        }
        cairn_world_destroy(world);
    }
}

TEST(following_the_way_out_of_hills_leaves_little_overlap_and_no_gap)
{
    uint64_t seed = 2;
    int sunk = 0;
    for (int floor = 0; floor < 4; floor++) {
        cairn_world *world = world_of(restless_def());
        add_ground(world, floor % 2, floor < 2 ? 20 : 80, 0.3f);
        for (int i = 0; i < 30 * PROP_KINDS; i++) {
            const double x = random_between(&seed, -3, 3), z = random_between(&seed, -3, 3);
            const cairn_position start = {x, ground_height(x, z, 0.3f) + random_between(&seed, 0.1f, 0.5f), z};
            cairn_query query = query_at(i % 2, prop_shape(world, i % PROP_KINDS), start, random_turn(&seed));
            if (!ask(world, query, CAIRN_QUERY_CLOSEST))
                continue;
            const cairn_hit out = hits[0];
            assert_above(out.normal.y, 0.9);
            query =
                cairn_query_overlap(query.shape,
                                    (cairn_position){x + out.depth * out.normal.x, start.y + out.depth * out.normal.y,
                                                     z + out.depth * out.normal.z},
                                    query.rotation);
            query.max_distance = 0.1f;
            assert_int_equal(ask(world, query, CAIRN_QUERY_CLOSEST), 1);
            assert_between(hits[0].distance, -0.2 * out.depth - 0.002, 0.002);
            sunk++;
        }
        cairn_world_destroy(world);
    }
    assert_above(sunk, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_out_of_a_flat_floor_is_straight_up),
        cmocka_unit_test(following_the_way_out_of_hills_leaves_little_overlap_and_no_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
