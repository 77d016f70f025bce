// A new field is one more line here. Any change to what is saved also needs a new golden file: see
// docs/saved-worlds.md.
#include "runtime/state/fields.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members.
#define MEMBER(Type, member) (((Type *)0)->member)
#define TYPE_OF(value) _Generic((value),                                                                               \
    bool: FIELD_BOOL, uint8_t: FIELD_U8, uint16_t: FIELD_U16, uint64_t: FIELD_U64,                                     \
    uint32_t: FIELD_U32, int32_t: FIELD_U32, uint32_t *: FIELD_U32, Feature: FIELD_U32, Reference: FIELD_U32,          \
    cairn_body: FIELD_U32, cairn_joint: FIELD_U32,                                                                     \
    float: FIELD_F32, float *: FIELD_F32, Vec3: FIELD_F32, Quat: FIELD_F32, Quat *: FIELD_F32, cairn_vec3: FIELD_F32,  \
    double: FIELD_F64, Position: FIELD_F64, cairn_position: FIELD_F64)

#define PLACE(Type, member) #member, offsetof(Type, member), sizeof MEMBER(Type, member)
#define SAVED(Type, member) {PLACE(Type, member), TYPE_OF(MEMBER(Type, member)), NULL}
#define UNSAVED(Type, member) {PLACE(Type, member), FIELD_UNSAVED, NULL}
#define RECORDS(Type, member, layout) {PLACE(Type, member), FIELD_RECORDS, &layout}
#define LAYOUT(fields, record_size) {fields, sizeof fields / sizeof *fields, record_size}

#define TABLE(name, fields, items, count, capacity, pages)                                                             \
    {name, LAYOUT(fields, sizeof *MEMBER(cairn_world, items)), offsetof(cairn_world, items),                           \
     offsetof(cairn_world, count), offsetof(cairn_world, capacity), pages}
#define ARRAY_TABLE(name, fields, array, pages) TABLE(name, fields, array.items, array.count, array.capacity, pages)
#define BODY_TABLE(name, fields, column, pages)                                                                        \
    TABLE(name, fields, space.bodies.column, space.bodies.slots, space.bodies.capacity, pages)
// NOLINTEND(bugprone-macro-parentheses)

static const Field world_fields[] = {
    SAVED(cairn_world, tag),
    SAVED(cairn_world, steps),
    SAVED(cairn_world, settings.gravity),
    SAVED(cairn_world, settings.min_substeps),
    SAVED(cairn_world, settings.max_substeps),
    SAVED(cairn_world, settings.substep_budget),
    SAVED(cairn_world, settings.accuracy),
    SAVED(cairn_world, settings.contact_slop),
    SAVED(cairn_world, settings.push_out_speed),
    SAVED(cairn_world, settings.bounce_speed),
    SAVED(cairn_world, settings.hit_event_speed),
    SAVED(cairn_world, settings.continuous),
    SAVED(cairn_world, settings.sleep),
    SAVED(cairn_world, settings.sleep_speed),
    SAVED(cairn_world, settings.sleep_time),
    UNSAVED(cairn_world, settings.simd),
    UNSAVED(cairn_world, settings.broadphase),
    UNSAVED(cairn_world, settings.thread_limit),
    UNSAVED(cairn_world, settings.serial_below),
    UNSAVED(cairn_world, settings.serial_below_moved),
    UNSAVED(cairn_world, settings.serial_below_pairs),
    UNSAVED(cairn_world, settings.serial_below_constraints),
    SAVED(cairn_world, step.progress),
    SAVED(cairn_world, step.moves_spent),
    SAVED(cairn_world, step.plan.most_substeps),
    SAVED(cairn_world, step.plan.saturated),
    UNSAVED(cairn_world, space.rules),
    UNSAVED(cairn_world, space.stepping),
    UNSAVED(cairn_world, space.broadphase),
    UNSAVED(cairn_world, space.stamps),
    UNSAVED(cairn_world, space.bodies.rows),
    UNSAVED(cairn_world, space.free_pairs.summary),
    UNSAVED(cairn_world, space.active_pairs.summary),
    UNSAVED(cairn_world, space.links[LINK_CONTACT].free.summary),
    UNSAVED(cairn_world, space.links[LINK_JOINT].free.summary),
    SAVED(cairn_world, space.dt),
    SAVED(cairn_world, space.bodies.live),
    SAVED(cairn_world, space.bodies.first_free),
    SAVED(cairn_world, space.watchers),
    SAVED(cairn_world, space.sleep_watchers),
    SAVED(cairn_world, space.kinematic_bodies),
    SAVED(cairn_world, space.searches),
    SAVED(cairn_world, space.interrupted),
    SAVED(cairn_world, space.active_pair_count),
    SAVED(cairn_world, space.live_pairs),
    SAVED(cairn_world, space.links[LINK_CONTACT].live),
    SAVED(cairn_world, space.links[LINK_JOINT].live),
    SAVED(cairn_world, space.joints_of_kind),
    SAVED(cairn_world, space.breakable_joints),
    SAVED(cairn_world, space.first_free_island),
    SAVED(cairn_world, space.live_islands),
    SAVED(cairn_world, space.awake_bodies),
    SAVED(cairn_world, space.open_notices),
};

