#include "runtime/record/forms.h"

#include "runtime/state/saved/named_tables.h"

static cairn_character *characters_with_answers(const Arguments *in)
{
    cairn_character *characters = in->values[0];
    for (uint32_t i = 0; i < in->counts[0]; i++) {
        characters[i].accept = answers_accept;
        characters[i].context = &in->askers[i];
    }
    return characters;
}

static const cairn_settings *with_own_work_settings(const Arguments *in, cairn_settings *settings)
{
    *settings = in->world->settings;
    copy_fields(&settings_value.layout, ROLE_LASTING, settings, in->values[0]);
    return settings;
}

// Null if a damaged recording has too few.
static const void *values_of_region(const Arguments *in)
{
    const cairn_region *region = in->values[1];
    return (uint64_t)region->count_x * region->count_z == in->count ? in->values[2] : NULL;
}

// Each line has a public function, what a replay passes it, and its parameters. The function gives CALL_WITH() a
// pointer for each parameter.
// clang-format off
#define ONE(label, value_type) {.name = (label), .type = &(value_type)}
#define MANY(label, value_type) {.name = (label), .type = &(value_type), .is_array = true}
#define BODY ONE("body", body_value)
#define JOINT ONE("joint", joint_value)
#define INDEX_RUN ONE("first_index", u32_value), ONE("count", u32_value)
#define DT ONE("dt", float_value)

#define WORLD in->world
#define AT(index) in->values[index]
#define AS(Type, index) *(const Type *)in->values[index] // NOLINT(bugprone-macro-parentheses)
#define ITS_BODY WORLD, AS(cairn_body, 0)
#define HITS in->hits, in->hit_room, &(uint32_t){0}
#define ROOM (void *)in->hits // for a result of up to sizeof(cairn_hit) for each item

