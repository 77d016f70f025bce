// Reading and changing the parts of a body's compound.
#include "runtime/api/body_def.h"
#include "runtime/api/command.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/structure_checks.h"
#include "runtime/edits/parts.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

typedef struct PartEdit {
    cairn_body body;
    uint32_t id;
    PartState state;
    cairn_vec3 position;
    cairn_quat rotation;
    const cairn_part *part;
    uint32_t *new_id;
} PartEdit;

static const Part *part_of(const cairn_world *world, cairn_body body, uint32_t id)
{
    return &compound_parts(as_compound(world->simulation.bodies.poses[body.index].geometry))[id];
}

static cairn_status check_has_parts(const Call *call, cairn_body body)
{
    TRY(check_body(call, "body", body));
    const Geometry *geometry = call->world->simulation.bodies.poses[body.index].geometry;
    return geometry && geometry_has_parts(geometry)
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "the shape of body %u is not a compound", body.index);
}

// Of a body that is to be edited.
static cairn_status check_compound_body(const Call *call, cairn_body body)
{
    TRY(check_has_parts(call, body));
    return check_not_a_piece(call, body, "parts");
}

static cairn_status check_id(const Call *call, cairn_body body, uint32_t id)
{
    return body_part_state(call->world, body.index, id) != PART_GONE
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "body %u has no part %u", body.index, id);
}

static cairn_status check_suits_body(const Call *call, cairn_body body, const Geometry *geometry)
{
    return check_geometry_for(call, geometry, (cairn_body_type)call->world->simulation.bodies.nodes[body.index].type);
}

static cairn_status check_addition(Call *call, const void *arguments)
{
    const PartEdit *edit = arguments;
    TRY(check_compound_body(call, edit->body));
    TRY(check_pointer(call, "part", edit->part));
    TRY(check_shape(call, "shape", edit->part->shape));
    const Geometry *geometry = geometry_of_shape(call->world, edit->part->shape);
    TRY(check_part(call, edit->part, geometry));
    const EditHead head = head_of_body(call->world, edit->body.index);
    const uint32_t count = geometry_leaves(geometry);
    if ((count > 1 || !head.vacancies) && count > MAX_SHAPE_PARTS - head.id_count)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "body %u has run out of its %u ids for parts",
                         edit->body.index, MAX_SHAPE_PARTS);
    return check_suits_body(call, edit->body, geometry);
}

static cairn_status plan_addition(const Call *call, cairn_world *world, void *arguments)
{
    const PartEdit *edit = arguments;
    const uint32_t count = geometry_leaves(geometry_of_shape(world, edit->part->shape));
    return plan_part_addition(world, edit->body.index, count) ? CAIRN_OK : call_out_of_memory(call);
}

static void add_part(cairn_world *world, void *arguments)
{
    const PartEdit *edit = arguments;
    const Part part = part_from_api(edit->part, geometry_of_shape(world, edit->part->shape));
    const uint32_t id = body_add_part(world, edit->body.index, &part, edit->part->shape.index);
    if (edit->new_id)
        *edit->new_id = id;
}

cairn_status cairn_body_add_part(cairn_world *world, cairn_body body, const cairn_part *part, uint32_t *id)
{
    static const Command command = {.check = check_addition, .prepare = plan_addition, .apply = add_part};
    return submit_call(world, CALL_WITH(&body, part), &command, &(PartEdit){body, .part = part, .new_id = id});
}

static cairn_status check_state(Call *call, const void *arguments)
{
    const PartEdit *edit = arguments;
    TRY(check_compound_body(call, edit->body));
    TRY(check_id(call, edit->body, edit->id));
    return edit->state == PART_ENABLED
               ? check_suits_body(call, edit->body, part_of(call->world, edit->body, edit->id)->geometry)
               : CAIRN_OK;
}

static cairn_status plan_state(const Call *call, cairn_world *world, void *arguments)
{
    return plan_part_state(world, ((const PartEdit *)arguments)->body.index) ? CAIRN_OK : call_out_of_memory(call);
}

