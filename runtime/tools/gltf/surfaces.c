// Physics materials and collision filters.
#include "runtime/tools/gltf/load.h"

typedef struct KnownFilter {
    cairn_filter filter;
    bool known;
} KnownFilter;

static cairn_combine read_combine(Reader *reader, const Family *family, const json_t *material, const char *key)
{
    const uint32_t choice = gltf_choice(reader, material, key, "average|minimum|maximum|multiply");
    if (choice != NONE)
        return (cairn_combine)choice;
    return material && family->omi ? CAIRN_COMBINE_AVERAGE : CAIRN_COMBINE_DEFAULT;
}

cairn_material gltf_read_material(Load *load, const Family *family, const json_t *collider)
{
    Reader *reader = load->reader;
    cairn_material material = cairn_material_defaults();
    material.id = gltf_has_index(family, collider, "physicsMaterial")
                      ? gltf_index(reader, collider, "physicsMaterial", family->materials, "physics materials")
                      : NONE;
    const json_t *json = gltf_object_at(reader, family->materials, material.id);
    material.friction = (float)gltf_not_negative(reader, json, "dynamicFriction", 0.6);
    material.static_friction = (float)gltf_not_negative(reader, json, "staticFriction", 0.6);
    material.restitution = (float)gltf_not_negative(reader, json, "restitution", 0);
    material.friction_combine = read_combine(reader, family, json, "frictionCombine");
    material.restitution_combine = read_combine(reader, family, json, "restitutionCombine");
    if (material.restitution > 1)
        gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, json, "restitution", "is %g; above 1 a bounce would gain energy",
                  (double)material.restitution);
    return material;
}

// To the world, the empty name is that of the bits that have none.
static const char *system_name(const json_t *name)
{
    return json_string_length(name) ? json_string_value(name) : "(no name)";
}

// A system keeps the bits that the world has for its name. A new one takes the lowest bit that has no name.
static uint64_t system_bits(Load *load, const json_t *name)
{
    const char *text = system_name(name);
    uint64_t named = 0, unnamed = 0;
    const cairn_status status = cairn_world_get_categories(load->world, text, &named);
    if (status != CAIRN_OK)
        return gltf_fail(load->reader, status, name, NULL, "%s", cairn_world_error(load->world));
    if (named)
        return named;
    cairn_world_get_categories(load->world, "", &unnamed);
    if (!unnamed)
        return gltf_fail(load->reader, CAIRN_ERROR_OUT_OF_RANGE, name, NULL,
                         "\"%.64s\" is one more collision system than the 64 that a world can tell apart", text);
    const uint64_t bit = unnamed & (0 - unnamed);
    cairn_world_name_categories(load->world, bit, text);
    load->new_categories |= bit;
    return bit;
}

static uint64_t system_mask(Load *load, const json_t *names)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        if (!json_is_string(name))
            return gltf_invalid(load->reader, names, NULL, "must be an array of strings");
        mask |= system_bits(load, name);
    }
    return mask;
}

// To OMI an empty list is none.
static const json_t *read_systems(Reader *reader, const Family *family, const json_t *filter, const char *key)
{
    const json_t *names = gltf_array(reader, filter, key);
    return family->omi && json_array_size(names) == 0 ? NULL : names;
}

// A collider in no system is in all of them, so that every allow list admits it.
static cairn_filter parse_filter(Load *load, const Family *family, const json_t *json)
{
    Reader *reader = load->reader;
    const json_t *allowed = read_systems(reader, family, json, "collideWithSystems");
    const json_t *denied = read_systems(reader, family, json, "notCollideWithSystems");
    if (allowed && denied)
        gltf_invalid(reader, json, NULL, "has both collideWithSystems and notCollideWithSystems");
    const uint64_t member = system_mask(load, gltf_array(reader, json, "collisionSystems"));
    const uint64_t mask = allowed ? system_mask(load, allowed) : ~system_mask(load, denied);
    return (cairn_filter){.category = member ? member : UINT64_MAX, .mask = mask};
}

cairn_filter gltf_read_filter(Load *load, Family *family, const json_t *collider)
{
    Reader *reader = load->reader;
    const uint32_t index = gltf_has_index(family, collider, "collisionFilter")
                               ? gltf_index(reader, collider, "collisionFilter", family->filters, "collision filters")
                               : NONE;
    if (index != NONE && !family->known_filters)
        family->known_filters = gltf_allocate(reader, json_array_size(family->filters), sizeof *family->known_filters);
    if (index == NONE || !family->known_filters)
        return parse_filter(load, family, NULL);
    KnownFilter *entry = &family->known_filters[index];
    if (!entry->known)
        *entry = (KnownFilter){parse_filter(load, family, gltf_object_at(reader, family->filters, index)), true};
    return entry->filter;
}
