// Reads the lasting fields into the world's records. A field that the file lacks gets the API's default.
#include "physics/constraints/types.h"
#include "runtime/api/body_def.h"
#include "runtime/edits/copies.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/validate.h"

cairn_status read_world_table(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    const cairn_world defaults = {.settings = cairn_world_defaults().settings,
                                  .simulation.rules.dt = draft->simulation.rules.dt};
    copy_fields(&world_layout, ROLE_LASTING, draft, &defaults);
    RowReader rows;
    TRY(open_table(call, tables, "world", &world_layout, &rows));
    if (rows.table.count != 1)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the table \"world\" has %u rows, not one", rows.table.count);
    return read_row(call, &rows, 0, draft);
}

static cairn_status make_rows(const Call *call, const SavedTables *tables, cairn_world *draft, const Table *table)
{
    SavedTable saved;
    TRY(find_table(call, tables, table->saved_in, &saved));
    TRY(check_row_size(call, &saved, table->stride));
    if ((table_is_of_bodies(table) && saved.count > MAX_BODIES) ||
        (table->pages == PAGES_JOINTS && saved.count > MAX_JOINTS))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the table \"%s\" cannot have %u rows", table->saved_in,
                         saved.count);
    return table_fill_with_zeros(table, draft, saved.count) ? CAIRN_OK : call_out_of_memory(call);
}

// From the definition, so that a new field of it needs no line here.
static void set_body_defaults(cairn_world *draft)
{
    const cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    BodySetup setup = body_setup_of(draft, &def);
    setup.info.generation = 1;
    setup.info.mass = setup.mass.mass;
    setup.info.inertia = setup.mass.inertia;
    setup.dynamics.inertia_axes = setup.mass.axes;
    Bodies *bodies = &draft->simulation.bodies;
    for (uint32_t body = 0; body < bodies->slots; body++) {
        write_pose(bodies, body)->rotation = setup.rotation;
        write_node(bodies, body)->type = setup.type;
        *write_motion(bodies, body) = setup.motion;
        *write_dynamics(bodies, body) = setup.dynamics;
        *write_info(bodies, body) = setup.info;
    }
}

static void set_joint_defaults(Joints *joints)
{
    const JointFrame origin = {.rotation = QUAT_IDENTITY};
    const JointSpec spec = {.break_force = UNLIMITED, .break_torque = UNLIMITED, .frames = {origin, origin}};
    for (uint32_t id = 0; id < joints->slots.count; id++)
        *write_joint(joints, id).joint = (Joint){.generation = 1, .bodies = {NONE, NONE}, .spec = spec};
}

static cairn_status read_rows(const Call *call, const SavedTables *tables, cairn_world *draft, const Table *table)
{
    RowReader rows;
    TRY(open_table(call, tables, table->saved_in, table->layout, &rows));
    for (uint32_t row = 0; rows.copy_count && row < rows.table.count; row++)
        TRY(read_row(call, &rows, row, table_row(table, draft, row)));
    return CAIRN_OK;
}

static cairn_status read_definitions(const Call *call, const SavedTable *table, Name type_name, Joints *joints)
{
    uint32_t type = CONSTRAINT_CONTACT + 1;
    while (type < CONSTRAINT_TYPES && !name_is(type_name, constraint_types[type]->name))
        type++;
    if (type == CONSTRAINT_TYPES)
        return call_fail(call, CAIRN_ERROR_UNSUPPORTED, "this library has no joints of the type \"%.*s\"",
                         type_name.length, type_name.text);
    RowReader slots, definitions;
    TRY(open_rows(call, table, &joint_slot_layout, &slots));
    TRY(open_rows(call, table, constraint_types[type]->definition, &definitions));
    for (uint32_t row = 0; row < table->count; row++) {
        uint32_t id = NONE;
        TRY(read_row(call, &slots, row, &id));
        REQUIRE_OF_ROW(joint_is_live(joints, id) && joints->slots.items[id].spec.type == CONSTRAINT_CONTACT,
                       constraint_types[type]->name, row, "its joint does not exist, or has two definitions");
        JointSpec *spec = &write_joint(joints, id).joint->spec;
        spec->type = type;
        if (constraint_types[type]->set_defaults)
            constraint_types[type]->set_defaults(spec);
        TRY(read_row(call, &definitions, row, spec->definition));
    }
    return CAIRN_OK;
}

