// Continuous collision. Every impact is found before any body is put back, so their order does not matter.
#include "jobs/atomic.h"
#include "runtime/step/edit_contact.h"

static void sweep_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Step *step = context;
    cairn_world *world = step->world;
    for (uint32_t i = begin; i < end; i++) {
        const Impact impact =
            find_impact(&world->space, step->aftermath.fast.items[i], world->editor ? edit_contact : NULL, world);
        if (impact.time < 1)
            SINK_ADD(atomic_add_relaxed, step->impacts, &impact, 1);
    }
}

void sweep_fast_bodies(Step *step)
{
    Space *space = &step->world->space;
    if (!step->aftermath.fast.count)
        return;
    team_phase(step->team, "continuous");
    const Job job = step_job("sweep fast bodies", sweep_job, step, step->aftermath.fast.count, 32,
                             step->world->settings.serial_below_moved);
    team_run(step->team, &job);

    uint32_t *rewound = step->aftermath.fast.items;
    for (uint32_t i = 0; i < step->impacts.count; i++) {
        rewound[i] = step->impacts.items[i].body;
        rewind_to_impact(space, &step->impacts.items[i]);
        broadphase_set_box(space->broadphase, rewound[i], body_fat_box(&space->bodies.boxes[rewound[i]]));
    }
    broadphase_commit_boxes(space->broadphase, rewound, step->impacts.count);
    step->impacts.count = 0;
}