static const Field pose_fields[] = {
    SAVED(BodyPose, rotation),
    SAVED(BodyPose, local_center),
    SAVED(BodyPose, size),
    SAVED(BodyPose, center),
    UNSAVED(BodyPose, geometry_room),
};

static const Field motion_fields[] = {
    SAVED(BodyMotion, velocity),
    SAVED(BodyMotion, radius),
    SAVED(BodyMotion, spin),
    SAVED(BodyMotion, lever),
    SAVED(BodyMotion, move),
    SAVED(BodyMotion, swing),
    SAVED(BodyMotion, turn),
    SAVED(BodyMotion, thickness),
};

static const Field response_fields[] = {
    SAVED(BodyResponse, inverse_inertia),
    SAVED(BodyResponse, inverse_mass),
    SAVED(BodyResponse, inertia_axes),
    SAVED(BodyResponse, gravity_factor),
    SAVED(BodyResponse, linear_damping),
    SAVED(BodyResponse, angular_damping),
    SAVED(BodyResponse, flags),
};

static const Field box_fields[] = {
    SAVED(BodyBox, core_center),
    SAVED(BodyBox, rounding),
    SAVED(BodyBox, core_half),
    SAVED(BodyBox, fat_lower),
    SAVED(BodyBox, fat_upper),
    UNSAVED(BodyBox, unused_0),
    UNSAVED(BodyBox, unused_1),
    UNSAVED(BodyBox, unused_2),
};

static const Field load_fields[] = {
    SAVED(BodyLoad, force),
    SAVED(BodyLoad, torque),
    UNSAVED(BodyLoad, carried),
    UNSAVED(BodyLoad, unused),
};

static const Field node_fields[] = {
    SAVED(BodyNode, island),
    SAVED(BodyNode, next),
    SAVED(BodyNode, previous),
    SAVED(BodyNode, first_link),
    SAVED(BodyNode, colors),
    SAVED(BodyNode, first_pair),
    SAVED(BodyNode, type),
};

static const Field info_fields[] = {
    SAVED(BodyInfo, generation),
    SAVED(BodyInfo, shape),
    SAVED(BodyInfo, user_data),
    SAVED(BodyInfo, filter.category),
    SAVED(BodyInfo, filter.mask),
    SAVED(BodyInfo, filter.group),
    SAVED(BodyInfo, material.friction),
    SAVED(BodyInfo, material.static_friction),
    SAVED(BodyInfo, material.restitution),
    SAVED(BodyInfo, material.rolling_resistance),
    SAVED(BodyInfo, material.surface_velocity),
    SAVED(BodyInfo, material.friction_combine),
    SAVED(BodyInfo, material.restitution_combine),
    SAVED(BodyInfo, material.id),
    SAVED(BodyInfo, mass),
    SAVED(BodyInfo, gravity_factor),
    SAVED(BodyInfo, inertia),
    SAVED(BodyInfo, target),
    SAVED(BodyInfo, requeried_at),
    UNSAVED(BodyInfo, filter.unused),
    SAVED(BodyInfo, first_joint),
};

