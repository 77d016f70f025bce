#include "runtime/api/body_def.h"

#include "physics/shapes/compound.h"
#include "physics/tuning.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

#define MAX_FACTOR 1e6f // of gravity factors and damping rates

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
        .index = CAIRN_NONE,
    };
}

static MassData shapeless_mass(void)
{
    const float radius = SHAPELESS_RADIUS, volume = 4 * PI / 3 * radius * radius * radius;
    return (MassData){volume, vec_splat(0), vec_splat(0.4f * volume * radius * radius), QUAT_IDENTITY};
}

MassData mass_of_geometry(const Geometry *geometry, float density, float total)
{
    const bool by_parts = geometry && geometry_has_parts(geometry) &&
                          (as_compound(geometry)->has_densities || geometry->traits & SHAPE_EDITED);
    MassData mass = by_parts   ? compound_mass(as_compound(geometry), density)
                    : geometry ? geometry->unit_mass
                               : (MassData){0};
    const float factor = by_parts && mass.mass > 0 ? 1 : density;
    if (!(mass.mass > 0))
        mass = shapeless_mass();
    const Vec3 gyration = vec_scale(mass.inertia, 1 / mass.mass); // m^2
    mass.mass = total > 0 ? total : clamp_float(factor * mass.mass, 1e-9f, 1e15f);
    mass.inertia = vec_min(vec_max(vec_scale(gyration, mass.mass), vec_splat(1e-20f)), vec_splat(1e28f));
    return mass;
}

static MassData mass_of(const cairn_body_def *def, const Geometry *geometry)
{
    return def->mass_properties ? mass_from_api(def->mass_properties)
                                : mass_of_geometry(geometry, def->density, def->mass);
}

BodySetup body_setup_with(const cairn_body_def *def, const Geometry *geometry)
{
    return (BodySetup){
        .type = (BodyType)def->type,
        .geometry = geometry,
        .position = position_from_api(def->position),
        .rotation = quat_from_api(def->rotation),
        .mass = mass_of(def, geometry),
        .asleep = def->asleep,
        .motion = {.velocity = vec_from_api(def->velocity), .spin = vec_from_api(def->angular_velocity)},
        .dynamics = {.linear_damping = def->linear_damping,
                     .angular_damping = def->angular_damping,
                     .flags = def->flags},
        .info = {.shape = geometry ? def->shape.index : NONE,
                 .user_data = def->user_data,
                 .filter = filter_from_api(&def->filter),
                 .material = material_from_api(&def->material),
                 .gravity_factor = def->gravity_factor},
    };
}

BodySetup body_setup_of(const cairn_world *world, const cairn_body_def *def)
{
    BodySetup setup = body_setup_with(def, geometry_of_shape(world, def->shape));
    setup.asleep &= world->settings.sleep;
    return setup;
}

static cairn_body_info info_of(const cairn_world *world, const Bodies *bodies, uint32_t body)
{
    const BodyInfo *info = &bodies->infos[body];
    const BodyDynamics *dynamics = &bodies->dynamics[body];
    const MassData mass = {info->mass, bodies->poses[body].local_center, info->inertia, dynamics->inertia_axes};
    return (cairn_body_info){
        .type = (cairn_body_type)body_outward_type(bodies, body),
        .shape = shape_handle(world, info->shape),
        .mass = mass_to_api(&mass),
        .gravity_factor = info->gravity_factor,
        .linear_damping = dynamics->linear_damping,
        .angular_damping = dynamics->angular_damping,
        .material = material_to_api(&info->material),
        .filter = filter_to_api(&info->filter),
        .flags = dynamics->flags & BODY_CALLER_FLAGS,
        .user_data = info->user_data,
    };
}

cairn_status cairn_body_get_info(const cairn_world *world, cairn_body body, cairn_body_info *info)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "info", info));
    *info = info_of(world, &world->simulation.bodies, body.index);
    return CAIRN_OK;
}

static cairn_status check_positive_or_zero(const Call *call, const char *what, float value, float low, float high)
{
    return value == 0 ? CAIRN_OK : check_number(call, what, value, low, high);
}

cairn_status check_mass(const Call *call, const cairn_mass *mass)
{
    TRY(check_positive_or_zero(call, "mass", mass->mass, 1e-9f, 1e15f));
    TRY(check_vec(call, "the centre of mass", mass->center, 1e6f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.x, 1e-20f, 1e28f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.y, 1e-20f, 1e28f));
    TRY(check_positive_or_zero(call, "inertia", mass->inertia.z, 1e-20f, 1e28f));
    return check_rotation(call, "inertia_axes", mass->inertia_axes);
}

