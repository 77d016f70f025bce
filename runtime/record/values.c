#include "runtime/record/values.h"

// A field has the name of its member, which a public struct keeps for good.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members.
#define NUMBER(Type, member) LASTING(#member, Type, member)
#define FLOATS(Type, member) LASTING_AS(#member, Type, member, FIELD_F32)
#define DOUBLES(Type, member) LASTING_AS(#member, Type, member, FIELD_F64)
#define RECORDS(Type, member, type) LASTING_RECORDS(#member, Type, member, type.layout)
#define LONE(Type, type) {.layout = {(const Field[]){{"", 0, sizeof(Type), type, ROLE_LASTING, NULL}}, 1, sizeof(Type)}}
#define POINTS_AT_ONE(owner, Type, member, type) {&owner, &type, #member, offsetof(Type, member), NONE, NULL}
#define POINTS_AT_MANY(owner, Type, member, type, count) \
    {&owner, &type, #member, offsetof(Type, member), offsetof(Type, count), NULL}
#define POINTS_AT_SOME(owner, Type, member, type, length) {&owner, &type, #member, offsetof(Type, member), NONE, length}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

const ValueType bool_value = LONE(bool, FIELD_BOOL);
const ValueType u8_value = LONE(uint8_t, FIELD_U8);
const ValueType u16_value = LONE(uint16_t, FIELD_U16);
const ValueType u32_value = LONE(uint32_t, FIELD_U32);
const ValueType u64_value = LONE(uint64_t, FIELD_U64);
const ValueType float_value = LONE(float, FIELD_F32);

static const Field vec3_members[] = {
    NUMBER(cairn_vec3, x),
    NUMBER(cairn_vec3, y),
    NUMBER(cairn_vec3, z),
};
const ValueType vec3_value = {.layout = LAYOUT(vec3_members, cairn_vec3)};

static const Field position_members[] = {
    NUMBER(cairn_position, x),
    NUMBER(cairn_position, y),
    NUMBER(cairn_position, z),
};
const ValueType position_value = {.layout = LAYOUT(position_members, cairn_position)};

static const Field quat_members[] = {
    NUMBER(cairn_quat, x),
    NUMBER(cairn_quat, y),
    NUMBER(cairn_quat, z),
    NUMBER(cairn_quat, w),
};
const ValueType quat_value = {.layout = LAYOUT(quat_members, cairn_quat)};

static const Field body_members[] = {
    NUMBER(cairn_body, index),
    NUMBER(cairn_body, stamp),
};
const ValueType body_value = {.layout = LAYOUT(body_members, cairn_body)};

static const Field shape_members[] = {
    NUMBER(cairn_shape, index),
    NUMBER(cairn_shape, stamp),
};
const ValueType shape_value = {.layout = LAYOUT(shape_members, cairn_shape)};

static const Field joint_members[] = {
    NUMBER(cairn_joint, index),
    NUMBER(cairn_joint, stamp),
};
const ValueType joint_value = {.layout = LAYOUT(joint_members, cairn_joint)};

static const Field material_members[] = {
    NUMBER(cairn_material, friction),
    NUMBER(cairn_material, static_friction),
    NUMBER(cairn_material, restitution),
    NUMBER(cairn_material, rolling_resistance),
    FLOATS(cairn_material, surface_velocity),
    NUMBER(cairn_material, friction_combine),
    NUMBER(cairn_material, restitution_combine),
    NUMBER(cairn_material, id),
};

static void default_material(void *value)
{
    *(cairn_material *)value = cairn_material_defaults();
}

const ValueType material_value = {LAYOUT(material_members, cairn_material), default_material};

static const Field filter_members[] = {
    NUMBER(cairn_filter, category),
    NUMBER(cairn_filter, mask),
    NUMBER(cairn_filter, group),
};
const ValueType filter_value = {.layout = LAYOUT(filter_members, cairn_filter)};

static const Field part_members[] = {
    RECORDS(cairn_part, shape, shape_value),
    FLOATS(cairn_part, position),
    FLOATS(cairn_part, rotation),
    UNSAVED(cairn_part, material),
    UNSAVED(cairn_part, filter),
    NUMBER(cairn_part, sensor),
    NUMBER(cairn_part, density),
    NUMBER(cairn_part, user_data),
};
const ValueType part_value = {.layout = LAYOUT(part_members, cairn_part)};

static const Field region_members[] = {
    NUMBER(cairn_region, x),
    NUMBER(cairn_region, z),
    NUMBER(cairn_region, count_x),
    NUMBER(cairn_region, count_z),
};
const ValueType region_value = {.layout = LAYOUT(region_members, cairn_region)};

static const Field mass_members[] = {
    NUMBER(cairn_mass, mass),
    FLOATS(cairn_mass, center),
    FLOATS(cairn_mass, inertia),
    FLOATS(cairn_mass, inertia_axes),
};
const ValueType mass_value = {.layout = LAYOUT(mass_members, cairn_mass)};

static const Field body_def_members[] = {
    NUMBER(cairn_body_def, type),
    RECORDS(cairn_body_def, shape, shape_value),
    DOUBLES(cairn_body_def, position),
    FLOATS(cairn_body_def, rotation),
    FLOATS(cairn_body_def, velocity),
    FLOATS(cairn_body_def, angular_velocity),
    NUMBER(cairn_body_def, density),
    NUMBER(cairn_body_def, mass),
    UNSAVED(cairn_body_def, mass_properties),
    NUMBER(cairn_body_def, gravity_factor),
    NUMBER(cairn_body_def, linear_damping),
    NUMBER(cairn_body_def, angular_damping),
    RECORDS(cairn_body_def, material, material_value),
    RECORDS(cairn_body_def, filter, filter_value),
    NUMBER(cairn_body_def, flags),
    NUMBER(cairn_body_def, asleep),
    NUMBER(cairn_body_def, user_data),
    NUMBER(cairn_body_def, index),
};

static void default_body_def(void *value)
{
    *(cairn_body_def *)value = cairn_body_defaults((cairn_shape){0, 0});
}

const ValueType body_def_value = {LAYOUT(body_def_members, cairn_body_def), default_body_def};

static const Field pose_members[] = {
    DOUBLES(cairn_pose, position),
    FLOATS(cairn_pose, rotation),
};
const ValueType pose_value = {.layout = LAYOUT(pose_members, cairn_pose)};

static const Field limit_members[] = {
    NUMBER(cairn_limit, min),       NUMBER(cairn_limit, max),     NUMBER(cairn_limit, soft),
    NUMBER(cairn_limit, stiffness), NUMBER(cairn_limit, damping),
};
static const ValueType limit_value = {.layout = LAYOUT(limit_members, cairn_limit)};

static const Field motor_members[] = {
    NUMBER(cairn_motor, mode),      NUMBER(cairn_motor, position), NUMBER(cairn_motor, velocity),
    NUMBER(cairn_motor, stiffness), NUMBER(cairn_motor, damping),  NUMBER(cairn_motor, max_force),
};
static const ValueType motor_value = {.layout = LAYOUT(motor_members, cairn_motor)};

static const Field joint_def_members[] = {
    RECORDS(cairn_joint_def, body_a, body_value),
    RECORDS(cairn_joint_def, body_b, body_value),
    RECORDS(cairn_joint_def, frame_a, pose_value),
    RECORDS(cairn_joint_def, frame_b, pose_value),
    RECORDS(cairn_joint_def, linear, limit_value),
    RECORDS(cairn_joint_def, angular, limit_value),
    RECORDS(cairn_joint_def, distance, limit_value),
    NUMBER(cairn_joint_def, distance_axes),
    RECORDS(cairn_joint_def, swing, limit_value),
    NUMBER(cairn_joint_def, swing_axes),
    NUMBER(cairn_joint_def, swing_ratio),
    RECORDS(cairn_joint_def, linear_motor, motor_value),
    RECORDS(cairn_joint_def, angular_motor, motor_value),
    NUMBER(cairn_joint_def, break_force),
    NUMBER(cairn_joint_def, break_torque),
    NUMBER(cairn_joint_def, collide),
    NUMBER(cairn_joint_def, user_data),
    FLOATS(cairn_joint_def, target_rotation),
    NUMBER(cairn_joint_def, linear_friction),
    NUMBER(cairn_joint_def, angular_friction),
};

static void default_joint_def(void *value)
{
    *(cairn_joint_def *)value = cairn_joint_defaults((cairn_body){0, 0}, (cairn_body){0, 0});
}

const ValueType joint_def_value = {LAYOUT(joint_def_members, cairn_joint_def), default_joint_def};

static const Field coupling_def_members[] = {
    NUMBER(cairn_coupling_def, kind),
    RECORDS(cairn_coupling_def, body_a, body_value),
    RECORDS(cairn_coupling_def, body_b, body_value),
    RECORDS(cairn_coupling_def, frame_a, pose_value),
    RECORDS(cairn_coupling_def, frame_b, pose_value),
    NUMBER(cairn_coupling_def, ratio),
    NUMBER(cairn_coupling_def, grounded),
    DOUBLES(cairn_coupling_def, wheel_a),
    DOUBLES(cairn_coupling_def, wheel_b),
    NUMBER(cairn_coupling_def, length),
    NUMBER(cairn_coupling_def, break_force),
    NUMBER(cairn_coupling_def, break_torque),
    NUMBER(cairn_coupling_def, collide),
    NUMBER(cairn_coupling_def, user_data),
};
const ValueType coupling_def_value = {.layout = LAYOUT(coupling_def_members, cairn_coupling_def)};

static const Field path_joint_def_members[] = {
    RECORDS(cairn_path_joint_def, body_a, body_value),
    RECORDS(cairn_path_joint_def, body_b, body_value),
    RECORDS(cairn_path_joint_def, frame_a, pose_value),
    RECORDS(cairn_path_joint_def, frame_b, pose_value),
    NUMBER(cairn_path_joint_def, turning),
    RECORDS(cairn_path_joint_def, motor, motor_value),
    NUMBER(cairn_path_joint_def, friction),
    NUMBER(cairn_path_joint_def, break_force),
    NUMBER(cairn_path_joint_def, break_torque),
    NUMBER(cairn_path_joint_def, collide),
    NUMBER(cairn_path_joint_def, user_data),
};

static void default_path_joint_def(void *value)
{
    *(cairn_path_joint_def *)value = cairn_path_joint_defaults((cairn_body){0, 0}, (cairn_body){0, 0});
}

const ValueType path_joint_def_value = {LAYOUT(path_joint_def_members, cairn_path_joint_def), default_path_joint_def};

static const Field spline_members[] = {
    UNSAVED(cairn_spline, points),
    NUMBER(cairn_spline, point_count),
    UNSAVED(cairn_spline, ups),
    NUMBER(cairn_spline, closed),
};
const ValueType spline_value = {.layout = LAYOUT(spline_members, cairn_spline)};

static const Field limb_members[] = {
    RECORDS(cairn_limb, body, body_value),
    RECORDS(cairn_limb, joint, joint_value),
    FLOATS(cairn_limb, body_position),
    FLOATS(cairn_limb, body_rotation),
};
const ValueType limb_value = {.layout = LAYOUT(limb_members, cairn_limb)};

// How the work is done is for the replay to choose.
static const Field settings_members[] = {
    FLOATS(cairn_settings, gravity),
    NUMBER(cairn_settings, min_substeps),
    NUMBER(cairn_settings, max_substeps),
    NUMBER(cairn_settings, substep_budget),
    NUMBER(cairn_settings, accuracy),
    NUMBER(cairn_settings, contact_slop),
    NUMBER(cairn_settings, push_out_speed),
    NUMBER(cairn_settings, bounce_speed),
    NUMBER(cairn_settings, hit_event_speed),
    NUMBER(cairn_settings, continuous),
    NUMBER(cairn_settings, sleep),
    NUMBER(cairn_settings, sleep_speed),
    NUMBER(cairn_settings, sleep_time),
    UNSAVED(cairn_settings, simd),
    UNSAVED(cairn_settings, broadphase),
    UNSAVED(cairn_settings, thread_limit),
    UNSAVED(cairn_settings, serial_below),
    UNSAVED(cairn_settings, serial_below_moved),
    UNSAVED(cairn_settings, serial_below_pairs),
    UNSAVED(cairn_settings, serial_below_constraints),
    NUMBER(cairn_settings, stress_budget),
};

static void default_settings(void *value)
{
    *(cairn_settings *)value = cairn_world_defaults().settings;
}

const ValueType settings_value = {LAYOUT(settings_members, cairn_settings), default_settings};

static const Field primitive_members[] = {
    NUMBER(cairn_primitive, kind),
    NUMBER(cairn_primitive, radius),
    NUMBER(cairn_primitive, half_height),
    FLOATS(cairn_primitive, half_extents),
};
static const ValueType primitive_value = {.layout = LAYOUT(primitive_members, cairn_primitive)};

static const Field query_members[] = {
    NUMBER(cairn_query, kind),         NUMBER(cairn_query, mode),
    DOUBLES(cairn_query, position),    FLOATS(cairn_query, direction),
    NUMBER(cairn_query, max_distance), RECORDS(cairn_query, shape, shape_value),
    FLOATS(cairn_query, rotation),     RECORDS(cairn_query, filter, filter_value),
    NUMBER(cairn_query, flags),        UNSAVED(cairn_query, ignored_count),
    UNSAVED(cairn_query, ignored),     UNSAVED(cairn_query, accept),
    UNSAVED(cairn_query, context),     RECORDS(cairn_query, primitive, primitive_value),
};
static const ValueType query_value = {.layout = LAYOUT(query_members, cairn_query)};

static const Field recorded_query_members[] = {
    RECORDS(cairn_recorded_query, query, query_value),
    NUMBER(cairn_recorded_query, hit_count),
    RECORDS(cairn_recorded_query, body, body_value),
    DOUBLES(cairn_recorded_query, point),
    FLOATS(cairn_recorded_query, normal),
    NUMBER(cairn_recorded_query, distance),
};
const ValueType recorded_query_value = {.layout = LAYOUT(recorded_query_members, cairn_recorded_query)};

static const Field explosion_members[] = {
    DOUBLES(cairn_explosion, center),
    NUMBER(cairn_explosion, radius),
    NUMBER(cairn_explosion, impulse),
    NUMBER(cairn_explosion, falloff),
    NUMBER(cairn_explosion, max_speed),
    NUMBER(cairn_explosion, shielded),
    RECORDS(cairn_explosion, filter, filter_value),
};

static void default_explosion(void *value)
{
    *(cairn_explosion *)value = cairn_explosion_defaults((cairn_position){0, 0, 0}, 0, 0);
}

const ValueType explosion_value = {LAYOUT(explosion_members, cairn_explosion), default_explosion};

static const Field water_members[] = {
    RECORDS(cairn_water, shape, shape_value),
    DOUBLES(cairn_water, position),
    FLOATS(cairn_water, rotation),
    NUMBER(cairn_water, density),
    NUMBER(cairn_water, linear_drag),
    NUMBER(cairn_water, angular_drag),
    FLOATS(cairn_water, flow),
    RECORDS(cairn_water, filter, filter_value),
};

static void default_water(void *value)
{
    *(cairn_water *)value = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, 0, 0});
}

