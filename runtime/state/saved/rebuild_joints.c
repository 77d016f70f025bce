// Puts the joints back into the graph, with the loads that they bore.
#include "physics/bodies/level.h"
#include "physics/simulation/joint_life.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/validate.h"

cairn_status rebuild_joints(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Graph *graph = &draft->simulation.graph;
    Constraints *constraints = &graph->constraints[FAMILY_JOINT];
    const uint32_t slots = graph->joints.slots.count;
    if (!joints_reserve(graph, &draft->heap, slots))
        return call_out_of_memory(call);
    for (uint32_t id = 0; id < slots; id++)
        constraints_take_slot(constraints);

    RowReader rows;
    TRY(open_table(call, tables, "joints", &saved_joint_load_layout, &rows));
    for (uint32_t id = 0; id < slots; id++) {
        if (!joint_is_live(&graph->joints, id)) {
            constraints_free_slot(constraints, id);
            continue;
        }
        SavedJointLoad load = {0};
        TRY(read_row(call, &rows, id, &load));
        TRY(validate_joint_definition(&(Validator){.call = call, .world = draft}, id));
        Level *level = &draft->simulation.bodies.level;
        if (level->live && !level_reserve_edits(level, &draft->heap, LEVEL_EDITS_AT_ONCE))
            return call_out_of_memory(call);
        joint_resume(&draft->simulation, id, load.force, load.torque);
    }
    return CAIRN_OK;
}
