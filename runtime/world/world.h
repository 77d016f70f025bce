// The world behind the public handle.
#pragma once

#include "physics/simulation/kernels.h"
#include "physics/simulation/simulation.h"
#include "runtime/threads/workers.h"
#include "runtime/trace/watch.h"
#include "runtime/world/breakage.h"
#include "runtime/world/edit_store.h"
#include "runtime/world/history.h"
#include "runtime/world/listener.h"
#include "runtime/world/query_log.h"
#include "runtime/world/shape_table.h"
#include "runtime/world/snapshots.h"
#include "runtime/world/staging.h"
#include "runtime/world/step_state.h"
#include "runtime/world/views.h"

#include <cairn/cairn.h>

#define ERROR_SLOTS 8
#define ERROR_SIZE 200
#define CATEGORY_BITS 64

// Calls that only read the world may fail on several threads at once, so each message takes the next slot of a ring.
typedef struct ErrorLog {
    uint32_t next, latest;
    uint32_t writing[ERROR_SLOTS];
    char text[ERROR_SLOTS][ERROR_SIZE];
} ErrorLog;

struct cairn_world {
    Heap heap;
    uint32_t tag; // even; a handle's stamp is its slot's generation plus this
    uint32_t threads;
    uint32_t stepping; // atomic
    uint64_t steps;
    cairn_settings settings;
    const Kernels *kernels;
    Workers *workers;

    ShapeTable shapes;
    uint64_t category_names[CATEGORY_BITS]; // the hash of each bit's name, or 0; like shapes, outside checkpoints
    Edits edits;
    Simulation simulation;
    Structures structures;
    Breakage breakage;
    Step step;

    ARRAY(cairn_event) events;
    ARRAY(cairn_hit_event) hits;
    cairn_contact_editor *editor;
    void *editor_context;

    Listener *listener; // null unless the world is being recorded
    QueryLog query_log; // closed unless its queries are
    History history;
    Snapshots snapshots;
    Views views;
    Staging staging;

    ErrorLog *errors; // points at `error_log`, so that a const world can be written to there
    ErrorLog error_log;
};

// What is wrong with the settings, with its status; null if nothing is.
const char *settings_error(const cairn_settings *settings, cairn_status *status);

// Sound settings become the world's in these two steps. The first fails only for want of memory, and changes no result.
bool world_choose_broadphase(cairn_world *world, const cairn_settings *settings);
void world_adopt_settings(cairn_world *world, const cairn_settings *settings);

Rules rules_of(const cairn_settings *settings, const Rules *old); // keeps the length of the step

// How many threads may work on a step or a batch.
static inline uint32_t world_workers(const cairn_world *world)
{
    const uint32_t slots = workers_watch(world->workers)->slots, limit = world->settings.thread_limit;
    return limit ? min_u32(limit, slots) : slots;
}

// The one way to the game's contact editor.
static inline void world_ask_editor(const cairn_world *world, cairn_contact_edit *contact)
{
    const cairn_contact_edit asked = *contact;
    world->editor(world->editor_context, contact);
    if (world->listener)
        world->listener->edited(world->listener, &asked, contact);
}

static inline bool is_null_body(cairn_body body)
{
    return !body.index && !body.stamp;
}

static inline bool is_null_shape(cairn_shape shape)
{
    return !shape.index && !shape.stamp;
}

static inline cairn_body body_handle(const cairn_world *world, uint32_t body)
{
    return body == NONE ? (cairn_body){0, 0}
                        : (cairn_body){body, world->simulation.bodies.infos[body].generation + world->tag};
}

static inline cairn_joint joint_handle(const cairn_world *world, uint32_t joint)
{
    return (cairn_joint){joint, world->simulation.graph.joints.slots.items[joint].generation + world->tag};
}

static inline cairn_shape shape_handle(const cairn_world *world, uint32_t shape)
{
    return shape == NONE ? (cairn_shape){0, 0} : shape_table_handle(&world->shapes, world->tag, shape);
}

// Null for a handle that is null, stale or foreign.
static inline const Geometry *geometry_of_shape(const cairn_world *world, cairn_shape shape)
{
    return shape_table_find(&world->shapes, world->tag, shape);
}

static inline bool body_handle_is_live(const cairn_world *world, cairn_body body)
{
    return body_is_live(&world->simulation.bodies, body.index) && body_handle(world, body.index).stamp == body.stamp;
}
