// Opening, stepping, rewinding and drawing a scene.
#include "runtime/tools/viewer/simulation.h"
#include "runtime/tools/viewer/list.h"

#include <stdio.h>
#include <string.h>

#define EVENTS_PER_STEP 100000
#define SEARCHED_CALLS 20000            // in one frame, for those on the picked body
#define OWN_PRIMITIVES CAIRN_MAX_WHEELS // of each sort, at most, that the viewer adds to the world's

static cairn_status start_trace(cairn_world *world)
{
    cairn_trace_def def = cairn_trace_defaults();
    def.keep_steps = 1;
    def.max_events = EVENTS_PER_STEP;
    return cairn_trace_start(world, &def);
}

static bool open_world(Simulation *simulation, const char *spec, const OpenOptions *options,
                       char error[OPEN_ERROR_SIZE])
{
    const Playground *playground = playground_find(spec);
    OpenOptions own = *options;
    own.recording = !playground && is_recording(spec);
    own.drop = own.recording ? 0 : own.drop;
    if (!playground && !open_scene(spec, &own, &simulation->scene, error))
        return false;
    cairn_world **world = &simulation->scene.world;
    cairn_status status = playground ? cairn_world_create(&options->world, world) : CAIRN_OK;
    if (status == CAIRN_OK && playground)
        status = playground->lay_out(*world, &simulation->player);
    if (status == CAIRN_OK && playground && !add_props(&simulation->scene, options->drop, error))
        return false;
    if (status == CAIRN_OK && own.recording)
        status = playback_open(&simulation->playback, simulation->scene.replay);
    if (status == CAIRN_OK)
        status = start_trace(*world);
    if (status != CAIRN_OK)
        snprintf(error, OPEN_ERROR_SIZE, "%s: %s", cairn_status_name(status),
                 *world ? cairn_world_error(*world) : "cannot create the world");
    return status == CAIRN_OK;
}

bool simulation_note(const Simulation *simulation, uint32_t index, char note[SCENE_NOTE_SIZE])
{
    const cairn_replay_info *info = &simulation->playback.info;
    if (info->cut_short && index-- == 0)
        snprintf(note, SCENE_NOTE_SIZE, "the recording is cut short after step %u", (unsigned)info->steps);
    else if (info->other_simulation && index-- == 0)
        snprintf(note, SCENE_NOTE_SIZE, "its release simulates differently, so the replay follows its keyframes");
    else
        return scene_note(&simulation->scene, index, note);
    return true;
}

void simulation_record(Simulation *simulation)
{
    if (!simulation->playback.replay)
        history_record(&simulation->history, simulation->scene.world, &simulation->player, simulation->hand.drag);
}

Simulation *simulation_open(const char *spec, const OpenOptions *options, size_t history_bytes,
                            char error[OPEN_ERROR_SIZE])
{
    Simulation *simulation = resize_or_exit(NULL, 1, sizeof *simulation);
    memset(simulation, 0, sizeof *simulation);
    if (!open_world(simulation, spec, options, error)) {
        simulation_close(simulation);
        return NULL;
    }
    snprintf(simulation->spec, SPEC_SIZE, "%s", spec);
    simulation->history.budget = history_bytes;
    return simulation;
}

void simulation_close(Simulation *simulation)
{
    if (!simulation)
        return;
    history_clear(&simulation->history);
    playback_close(&simulation->playback);
    picked_free(&simulation->picked);
    close_scene(&simulation->scene);
    free(simulation->events);
    free(simulation);
}

static void read_trace(Simulation *simulation)
{
    cairn_trace_info info = {0};
    cairn_trace_get_info(simulation->scene.world, &info);
    MAKE_ROOM(simulation->events, simulation->event_capacity, info.events);
    cairn_trace_get_events(simulation->scene.world, simulation->events, info.events, &simulation->event_count);
    simulation->dropped_events = info.dropped_events;

    memmove(simulation->step_ms, simulation->step_ms + 1, (TIMED_STEPS - 1) * sizeof *simulation->step_ms);
    for (uint32_t i = 0; i < simulation->event_count; i++) {
        const cairn_trace_event *event = &simulation->events[i];
        if (event->kind == CAIRN_TRACE_STEP)
            simulation->step_ms[TIMED_STEPS - 1] = (float)(event->end_ns - event->start_ns) * 1e-6f;
    }
}

