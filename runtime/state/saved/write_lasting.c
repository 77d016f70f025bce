// Writes the lasting tables. No row depends on the threads or the platform.
#include "physics/bodies/level.h"
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/types.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"

#include <stdio.h>

typedef struct Saver {
    Writer *writer;
    const cairn_world *world;
    uint32_t tables, rows; // so far; the rows are those of the open table
    Writer row_count;
} Saver;

// A row is a record of each of the layouts.
static void begin_table(Saver *saver, const char *name, const Layout *const *layouts, uint32_t layout_count)
{
    uint32_t fields = 0;
    for (uint32_t i = 0; i < layout_count; i++)
        fields += lasting_field_count(layouts[i]);
    write_name(saver->writer, name);
    write_u32(saver->writer, fields);
    for (uint32_t i = 0; i < layout_count; i++)
        write_fields(saver->writer, layouts[i]);
    saver->row_count = leave_room_for_count(saver->writer);
    saver->rows = 0;
}

static void begin_simple_table(Saver *saver, const char *name, const Layout *layout)
{
    begin_table(saver, name, &layout, 1);
}

static void add_row(Saver *saver, const Layout *layout, const void *record)
{
    write_record(saver->writer, layout, ROLE_LASTING, record);
    saver->rows++;
}

static void end_table(Saver *saver)
{
    write_u32(&saver->row_count, saver->rows);
    saver->tables++;
}

static SavedBody describe_body(const Bodies *bodies, uint32_t body)
{
    const uint32_t flags = body_is_live(bodies, body) ? body_flags(bodies, body) : 0;
    return (SavedBody){.flags = flags & BODY_CALLER_FLAGS,
                       .island = bodies->nodes[body].island,
                       .is_new = (flags & BODY_FRESH) != 0,
                       .reported_asleep = (flags & BODY_REPORTED_ASLEEP) != 0,
                       .waking = (bodies->marks[body] & MARK_ROUSED) != 0,
                       .yields = (flags & BODY_YIELDS) != 0,
                       .braced = (flags & BODY_BRACED) != 0,
                       .stands_in = (flags & BODY_STANDS_IN) != 0};
}

static SavedJointLoad describe_joint(const Simulation *simulation, uint32_t id)
{
    if (!joint_is_live(&simulation->graph.joints, id))
        return (SavedJointLoad){0};
    const JointView view = joint_view(&simulation->graph.joints, id);
    const JointFrame frames[2] = {joint_frame(&simulation->bodies, view.joint, 0),
                                  joint_frame(&simulation->bodies, view.joint, 1)};
    const JointState state = joint_type(view.joint)->measure(view, frames);
    return (SavedJointLoad){state.force, state.torque};
}

// The stores' tables that are saved in one with `first`, which follow it. Bodies and joints have descriptions as well.
static const Table *write_store(Saver *saver, const Table *first)
{
    const Simulation *simulation = &saver->world->simulation;
    const Layout *layouts[MAX_TABLES + 1];
    uint32_t count = 0;
    const Table *end = first;
    while (end < state_tables + state_table_count && end->saved_in && strcmp(end->saved_in, first->saved_in) == 0)
        layouts[count++] = end++->layout;
    const bool bodies = table_is_of_bodies(first), joints = first->pages == PAGES_JOINTS;
    if (bodies || joints)
        layouts[count++] = bodies ? &saved_body_layout : &saved_joint_load_layout;

    begin_table(saver, first->saved_in, layouts, count);
    for (; saver->rows < table_count(first, saver->world); saver->rows++) {
        for (const Table *table = first; table < end; table++)
            write_record(saver->writer, table->layout, ROLE_LASTING, table_row(table, saver->world, saver->rows));
        if (bodies) {
            const SavedBody body = describe_body(&simulation->bodies, saver->rows);
            write_record(saver->writer, &saved_body_layout, ROLE_LASTING, &body);
        } else if (joints) {
            const SavedJointLoad load = describe_joint(simulation, saver->rows);
            write_record(saver->writer, &saved_joint_load_layout, ROLE_LASTING, &load);
        }
    }
    end_table(saver);
    return end;
}

