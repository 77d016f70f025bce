// Changing what a body is.
#include "physics/simulation/body_edits.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/sleep.h"
#include "physics/simulation/reshape.h"
#include "runtime/api/body_def.h"
#include "runtime/api/command.h"
#include "runtime/api/structure_checks.h"
#include "runtime/edits/copies.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

typedef struct BodyEdit {
    cairn_body body;
    union {
        cairn_body_type type;
        cairn_shape shape;
        const cairn_mass *mass;
        const cairn_material *material;
        const cairn_filter *filter;
        float factor, density, dampings[2];
        uint64_t user_data;
        uint32_t flags;
        cairn_body other;
    };
    bool on;
} BodyEdit;

static cairn_status check_set_type(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_not_a_piece(call, edit->body, "type"));
    TRY(check_level_type(call, body_flags(&call->world->simulation.bodies, edit->body.index), edit->type));
    const uint32_t shape = call->world->simulation.bodies.infos[edit->body.index].shape;
    TRY(check_shape_for(call, shape_handle(call->world, shape), edit->type));
    return check_geometry_for(call, call->world->simulation.bodies.poses[edit->body.index].geometry, edit->type);
}

static void set_type(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    body_set_type(&world->simulation, edit->body.index, (BodyType)edit->type);
}

cairn_status cairn_body_set_type(cairn_world *world, cairn_body body, cairn_body_type type)
{
    static const Command command = {.check = check_set_type, .apply = set_type};
    return submit_call(world, CALL_WITH(&body, &type), &command, &(BodyEdit){body, .type = type});
}

static cairn_status check_set_shape(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_not_a_piece(call, edit->body, "shape"));
    return check_shape_for(call, edit->shape,
                           (cairn_body_type)call->world->simulation.bodies.nodes[edit->body.index].type);
}

static bool is_height_field(const Geometry *geometry)
{
    return geometry && geometry->kind == GEOMETRY_HEIGHT_FIELD;
}

static cairn_status prepare_shape(const Call *call, cairn_world *world, void *arguments)
{
    const bool lifts = is_height_field(geometry_of_shape(world, ((const BodyEdit *)arguments)->shape));
    return !lifts || riders_reserve(&world->edits.riders, &world->heap, &world->simulation.bodies)
               ? CAIRN_OK
               : call_out_of_memory(call);
}

static bool fields_differ_under(const void *context, Bounds box)
{
    const Geometry *const *fields = context;
    return height_fields_differ_under(as_height_field(fields[0]), as_height_field(fields[1]), box);
}

// One height field in the place of another counts as an edit of where they differ.
static void replace_ground(cairn_world *world, uint32_t body, const Geometry *geometry, uint32_t shape)
{
    Simulation *simulation = &world->simulation;
    const Geometry *old = simulation->bodies.poses[body].geometry;
    const Bounds changed = is_height_field(old)
                               ? height_fields_difference(as_height_field(old), as_height_field(geometry))
                               : bounds_union(bounds_grow(old->core, old->rounding), geometry->core);
    find_riders(simulation, &world->edits.riders, body, changed);
    const Geometry *const fields[2] = {old, geometry};
    body_swap_geometry(simulation, body, geometry, shape,
                       &(Reshaping){changed, is_height_field(old) ? fields_differ_under : NULL, fields});
    lift_riders(simulation, &world->edits.riders, body, bounds_intersection(changed, geometry->core));
}

static void set_shape(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const Geometry *geometry = geometry_of_shape(world, edit->shape);
    const uint32_t old = world->simulation.bodies.infos[edit->body.index].shape;
    if (geometry)
        shape_table_retain(&world->shapes, edit->shape.index);
    if (old != NONE && is_height_field(geometry))
        replace_ground(world, edit->body.index, geometry, edit->shape.index);
    else
        body_set_geometry(&world->simulation, edit->body.index, geometry, geometry ? edit->shape.index : NONE);
    body_drop_edits(world, edit->body.index);
    if (old != NONE)
        shape_table_let_go(&world->shapes, &world->heap, old);
}

