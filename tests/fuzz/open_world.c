// Sequences of the calls of sandbox.h. Every other one is recorded, and must then replay with the same hashes.
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/sandbox.h"
#include "tests/record/game.h"

#define MAX_CALLS 60
#define KEYFRAME_STEPS 5

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Sandbox sandbox;
    sandbox_open(&sandbox, (Script){bytes, size});
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, KEYFRAME_STEPS);
    if (choose(&sandbox.script, 2))
        assert_ok(sandbox.world, cairn_record_start(sandbox.world, &def));
    for (int call = 0; call < MAX_CALLS && sandbox.script.left; call++)
        sandbox_play(&sandbox);
    const cairn_status status = cairn_record_stop(sandbox.world);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_OUT_OF_MEMORY);
    sandbox_close(&sandbox);
    if (tape.size) {
        const Player player = player_open(&tape, sandbox_world_def());
        player_finish(player);
        player_close(player);
    }
    free(tape.bytes);
    return 0;
}