static const Field target_fields[] = {
    SAVED(Target, center),
    SAVED(Target, rotation),
    SAVED(Target, velocity),
    SAVED(Target, spin),
    SAVED(Target, body),
    UNSAVED(Target, unused),
};

static const Field pair_fields[] = {
    SAVED(Pair, a),
    SAVED(Pair, b),
    SAVED(Pair, first_link),
    SAVED(Pair, flags),
    SAVED(Pair, test_class),
    SAVED(Pair, link_count),
    SAVED(Pair, clearance.axis),
    SAVED(Pair, clearance.gap),
};

static const Field pair_node_fields[] = {
    SAVED(PairNode, next),
    SAVED(PairNode, previous),
    SAVED(PairNode, cache),
};

static const Field link_fields[] = {
    SAVED(Link, a),
    SAVED(Link, b),
    SAVED(Link, next_owned),
    SAVED(Link, next_in_pair),
    SAVED(Link, color),
    SAVED(Link, kind),
    SAVED(Link, a_type),
    SAVED(Link, state),
};

static const Field manifold_fields[] = {
    SAVED(Manifold, normal),
    SAVED(Manifold, friction),
    SAVED(Manifold, arm_a),
    SAVED(Manifold, static_friction),
    SAVED(Manifold, arm_b),
    SAVED(Manifold, size),
    SAVED(Manifold, tangent),
    SAVED(Manifold, radius),
    SAVED(Manifold, separations),
    SAVED(Manifold, forces),
    SAVED(Manifold, grip),
    SAVED(Manifold, spare_0),
    SAVED(Manifold, slow_grip),
    SAVED(Manifold, spare_1),
    SAVED(Manifold, p),
    SAVED(Manifold, q),
    SAVED(Manifold, slide),
    SAVED(Manifold, reach),
    SAVED(Manifold, tilt),
    SAVED(Manifold, approach_speed),
    SAVED(Manifold, turn),
    SAVED(Manifold, impulse),
    SAVED(Manifold, restitution),
    SAVED(Manifold, rolling_resistance),
    SAVED(Manifold, belt),
    SAVED(Manifold, ids),
    SAVED(Manifold, feature_a),
    SAVED(Manifold, feature_b),
};

static const Field frame_fields[] = {
    SAVED(JointFrame, position),
    SAVED(JointFrame, rotation),
};
static const Layout frame_layout = LAYOUT(frame_fields, sizeof(JointFrame));

static const Field limit_fields[] = {
    SAVED(JointLimit, min),
    SAVED(JointLimit, max),
    SAVED(JointLimit, stiffness),
    SAVED(JointLimit, damping),
    SAVED(JointLimit, soft),
};
static const Layout limit_layout = LAYOUT(limit_fields, sizeof(JointLimit));

static const Field motor_fields[] = {
    SAVED(JointMotor, mode),
    SAVED(JointMotor, position),
    SAVED(JointMotor, velocity),
    SAVED(JointMotor, stiffness),
    SAVED(JointMotor, damping),
    SAVED(JointMotor, max_force),
};
static const Layout motor_layout = LAYOUT(motor_fields, sizeof(JointMotor));

static const Field joint_fields[] = {
    SAVED(Joint, generation),
    SAVED(Joint, kind),
    SAVED(Joint, bodies),
    SAVED(Joint, next),
    SAVED(Joint, previous),
    SAVED(Joint, spec.collide),
    SAVED(Joint, spec.distance_axes),
    SAVED(Joint, spec.swing_axes),
    SAVED(Joint, spec.swing_ratio),
    SAVED(Joint, spec.break_force),
    SAVED(Joint, spec.break_torque),
    SAVED(Joint, spec.user_data),
    RECORDS(Joint, spec.frames, frame_layout),
    RECORDS(Joint, spec.limits, limit_layout),
    RECORDS(Joint, spec.linear_motors, motor_layout),
    RECORDS(Joint, spec.angular_motors, motor_layout),
    SAVED(Joint, ground),
};