cairn_status cairn_body_set_shape(cairn_world *world, cairn_body body, cairn_shape shape)
{
    static const Command command = {.check = check_set_shape, .prepare = prepare_shape, .apply = set_shape};
    return submit_call(world, CALL_WITH(&body, &shape), &command, &(BodyEdit){body, .shape = shape});
}

static cairn_status check_set_mass(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_not_a_piece(call, edit->body, "mass"));
    TRY(check_pointer(call, "mass", edit->mass));
    return check_mass(call, edit->mass);
}

static void set_mass(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const MassData mass = mass_from_api(edit->mass);
    body_set_mass(&world->simulation, edit->body.index, &mass);
}

cairn_status cairn_body_set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass)
{
    static const Command command = {.check = check_set_mass, .apply = set_mass};
    return submit_call(world, CALL_WITH(&body, mass), &command, &(BodyEdit){body, .mass = mass});
}

static cairn_status check_mass_from_shape(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_not_a_piece(call, edit->body, "mass"));
    return check_density(call, edit->density);
}

static void set_mass_from_shape(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const MassData mass = mass_of_geometry(world->simulation.bodies.poses[edit->body.index].geometry, edit->density, 0);
    body_set_mass(&world->simulation, edit->body.index, &mass);
}

cairn_status cairn_body_set_mass_from_shape(cairn_world *world, cairn_body body, float density)
{
    static const Command command = {.check = check_mass_from_shape, .apply = set_mass_from_shape};
    return submit_call(world, CALL_WITH(&body, &density), &command, &(BodyEdit){body, .density = density});
}

static cairn_status check_set_material(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_pointer(call, "material", edit->material));
    return check_material(call, edit->material);
}

static void set_material(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const Material material = material_from_api(edit->material);
    body_set_material(&world->simulation, edit->body.index, &material);
}

cairn_status cairn_body_set_material(cairn_world *world, cairn_body body, const cairn_material *material)
{
    static const Command command = {.check = check_set_material, .apply = set_material};
    return submit_call(world, CALL_WITH(&body, material), &command, &(BodyEdit){body, .material = material});
}

static cairn_status check_set_filter(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    return check_pointer(call, "filter", edit->filter);
}

static void set_filter(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const Filter filter = filter_from_api(edit->filter);
    body_set_filter(&world->simulation, edit->body.index, &filter);
}

cairn_status cairn_body_set_filter(cairn_world *world, cairn_body body, const cairn_filter *filter)
{
    static const Command command = {.check = check_set_filter, .apply = set_filter};
    return submit_call(world, CALL_WITH(&body, filter), &command, &(BodyEdit){body, .filter = filter});
}

static cairn_status check_set_gravity_factor(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    return check_gravity_factor(call, "factor", edit->factor);
}

static void set_gravity_factor(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    body_set_gravity_factor(&world->simulation, edit->body.index, edit->factor);
}

cairn_status cairn_body_set_gravity_factor(cairn_world *world, cairn_body body, float factor)
{
    static const Command command = {.check = check_set_gravity_factor, .apply = set_gravity_factor};
    return submit_call(world, CALL_WITH(&body, &factor), &command, &(BodyEdit){body, .factor = factor});
}

static cairn_status check_set_damping(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    TRY(check_damping(call, "linear", edit->dampings[0]));
    return check_damping(call, "angular", edit->dampings[1]);
}

static void set_damping(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    body_set_damping(&world->simulation, edit->body.index, edit->dampings[0], edit->dampings[1]);
}

cairn_status cairn_body_set_damping(cairn_world *world, cairn_body body, float linear, float angular)
{
    static const Command command = {.check = check_set_damping, .apply = set_damping};
    return submit_call(world, CALL_WITH(&body, &linear, &angular), &command,
                       &(BodyEdit){body, .dampings = {linear, angular}});
}

