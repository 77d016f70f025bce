// Turns the tables of a version 1 file into the lasting tables of version 2. Both sides are fixed for good, so the
// names and the bits here are spelt out, and follow nothing in today's stores.
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/saved/version_1.h"

enum { OLD_CALLER_FLAGS = (1 << 14) - 1, OLD_FRESH = 1 << 18, OLD_REPORTED_ASLEEP = 1 << 19, OLD_ROUSED = 8 };
enum { OLD_STALE = 1, OLD_TOUCHING = 8, OLD_INSIDE_A = 16, OLD_INSIDE_B = 32 };
enum { OLD_MUTED = 2, OLD_RICH = 2, OLD_SATURATED = 2, OLD_FLIPPED = 1 };
#define OLD_ABSENT 5e5f // m: the separation of a point that a manifold lacks is above this

// A field that keeps its values. With a `length` it takes only so many of them, from `first` on.
typedef struct Carried {
    const char *name;
    OldTable table;
    const char *old_name; // null for the same
    uint32_t first, length;
} Carried;

#define MAX_CARRIED 32
// clang-format off
#define SAME(table, name) {name, table, NULL, 0, 0}
#define RENAMED(table, old_name, name) {name, table, old_name, 0, 0}
#define SLICE(table, old_name, first, length, name) {name, table, old_name, first, length}
#define SETTING(name) RENAMED(OLD_WORLD, "settings." name, name)
#define END {NULL, OLD_TABLES, NULL, 0, 0}

static const Carried world_fields[] = {
    SAME(OLD_WORLD, "tag"), SAME(OLD_WORLD, "steps"), RENAMED(OLD_WORLD, "space.dt", "dt"),
    RENAMED(OLD_WORLD, "step.plan.most_substeps", "most_substeps"),
    RENAMED(OLD_WORLD, "step.plan.saturated", "saturated_islands"),
    SETTING("gravity"), SETTING("min_substeps"), SETTING("max_substeps"), SETTING("substep_budget"),
    SETTING("accuracy"), SETTING("contact_slop"), SETTING("push_out_speed"), SETTING("bounce_speed"),
    SETTING("hit_event_speed"), SETTING("continuous"), SETTING("sleep"), SETTING("sleep_speed"), SETTING("sleep_time"),
    END};

static const Carried body_fields[] = {
    SAME(OLD_POSES, "rotation"), SAME(OLD_POSES, "local_center"), RENAMED(OLD_POSES, "center", "center_of_mass"),
    SAME(OLD_MOTIONS, "velocity"), RENAMED(OLD_MOTIONS, "spin", "angular_velocity"),
    RENAMED(OLD_MOTIONS, "move", "last_move"), RENAMED(OLD_MOTIONS, "turn", "last_turn"),
    SAME(OLD_RESPONSES, "inertia_axes"), SAME(OLD_RESPONSES, "linear_damping"), SAME(OLD_RESPONSES, "angular_damping"),
    SAME(OLD_LOADS, "force"), SAME(OLD_LOADS, "torque"), SAME(OLD_NODES, "type"),
    SAME(OLD_INFOS, "generation"), SAME(OLD_INFOS, "shape"), SAME(OLD_INFOS, "user_data"),
    SAME(OLD_INFOS, "filter.category"), SAME(OLD_INFOS, "filter.mask"), SAME(OLD_INFOS, "filter.group"),
    SAME(OLD_INFOS, "material.friction"), SAME(OLD_INFOS, "material.static_friction"),
    SAME(OLD_INFOS, "material.restitution"), SAME(OLD_INFOS, "material.rolling_resistance"),
    SAME(OLD_INFOS, "material.surface_velocity"), SAME(OLD_INFOS, "material.friction_combine"),
    SAME(OLD_INFOS, "material.restitution_combine"), SAME(OLD_INFOS, "material.id"),
    SAME(OLD_INFOS, "mass"), SAME(OLD_INFOS, "gravity_factor"), SAME(OLD_INFOS, "inertia"),
    END};

