// Figures about the world and its islands.
#include "physics/graph/islands.h"
#include "physics/solver/substeps.h"
#include "runtime/api/checks.h"

cairn_status cairn_world_get_stats(const cairn_world *world, cairn_stats *stats)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "stats", stats));
    const Graph *graph = &world->simulation.graph;
    const Bodies *bodies = &world->simulation.bodies;
    *stats = (cairn_stats){
        .steps = world->steps,
        .bodies = bodies->live + bodies->level.live,
        .awake_bodies = graph->islands.awake_bodies,
        .joints = graph->constraints[FAMILY_JOINT].live,
        .islands = graph->islands.live,
        .awake_islands = graph->islands.awake.count,
        .pairs = graph->pairs.live,
        .contacts = graph->constraints[FAMILY_CONTACT].live,
        .max_substeps = substeps_taken(&world->simulation.rules, world->step.plan.most_substeps),
        .saturated_islands = world->step.plan.saturated,
        .threads = world->threads,
        .workers = world_workers(world),
        .simd = (cairn_simd)(world->kernels->isa + CAIRN_SIMD_SCALAR),
    };
    return CAIRN_OK;
}

static cairn_island describe_island(const Simulation *simulation, uint32_t id)
{
    const Island *island = &simulation->graph.islands.slots.items[id];
    return (cairn_island){
        .id = id,
        .bodies = island->bodies,
        .contacts = island->constraints[FAMILY_CONTACT],
        .joints = island->constraints[FAMILY_JOINT],
        .substeps = substeps_taken(&simulation->rules, island->substeps),
        .deepest_overlap = island->deepest,
        .asleep = !island_is_awake(island),
        .saturated = island_is_saturated(island),
        .short_steps = island->short_steps,
    };
}

cairn_status cairn_world_get_islands(const cairn_world *world, cairn_island *islands, uint32_t capacity,
                                     uint32_t *count)
{
    BEGIN_CALL(world);
    const Graph *graph = &world->simulation.graph;
    TRY(check_list(&call, islands, capacity, graph->islands.live, count));
    for (uint32_t id = 0; id < graph->islands.slots.count; id++)
        if (graph->islands.slots.items[id].bodies)
            *islands++ = describe_island(&world->simulation, id);
    return CAIRN_OK;
}

cairn_status cairn_body_get_island(const cairn_world *world, cairn_body body, cairn_island *island)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "island", island));
    const uint32_t id = world->simulation.bodies.nodes[body.index].island;
    if (id == NONE)
        return call_fail(&call, CAIRN_ERROR_INVALID, "body %u is static or disabled, so it is in no island",
                         body.index);
    *island = describe_island(&world->simulation, id);
    return CAIRN_OK;
}