const ValueType water_value = {LAYOUT(water_members, cairn_water), default_water};

static const Field touch_members[] = {
    RECORDS(cairn_touch, body, body_value),
    NUMBER(cairn_touch, user_data),
    DOUBLES(cairn_touch, point),
    FLOATS(cairn_touch, normal),
    NUMBER(cairn_touch, approach_speed),
    NUMBER(cairn_touch, part),
    NUMBER(cairn_touch, triangle),
};
static const ValueType touch_value = {.layout = LAYOUT(touch_members, cairn_touch)};

static const Field character_members[] = {
    RECORDS(cairn_character, shape, shape_value),
    FLOATS(cairn_character, up),
    NUMBER(cairn_character, max_slope),
    NUMBER(cairn_character, step_height),
    NUMBER(cairn_character, snap_distance),
    NUMBER(cairn_character, skin),
    NUMBER(cairn_character, mass),
    NUMBER(cairn_character, push_force),
    NUMBER(cairn_character, air_acceleration),
    NUMBER(cairn_character, gravity_factor),
    RECORDS(cairn_character, filter, filter_value),
    RECORDS(cairn_character, body, body_value),
    DOUBLES(cairn_character, position),
    FLOATS(cairn_character, velocity),
    NUMBER(cairn_character, footing),
    RECORDS(cairn_character, ground, body_value),
    DOUBLES(cairn_character, ground_point),
    FLOATS(cairn_character, ground_normal),
    FLOATS(cairn_character, ground_velocity),
    NUMBER(cairn_character, ground_turn),
    RECORDS(cairn_character, ground_material, material_value),
    RECORDS(cairn_character, ground_pose, pose_value),
    UNSAVED(cairn_character, accept),
    UNSAVED(cairn_character, context),
    NUMBER(cairn_character, skid_deceleration),
    NUMBER(cairn_character, immovable),
    NUMBER(cairn_character, crushed),
    RECORDS(cairn_character, crush, touch_value),
    FLOATS(cairn_character, skid_velocity),
    FLOATS(cairn_character, body_velocity),
    NUMBER(cairn_character, touch_count),
    NUMBER(cairn_character, more_touches),
    RECORDS(cairn_character, touches, touch_value),
};