static const Field core_fields[] = {
    SAVED(JointCore, sides[0].arm),
    SAVED(JointCore, sides[0].body),
    SAVED(JointCore, sides[1].arm),
    SAVED(JointCore, sides[1].body),
    SAVED(JointCore, force),
    SAVED(JointCore, flags),
    SAVED(JointCore, mean_force),
    SAVED(JointCore, strictness),
};

static const Field axis_fields[] = {
    SAVED(JointAxis, low),
    SAVED(JointAxis, high),
    SAVED(JointAxis, limit_stiffness),
    SAVED(JointAxis, limit_damping),
    SAVED(JointAxis, position),
    SAVED(JointAxis, velocity),
    SAVED(JointAxis, stiffness),
    SAVED(JointAxis, damping),
    SAVED(JointAxis, max_force),
    SAVED(JointAxis, middle),
    SAVED(JointAxis, force),
    UNSAVED(JointAxis, unused),
};
static const Layout axis_layout = LAYOUT(axis_fields, sizeof(JointAxis));

static const Field rig_fields[] = {
    SAVED(JointRig, rotations),
    SAVED(JointRig, torque),
    SAVED(JointRig, mean_torque),
    SAVED(JointRig, distance_weights),
    SAVED(JointRig, swing_weights),
    SAVED(JointRig, axle),
    SAVED(JointRig, sets.locked),
    SAVED(JointRig, sets.walled),
    SAVED(JointRig, sets.sprung),
    SAVED(JointRig, sets.driven),
    SAVED(JointRig, sets.by_mass),
    SAVED(JointRig, sets.endless),
    SAVED(JointRig, sets.tilted),
    RECORDS(JointRig, axes, axis_layout),
    UNSAVED(JointRig, unused_0),
    UNSAVED(JointRig, unused_1),
    UNSAVED(JointRig, unused_2),
    UNSAVED(JointRig, sets.unused),
};

static const Field island_fields[] = {
    SAVED(Island, first_body),
    SAVED(Island, last_body),
    SAVED(Island, bodies),
    SAVED(Island, links),
    SAVED(Island, awake_index),
    SAVED(Island, untidy),
    SAVED(Island, flags),
    SAVED(Island, substeps),
    SAVED(Island, calm_steps),
    SAVED(Island, struck_steps),
    SAVED(Island, strain.sag),
    SAVED(Island, strain.buckle),
    SAVED(Island, strain.stretch),
    SAVED(Island, height),
    SAVED(Island, unrest),
    SAVED(Island, deepest),
    SAVED(Island, quiet_time),
    SAVED(Island, quiet_speed),
};

static const Field notice_fields[] = {
    SAVED(Notice, kind),
    SAVED(Notice, part),
    SAVED(Notice, a),
    SAVED(Notice, b),
    SAVED(Notice, joint),
    SAVED(Notice, user_data_a),
    SAVED(Notice, user_data_b),
};

static const Field event_fields[] = {
    SAVED(cairn_event, kind),
    SAVED(cairn_event, part),
    SAVED(cairn_event, a),
    SAVED(cairn_event, b),
    SAVED(cairn_event, joint),
    SAVED(cairn_event, user_data_a),
    SAVED(cairn_event, user_data_b),
};

static const Field hit_fields[] = {
    SAVED(cairn_hit_event, a),
    SAVED(cairn_hit_event, b),
    SAVED(cairn_hit_event, user_data_a),
    SAVED(cairn_hit_event, user_data_b),
    SAVED(cairn_hit_event, point),
    SAVED(cairn_hit_event, normal),
    SAVED(cairn_hit_event, approach_speed),
    SAVED(cairn_hit_event, impulse),
    SAVED(cairn_hit_event, material_a),
    SAVED(cairn_hit_event, material_b),
    SAVED(cairn_hit_event, part_a),
    SAVED(cairn_hit_event, part_b),
    UNSAVED(cairn_hit_event, reserved),
};