static void write_free_bodies(Saver *saver, const Bodies *bodies)
{
    begin_simple_table(saver, "free bodies", &body_slot_layout);
    for (uint32_t body = bodies->first_free; body != NONE; body = bodies->nodes[body].next)
        add_row(saver, &body_slot_layout, &body);
    end_table(saver);
}

static uint32_t next_joint_of_type(const Joints *joints, uint32_t type, uint32_t id)
{
    while (id < joints->slots.count && !(joint_is_live(joints, id) && joints->slots.items[id].spec.type == type))
        id++;
    return id;
}

// A type with no joints has no table, so that a library without that type can load the world.
static void write_definitions(Saver *saver, const Joints *joints, uint32_t type)
{
    uint32_t id = next_joint_of_type(joints, type, 0);
    if (id == joints->slots.count)
        return;
    const Layout *definition = constraint_types[type]->definition;
    char name[UINT8_MAX + 1];
    snprintf(name, sizeof name, JOINT_TABLE_PREFIX "%s", constraint_types[type]->name);
    begin_table(saver, name, (const Layout *[]){&joint_slot_layout, definition}, 2);
    for (; id < joints->slots.count; id = next_joint_of_type(joints, type, id + 1)) {
        add_row(saver, &joint_slot_layout, &id);
        write_record(saver->writer, definition, ROLE_LASTING, joints->slots.items[id].spec.definition);
    }
    end_table(saver);
}

static void write_islands(Saver *saver, const Islands *islands)
{
    begin_simple_table(saver, "islands", &saved_island_layout);
    for (uint32_t id = 0; id < islands->slots.count; id++) {
        const Island *island = &islands->slots.items[id];
        const SavedIsland saved = {.asleep = !island_is_awake(island),
                                   .saturated = (island->flags & ISLAND_SATURATED) != 0,
                                   .substeps = island->substeps,
                                   .deepest_overlap = island->deepest,
                                   .quiet_time = island->quiet_time,
                                   .quiet_speed = island->quiet_speed};
        add_row(saver, &saved_island_layout, &saved);
    }
    end_table(saver);
}

static void write_ignored_pairs(Saver *saver, const KeyArray *keys)
{
    begin_simple_table(saver, "ignored pairs", &saved_pair_layout);
    for (uint32_t i = 0; i < keys->count; i++)
        add_row(saver, &saved_pair_layout, &(SavedPair){(uint32_t)(keys->items[i] >> 32), (uint32_t)keys->items[i]});
    end_table(saver);
}

static void write_open_events(Saver *saver, const Pairs *pairs)
{
    begin_simple_table(saver, "open events", &open_event_layout);
    for (uint32_t id = 0; id < pairs->slots.count; id++) {
        const Pair *pair = &pairs->slots.items[id];
        const uint32_t first = pair->flags & PAIR_REVERSED ? pair->b : pair->a;
        if (pair->flags & PAIR_TOUCHING)
            add_row(saver, &open_event_layout, &(OpenEvent){EVENT_CONTACT_BEGIN, first, pair->a ^ pair->b ^ first});
        if (pair->flags & PAIR_INSIDE_A)
            add_row(saver, &open_event_layout, &(OpenEvent){EVENT_SENSOR_ENTER, pair->a, pair->b});
        if (pair->flags & PAIR_INSIDE_B)
            add_row(saver, &open_event_layout, &(OpenEvent){EVENT_SENSOR_ENTER, pair->b, pair->a});
    }
    end_table(saver);
}

static void write_contacts(Saver *saver, const Graph *graph, const Manifolds *manifolds)
{
    begin_simple_table(saver, "contacts", &saved_contact_layout);
    for (uint32_t index = 0; index < graph->pairs.slots.count; index++) {
        const Pair *pair = &graph->pairs.slots.items[index];
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
            const SavedContact saved = contact_to_saved(pair, contact_at(graph, id), &manifolds->items[id]);
            add_row(saver, &saved_contact_layout, &saved);
        }
    }
    end_table(saver);
}

