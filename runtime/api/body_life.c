// Creating, listing and destroying bodies.
#include "physics/simulation/body_life.h"
#include "runtime/api/body_checks.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

cairn_body_def cairn_body_defaults(cairn_shape shape)
{
    return (cairn_body_def){
        .type = CAIRN_BODY_DYNAMIC,
        .shape = shape,
        .rotation = {0, 0, 0, 1},
        .density = 1000,
        .gravity_factor = 1,
        .material = cairn_material_defaults(),
        .filter = cairn_filter_defaults(),
    };
}

static MassData unit_mass_of(const Geometry *geometry)
{
    if (geometry && geometry->unit_mass.mass > 0)
        return geometry->unit_mass;
    const float radius = 0.1f, volume = 4 * PI / 3 * radius * radius * radius;
    return (MassData){volume, vec_splat(0), vec_splat(0.4f * volume * radius * radius), QUAT_IDENTITY};
}

static MassData mass_of(const cairn_body_def *def, const Geometry *geometry)
{
    if (def->mass_properties)
        return mass_from_api(def->mass_properties);
    MassData mass = unit_mass_of(geometry);
    const Vec3 gyration = vec_scale(mass.inertia, 1 / mass.mass); // m^2
    mass.mass = def->mass > 0 ? def->mass : clamp_float(def->density * mass.mass, 1e-9f, 1e15f);
    mass.inertia = vec_min(vec_max(vec_scale(gyration, mass.mass), vec_splat(1e-20f)), vec_splat(1e28f));
    return mass;
}

static cairn_status check_def(const Call *call, const cairn_body_def *def)
{
    const Geometry *geometry;
    TRY(check_shape_for(call, def->shape, def->type, &geometry));
    TRY(check_position(call, "position", def->position));
    TRY(check_rotation(call, "rotation", def->rotation));
    TRY(check_vec(call, "velocity", def->velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(call, "angular_velocity", def->angular_velocity, CAIRN_MAX_SPEED));
    TRY(check_number(call, "density", def->density, 1e-6f, 1e12f));
    if (def->mass != 0)
        TRY(check_number(call, "mass", def->mass, 1e-9f, 1e15f));
    if (def->mass_properties)
        TRY(check_mass(call, def->mass_properties));
    TRY(check_number(call, "gravity_factor", def->gravity_factor, -MAX_FACTOR, MAX_FACTOR));
    TRY(check_number(call, "linear_damping", def->linear_damping, 0, MAX_FACTOR));
    TRY(check_number(call, "angular_damping", def->angular_damping, 0, MAX_FACTOR));
    TRY(check_material(call, &def->material));
    TRY(check_flags(call, def->flags));
    const bool moves = !vec_is_zero(vec_from_api(def->velocity)) || !vec_is_zero(vec_from_api(def->angular_velocity));
    if (moves && (def->type == CAIRN_BODY_STATIC || def->asleep))
        return call_fail(call, CAIRN_ERROR_INVALID, "a body that is static or asleep cannot have a velocity");
    return CAIRN_OK;
}

static cairn_body create(cairn_world *world, const cairn_body_def *def)
{
    const Geometry *geometry = geometry_of_shape(world, def->shape);
    const BodySetup setup = {
        .type = (BodyType)def->type,
        .geometry = geometry,
        .shape = geometry ? def->shape.index : NONE,
        .position = position_from_api(def->position),
        .rotation = quat_from_api(def->rotation),
        .velocity = vec_from_api(def->velocity),
        .spin = vec_from_api(def->angular_velocity),
        .mass = mass_of(def, geometry),
        .gravity_factor = def->gravity_factor,
        .linear_damping = def->linear_damping,
        .angular_damping = def->angular_damping,
        .material = material_from_api(&def->material),
        .filter = filter_from_api(&def->filter),
        .flags = def->flags,
        .asleep = def->asleep && world->settings.sleep,
        .user_data = def->user_data,
    };
    if (geometry)
        shape_table_retain(&world->shapes, def->shape.index);
    return body_handle(world, body_create(&world->space, &setup));
}

static cairn_status create_all(cairn_world *world, Call *call, const cairn_body_def *defs, uint32_t count,
                               cairn_body *bodies)
{
    if (count)
        TRY(check_pointer(call, "the definition", defs));
    if (count > MAX_BODIES - world->space.bodies.live)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u bodies", MAX_BODIES);
    for (uint32_t i = 0; i < count; i++) {
        call->item = count > 1 ? i : NONE;
        TRY(check_def(call, &defs[i]));
    }
    call->item = NONE;
    if (!space_reserve_bodies(&world->space, &world->heap, world->space.bodies.live + count))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < count; i++) {
        const cairn_body body = create(world, &defs[i]);
        if (bodies)
            bodies[i] = body;
    }
    return CAIRN_OK;
}

cairn_status cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_body *body)
{
    BEGIN_EDIT(world);
    return create_all(world, &call, def, 1, body);
}

cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count, cairn_body *bodies)
{
    BEGIN_EDIT(world);
    return create_all(world, &call, defs, count, bodies);
}

static void destroy(cairn_world *world, uint32_t body)
{
    const uint32_t shape = world->space.bodies.infos[body].shape;
    body_destroy(&world->space, body);
    if (shape != NONE)
        shape_table_release(&world->shapes, shape);
}

cairn_status cairn_body_destroy(cairn_world *world, cairn_body body)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    destroy(world, body.index);
    return CAIRN_OK;
}

cairn_status cairn_bodies_destroy(cairn_world *world, const cairn_body *bodies, uint32_t count)
{
    BEGIN_EDIT(world);
    if (count)
        TRY(check_pointer(&call, "bodies", bodies));
    uint32_t *first_mention = world->space.bodies.rows;
    for (call.item = 0; call.item < count; call.item++) {
        TRY(check_body(&call, "body", bodies[call.item]));
        first_mention[bodies[call.item].index] = NONE;
    }
    for (call.item = 0; call.item < count; call.item++) {
        uint32_t *mention = &first_mention[bodies[call.item].index];
        if (*mention != NONE)
            return call_fail(&call, CAIRN_ERROR_INVALID, "the body is also item %u", *mention);
        *mention = call.item;
    }
    for (uint32_t i = 0; i < count; i++)
        destroy(world, bodies[i].index);
    return CAIRN_OK;
}

bool cairn_body_exists(const cairn_world *world, cairn_body body)
{
    return world && body_handle_is_live(world, body);
}

cairn_status cairn_world_get_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_list(&call, bodies, capacity, world->space.bodies.live, count));
    for (uint32_t body = 0; body < world->space.bodies.slots; body++)
        if (body_is_live(&world->space.bodies, body))
            *bodies++ = body_handle(world, body);
    return CAIRN_OK;
}