static cairn_status read_joint_types(const Call *call, const SavedTables *tables, Joints *joints)
{
    const uint8_t prefix = sizeof JOINT_TABLE_PREFIX - 1;
    Reader reader = tables->bytes;
    SavedTable table;
    for (uint32_t i = 0; i < tables->count && read_table(&reader, &table); i++)
        if (table.name.length >= prefix && name_is((Name){table.name.text, prefix}, JOINT_TABLE_PREFIX))
            TRY(read_definitions(call, &table, (Name){table.name.text + prefix, (uint8_t)(table.name.length - prefix)},
                                 joints));
    for (uint32_t id = 0; id < joints->slots.count; id++)
        REQUIRE_OF_ROW(!joint_is_live(joints, id) || joints->slots.items[id].spec.type != CONSTRAINT_CONTACT, "joints",
                       id, "it has no definition");
    return CAIRN_OK;
}

static cairn_status attach_shapes(const Call *call, ShapeTable *shapes, Bodies *bodies)
{
    for (uint32_t body = 0; body < bodies->slots; body++) {
        const uint32_t shape = bodies->infos[body].shape;
        if (shape == NONE)
            continue;
        REQUIRE_OF_ROW(shape < shapes->slots.count && shapes->slots.items[shape].geometry, "bodies", body,
                       "its shape does not exist");
        write_pose(bodies, body)->geometry = shapes->slots.items[shape].geometry;
        shape_table_retain(shapes, shape);
    }
    return CAIRN_OK;
}

static cairn_status attach_edits(const Call *call, cairn_world *draft)
{
    Edits *edits = &draft->edits;
    if (!edits_index_all(edits, &draft->heap))
        return call_out_of_memory(call);
    for (uint32_t slot = 0; slot < edits->records.count; slot++)
        edits->links.items[slot].is_waiting = edits->records.items[slot].stamp != 0;
    TRY(validate_edits(&(Validator){.call = call, .world = draft}, false));
    for (uint32_t slot = 0; slot < edits->records.count; slot++) {
        const Edit *edit = &edits->records.items[slot];
        if (edit->shape != NONE)
            shape_table_retain(&draft->shapes, edit->shape);
        if (edit->body == NONE || edit->key != EDIT_HEAD || edit->stamp)
            continue;
        if (!edits_promise_block(edits, &draft->heap,
                                 copy_bytes(draft->shapes.slots.items[edit->shape].geometry, &edit->head)))
            return call_out_of_memory(call);
        copy_build(draft, slot);
        body_attach_edits(draft, edit->body);
    }
    return CAIRN_OK;
}

static cairn_status read_category_names(const Call *call, const SavedTables *tables, uint64_t *names)
{
    RowReader rows;
    TRY(open_table(call, tables, "category names", &saved_category_layout, &rows));
    for (uint32_t row = 0; row < rows.table.count; row++) {
        SavedCategory saved = {.bit = NONE};
        TRY(read_row(call, &rows, row, &saved));
        REQUIRE_OF_ROW(saved.bit < CATEGORY_BITS, "category names", row, "a category has no such bit");
        names[saved.bit] = saved.name_hash;
    }
    return CAIRN_OK;
}

cairn_status read_lasting_tables(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    const Table *const end = state_tables + state_table_count;
    for (const Table *table = state_tables; table < end; table++)
        if (table->saved_in)
            TRY(make_rows(call, tables, draft, table));
    set_body_defaults(draft);
    set_joint_defaults(&draft->simulation.graph.joints);
    for (uint32_t i = 0; i < draft->hits.count; i++)
        draft->hits.items[i].triangle_a = draft->hits.items[i].triangle_b = NONE;
    for (const Table *table = state_tables; table < end; table++)
        if (table->saved_in)
            TRY(read_rows(call, tables, draft, table));
    TRY(read_joint_types(call, tables, &draft->simulation.graph.joints));
    TRY(read_category_names(call, tables, draft->category_names));
    TRY(attach_shapes(call, &draft->shapes, &draft->simulation.bodies));
    TRY(attach_structure_shapes(call, draft));
    return attach_edits(call, draft);
}
