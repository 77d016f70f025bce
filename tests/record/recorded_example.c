// Stands in for the calls that create and destroy an example's worlds. Each world is recorded all its life, and is then
// replayed on other threads.
#include "tests/record/game.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_WORLDS 64

cairn_status recorded_world_create(const cairn_world_def *def, cairn_world **world);
void recorded_world_destroy(cairn_world *world);

static cairn_world *_Atomic worlds[MAX_WORLDS];
static Tape tapes[MAX_WORLDS];
static atomic_uint created, replayed, steps_replayed;

static void check_that_all_were_replayed(void)
{
    if (replayed == created && steps_replayed > 0)
        return;
    fprintf(stderr, "%u of %u worlds were destroyed and replayed, with %u steps\n", replayed, created, steps_replayed);
    _Exit(EXIT_FAILURE);
}

cairn_status recorded_world_create(const cairn_world_def *def, cairn_world **world)
{
    const cairn_status status = cairn_world_create(def, world);
    if (status != CAIRN_OK)
        return status;
    const unsigned index = created++;
    assert_true(index < MAX_WORLDS && (index || atexit(check_that_all_were_replayed) == 0));
    worlds[index] = *world;
    const cairn_record_def record = record_to(&tapes[index], cairn_record_defaults().keyframe_steps);
    return cairn_record_start(*world, &record);
}

static void replay(const Tape *tape, uint64_t steps)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = 3;
    const Player player = player_open(tape, def);
    assert_int_equal(player_info(player).steps, steps);
    player_finish(player);
    player_close(player);
    printf("%u steps replayed from %u bytes\n", (unsigned)steps, (unsigned)tape->size);
    steps_replayed += (unsigned)steps;
    replayed++;
}

void recorded_world_destroy(cairn_world *world)
{
    for (unsigned index = 0; world && index < created; index++) {
        if (worlds[index] != world)
            continue;
        worlds[index] = NULL;
        cairn_record_info info;
        assert_ok(world, cairn_record_get_info(world, &info));
        assert_ok(world, cairn_record_stop(world));
        replay(&tapes[index], info.steps);
        free(tapes[index].bytes);
    }
    cairn_world_destroy(world);
}
