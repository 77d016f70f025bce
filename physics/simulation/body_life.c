#include "physics/simulation/body_life.h"

#include "physics/bodies/body_traits.h"
#include "physics/bodies/fat_box.h"
#include "physics/bodies/level.h"
#include "physics/graph/pair_filter.h"
#include "physics/simulation/joint_life.h"
#include "physics/simulation/targets.h"

void body_count_watcher(Bodies *bodies, uint32_t flags, uint32_t change)
{
    const uint32_t watchers = flags & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS) ? change : 0;
    bodies->watchers += watchers;
    if (flags & BODY_LEVEL)
        bodies->level.watchers += watchers;
    else
        bodies->sleep_watchers += flags & BODY_SLEEP_EVENTS ? change : 0;
}

static void give_island(Islands *islands, Bodies *bodies, uint32_t body, bool awake)
{
    const bool kinematic = bodies->nodes[body].type == BODY_KINEMATIC;
    const uint32_t island = island_create(islands, awake);
    island_append(islands, bodies, island, body);
    write_island(islands, island)->flags = kinematic ? ISLAND_KINEMATIC : 0;
    write_island(islands, island)->pace = HUGE_FLOAT;
    *write_marks(bodies, body) |= awake ? MARK_AWAKE : 0;
    islands->awake_bodies += awake;
    bodies->movable++;
    bodies->kinematic += kinematic;
}

void body_enter(Simulation *simulation, uint32_t body, bool awake)
{
    Bodies *bodies = &simulation->bodies;
    ASSERT(bodies->nodes[body].island == NONE);
    body_note(bodies, body);
    if (body_is_disabled(bodies, body))
        return;
    if (bodies->nodes[body].type != BODY_STATIC)
        give_island(&simulation->graph.islands, bodies, body, awake);
    if (bodies->poses[body].geometry) {
        body_refatten(bodies, body, simulation->rules.dt);
        broadphase_add(simulation->graph.broadphase, body, body_fat_box(&bodies->boxes[body]),
                       body_layer(bodies, body));
    }
    body_attach_joints(simulation, body);
}

void body_leave(Simulation *simulation, uint32_t body)
{
    body_destroy_pairs(&simulation->graph, &simulation->bodies, body);
    body_step_aside(simulation, body);
}

void body_step_aside(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    Pairs *pairs = &simulation->graph.pairs;
    body_drop_target(simulation, body);
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry))
        pair_remove_contacts(&simulation->graph, bodies, write_pair(pairs, entry / 2), 0);
    body_detach_joints(simulation, body);
    ASSERT(!bodies->nodes[body].colors);
    if (body_has_proxy(bodies, body))
        broadphase_remove(simulation->graph.broadphase, body);
    if (bodies->nodes[body].island != NONE) {
        island_remove(&simulation->graph.islands, bodies, body);
        bodies->movable--;
        bodies->kinematic -= bodies->nodes[body].type == BODY_KINEMATIC;
    }
    BodyMotion *motion = write_motion(bodies, body);
    motion->move = motion->turn = vec_splat(0);
    motion->swing = 0;
    body_clear_load(bodies, body);
}

static void fill_records(Bodies *bodies, uint32_t body, const BodySetup *setup, bool asleep)
{
    BodyPose *pose = write_pose(bodies, body);
    BodyInfo *info = write_info(bodies, body);
    const uint32_t generation = info->generation;
    *pose = (BodyPose){.geometry_room = 0};
    pose->geometry = setup->geometry;
    *write_motion(bodies, body) = setup->motion;
    *write_dynamics(bodies, body) = setup->dynamics;
    write_dynamics(bodies, body)->flags |= BODY_FRESH | (asleep ? BODY_REPORTED_ASLEEP : 0);
    *write_box(bodies, body) = (BodyBox){0};
    *write_load(bodies, body) = (BodyLoad){0};
    *write_node(bodies, body) = UNLINKED_NODE(setup->type);
    *info = setup->info;
    info->generation = generation;
    info->target = info->first_joint = NONE;
    *write_marks(bodies, body) &= MARK_NOTED;
}

static void set_up(Bodies *bodies, uint32_t body, const BodySetup *setup, bool asleep)
{
    fill_records(bodies, body, setup, asleep);
    body_store_mass(bodies, body, &setup->mass);
    body_place(write_pose(bodies, body), setup->position, setup->rotation);
    body_derive_extents(bodies, body);
    body_derive_dynamics(bodies, body);
    body_store_velocity(bodies, body, asleep ? vec_splat(0) : setup->motion.velocity,
                        asleep ? vec_splat(0) : setup->motion.spin);
}

// A step has nothing to do for a new static body, unless the last one has moved another in its slot. The first that is
// noted is the origin for seeding stacks, which is best left to the floor.
static bool needs_no_note(const Bodies *bodies, uint32_t body)
{
    return bodies->nodes[body].type == BODY_STATIC && bodies->infos[body].generation == 1 && bodies->noted.count;
}

static void enter_unnoted(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    write_dynamics(bodies, body)->flags &= ~(uint32_t)BODY_FRESH;
    if (!body_has_proxy(bodies, body))
        return;
    body_refatten(bodies, body, simulation->rules.dt);
    add_static_proxy(&simulation->graph, bodies, body);
}

void body_create_in(Simulation *simulation, uint32_t body, const BodySetup *setup)
{
    const bool asleep = setup->asleep && setup->type != BODY_STATIC && !(setup->dynamics.flags & BODY_DISABLED);
    set_up(&simulation->bodies, body, setup, asleep);
    body_count_watcher(&simulation->bodies, setup->dynamics.flags, 1);
    if (needs_no_note(&simulation->bodies, body))
        enter_unnoted(simulation, body);
    else
        body_enter(simulation, body, !asleep);
}

uint32_t body_create(Simulation *simulation, const BodySetup *setup)
{
    const uint32_t body = bodies_take_slot(&simulation->bodies, NONE);
    body_create_in(simulation, body, setup);
    return body;
}

void level_derive_rows(BodyRows *rows)
{
    LoneBody lone;
    Bodies *bodies = open_lone_body(&lone, rows);
    body_derive_extents(bodies, 0);
    body_derive_dynamics(bodies, 0);
    if (rows->pose.geometry)
        body_refatten(bodies, 0, 0);
}

BodyRows level_rows_of(const BodySetup *setup)
{
    BodyRows rows = {0};
    LoneBody lone;
    Bodies *bodies = open_lone_body(&lone, &rows);
    set_up(bodies, 0, setup, false);
    if (rows.pose.geometry)
        body_refatten(bodies, 0, 0);
    rows.dynamics.flags = (rows.dynamics.flags & ~(uint32_t)BODY_FRESH) | BODY_LEVEL;
    rows.info.generation = level_generation_of(&rows);
    return rows;
}

void body_cut_ties(Simulation *simulation, uint32_t body)
{
    body_destroy_pairs(&simulation->graph, &simulation->bodies, body);
    body_destroy_joints(simulation, body);
    body_forget_ignored(&simulation->graph.pairs, &simulation->bodies, body);
}

void body_destroy(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    body_leave(simulation, body);
    body_cut_ties(simulation, body);
    body_count_watcher(bodies, body_flags(bodies, body), UINT32_MAX);
    write_pose(bodies, body)->geometry = NULL;
    write_info(bodies, body)->shape = NONE;
    bodies_free_slot(bodies, body);
}