static void default_character(void *value)
{
    *(cairn_character *)value = cairn_character_defaults((cairn_shape){0, 0}, (cairn_position){0, 0, 0});
}

const ValueType character_value = {LAYOUT(character_members, cairn_character), default_character};

static const Field character_input_members[] = {
    FLOATS(cairn_character_input, walk),
    NUMBER(cairn_character_input, jump_speed),
};
const ValueType character_input_value = {.layout = LAYOUT(character_input_members, cairn_character_input)};

static const Field wheel_members[] = {
    RECORDS(cairn_wheel, shape, shape_value),
    FLOATS(cairn_wheel, mount),
    NUMBER(cairn_wheel, rest_length),
    NUMBER(cairn_wheel, stiffness),
    NUMBER(cairn_wheel, damping),
    NUMBER(cairn_wheel, inertia),
    NUMBER(cairn_wheel, grip),
    NUMBER(cairn_wheel, slip_stiffness),
    NUMBER(cairn_wheel, cornering_stiffness),
    NUMBER(cairn_wheel, steer),
    NUMBER(cairn_wheel, drive_torque),
    NUMBER(cairn_wheel, brake_torque),
    NUMBER(cairn_wheel, spin),
    NUMBER(cairn_wheel, angle),
    NUMBER(cairn_wheel, length),
    RECORDS(cairn_wheel, ground, body_value),
    DOUBLES(cairn_wheel, point),
    FLOATS(cairn_wheel, normal),
    NUMBER(cairn_wheel, material),
    NUMBER(cairn_wheel, load),
    NUMBER(cairn_wheel, slip_ratio),
    NUMBER(cairn_wheel, slip_angle),
    NUMBER(cairn_wheel, skidding),
    NUMBER(cairn_wheel, shaft_torque),
    NUMBER(cairn_wheel, sliding_grip),
    NUMBER(cairn_wheel, sliding_slip),
    NUMBER(cairn_wheel, pedal_torque),
    NUMBER(cairn_wheel, memory),
};
static const ValueType wheel_value = {.layout = LAYOUT(wheel_members, cairn_wheel)};

