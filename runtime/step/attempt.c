// A step can fail only before the solve, when memory runs out or the contact editor spoils a contact. What it has done
// by then is invisible to the caller and is not done again, so a second try gives the bits that the first would have.
#include "physics/graph/sleep.h"
#include "physics/simulation/targets.h"
#include "runtime/step/phases.h"

// Every try starts here, since one that fails gives kinematic bodies their old velocities back.
static void begin_attempt(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    simulation->graph.stepping = true;
    step->changes.parted.count = 0;
    targets_begin(simulation);
    wake_carried_sleepers(&simulation->graph, &simulation->bodies);
}

static void abandon_attempt(Step *step)
{
    team_wait(step->team, start_dropping_pairs(step));
    targets_end(&step->world->simulation, false);
}

static void complete_step(Step *step)
{
    step->resume_at = 0;
    step->moves_spent = false;
    step->world->steps++;
}

void attempt_step(Step *step)
{
    Graph *graph = &step->world->simulation.graph;
    const bool skips_search = step->resume_at != 0;
    begin_attempt(step);
    for (uint32_t phase = step->resume_at; phase < step_phase_count && step->status == CAIRN_OK; phase++) {
        step_phases[phase].run(step);
        if (step_phases[phase].is_kept && step->status == CAIRN_OK)
            step->resume_at = phase + 1;
    }
    if (step->status == CAIRN_OK)
        complete_step(step);
    else
        abandon_attempt(step);
    step->is_second_try = step->status != CAIRN_OK;
    // In a world that was loaded between two tries, the next search is the first, and meets the saved pairs again.
    graph->pairs.interrupted = step->is_second_try || skips_search;
    graph->stepping = false;
}

bool step_can_resume_at(uint32_t phase)
{
    return phase == 0 || (phase < step_phase_count && step_phases[phase - 1].is_kept);
}
