// Loader threads prepare tiles and write them into a world that steps, grows and goes back meanwhile.
#include "jobs/atomic.h"
#include "jobs/system.h"
#include "tests/streaming/land.h"

#include <pthread.h>
#include <stdlib.h>

#define COUNT 300
#define LOADERS 2
#define ROUNDS 12

typedef struct Loader {
    cairn_world *world;
    cairn_tile *tiles[2]; // for its one place, in turn
    uint32_t first;
    uint32_t asked, staged, failures; // atomic; the first two count rounds
} Loader;

static void *keep_staging(void *context)
{
    Loader *loader = context;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        while (atomic_load_acquire(&loader->asked) == round)
            system_nap();
        atomic_add_relaxed(&loader->failures,
                           cairn_world_stage_tile(loader->world, loader->tiles[round % 2], loader->first) != CAIRN_OK);
        atomic_store_release(&loader->staged, round + 1);
    }
    return NULL;
}

static void keep_busy(cairn_world *world, cairn_shape crate, Bytes *checkpoint, uint32_t round)
{
    update_checkpoint(world, checkpoint);
    add_crate(world, crate, 0, 1, 0);
    run(world, 1);
    load_tile(world, LOADERS + 3 * round, COUNT); // ever higher, so that the columns move
    assert_ok(world, cairn_world_publish_view(world));
    assert_ok(world, cairn_world_restore(world, checkpoint->data, checkpoint->size));
    if (round % 5 == 4) {
        const Bytes file = save_without_level(world);
        assert_ok(world, cairn_world_load(world, file.data, file.size));
        free(file.data);
    }
}

TEST(staged_tiles_arrive_whole_whatever_the_world_does_meanwhile)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    OK(cairn_world_reserve_level(world, FIRST_INDEX, LOADERS * COUNT));
    Loader loaders[LOADERS];
    pthread_t threads[LOADERS];
    for (uint32_t i = 0; i < LOADERS; i++) {
        loaders[i] = (Loader){world, {make_tile(i, COUNT), make_tile(50 + i, COUNT)}, .first = index_in(i, COUNT, 0)};
        assert_int_equal(pthread_create(&threads[i], NULL, keep_staging, &loaders[i]), 0);
    }
    Bytes checkpoint = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < LOADERS; i++) {
            unload_tile(world, i, COUNT);
            atomic_store_release(&loaders[i].asked, round + 1);
        }
        keep_busy(world, crate, &checkpoint, round);
        for (uint32_t i = 0; i < LOADERS; i++) {
            while (atomic_load_acquire(&loaders[i].staged) == round)
                run(world, 1);
            assert_ok(world, cairn_world_add_tile(world, loaders[i].tiles[round % 2], loaders[i].first, NULL));
            for (uint32_t number = 0; number < COUNT; number++)
                assert_int_equal(info_of(world, body_at(world, loaders[i].first + number)).user_data,
                                 tile_body(round % 2 ? 50 + i : i, number).user_data);
        }
        assert_ok(world, cairn_world_validate(world));
    }
    for (uint32_t i = 0; i < LOADERS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(loaders[i].failures, 0);
        cairn_tile_destroy(loaders[i].tiles[0]);
        cairn_tile_destroy(loaders[i].tiles[1]);
    }
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(a_staged_tile_is_not_there_yet_and_gives_way_to_any_body)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_tile *tile = make_tile(0, COUNT);
    assert_fails(world, cairn_world_stage_tile(world, tile, FIRST_INDEX), CAIRN_ERROR_OUT_OF_RANGE, "reserve_level");
    OK(cairn_world_reserve_level(world, FIRST_INDEX, COUNT));
    OK(cairn_world_stage_tile(world, tile, FIRST_INDEX));
    assert_int_equal(stats_of(world).bodies, 0);
    load_bodies_of_tile(world, 0, 5, CAIRN_BODY_LEVEL | CAIRN_BODY_SENSOR);
    assert_fails(world, cairn_world_stage_tile(world, tile, FIRST_INDEX), CAIRN_ERROR_IN_USE, "600 is taken");
    unload_tile(world, 0, COUNT);
    OK(cairn_world_add_tile(world, tile, FIRST_INDEX, NULL));
    assert_false(info_of(world, body_at(world, FIRST_INDEX + 1)).flags & CAIRN_BODY_SENSOR);
    assert_ok(world, cairn_world_validate(world));
    cairn_tile_destroy(tile);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staged_tiles_arrive_whole_whatever_the_world_does_meanwhile),
        cmocka_unit_test(a_staged_tile_is_not_there_yet_and_gives_way_to_any_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