static const Field torque_point_members[] = {
    NUMBER(cairn_torque_point, rpm),
    NUMBER(cairn_torque_point, torque),
};
static const ValueType torque_point_value = {.layout = LAYOUT(torque_point_members, cairn_torque_point)};

static const Field engine_members[] = {
    NUMBER(cairn_engine, point_count), RECORDS(cairn_engine, points, torque_point_value),
    NUMBER(cairn_engine, idle_rpm),    NUMBER(cairn_engine, max_rpm),
    NUMBER(cairn_engine, inertia),     NUMBER(cairn_engine, braking_torque),
    NUMBER(cairn_engine, rpm),         NUMBER(cairn_engine, torque),
};
static const ValueType engine_value = {.layout = LAYOUT(engine_members, cairn_engine)};

static const Field clutch_members[] = {
    NUMBER(cairn_clutch, max_torque),
    NUMBER(cairn_clutch, automatic),
    NUMBER(cairn_clutch, torque),
};
static const ValueType clutch_value = {.layout = LAYOUT(clutch_members, cairn_clutch)};

static const Field gearbox_members[] = {
    NUMBER(cairn_gearbox, gear_count),     NUMBER(cairn_gearbox, ratios),     NUMBER(cairn_gearbox, reverse_ratio),
    NUMBER(cairn_gearbox, final_drive),    NUMBER(cairn_gearbox, automatic),  NUMBER(cairn_gearbox, shift_up_rpm),
    NUMBER(cairn_gearbox, shift_down_rpm), NUMBER(cairn_gearbox, shift_time), NUMBER(cairn_gearbox, gear),
    NUMBER(cairn_gearbox, shifting),
};
static const ValueType gearbox_value = {.layout = LAYOUT(gearbox_members, cairn_gearbox)};

