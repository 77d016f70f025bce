// Splitting an island that is large enough for threads to share the work.
#include "tests/world/rig.h"

#define SIDE 20 // cubes along the lower layer
#define CUT 7   // the row of the upper layer that is taken away

typedef struct Raft {
    cairn_world *world;
    cairn_body lower[SIDE][SIDE], upper[SIDE - 1][SIDE - 1];
} Raft;

// Each upper cube rests on four lower ones, and nothing else joins those.
static void build_raft(Raft *raft, uint32_t threads)
{
    cairn_world_def def = restless_def();
    def.threads = def.scheduler.concurrency = threads;
    raft->world = floored(def);
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++)
            raft->lower[x][z] = add_cube(raft->world, 1.3 * (x - 9), 0.5, 1.3 * (z - 9));
    for (int x = 0; x < SIDE - 1; x++)
        for (int z = 0; z < SIDE - 1; z++)
            raft->upper[x][z] = add_cube(raft->world, 1.3 * (x - 8.5), 1.5, 1.3 * (z - 8.5));
    run(raft->world, 10);
}

static uint32_t sum_of_colors(const cairn_world *world)
{
    static cairn_contact contacts[5 * SIDE * SIDE];
    uint32_t count, sum = 0;
    OK(cairn_world_get_contacts(world, contacts, 5 * SIDE * SIDE, &count));
    for (uint32_t i = 0; i < count; i++)
        sum += contacts[i].color;
    return sum;
}

static uint64_t cut_raft(uint32_t threads)
{
    static Raft raft;
    build_raft(&raft, threads);
    cairn_world *world = raft.world;
    assert_int_equal(stats_of(world).islands, 1);
    OK(cairn_bodies_destroy(world, raft.upper[CUT], SIDE - 1));
    const uint32_t contacts = stats_of(world).contacts, colors = sum_of_colors(world);
    run(world, 20);

    assert_int_equal(stats_of(world).islands, 2);
    assert_int_equal(island_of_body(world, raft.lower[0][0]).bodies, (CUT + 1) * SIDE + CUT * (SIDE - 1));
    assert_int_equal(stats_of(world).contacts, contacts);
    assert_below(sum_of_colors(world), colors);
    OK(cairn_world_validate(world));
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(a_cut_raft_parts_in_two_and_reuses_the_freed_colours_on_any_number_of_threads)
{
    const uint64_t expected = cut_raft(1);
    assert_int_equal(cut_raft(3), expected);
    assert_int_equal(cut_raft(8), expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_raft_parts_in_two_and_reuses_the_freed_colours_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
