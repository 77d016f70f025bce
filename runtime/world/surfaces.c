#include "runtime/world/surfaces.h"

#include "runtime/world/convert.h"
#include "runtime/world/number_rules.h"

#define MAX_COEFFICIENT 1e6f // so that the product of two, times an impulse, stays finite

cairn_material cairn_material_defaults(void)
{
    return (cairn_material){
        .friction = 0.6f, .friction_combine = CAIRN_COMBINE_DEFAULT, .restitution_combine = CAIRN_COMBINE_DEFAULT};
}

cairn_filter cairn_filter_defaults(void)
{
    return (cairn_filter){.category = 1, .mask = UINT64_MAX};
}

const char *material_error(const cairn_material *material, cairn_status *status)
{
    const cairn_vec3 velocity = material->surface_velocity;
    const char *const too_fast = "surface_velocity must be within CAIRN_MAX_SPEED";
    const NumberRule rules[] = {
        {material->friction, 0, MAX_COEFFICIENT, "friction must be from 0 to 1e6"},
        {material->static_friction, 0, MAX_COEFFICIENT, "static_friction must be from 0 to 1e6"},
        {material->restitution, 0, 1, "restitution must be from 0 to 1"},
        {material->rolling_resistance, 0, MAX_COEFFICIENT, "rolling_resistance must be from 0 to 1e6"},
        {velocity.x, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED, too_fast},
        {velocity.y, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED, too_fast},
        {velocity.z, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED, too_fast},
    };
    const char *error = broken_rule(rules, sizeof rules / sizeof *rules, status);
    if (error)
        return error;
    *status = CAIRN_ERROR_OUT_OF_RANGE;
    if ((uint32_t)material->friction_combine > CAIRN_COMBINE_DEFAULT)
        return "friction_combine is not a cairn_combine";
    if ((uint32_t)material->restitution_combine > CAIRN_COMBINE_DEFAULT)
        return "restitution_combine is not a cairn_combine";
    *status = CAIRN_OK;
    return NULL;
}

Material material_from_api(const cairn_material *material)
{
    return (Material){.friction = material->friction,
                      .static_friction = material->static_friction,
                      .restitution = material->restitution,
                      .rolling_resistance = material->rolling_resistance,
                      .surface_velocity = vec_from_api(material->surface_velocity),
                      .friction_combine = material->friction_combine,
                      .restitution_combine = material->restitution_combine,
                      .id = material->id};
}

cairn_material material_to_api(const Material *material)
{
    return (cairn_material){.friction = material->friction,
                            .static_friction = material->static_friction,
                            .restitution = material->restitution,
                            .rolling_resistance = material->rolling_resistance,
                            .surface_velocity = vec_to_api(material->surface_velocity),
                            .friction_combine = (cairn_combine)material->friction_combine,
                            .restitution_combine = (cairn_combine)material->restitution_combine,
                            .id = material->id};
}

Filter filter_from_api(const cairn_filter *filter)
{
    return (Filter){.category = filter->category, .mask = filter->mask, .group = filter->group};
}

cairn_filter filter_to_api(const Filter *filter)
{
    return (cairn_filter){.category = filter->category, .mask = filter->mask, .group = filter->group};
}