static const Field differential_members[] = {
    NUMBER(cairn_differential, kind),  NUMBER(cairn_differential, outputs),    NUMBER(cairn_differential, ratio),
    NUMBER(cairn_differential, split), NUMBER(cairn_differential, bias_ratio), NUMBER(cairn_differential, preload),
};
static const ValueType differential_value = {.layout = LAYOUT(differential_members, cairn_differential)};

static const Field anti_roll_bar_members[] = {
    NUMBER(cairn_anti_roll_bar, wheels),
    NUMBER(cairn_anti_roll_bar, stiffness),
};
static const ValueType anti_roll_bar_value = {.layout = LAYOUT(anti_roll_bar_members, cairn_anti_roll_bar)};

static const Field vehicle_members[] = {
    RECORDS(cairn_vehicle, body, body_value),
    FLOATS(cairn_vehicle, forward),
    FLOATS(cairn_vehicle, up),
    RECORDS(cairn_vehicle, filter, filter_value),
    NUMBER(cairn_vehicle, rest_time),
    NUMBER(cairn_vehicle, wheel_count),
    RECORDS(cairn_vehicle, wheels, wheel_value),
    NUMBER(cairn_vehicle, throttle),
    NUMBER(cairn_vehicle, brake),
    NUMBER(cairn_vehicle, handbrake),
    NUMBER(cairn_vehicle, clutch_pedal),
    RECORDS(cairn_vehicle, engine, engine_value),
    RECORDS(cairn_vehicle, clutch, clutch_value),
    RECORDS(cairn_vehicle, gearbox, gearbox_value),
    NUMBER(cairn_vehicle, differential_count),
    RECORDS(cairn_vehicle, differentials, differential_value),
    NUMBER(cairn_vehicle, anti_roll_bar_count),
    RECORDS(cairn_vehicle, anti_roll_bars, anti_roll_bar_value),
    NUMBER(cairn_vehicle, handbrake_torque),
    NUMBER(cairn_vehicle, handbrake_wheels),
    NUMBER(cairn_vehicle, air_drag),
    NUMBER(cairn_vehicle, memory),
};

