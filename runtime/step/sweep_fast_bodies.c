// Continuous collision. Every impact is found before any body is put back, so their order does not matter.
#include "jobs/atomic.h"
#include "runtime/step/edit_contact.h"
#include "runtime/step/phases.h"

static void sweep_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Step *step = context;
    cairn_world *world = step->world;
    for (uint32_t i = begin; i < end; i++) {
        const Impact impact = find_impact(&world->simulation.graph, &world->simulation.bodies,
                                          step->follow_ups.fast.items[i], world->editor ? edit_contact : NULL, world);
        if (impact.time < 1)
            SINK_ADD(atomic_add_relaxed, step->impacts, &impact, 1);
    }
}

void sweep_fast_bodies(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    Graph *graph = &step->world->simulation.graph;
    Bodies *bodies = &step->world->simulation.bodies;
    if (!step->follow_ups.fast.count)
        return;
    team_phase(step->team, "continuous");
    const Job job = step_job("sweep fast bodies", sweep_job, step, step->follow_ups.fast.count, 32,
                             step->world->settings.serial_below_moved);
    team_run(step->team, &job);

    uint32_t *rewound = step->follow_ups.fast.items;
    for (uint32_t i = 0; i < step->impacts.count; i++) {
        rewound[i] = step->impacts.items[i].body;
        rewind_to_impact(bodies, &simulation->rules, &step->impacts.items[i]);
        broadphase_set_box(graph->broadphase, rewound[i], body_fat_box(&bodies->boxes[rewound[i]]));
    }
    broadphase_commit_boxes(graph->broadphase, rewound, step->impacts.count);
    step->impacts.count = 0;
}