cairn_status check_density(const Call *call, float density)
{
    return check_number(call, "density", density, 1e-6f, 1e12f);
}

cairn_status check_material(const Call *call, const cairn_material *material)
{
    cairn_status status;
    const char *error = material_error(material, &status);
    return error ? call_fail(call, status, "material: %s", error) : CAIRN_OK;
}

cairn_status check_flags(const Call *call, uint32_t flags)
{
    return flags & ~(uint32_t)BODY_CALLER_FLAGS
               ? call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "flags has unknown bits: 0x%x", flags)
               : CAIRN_OK;
}

cairn_status check_gravity_factor(const Call *call, const char *what, float factor)
{
    return check_number(call, what, factor, -MAX_FACTOR, MAX_FACTOR);
}

cairn_status check_damping(const Call *call, const char *what, float rate)
{
    return check_number(call, what, rate, 0, MAX_FACTOR);
}

cairn_status check_shape_for(const Call *call, cairn_shape shape, cairn_body_type type)
{
    if (!is_null_shape(shape))
        TRY(check_shape(call, "shape", shape));
    if ((unsigned)type > CAIRN_BODY_DYNAMIC)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "type is no cairn_body_type");
    return check_geometry_for(call, geometry_of_shape(call->world, shape), type);
}

cairn_status check_geometry_for(const Call *call, const Geometry *geometry, cairn_body_type type)
{
    if (type == CAIRN_BODY_DYNAMIC && geometry && geometry->only_static)
        return call_fail(call, CAIRN_ERROR_INVALID, "a dynamic body cannot have a plane or a height field");
    return CAIRN_OK;
}

cairn_status check_level_type(const Call *call, uint32_t flags, cairn_body_type type)
{
    return flags & BODY_LEVEL && type != CAIRN_BODY_STATIC
               ? call_fail(call, CAIRN_ERROR_INVALID, "the type of a level body must be CAIRN_BODY_STATIC")
               : CAIRN_OK;
}

// The fields that cairn_body_def and cairn_body_info have in common, from either, but for the shape.
#define CHECK_PROPERTIES(call, body)                                                                                   \
    do {                                                                                                               \
        TRY(check_level_type(call, (body)->flags, (body)->type));                                                      \
        TRY(check_gravity_factor(call, "gravity_factor", (body)->gravity_factor));                                     \
        TRY(check_damping(call, "linear_damping", (body)->linear_damping));                                            \
        TRY(check_damping(call, "angular_damping", (body)->angular_damping));                                          \
        TRY(check_material(call, &(body)->material));                                                                  \
        TRY(check_flags(call, (body)->flags));                                                                         \
    } while (0)

cairn_status check_body_def(const Call *call, const cairn_body_def *def)
{
    TRY(check_shape_for(call, def->shape, def->type));
    return check_body_numbers(call, def);
}

cairn_status check_body_numbers(const Call *call, const cairn_body_def *def)
{
    CHECK_PROPERTIES(call, def);
    TRY(check_position(call, "position", def->position));
    TRY(check_rotation(call, "rotation", def->rotation));
    TRY(check_vec(call, "velocity", def->velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(call, "angular_velocity", def->angular_velocity, CAIRN_MAX_SPEED));
    TRY(check_density(call, def->density));
    TRY(check_positive_or_zero(call, "mass", def->mass, 1e-9f, 1e15f));
    if (def->mass_properties)
        TRY(check_mass(call, def->mass_properties));
    const bool moves = !vec_is_zero(vec_from_api(def->velocity)) || !vec_is_zero(vec_from_api(def->angular_velocity));
    if (moves && (def->type == CAIRN_BODY_STATIC || def->asleep))
        return call_fail(call, CAIRN_ERROR_INVALID, "a body that is static or asleep cannot have a velocity");
    return CAIRN_OK;
}

cairn_status check_stored_properties(const Call *call, const Bodies *bodies, uint32_t body)
{
    const cairn_body_info info = info_of(call->world, bodies, body);
    TRY(check_shape_for(call, info.shape, info.type));
    CHECK_PROPERTIES(call, &info);
    return check_geometry_for(call, call->world->simulation.bodies.poses[body].geometry, info.type);
}
