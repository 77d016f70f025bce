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
    TABLE(name, fields, simulation.bodies.column, simulation.bodies.slots, simulation.bodies.capacity, pages)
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
    SAVED(cairn_world, step.resume_at),
    SAVED(cairn_world, step.moves_spent),
    SAVED(cairn_world, step.plan.most_substeps),
    SAVED(cairn_world, step.plan.saturated),
    UNSAVED(cairn_world, simulation.rules.gravity),
    UNSAVED(cairn_world, simulation.rules.min_substeps),
    UNSAVED(cairn_world, simulation.rules.max_substeps),
    UNSAVED(cairn_world, simulation.rules.substep_budget),
    UNSAVED(cairn_world, simulation.rules.accuracy),
    UNSAVED(cairn_world, simulation.rules.contact_slop),
    UNSAVED(cairn_world, simulation.rules.push_out_speed),
    UNSAVED(cairn_world, simulation.rules.bounce_speed),
    UNSAVED(cairn_world, simulation.rules.hit_event_speed),
    UNSAVED(cairn_world, simulation.rules.sleep_speed),
    UNSAVED(cairn_world, simulation.rules.sleep_time),
    UNSAVED(cairn_world, simulation.rules.continuous),
    UNSAVED(cairn_world, simulation.rules.sleep),
    UNSAVED(cairn_world, simulation.graph.stepping),
    UNSAVED(cairn_world, simulation.graph.broadphase),
    UNSAVED(cairn_world, simulation.bodies.pages),
    UNSAVED(cairn_world, simulation.bodies.trait_pages),
    UNSAVED(cairn_world, simulation.graph.pairs.pages),
    UNSAVED(cairn_world, simulation.graph.pairs.node_pages),
    UNSAVED(cairn_world, simulation.graph.constraints[FAMILY_CONTACT].pages),
    UNSAVED(cairn_world, simulation.graph.constraints[FAMILY_JOINT].pages),
    UNSAVED(cairn_world, simulation.graph.joints.pages),
    UNSAVED(cairn_world, simulation.graph.islands.pages),
    UNSAVED(cairn_world, simulation.body_scratch),
    UNSAVED(cairn_world, simulation.graph.pairs.free.summary),
    UNSAVED(cairn_world, simulation.graph.pairs.active.summary),
    UNSAVED(cairn_world, simulation.graph.constraints[FAMILY_CONTACT].free.summary),
    UNSAVED(cairn_world, simulation.graph.constraints[FAMILY_JOINT].free.summary),
    SAVED(cairn_world, simulation.rules.dt),
    SAVED(cairn_world, simulation.bodies.live),
    SAVED(cairn_world, simulation.bodies.first_free),
    SAVED(cairn_world, simulation.bodies.watchers),
    SAVED(cairn_world, simulation.bodies.sleep_watchers),
    SAVED(cairn_world, simulation.bodies.kinematic),
    SAVED(cairn_world, simulation.graph.pairs.searches),
    SAVED(cairn_world, simulation.graph.pairs.interrupted),
    SAVED(cairn_world, simulation.graph.pairs.active_count),
    SAVED(cairn_world, simulation.graph.pairs.live),
    SAVED(cairn_world, simulation.graph.constraints[FAMILY_CONTACT].live),
    SAVED(cairn_world, simulation.graph.constraints[FAMILY_JOINT].live),
    SAVED(cairn_world, simulation.graph.joints.by_kernel),
    SAVED(cairn_world, simulation.graph.joints.breakable),
    SAVED(cairn_world, simulation.graph.islands.first_free),
    SAVED(cairn_world, simulation.graph.islands.live),
    SAVED(cairn_world, simulation.graph.islands.awake_bodies),
    SAVED(cairn_world, simulation.graph.events.open),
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

static const Field dynamics_fields[] = {
    SAVED(BodyDynamics, inverse_inertia),
    SAVED(BodyDynamics, inverse_mass),
    SAVED(BodyDynamics, inertia_axes),
    SAVED(BodyDynamics, gravity_factor),
    SAVED(BodyDynamics, linear_damping),
    SAVED(BodyDynamics, angular_damping),
    SAVED(BodyDynamics, flags),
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
    SAVED(BodyNode, first_constraint),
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
    SAVED(Pair, first_contact),
    SAVED(Pair, flags),
    SAVED(Pair, test_class),
    SAVED(Pair, contact_count),
    SAVED(Pair, clearance.axis),
    SAVED(Pair, clearance.gap),
};

static const Field pair_node_fields[] = {
    SAVED(PairNode, next),
    SAVED(PairNode, previous),
    SAVED(PairNode, cache),
};

