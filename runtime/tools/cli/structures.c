// The reporter of what has become of breakable structures.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>
#include <stdlib.h>

static bool finish(Run *run, void *state)
{
    cairn_structure_info *sum = state;
    const cairn_world *world = run->scene.world;
    uint32_t count = 0;
    cairn_world_get_structures(world, NULL, 0, &count);
    cairn_structure *structures = calloc(count + 1, sizeof *structures);
    bool ok = structures ? run_check(run, cairn_world_get_structures(world, structures, count, &count))
                         : complain("out of memory");
    for (uint32_t i = 0; ok && i < count; i++) {
        cairn_structure_info info = {0};
        ok = run_check(run, cairn_structure_get_info(world, structures[i], &info));
        sum->chunk_count += info.chunk_count;
        sum->piece_count += info.piece_count;
        sum->bond_count += info.bond_count;
        sum->broken_bonds += info.broken_bonds;
    }
    free(structures);
    json_object_set_new(run->summary, "chunks", json_integer(sum->chunk_count));
    json_object_set_new(run->summary, "pieces", json_integer(sum->piece_count));
    json_object_set_new(run->summary, "bonds", json_integer(sum->bond_count));
    json_object_set_new(run->summary, "broken_bonds", json_integer(sum->broken_bonds));
    return ok;
}

static void print(const Run *run, const void *state)
{
    (void)run;
    const cairn_structure_info *sum = state;
    if (sum->chunk_count)
        printf("  chunks    %" PRIu32 " in %" PRIu32 " piece%s; %" PRIu32 " of %" PRIu32 " bonds broken\n",
               sum->chunk_count, sum->piece_count, sum->piece_count == 1 ? "" : "s", sum->broken_bonds,
               sum->bond_count);
}

const Reporter structures_reporter = {.state_size = sizeof(cairn_structure_info), .finish = finish, .print = print};