static const Carried joint_fields[] = {
    SAME(OLD_JOINTS, "generation"),
    SLICE(OLD_JOINTS, "bodies", 0, 1, "body_a"), SLICE(OLD_JOINTS, "bodies", 1, 1, "body_b"),
    SLICE(OLD_JOINTS, "spec.frames", 0, 1, "frame_a"), SLICE(OLD_JOINTS, "spec.frames", 1, 1, "frame_b"),
    RENAMED(OLD_JOINTS, "spec.collide", "collide"), RENAMED(OLD_JOINTS, "spec.user_data", "user_data"),
    RENAMED(OLD_JOINTS, "spec.break_force", "break_force"), RENAMED(OLD_JOINTS, "spec.break_torque", "break_torque"),
    END};

static const Carried six_axis_fields[] = {
    SLICE(OLD_JOINTS, "spec.limits", 0, 3, "linear"), SLICE(OLD_JOINTS, "spec.limits", 3, 1, "distance"),
    SLICE(OLD_JOINTS, "spec.limits", 4, 3, "angular"), SLICE(OLD_JOINTS, "spec.limits", 7, 1, "swing"),
    RENAMED(OLD_JOINTS, "spec.distance_axes", "distance_axes"), RENAMED(OLD_JOINTS, "spec.swing_axes", "swing_axes"),
    RENAMED(OLD_JOINTS, "spec.swing_ratio", "swing_ratio"),
    RENAMED(OLD_JOINTS, "spec.linear_motors", "linear_motor"),
    RENAMED(OLD_JOINTS, "spec.angular_motors", "angular_motor"),
    END};

static const Carried target_fields[] = {
    RENAMED(OLD_TARGETS, "center", "center_of_mass"), SAME(OLD_TARGETS, "rotation"), SAME(OLD_TARGETS, "body"), END};

static const Carried move_fields[] = {RENAMED(OLD_MOVES, "value", "body"), END};
static const Carried no_fields[] = {END};
// clang-format on

typedef struct Migration {
    OldFile file;
    Writer *writer;
    uint32_t tables;

    // Of the table that is being written. Each row has the carried fields, and then a record of `described`.
    Column carried[MAX_CARRIED];
    uint32_t carried_count, rows;
    const Layout *described; // may be null
    Writer row_count;
} Migration;

static Column column(Migration *migration, OldTable table, const char *name)
{
    return old_column(&migration->file, table, name, 1);
}

static void write_bytes(Writer *writer, Reader bytes)
{
    write_numbers(writer, bytes.bytes, 1, bytes.left);
}

static void carry_field(Migration *migration, const Carried *carried)
{
    Column old = old_column(&migration->file, carried->table, carried->old_name ? carried->old_name : carried->name,
                            carried->first + carried->length);
    if (carried->length && old.field.length) {
        old.field.offset += carried->first * old.field.width;
        old.field.length = carried->length;
    }
    write_field_head(migration->writer, carried->name, old.field.type, old.field.length);
    if (old.field.type == FIELD_RECORDS)
        write_bytes(migration->writer, old.field.inner.bytes);
    migration->carried[migration->carried_count++] = old;
}

static void begin_table(Migration *migration, const char *name, const Carried *carried, const Layout *described)
{
    Writer *writer = migration->writer;
    migration->carried_count = migration->rows = 0;
    migration->described = described;
    write_name(writer, name);
    Writer field_count = leave_room_for_count(writer);
    for (; carried->name; carried++)
        carry_field(migration, carried);
    if (described)
        write_fields(writer, described);
    write_u32(&field_count, migration->carried_count + (described ? lasting_field_count(described) : 0));
    migration->row_count = leave_room_for_count(writer);
}

static void add_row(Migration *migration, uint32_t old_row, const void *record)
{
    for (uint32_t i = 0; i < migration->carried_count; i++)
        write_bytes(migration->writer, old_values(&migration->carried[i], old_row));
    if (migration->described)
        write_record(migration->writer, migration->described, ROLE_LASTING, record);
    migration->rows++;
}