static void default_vehicle(void *value)
{
    *(cairn_vehicle *)value = cairn_vehicle_defaults((cairn_body){0, 0});
}

const ValueType vehicle_value = {LAYOUT(vehicle_members, cairn_vehicle), default_vehicle};

static const Field structure_members[] = {
    NUMBER(cairn_structure, index),
    NUMBER(cairn_structure, stamp),
};
const ValueType structure_value = {.layout = LAYOUT(structure_members, cairn_structure)};

static const Field bond_members[] = {
    NUMBER(cairn_bond, a),    NUMBER(cairn_bond, b),        FLOATS(cairn_bond, position), FLOATS(cairn_bond, normal),
    NUMBER(cairn_bond, area), NUMBER(cairn_bond, material), FLOATS(cairn_bond, side),
};
static const ValueType bond_value = {.layout = LAYOUT(bond_members, cairn_bond)};

static const Field bond_material_members[] = {
    NUMBER(cairn_bond_material, tension),
    NUMBER(cairn_bond_material, compression),
    NUMBER(cairn_bond_material, shear),
    NUMBER(cairn_bond_material, stiffness),
};
static const ValueType bond_material_value = {.layout = LAYOUT(bond_material_members, cairn_bond_material)};

static const Field structure_def_members[] = {
    RECORDS(cairn_structure_def, shape, shape_value),
    NUMBER(cairn_structure_def, density),
    UNSAVED(cairn_structure_def, bonds),
    NUMBER(cairn_structure_def, bond_count),
    UNSAVED(cairn_structure_def, materials),
    NUMBER(cairn_structure_def, material_count),
    DOUBLES(cairn_structure_def, position),
    FLOATS(cairn_structure_def, rotation),
    NUMBER(cairn_structure_def, impact_time),
    RECORDS(cairn_structure_def, material, material_value),
    RECORDS(cairn_structure_def, filter, filter_value),
    NUMBER(cairn_structure_def, flags),
    NUMBER(cairn_structure_def, user_data),
};

static void default_structure_def(void *value)
{
    *(cairn_structure_def *)value = cairn_structure_defaults((cairn_shape){0, 0}, NULL, 0);
}

const ValueType structure_def_value = {LAYOUT(structure_def_members, cairn_structure_def), default_structure_def};

const Pointer pointers[] = {
    POINTS_AT_MANY(structure_def_value, cairn_structure_def, bonds, bond_value, bond_count),
    POINTS_AT_MANY(structure_def_value, cairn_structure_def, materials, bond_material_value, material_count),
    POINTS_AT_ONE(body_def_value, cairn_body_def, mass_properties, mass_value),
    POINTS_AT_ONE(part_value, cairn_part, material, material_value),
    POINTS_AT_ONE(part_value, cairn_part, filter, filter_value),
    POINTS_AT_MANY(spline_value, cairn_spline, points, vec3_value, point_count),
    POINTS_AT_MANY(spline_value, cairn_spline, ups, vec3_value, point_count),
};
const uint32_t pointer_count = sizeof pointers / sizeof *pointers;