cairn_status simulation_step(Simulation *simulation, Controls controls, float dt, bool record)
{
    cairn_trace_clear(simulation->scene.world);
    const cairn_status status = simulation->playback.replay
                                    ? playback_step(&simulation->playback)
                                    : player_step(&simulation->player, simulation->scene.world, controls, dt);
    if (status != CAIRN_OK)
        return status;
    read_trace(simulation);
    if (record)
        simulation_record(simulation);
    return CAIRN_OK;
}

cairn_status simulation_go_to(Simulation *simulation, uint32_t frame)
{
    cairn_world *world = simulation->scene.world;
    hand_release(&simulation->hand, world);
    cairn_trace_clear(world);
    simulation->event_count = 0;
    return history_restore(&simulation->history, frame, world, &simulation->player);
}

cairn_status simulation_head_for(Simulation *simulation, uint32_t step, bool *jumped)
{
    const cairn_status status = playback_head_for(&simulation->playback, step, jumped);
    if (*jumped)
        simulation->event_count = 0;
    return status;
}

void simulation_inspect(Simulation *simulation)
{
    picked_read(&simulation->picked, simulation->scene.world, simulation->hand.picked);
    if (simulation->playback.replay)
        playback_watch(&simulation->playback, simulation->hand.picked, SEARCHED_CALLS);
}

static void light_up(cairn_body body, cairn_debug_drawing *drawing)
{
    for (cairn_debug_shape *shape = drawing->shapes; shape < drawing->shapes + drawing->shape_count; shape++)
        if (shape->body.index == body.index && shape->body.stamp == body.stamp)
            shape->color = (cairn_debug_color){255, 64, 160, shape->color.a};
}

static void make_room_to_draw(cairn_debug_drawing *drawing)
{
    MAKE_ROOM(drawing->shapes, drawing->shape_capacity, drawing->shape_count + OWN_PRIMITIVES);
    MAKE_ROOM(drawing->lines, drawing->line_capacity, drawing->line_count + OWN_PRIMITIVES);
    MAKE_ROOM(drawing->points, drawing->point_capacity, drawing->point_count + OWN_PRIMITIVES);
}

cairn_status simulation_draw(const Simulation *simulation, const cairn_debug_def *def, cairn_debug_drawing *drawing)
{
    const cairn_world *world = simulation->scene.world;
    cairn_status status = cairn_world_debug_draw(world, def, drawing);
    make_room_to_draw(drawing);
    if (status == CAIRN_ERROR_TOO_SMALL)
        status = cairn_world_debug_draw(world, def, drawing);
    if (status != CAIRN_OK) {
        drawing->shape_count = drawing->line_count = drawing->point_count = 0;
        return status;
    }
    if (def->layers & CAIRN_DEBUG_SHAPES)
        player_draw_wheels(&simulation->player, world, def->origin, drawing);
    if (simulation->playback.replay)
        light_up(simulation->hand.picked, drawing);
    hand_draw(&simulation->hand, world, def->origin, drawing);
    return CAIRN_OK;
}

void simulation_draw_queries(const Simulation *simulation, const cairn_debug_def *def, cairn_debug_drawing *drawing)
{
    const uint32_t count = simulation->playback.query_count;
    MAKE_ROOM(drawing->shapes, drawing->shape_capacity, drawing->shape_count + count);
    MAKE_ROOM(drawing->lines, drawing->line_capacity, drawing->line_count + 2 * count);
    MAKE_ROOM(drawing->points, drawing->point_capacity, drawing->point_count + count);
    playback_draw_queries(&simulation->playback, simulation->scene.world, def, drawing);
}