static void end_table(Migration *migration)
{
    write_u32(&migration->row_count, migration->rows);
    migration->tables++;
}

static void carry_table(Migration *migration, const char *name, const Carried *carried)
{
    begin_table(migration, name, carried, NULL);
    for (uint32_t row = 0; row < migration->file.tables[carried->table].count; row++)
        add_row(migration, row, NULL);
    end_table(migration);
}

// Its fields have kept their names.
static void copy_table(Migration *migration, const char *name, OldTable old)
{
    const SavedTable *table = &migration->file.tables[old];
    if (!table->rows)
        migration->file.flaw = name;
    write_name(migration->writer, name);
    write_bytes(migration->writer, table->fields.bytes);
    write_u32(migration->writer, table->count);
    write_numbers(migration->writer, table->rows, table->fields.stride, table->count);
    migration->tables++;
}

static uint32_t index_at(const Column *column, uint32_t row)
{
    return (uint32_t)old_number(column, row);
}

static void floats_at(const Column *column, uint32_t row, void *floats, size_t count)
{
    Reader values = old_values(column, row);
    read_numbers(&values, floats, sizeof(float), count);
}

static float float_at(const Column *column, uint32_t row)
{
    float value;
    floats_at(column, row, &value, 1);
    return value;
}

static Vec3 vec_in(const Column *column, uint32_t row)
{
    Vec3 value;
    floats_at(column, row, &value, 3);
    return value;
}

static void migrate_bodies(Migration *m)
{
    const Column flags = column(m, OLD_RESPONSES, "flags"), island = column(m, OLD_NODES, "island"),
                 marks = column(m, OLD_MARKS, "value"), next = column(m, OLD_NODES, "next"),
                 first_free = column(m, OLD_WORLD, "space.bodies.first_free");
    const uint32_t slots = flags.table->count;
    begin_table(m, "bodies", body_fields, &saved_body_layout);
    for (uint32_t body = 0; body < slots; body++) {
        const uint32_t bits = index_at(&flags, body);
        add_row(m, body,
                &(SavedBody){.flags = bits & OLD_CALLER_FLAGS,
                             .island = index_at(&island, body),
                             .is_new = (bits & OLD_FRESH) != 0,
                             .reported_asleep = (bits & OLD_REPORTED_ASLEEP) != 0,
                             .waking = (index_at(&marks, body) & OLD_ROUSED) != 0});
    }
    end_table(m);

    begin_table(m, "free bodies", no_fields, &body_slot_layout);
    for (uint32_t body = index_at(&first_free, 0); body != NONE && m->rows <= slots; body = index_at(&next, body))
        add_row(m, 0, &body);
    end_table(m);
}

static void migrate_joints(Migration *m)
{
    const Column generation = column(m, OLD_JOINTS, "generation"), flags = column(m, OLD_CORES, "flags"),
                 force = column(m, OLD_CORES, "mean_force"), torque = column(m, OLD_RIGS, "mean_torque");
    begin_table(m, "joints", joint_fields, &saved_joint_load_layout);
    for (uint32_t id = 0; id < generation.table->count; id++) {
        const float sign = index_at(&flags, id) & OLD_FLIPPED ? -1 : 1;
        add_row(m, id, &(SavedJointLoad){vec_scale(vec_in(&force, id), sign), vec_scale(vec_in(&torque, id), sign)});
    }
    end_table(m);

    begin_table(m, JOINT_TABLE_PREFIX "six-axis", six_axis_fields, &joint_slot_layout);
    for (uint32_t id = 0; id < generation.table->count; id++)
        if (index_at(&generation, id) % 2)
            add_row(m, id, &id);
    end_table(m);
}