static void set_state(cairn_world *world, void *arguments)
{
    const PartEdit *edit = arguments;
    body_set_part_state(world, edit->body.index, edit->id, edit->state);
}

static const Command state_command = {.check = check_state, .prepare = plan_state, .apply = set_state};

cairn_status cairn_body_remove_part(cairn_world *world, cairn_body body, uint32_t id)
{
    return submit_call(world, CALL_WITH(&body, &id), &state_command, &(PartEdit){body, id, .state = PART_GONE});
}

cairn_status cairn_body_enable_part(cairn_world *world, cairn_body body, uint32_t id, bool enabled)
{
    return submit_call(world, CALL_WITH(&body, &id, &enabled), &state_command,
                       &(PartEdit){body, id, .state = enabled ? PART_ENABLED : PART_DISABLED});
}

static cairn_status check_move(Call *call, const void *arguments)
{
    const PartEdit *edit = arguments;
    TRY(check_compound_body(call, edit->body));
    TRY(check_id(call, edit->body, edit->id));
    TRY(check_vec(call, "position", edit->position, MAX_SHAPE_SIZE));
    return check_rotation(call, "rotation", edit->rotation);
}

static cairn_status plan_move(const Call *call, cairn_world *world, void *arguments)
{
    return plan_part_move(world, ((const PartEdit *)arguments)->body.index) ? CAIRN_OK : call_out_of_memory(call);
}

static void move_part(cairn_world *world, void *arguments)
{
    const PartEdit *edit = arguments;
    body_move_part(world, edit->body.index, edit->id,
                   (Transform){vec_from_api(edit->position), quat_from_api(edit->rotation)});
}

cairn_status cairn_body_move_part(cairn_world *world, cairn_body body, uint32_t id, cairn_vec3 position,
                                  cairn_quat rotation)
{
    static const Command command = {.check = check_move, .prepare = plan_move, .apply = move_part};
    return submit_call(world, CALL_WITH(&body, &id, &position, &rotation), &command,
                       &(PartEdit){body, id, .position = position, .rotation = rotation});
}

cairn_status cairn_body_get_part(const cairn_world *world, cairn_body body, uint32_t id, cairn_part_info *info)
{
    BEGIN_CALL(world);
    TRY(check_has_parts(&call, body));
    TRY(check_id(&call, body, id));
    TRY(check_pointer(&call, "info", info));
    const BodyInfo *own = &world->simulation.bodies.infos[body.index];
    const Part *part = part_of(world, body, id);
    *info = (cairn_part_info){.shape = shape_handle(world, body_part_shape(world, body.index, id)),
                              .position = vec_to_api(part->pose.position),
                              .rotation = quat_to_api(part->pose.rotation),
                              .material = material_to_api(part->has_material ? &part->material : &own->material),
                              .filter = filter_to_api(part_filter(part, &own->filter)),
                              .user_data = part->user_data,
                              .density = part->density,
                              .sensor = part->sensor,
                              .enabled = body_part_state(world, body.index, id) == PART_ENABLED};
    return CAIRN_OK;
}

// Returns their count. `ids` may be null.
static uint32_t list_ids(const cairn_world *world, uint32_t body, uint32_t *ids)
{
    const EditHead head = head_of_body(world, body);
    uint32_t count = 0;
    for (uint32_t first = 0; first < head.id_count; first += SPAN_PARTS) {
        const Edit *span = edits_get(&world->edits, body, edit_key(EDIT_SPAN, first / SPAN_PARTS));
        for (uint32_t i = 0; (span || !head.is_piece) && i < min_u32(SPAN_PARTS, head.id_count - first); i++) {
            if (span && span->states[i] == PART_GONE)
                continue;
            if (ids)
                ids[count] = first + i;
            count++;
        }
    }
    return count;
}

cairn_status cairn_body_get_parts(const cairn_world *world, cairn_body body, uint32_t *ids, uint32_t capacity,
                                  uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_has_parts(&call, body));
    TRY(check_list(&call, ids, capacity, list_ids(world, body.index, NULL), count));
    list_ids(world, body.index, ids);
    return CAIRN_OK;
}