#define RECORDED_CALLS(X) \
    X(cairn_world_set_settings, (WORLD, with_own_work_settings(in, &(cairn_settings){0})), \
      ONE("settings", settings_value)) \
    X(cairn_world_set_contact_editor, (WORLD, WORLD->editor, WORLD->editor_context), ONE("editor", bool_value)) \
    X(cairn_shape_destroy, (WORLD, AS(cairn_shape, 0)), ONE("shape", shape_value)) \
    X(cairn_body_create, (WORLD, AT(0), NULL), ONE("def", body_def_value)) \
    X(cairn_bodies_create, (WORLD, AT(0), in->count, ROOM), MANY("defs", body_def_value)) \
    X(cairn_world_remove_tile, (WORLD, AS(uint32_t, 0), AS(uint32_t, 1)), INDEX_RUN) \
    X(cairn_world_forget_edits, (WORLD, AS(uint32_t, 0), AS(uint32_t, 1)), INDEX_RUN) \
    X(cairn_world_reserve_level, (WORLD, AS(uint32_t, 0), AS(uint32_t, 1)), INDEX_RUN) \
    X(cairn_body_destroy, (ITS_BODY), BODY) \
    X(cairn_bodies_destroy, (WORLD, AT(0), in->count), MANY("bodies", body_value)) \
    X(cairn_body_set_pose, (ITS_BODY, AS(cairn_position, 1), AS(cairn_quat, 2)), \
      BODY, ONE("position", position_value), ONE("rotation", quat_value)) \
    X(cairn_body_set_target, (ITS_BODY, AS(cairn_position, 1), AS(cairn_quat, 2)), \
      BODY, ONE("position", position_value), ONE("rotation", quat_value)) \
    X(cairn_body_set_velocity, (ITS_BODY, AS(cairn_vec3, 1), AS(cairn_vec3, 2)), \
      BODY, ONE("velocity", vec3_value), ONE("angular_velocity", vec3_value)) \
    X(cairn_body_set_type, (ITS_BODY, AS(cairn_body_type, 1)), BODY, ONE("type", u32_value)) \
    X(cairn_body_set_shape, (ITS_BODY, AS(cairn_shape, 1)), BODY, ONE("shape", shape_value)) \
    X(cairn_body_set_mass, (ITS_BODY, AT(1)), BODY, ONE("mass", mass_value)) \
    X(cairn_body_set_mass_from_shape, (ITS_BODY, AS(float, 1)), BODY, ONE("density", float_value)) \
    X(cairn_body_set_heights, (ITS_BODY, AS(cairn_region, 1), values_of_region(in)), \
      BODY, ONE("samples", region_value), MANY("heights", float_value)) \
    X(cairn_body_set_cells, (ITS_BODY, AS(cairn_region, 1), values_of_region(in)), \
      BODY, ONE("cells", region_value), MANY("materials", u16_value)) \
    X(cairn_body_add_part, (ITS_BODY, AT(1), NULL), BODY, ONE("part", part_value)) \
    X(cairn_body_remove_part, (ITS_BODY, AS(uint32_t, 1)), BODY, ONE("id", u32_value)) \
    X(cairn_body_move_part, (ITS_BODY, AS(uint32_t, 1), AS(cairn_vec3, 2), AS(cairn_quat, 3)), \
      BODY, ONE("id", u32_value), ONE("position", vec3_value), ONE("rotation", quat_value)) \
    X(cairn_body_enable_part, (ITS_BODY, AS(uint32_t, 1), AS(bool, 2)), \
      BODY, ONE("id", u32_value), ONE("enabled", bool_value)) \
    X(cairn_body_set_material, (ITS_BODY, AT(1)), BODY, ONE("material", material_value)) \
    X(cairn_body_set_filter, (ITS_BODY, AT(1)), BODY, ONE("filter", filter_value)) \
    X(cairn_body_set_gravity_factor, (ITS_BODY, AS(float, 1)), BODY, ONE("factor", float_value)) \
    X(cairn_body_set_damping, (ITS_BODY, AS(float, 1), AS(float, 2)), \
      BODY, ONE("linear", float_value), ONE("angular", float_value)) \
    X(cairn_body_set_user_data, (ITS_BODY, AS(uint64_t, 1)), BODY, ONE("user_data", u64_value)) \
    X(cairn_body_set_flags, (ITS_BODY, AS(uint32_t, 1), AS(bool, 2)), \
      BODY, ONE("flags", u32_value), ONE("on", bool_value)) \
    X(cairn_body_set_asleep, (ITS_BODY, AS(bool, 1)), BODY, ONE("asleep", bool_value)) \
    X(cairn_body_ignore, (ITS_BODY, AS(cairn_body, 1), AS(bool, 2)), \
      ONE("a", body_value), ONE("b", body_value), ONE("ignore", bool_value)) \
    X(cairn_body_apply_force, (ITS_BODY, AS(cairn_vec3, 1), AS(cairn_vec3, 2)), \
      BODY, ONE("force", vec3_value), ONE("torque", vec3_value)) \
    X(cairn_body_apply_force_at, (ITS_BODY, AS(cairn_vec3, 1), AS(cairn_position, 2)), \
      BODY, ONE("force", vec3_value), ONE("point", position_value)) \
    X(cairn_body_apply_impulse, (ITS_BODY, AS(cairn_vec3, 1), AS(cairn_vec3, 2)), \
      BODY, ONE("impulse", vec3_value), ONE("angular_impulse", vec3_value)) \
    X(cairn_body_apply_impulse_at, (ITS_BODY, AS(cairn_vec3, 1), AS(cairn_position, 2)), \
      BODY, ONE("impulse", vec3_value), ONE("point", position_value)) \
    X(cairn_joint_create, (WORLD, AT(0), NULL), ONE("def", joint_def_value)) \
    X(cairn_joint_destroy, (WORLD, AS(cairn_joint, 0)), JOINT) \
    X(cairn_joint_set_def, (WORLD, AS(cairn_joint, 0), AT(1)), JOINT, ONE("def", joint_def_value)) \
    X(cairn_joint_set_target, (WORLD, AS(cairn_joint, 0), AS(cairn_position, 1)), \
      JOINT, ONE("target", position_value)) \
    X(cairn_coupling_create, (WORLD, AT(0), NULL), ONE("def", coupling_def_value)) \
    X(cairn_coupling_set_def, (WORLD, AS(cairn_joint, 0), AT(1)), JOINT, ONE("def", coupling_def_value)) \
    X(cairn_path_joint_create, (WORLD, AT(0), AT(1), NULL), \
      ONE("def", path_joint_def_value), ONE("path", spline_value)) \
    X(cairn_path_joint_set_def, (WORLD, AS(cairn_joint, 0), AT(1)), JOINT, ONE("def", path_joint_def_value)) \
    X(cairn_ragdoll_set_pose, (WORLD, AT(0), in->count, AT(1), AT(2), AS(float, 3)), \
      MANY("limbs", limb_value), MANY("poses", pose_value), MANY("earlier_poses", pose_value), DT) \
    X(cairn_ragdoll_drive, (WORLD, AT(0), in->count, AT(1), AT(2), AS(float, 3)), \
      MANY("limbs", limb_value), MANY("poses", pose_value), MANY("strengths", float_value), DT) \
    X(cairn_structure_create, (WORLD, AT(0), NULL), ONE("def", structure_def_value)) \
    X(cairn_structure_destroy, (WORLD, AS(cairn_structure, 0)), ONE("structure", structure_value)) \
    X(cairn_structure_damage_bonds, (WORLD, AS(cairn_structure, 0), AT(1), in->count, AS(float, 2)), \
      ONE("structure", structure_value), MANY("bonds", u32_value), ONE("damage", float_value)) \
    X(cairn_world_damage, (WORLD, AS(cairn_position, 0), AS(float, 1), AS(float, 2), AS(float, 3)), \
      ONE("center", position_value), ONE("radius", float_value), ONE("damage", float_value), \
      ONE("edge_damage", float_value)) \
    X(cairn_world_explode, (WORLD, AT(0), HITS), ONE("explosion", explosion_value)) \
    X(cairn_world_apply_buoyancy, (WORLD, AT(0), AS(float, 1), HITS), ONE("water", water_value), DT) \
    X(cairn_body_apply_buoyancy, (ITS_BODY, AT(1), AS(float, 2), NULL), BODY, ONE("water", water_value), DT) \
    X(cairn_character_move, (WORLD, characters_with_answers(in), AS(cairn_vec3, 1), AS(float, 2), AS(float, 3)), \
      ONE("character", character_value), ONE("walk", vec3_value), ONE("jump_speed", float_value), DT) \
    X(cairn_characters_move, (WORLD, characters_with_answers(in), AT(1), in->count, AS(float, 2)), \
      MANY("characters", character_value), MANY("inputs", character_input_value), DT) \
    X(cairn_character_teleport, (WORLD, characters_with_answers(in), AS(cairn_position, 1)), \
      ONE("character", character_value), ONE("position", position_value)) \
    X(cairn_character_set_shape, (WORLD, characters_with_answers(in), AS(cairn_shape, 1), &(bool){false}), \
      ONE("character", character_value), ONE("shape", shape_value)) \
    X(cairn_vehicle_update, (WORLD, AT(0), AS(float, 1)), ONE("vehicle", vehicle_value), DT) \
    X(cairn_vehicles_update, (WORLD, AT(0), in->count, AS(float, 1)), MANY("vehicles", vehicle_value), DT)

#define DEFINE_PLAYER(function, passed, ...) \
    static cairn_status play_##function(const Arguments *in) { return function passed; }
#define LIST_FORM(function, passed, ...) {#function, play_##function, {__VA_ARGS__}},

RECORDED_CALLS(DEFINE_PLAYER)

const Form forms[] = {
    RECORDED_CALLS(LIST_FORM)
    {"cairn_world_add_tile", play_cairn_bodies_create, {MANY("defs", body_def_value)}}, // the tile's bodies
};
// clang-format on

const uint32_t form_count = sizeof forms / sizeof *forms;

const Form *find_form(Name name)
{
    for (const Form *form = forms; form < forms + form_count; form++)
        if (name_is(name, form->name))
            return form;
    return NULL;
}