static void migrate_islands(Migration *m)
{
    const Column awake = column(m, OLD_ISLANDS, "awake_index"), flags = column(m, OLD_ISLANDS, "flags"),
                 substeps = column(m, OLD_ISLANDS, "substeps"), deepest = column(m, OLD_ISLANDS, "deepest"),
                 time = column(m, OLD_ISLANDS, "quiet_time"), speed = column(m, OLD_ISLANDS, "quiet_speed");
    begin_table(m, "islands", no_fields, &saved_island_layout);
    for (uint32_t id = 0; id < awake.table->count; id++)
        add_row(m, id,
                &(SavedIsland){.asleep = index_at(&awake, id) == NONE,
                               .saturated = (index_at(&flags, id) & OLD_SATURATED) != 0,
                               .substeps = index_at(&substeps, id),
                               .deepest_overlap = float_at(&deepest, id),
                               .quiet_time = float_at(&time, id),
                               .quiet_speed = float_at(&speed, id)});
    end_table(m);
}

static void migrate_pairs(Migration *m)
{
    const Column keys = column(m, OLD_IGNORED, "value");
    begin_table(m, "ignored pairs", no_fields, &saved_pair_layout);
    for (uint32_t row = 0; row < keys.table->count; row++)
        add_row(m, row, &(SavedPair){(uint32_t)(old_number(&keys, row) >> 32), index_at(&keys, row)});
    end_table(m);

    const Column first = column(m, OLD_PAIRS, "a"), second = column(m, OLD_PAIRS, "b"),
                 flags = column(m, OLD_PAIRS, "flags");
    begin_table(m, "open events", no_fields, &open_event_layout);
    for (uint32_t row = 0; row < flags.table->count; row++) {
        const uint32_t a = index_at(&first, row), b = index_at(&second, row), bits = index_at(&flags, row);
        if (bits & OLD_TOUCHING)
            add_row(m, row, &(OpenEvent){CAIRN_EVENT_CONTACT_BEGIN, a, b});
        if (bits & OLD_INSIDE_A)
            add_row(m, row, &(OpenEvent){CAIRN_EVENT_SENSOR_ENTER, a, b});
        if (bits & OLD_INSIDE_B)
            add_row(m, row, &(OpenEvent){CAIRN_EVENT_SENSOR_ENTER, b, a});
    }
    end_table(m);
}

typedef struct OldManifolds {
    Column normal, tangent, arm, p, q, separations, forces, grip, rolls[2], features[2];
} OldManifolds;

static Feature feature_at(const Column *column, uint32_t row)
{
    Reader values = old_values(column, row);
    const uint32_t part = read_u32(&values);
    return (Feature){part, read_u32(&values)};
}

// A manifold kept its points and its friction in axes of its own: the tangent, normal x tangent, and the normal.
static SavedContact contact_of(const OldManifolds *old, uint32_t row, bool rolls)
{
    const Vec3 normal = vec_in(&old->normal, row), tangent = vec_in(&old->tangent, row),
               second = vec_cross(normal, tangent), grip = vec_in(&old->grip, row);
    const Vec3 roll =
        vec_add_scaled(vec_scale(tangent, float_at(&old->rolls[0], row)), second, float_at(&old->rolls[1], row));
    SavedContact contact = {.feature_a = feature_at(&old->features[0], row),
                            .feature_b = feature_at(&old->features[1], row),
                            .normal = normal,
                            .friction_force = vec_add_scaled(vec_scale(tangent, grip.x), second, grip.y),
                            .friction_torque = vec_add_scaled(rolls ? roll : vec_splat(0), normal, grip.z)};
    float p[4], q[4];
    floats_at(&old->p, row, p, 4);
    floats_at(&old->q, row, q, 4);
    floats_at(&old->separations, row, contact.separations, 4);
    floats_at(&old->forces, row, contact.forces, 4);
    for (uint32_t i = 0; i < 4 && (!i || contact.separations[i] < OLD_ABSENT); i++, contact.point_count++)
        contact.points[i] = vec_add_scaled(vec_add_scaled(vec_in(&old->arm, row), second, p[i]), tangent, -q[i]);
    return contact;
}