static const Field byte_fields[] = {{"value", 0, 1, FIELD_U8, NULL}};
static const Field index_fields[] = {{"value", 0, 4, FIELD_U32, NULL}};
static const Field key_fields[] = {{"value", 0, 8, FIELD_U64, NULL}};

const Layout world_layout = LAYOUT(world_fields, sizeof(cairn_world));

const Table state_tables[] = {
    BODY_TABLE("body poses", pose_fields, poses, PAGES_BODIES),
    BODY_TABLE("body motions", motion_fields, motions, PAGES_BODIES),
    BODY_TABLE("body responses", response_fields, responses, PAGES_TRAITS),
    BODY_TABLE("body boxes", box_fields, boxes, PAGES_BODIES),
    BODY_TABLE("body loads", load_fields, loads, PAGES_TRAITS),
    BODY_TABLE("body nodes", node_fields, nodes, PAGES_BODIES),
    BODY_TABLE("body infos", info_fields, infos, PAGES_TRAITS),
    BODY_TABLE("body marks", byte_fields, marks, PAGES_BODIES),
    ARRAY_TABLE("pairs", pair_fields, space.pairs, PAGES_PAIRS),
    ARRAY_TABLE("pair nodes", pair_node_fields, space.pair_nodes, PAGES_PAIR_NODES),
    ARRAY_TABLE("contact links", link_fields, space.links[LINK_CONTACT].slots, PAGES_CONTACTS),
    ARRAY_TABLE("manifolds", manifold_fields, space.manifolds, PAGES_CONTACTS),
    ARRAY_TABLE("joint links", link_fields, space.links[LINK_JOINT].slots, PAGES_JOINTS),
    ARRAY_TABLE("joints", joint_fields, space.joints, PAGES_JOINTS),
    ARRAY_TABLE("joint cores", core_fields, space.joint_cores, PAGES_JOINTS),
    ARRAY_TABLE("joint rigs", rig_fields, space.joint_rigs, PAGES_JOINTS),
    ARRAY_TABLE("islands", island_fields, space.islands, PAGES_ISLANDS),
    ARRAY_TABLE("targets", target_fields, space.targets, UNPAGED),
    ARRAY_TABLE("noted bodies", index_fields, space.noted, UNPAGED),
    ARRAY_TABLE("ignored pairs", key_fields, space.ignored, UNPAGED),
    ARRAY_TABLE("active pairs", key_fields, space.active_pairs.words, UNPAGED),
    ARRAY_TABLE("free pairs", key_fields, space.free_pairs.words, UNPAGED),
    ARRAY_TABLE("free contacts", key_fields, space.links[LINK_CONTACT].free.words, UNPAGED),
    ARRAY_TABLE("free joints", key_fields, space.links[LINK_JOINT].free.words, UNPAGED),
    ARRAY_TABLE("awake islands", index_fields, space.awake_islands, UNPAGED),
    ARRAY_TABLE("notices", notice_fields, space.notices, UNPAGED),
    ARRAY_TABLE("moved bodies", index_fields, step.plan.bodies, UNPAGED),
    ARRAY_TABLE("events", event_fields, events, UNPAGED),
    ARRAY_TABLE("hits", hit_fields, hits, UNPAGED),
};
// clang-format on

const uint32_t state_table_count = sizeof state_tables / sizeof *state_tables;
_Static_assert(sizeof state_tables / sizeof *state_tables <= MAX_TABLES, "raise MAX_TABLES");

const Table *table_of_pages(PageKind kind)
{
    const Table *table = state_tables;
    while (table->pages != kind)
        table++;
    return table;
}

bool table_row_is_used(const Table *table, const cairn_world *world, uint32_t row)
{
    return table->layout.fields != manifold_fields || contact_link(&world->space, row)->b != NONE;
}
