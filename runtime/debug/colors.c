// The colours of bodies in debug drawing.
#include "physics/graph/islands.h"
#include "runtime/debug/debug.h"
#include "runtime/trace/capture.h"
#include "runtime/trace/watch.h"

#include <string.h>

static const Color static_color = {178, 180, 184, 255}, no_color = {132, 136, 144, 255};
static const Color awake_color = {240, 140, 50, 255}, asleep_color = {92, 132, 196, 255};
static const Color kinematic_color = {84, 180, 120, 255};

// Eight hues, in four shades.
cairn_debug_color cairn_debug_palette(uint32_t number)
{
    static const uint8_t hues[8][3] = {{66, 140, 230},  {245, 150, 45}, {70, 180, 110}, {226, 80, 84},
                                       {156, 110, 220}, {238, 208, 66}, {56, 192, 200}, {230, 120, 184}};
    static const struct {
        uint8_t percent, white;
    } shades[4] = {{100, 0}, {62, 0}, {58, 107}, {55, 45}};
    const uint32_t shade = number / 8 % 4;
    uint8_t mixed[3];
    for (int i = 0; i < 3; i++)
        mixed[i] = (uint8_t)(hues[number % 8][i] * shades[shade].percent / 100 + shades[shade].white);
    return (Color){mixed[0], mixed[1], mixed[2], 255};
}

// Scrambled, so that a regular stack gets no stripes.
static Color stone_color(uint32_t body)
{
    static const Color stones[8] = {{232, 176, 104, 255}, {220, 128, 78, 255}, {240, 208, 150, 255},
                                    {196, 96, 70, 255},   {226, 152, 86, 255}, {84, 146, 156, 255},
                                    {236, 192, 124, 255}, {128, 178, 172, 255}};
    const uint32_t mixed = body * 0x9E3779B1U;
    return stones[(mixed ^ mixed >> 15) * 0x85EBCA6BU >> 29];
}

Color debug_body_color(const Canvas *canvas, uint32_t body)
{
    const Bodies *bodies = &canvas->world->simulation.bodies;
    const BodyNode *node = &bodies->nodes[body];
    if (node->type == BODY_STATIC)
        return static_color;
    switch (canvas->def->coloring) {
    case CAIRN_DEBUG_BY_BODY:
        return stone_color(body);
    case CAIRN_DEBUG_BY_SLEEP:
        return node->type == BODY_KINEMATIC   ? kinematic_color
               : body_is_asleep(bodies, body) ? asleep_color
                                              : awake_color;
    case CAIRN_DEBUG_BY_ISLAND:
        return cairn_debug_palette(node->island);
    case CAIRN_DEBUG_BY_GRAPH:
        return node->colors ? cairn_debug_palette(highest_bit(node->colors)) : no_color;
    case CAIRN_DEBUG_BY_WORKER:
    case CAIRN_DEBUG_BY_STRESS:
        break;
    }
    return no_color;
}

static void recolor_body(const Canvas *canvas, uint32_t body, Color color)
{
    cairn_debug_shape *shapes = canvas->drawing->shapes;
    const uint32_t capacity = canvas->drawing->shape_capacity;
    const uint32_t count = canvas->shapes < capacity ? (uint32_t)canvas->shapes : capacity;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (shapes[middle].body.index < body)
            first = middle + 1;
        else
            end = middle;
    }
    for (uint32_t i = first; i < count && shapes[i].body.index == body; i++)
        shapes[i].color = (Color){color.r, color.g, color.b, shapes[i].color.a};
}

// A range of the last step's bodies, some of which may have been replaced or made static since.
static void recolor_planned(const Canvas *canvas, uint32_t first, uint32_t count, uint32_t worker)
{
    const Bodies *bodies = &canvas->world->simulation.bodies;
    const IndexArray *planned = &canvas->world->step.plan.bodies;
    for (uint32_t i = first; i < first + count && i < planned->count; i++) {
        const uint32_t body = planned->items[i];
        if (body_is_live(bodies, body) && !(body_flags(bodies, body) & BODY_FRESH) &&
            bodies->nodes[body].type != BODY_STATIC)
            recolor_body(canvas, body, cairn_debug_palette(worker));
    }
}

static void recolor_batches(const Canvas *canvas, const BatchPlans *batches, const cairn_trace_event *job)
{
    for (uint32_t i = job->first_item; i < job->first_item + job->items && i < batches->count; i++)
        recolor_planned(canvas, batches->items[i].first_body, batches->items[i].size.bodies, job->worker);
}

static void recolor_share(const Canvas *canvas, const Plan *plan, const cairn_trace_event *job)
{
    for (uint32_t i = 0; i < plan->shared.count; i++) {
        const BatchPlan *batch = &plan->shared.items[i];
        if (plan->islands.items[batch->first_island] == job->island)
            recolor_planned(canvas, batch->first_body + job->first_item, job->items, job->worker);
    }
}

// The trace says who did which items of the jobs in solve_islands.c, and the plan says which bodies those were. So a
// step need keep no record for this.
void debug_color_by_worker(const Canvas *canvas)
{
    const Watch *watch = workers_watch(canvas->world->workers);
    const Capture *capture = watch->world_step == canvas->world->steps ? watch->capture : NULL;
    const Plan *plan = &canvas->world->step.plan;
    for (uint32_t i = capture ? capture->info.events : 0; i-- > 0;) {
        const cairn_trace_event job = capture_read(capture, i).event;
        if (job.step != watch->step)
            break;
        if (job.kind != CAIRN_TRACE_JOB)
            continue;
        if (strcmp(job.name, "solve islands") == 0)
            recolor_batches(canvas, &plan->whole, &job);
        else if (strcmp(job.name, "move kinematic") == 0)
            recolor_batches(canvas, &plan->kinematic, &job);
        else if (strcmp(job.name, "finish bodies") == 0)
            recolor_share(canvas, plan, &job);
    }
}