// `disturbed` has a byte for each link.
static void migrate_contacts(Migration *m, const uint8_t *disturbed)
{
    const OldTable t = OLD_MANIFOLDS;
    const OldManifolds old = {column(m, t, "normal"),
                              column(m, t, "tangent"),
                              column(m, t, "arm_b"),
                              column(m, t, "p"),
                              column(m, t, "q"),
                              column(m, t, "separations"),
                              column(m, t, "forces"),
                              column(m, t, "grip"),
                              {column(m, t, "spare_0"), column(m, t, "spare_1")},
                              {column(m, t, "feature_a"), column(m, t, "feature_b")}};
    const Column a = column(m, OLD_LINKS, "a"), b = column(m, OLD_LINKS, "b"), kind = column(m, OLD_LINKS, "kind"),
                 state = column(m, OLD_LINKS, "state");
    begin_table(m, "contacts", no_fields, &saved_contact_layout);
    for (uint32_t link = 0; link < b.table->count; link++) {
        if (index_at(&b, link) == NONE)
            continue;
        SavedContact contact = contact_of(&old, m->rows, index_at(&kind, link) == OLD_RICH);
        contact.a = index_at(&a, link);
        contact.b = index_at(&b, link);
        contact.muted = (index_at(&state, link) & OLD_MUTED) != 0;
        contact.disturbed = disturbed[link];
        add_row(m, link, &contact);
    }
    end_table(m);
}

// A list that goes round ends at the first link that is marked already.
static void mark_disturbed_links(Migration *m, uint8_t *disturbed)
{
    const Column flags = column(m, OLD_PAIRS, "flags"), first = column(m, OLD_PAIRS, "first_link"),
                 next = column(m, OLD_LINKS, "next_in_pair");
    for (uint32_t pair = 0; pair < flags.table->count; pair++)
        for (uint32_t link = index_at(&flags, pair) & OLD_STALE ? index_at(&first, pair) : NONE;
             link < next.table->count && !disturbed[link]; link = index_at(&next, link))
            disturbed[link] = true;
}

static void write_tables(Migration *m, Writer *writer, const uint8_t *disturbed)
{
    m->writer = writer;
    m->tables = 0;
    Writer table_total = leave_room_for_count(writer);
    carry_table(m, "world", world_fields);
    migrate_bodies(m);
    migrate_joints(m);
    migrate_islands(m);
    migrate_pairs(m);
    migrate_contacts(m, disturbed);
    carry_table(m, "targets", target_fields);
    carry_table(m, "moves", move_fields);
    copy_table(m, "pending events", OLD_NOTICES);
    copy_table(m, "events", OLD_EVENTS);
    copy_table(m, "hits", OLD_HITS);
    write_u32(&table_total, m->tables);
}

static cairn_status write_to_memory(const Call *call, Migration *m, Heap *heap, const uint8_t *disturbed,
                                    Writer *memory)
{
    Writer counter = {0};
    write_tables(m, &counter, disturbed);
    if (m->file.flaw)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "\"%s\" is missing or malformed", m->file.flaw);
    unsigned char *bytes = counter.size < SIZE_MAX ? heap_allocate(heap, (size_t)counter.size) : NULL;
    if (!bytes)
        return call_out_of_memory(call);
    *memory = (Writer){bytes, (size_t)counter.size, 0};
    write_tables(m, memory, disturbed);
    return CAIRN_OK;
}

cairn_status migrate_version_1(const Call *call, Reader *reader, cairn_world *draft, Writer *memory)
{
    Migration migration = {.tables = 0};
    TRY(open_old_file(call, reader, draft, &migration.file));
    const size_t size = (size_t)migration.file.tables[OLD_LINKS].count + 1;
    uint8_t *disturbed = heap_allocate(&draft->heap, size);
    if (!disturbed)
        return call_out_of_memory(call);
    mark_disturbed_links(&migration, memset(disturbed, 0, size));
    const cairn_status status = write_to_memory(call, &migration, &draft->heap, disturbed, memory);
    heap_release(&draft->heap, disturbed, size);
    return status;
}