static const Field constraint_fields[] = {
    SAVED(Constraint, a),
    SAVED(Constraint, b),
    SAVED(Constraint, next_owned),
    SAVED(Constraint, next_in_pair),
    SAVED(Constraint, color),
    SAVED(Constraint, kernel),
    SAVED(Constraint, a_type),
    SAVED(Constraint, state),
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
    SAVED(Manifold, friction_force),
    SAVED(Manifold, drift_or_roll),
    SAVED(Manifold, mean_friction),
    SAVED(Manifold, second_roll),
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

static const Field joint_fields[] = {
    SAVED(Joint, generation),
    SAVED(Joint, kernel),
    SAVED(Joint, bodies),
    SAVED(Joint, next),
    SAVED(Joint, previous),
    SAVED(Joint, spec.type),
    SAVED(Joint, spec.collide),
    SAVED(Joint, spec.break_force),
    SAVED(Joint, spec.break_torque),
    SAVED(Joint, spec.user_data),
    RECORDS(Joint, spec.frames, frame_layout),
    {PLACE(Joint, spec.definition), FIELD_U32, NULL},
    SAVED(Joint, ground),
};

static const Field core_fields[] = {{PLACE(JointCore, bytes), FIELD_U32, NULL}};
static const Field rig_fields[] = {{PLACE(JointRig, bytes), FIELD_U32, NULL}};

static const Field island_fields[] = {
    SAVED(Island, first_body),
    SAVED(Island, last_body),
    SAVED(Island, bodies),
    SAVED(Island, constraints),
    SAVED(Island, awake_index),
    SAVED(Island, unsplit_steps),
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

static const Field pending_fields[] = {
    SAVED(Event, kind),
    SAVED(Event, part),
    SAVED(Event, a),
    SAVED(Event, b),
    SAVED(Event, joint),
    SAVED(Event, user_data_a),
    SAVED(Event, user_data_b),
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
    BODY_TABLE("body dynamics", dynamics_fields, dynamics, PAGES_TRAITS),
    BODY_TABLE("body boxes", box_fields, boxes, PAGES_BODIES),
    BODY_TABLE("body loads", load_fields, loads, PAGES_TRAITS),
    BODY_TABLE("body nodes", node_fields, nodes, PAGES_BODIES),
    BODY_TABLE("body infos", info_fields, infos, PAGES_TRAITS),
    BODY_TABLE("body marks", byte_fields, marks, PAGES_BODIES),
    ARRAY_TABLE("pairs", pair_fields, simulation.graph.pairs.slots, PAGES_PAIRS),
    ARRAY_TABLE("pair nodes", pair_node_fields, simulation.graph.pairs.nodes, PAGES_PAIR_NODES),
    ARRAY_TABLE("contacts", constraint_fields, simulation.graph.constraints[FAMILY_CONTACT].slots, PAGES_CONTACTS),
    ARRAY_TABLE("manifolds", manifold_fields, simulation.manifolds, PAGES_CONTACTS),
    ARRAY_TABLE("joint constraints", constraint_fields, simulation.graph.constraints[FAMILY_JOINT].slots, PAGES_JOINT_CONSTRAINTS),
    ARRAY_TABLE("joints", joint_fields, simulation.graph.joints.slots, PAGES_JOINTS),
    ARRAY_TABLE("joint cores", core_fields, simulation.graph.joints.cores, PAGES_JOINTS),
    ARRAY_TABLE("joint rigs", rig_fields, simulation.graph.joints.rigs, PAGES_JOINTS),
    ARRAY_TABLE("islands", island_fields, simulation.graph.islands.slots, PAGES_ISLANDS),
    ARRAY_TABLE("targets", target_fields, simulation.targets, UNPAGED),
    ARRAY_TABLE("noted bodies", index_fields, simulation.bodies.noted, UNPAGED),
    ARRAY_TABLE("ignored pairs", key_fields, simulation.graph.pairs.ignored, UNPAGED),
    ARRAY_TABLE("active pairs", key_fields, simulation.graph.pairs.active.words, UNPAGED),
    ARRAY_TABLE("free pairs", key_fields, simulation.graph.pairs.free.words, UNPAGED),
    ARRAY_TABLE("free contacts", key_fields, simulation.graph.constraints[FAMILY_CONTACT].free.words, UNPAGED),
    ARRAY_TABLE("free joints", key_fields, simulation.graph.constraints[FAMILY_JOINT].free.words, UNPAGED),
    ARRAY_TABLE("awake islands", index_fields, simulation.graph.islands.awake, UNPAGED),
    ARRAY_TABLE("pending events", pending_fields, simulation.graph.events.pending, UNPAGED),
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
    return table->layout.fields != manifold_fields || contact_at(&world->simulation.graph, row)->b != NONE;
}

Pages *pages_of(Simulation *simulation, PageKind kind)
{
    Graph *graph = &simulation->graph;
    Pages *const pages[PAGE_KINDS] = {[PAGES_BODIES] = &simulation->bodies.pages,
                                      [PAGES_TRAITS] = &simulation->bodies.trait_pages,
                                      [PAGES_PAIRS] = &graph->pairs.pages,
                                      [PAGES_PAIR_NODES] = &graph->pairs.node_pages,
                                      [PAGES_CONTACTS] = &graph->constraints[FAMILY_CONTACT].pages,
                                      [PAGES_JOINT_CONSTRAINTS] = &graph->constraints[FAMILY_JOINT].pages,
                                      [PAGES_JOINTS] = &graph->joints.pages,
                                      [PAGES_ISLANDS] = &graph->islands.pages};
    return pages[kind];
}