static void write_category_names(Saver *saver, const uint64_t *names)
{
    begin_simple_table(saver, "category names", &saved_category_layout);
    for (uint32_t bit = 0; bit < CATEGORY_BITS; bit++)
        if (names[bit])
            add_row(saver, &saved_category_layout, &(SavedCategory){names[bit], bit});
    end_table(saver);
}

static void begin_level_table(Saver *saver, const char *name)
{
    const Layout *layouts[ROW_PARTS + 1] = {&saved_level_body_layout};
    for (int i = 0; i < ROW_PARTS; i++)
        layouts[i + 1] = row_parts[i].layout;
    begin_table(saver, name, layouts, ROW_PARTS + 1);
}

static void add_level_row(Saver *saver, const LevelEdit *edit)
{
    const uint32_t flags = edit->rows.dynamics.flags & BODY_CALLER_FLAGS;
    add_row(saver, &saved_level_body_layout,
            &(SavedLevelBody){edit->body, flags, edit->has_shape, edit->has_user_data});
    for (const RowPart *part = row_parts; part < row_parts + ROW_PARTS; part++)
        write_record(saver->writer, part->layout, ROLE_LASTING, (const char *)&edit->rows + part->offset);
}

static bool add_loaded_body(void *saver, uint32_t body, const BodyRows *rows)
{
    add_level_row(saver, &(LevelEdit){*rows, body, .has_shape = true, .has_user_data = true});
    return true;
}

static void write_level(Saver *saver, const Bodies *bodies, bool is_left_out)
{
    const Level *level = &bodies->level;
    begin_simple_table(saver, "level", &saved_level_layout);
    add_row(saver, &saved_level_layout, &(SavedLevel){level->end ? level->first : NONE, is_left_out});
    end_table(saver);
    begin_level_table(saver, "level bodies");
    if (!is_left_out)
        level_visit_loaded(bodies, add_loaded_body, saver);
    end_table(saver);
    begin_level_table(saver, "level edits");
    for (uint32_t i = 0; i < level_edit_count(level); i++) {
        const LevelEdit edit = level_edit_at(bodies, i);
        add_level_row(saver, &edit);
    }
    end_table(saver);
    begin_simple_table(saver, "level ties", &level_tie_layout);
    for (uint32_t body = level_next_tied(bodies, 0); body != NONE; body = level_next_tied(bodies, body + 1)) {
        const LevelTie tie = level_tie_of(bodies, body);
        add_row(saver, &level_tie_layout, &tie);
    }
    end_table(saver);
}

void write_lasting_tables(Writer *writer, const cairn_world *world, bool without_level)
{
    const Graph *graph = &world->simulation.graph;
    Saver saver = {.writer = writer, .world = world};
    Writer table_total = leave_room_for_count(writer);
    begin_simple_table(&saver, "world", &world_layout);
    add_row(&saver, &world_layout, world);
    end_table(&saver);
    for (const Table *table = state_tables; table < state_tables + state_table_count;)
        table = table->saved_in ? write_store(&saver, table) : table + 1;
    for (uint32_t type = CONSTRAINT_CONTACT + 1; type < CONSTRAINT_TYPES; type++)
        write_definitions(&saver, &graph->joints, type);
    write_free_bodies(&saver, &world->simulation.bodies);
    write_islands(&saver, &graph->islands);
    write_ignored_pairs(&saver, &graph->pairs.ignored);
    write_open_events(&saver, &graph->pairs);
    write_contacts(&saver, graph, &world->simulation.manifolds);
    write_category_names(&saver, world->category_names);
    if (world->simulation.bodies.level.end || without_level)
        write_level(&saver, &world->simulation.bodies, without_level);
    write_u32(&table_total, saver.tables);
}