static cairn_status check_set_user_data(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    return check_body(call, "body", edit->body);
}

static void set_user_data(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    write_info(&world->simulation.bodies, edit->body.index)->user_data = edit->user_data;
}

cairn_status cairn_body_set_user_data(cairn_world *world, cairn_body body, uint64_t user_data)
{
    static const Command command = {.check = check_set_user_data, .apply = set_user_data};
    return submit_call(world, CALL_WITH(&body, &user_data), &command, &(BodyEdit){body, .user_data = user_data});
}

static cairn_status check_set_flags(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    const bool is_level = body_flags(&call->world->simulation.bodies, edit->body.index) & BODY_LEVEL;
    if (edit->flags & BODY_LEVEL && edit->on != is_level)
        return call_fail(call, CAIRN_ERROR_INVALID, "CAIRN_BODY_LEVEL is given when a body is created, and stays");
    return check_flags(call, edit->flags);
}

static void set_flags(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    const uint32_t old = body_flags(&world->simulation.bodies, edit->body.index) & BODY_CALLER_FLAGS;
    body_set_flags(&world->simulation, edit->body.index, edit->on ? old | edit->flags : old & ~edit->flags);
}

cairn_status cairn_body_set_flags(cairn_world *world, cairn_body body, uint32_t flags, bool on)
{
    static const Command command = {.check = check_set_flags, .apply = set_flags};
    return submit_call(world, CALL_WITH(&body, &flags, &on), &command, &(BodyEdit){body, .flags = flags, .on = on});
}

static cairn_status check_set_asleep(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "body", edit->body));
    if (call->world->simulation.bodies.nodes[edit->body.index].island == NONE)
        return call_fail(call, CAIRN_ERROR_INVALID, "body %u is static or disabled, so it neither wakes nor sleeps",
                         edit->body.index);
    if (edit->on && !call->world->settings.sleep)
        return call_fail(call, CAIRN_ERROR_INVALID, "sleep is switched off in the world's settings");
    return CAIRN_OK;
}

static void set_asleep(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    (edit->on ? body_put_to_sleep : body_wake)(&world->simulation.graph, &world->simulation.bodies, edit->body.index);
}

cairn_status cairn_body_set_asleep(cairn_world *world, cairn_body body, bool asleep)
{
    static const Command command = {.check = check_set_asleep, .apply = set_asleep};
    return submit_call(world, CALL_WITH(&body, &asleep), &command, &(BodyEdit){body, .on = asleep});
}

static cairn_status check_ignore(Call *call, const void *arguments)
{
    const BodyEdit *edit = arguments;
    TRY(check_body(call, "a", edit->body));
    TRY(check_body(call, "b", edit->other));
    return edit->body.index == edit->other.index ? call_fail(call, CAIRN_ERROR_INVALID, "a and b are the same body")
                                                 : CAIRN_OK;
}

static cairn_status prepare_ignore(const Call *call, cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    Pairs *pairs = &world->simulation.graph.pairs;
    const bool adds =
        edit->on && !pair_is_ignored(pairs, &world->simulation.bodies, edit->body.index, edit->other.index);
    return ARRAY_RESERVE(&world->heap, pairs->ignored, pairs->ignored.count + adds) ? CAIRN_OK
                                                                                    : call_out_of_memory(call);
}

static void set_ignored(cairn_world *world, void *arguments)
{
    const BodyEdit *edit = arguments;
    bodies_set_ignored(&world->simulation.graph, &world->simulation.bodies, edit->body.index, edit->other.index,
                       edit->on);
}

cairn_status cairn_body_ignore(cairn_world *world, cairn_body a, cairn_body b, bool ignore)
{
    static const Command command = {.check = check_ignore, .prepare = prepare_ignore, .apply = set_ignored};
    return submit_call(world, CALL_WITH(&a, &b, &ignore), &command, &(BodyEdit){a, .other = b, .on = ignore});
}
