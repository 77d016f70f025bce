// The reader of recordings, their replay and their comparison. The checksums are put right first, so that damage
// reaches what lies behind them.
#include "tests/fuzz/fuzz.h"
#include "tests/record/game.h"

#include <string.h>

#define MAX_STEPS 4
#define BUDGET (64U << 20)

static void check_status(cairn_status status)
{
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA || status == CAIRN_ERROR_UNSUPPORTED ||
               status == CAIRN_ERROR_OUT_OF_MEMORY);
}

static void inspect(Player player, uint32_t step)
{
    cairn_recorded_call calls[16];
    cairn_recorded_query queries[2];
    uint32_t count;
    const cairn_status statuses[] = {cairn_replay_get_calls(player.replay, step, (cairn_body){0, 0}, calls, 16, &count),
                                     cairn_replay_get_calls(player.replay, step, (cairn_body){2, 1}, calls, 1, &count),
                                     cairn_replay_get_queries(player.replay, step, queries, 2, &count)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        check_status(statuses[i] == CAIRN_ERROR_TOO_SMALL ? CAIRN_OK : statuses[i]);
}

// A recording may ask for any number of substeps.
static cairn_status play_step(Player player)
{
    const cairn_status status = cairn_replay_make_calls(player.replay);
    cairn_settings settings;
    cairn_world_get_settings(player.world, &settings);
    settings.min_substeps = 1;
    settings.max_substeps = 4;
    fuzz_check(cairn_world_set_settings(player.world, &settings) == CAIRN_OK);
    return status == CAIRN_OK ? cairn_replay_step(player.replay) : status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    def.memory_budget = BUDGET;
    unsigned char *file = malloc(size ? size : 1);
    fuzz_check(file != NULL);
    memcpy(file, bytes, size);
    reseal(file, size);
    Player players[2] = {{new_world(def), NULL}, {new_world(def), NULL}};
    for (int i = 0; i < 2 && (!i || players[0].replay); i++)
        check_status(cairn_replay_open(players[i].world, file, size, &players[i].replay));
    free(file);
    if (players[1].replay) {
        cairn_difference difference = {0};
        check_status(cairn_replay_compare(players[0].replay, players[1].replay, &difference));
        fuzz_check(difference.kind == CAIRN_DIFFERENCE_NONE);
        check_status(cairn_replay_seek(players[0].replay, 0));
        for (uint32_t step = 0; step < player_info(players[0]).steps && step < MAX_STEPS; step++) {
            inspect(players[0], step + 1);
            check_status(play_step(players[0]));
        }
        fuzz_check(cairn_world_validate(players[0].world) == CAIRN_OK);
    }
    player_close(players[0]);
    player_close(players[1]);
    return 0;
}
