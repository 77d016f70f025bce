// The field lists of the world's own records: see physics/base/layout.h. A new field is one more line here.
#include "runtime/state/fields.h"

#include "physics/constraints/contact/saved.h"
#include "runtime/state/structure_fields.h"

// clang-format off
static const Field world_fields[] = {
    LASTING("tag", cairn_world, tag),
    LASTING("steps", cairn_world, steps),
    LASTING_AS("gravity", cairn_world, settings.gravity, FIELD_F32),
    LASTING("min_substeps", cairn_world, settings.min_substeps),
    LASTING("max_substeps", cairn_world, settings.max_substeps),
    LASTING("substep_budget", cairn_world, settings.substep_budget),
    LASTING("accuracy", cairn_world, settings.accuracy),
    LASTING("contact_slop", cairn_world, settings.contact_slop),
    LASTING("push_out_speed", cairn_world, settings.push_out_speed),
    LASTING("bounce_speed", cairn_world, settings.bounce_speed),
    LASTING("hit_event_speed", cairn_world, settings.hit_event_speed),
    LASTING("continuous", cairn_world, settings.continuous),
    LASTING("sleep", cairn_world, settings.sleep),
    LASTING("sleep_speed", cairn_world, settings.sleep_speed),
    LASTING("sleep_time", cairn_world, settings.sleep_time),
    LASTING("stress_budget", cairn_world, settings.stress_budget),
    UNSAVED(cairn_world, settings.simd),
    UNSAVED(cairn_world, settings.broadphase),
    UNSAVED(cairn_world, settings.thread_limit),
    UNSAVED(cairn_world, settings.serial_below),
    UNSAVED(cairn_world, settings.serial_below_moved),
    UNSAVED(cairn_world, settings.serial_below_pairs),
    UNSAVED(cairn_world, settings.serial_below_constraints),
    CACHE(cairn_world, step.trust),
    CACHE(cairn_world, step.is_second_try),
    CACHE(cairn_world, step.resume_at),
    CACHE(cairn_world, step.moves_spent),
    LASTING("most_substeps", cairn_world, step.plan.most_substeps),
    LASTING("saturated_islands", cairn_world, step.plan.saturated),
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
    UNSAVED(cairn_world, simulation.graph.arrivals),
    UNSAVED(cairn_world, simulation.bodies.rows),
    UNSAVED(cairn_world, simulation.bodies.had_sensors),
    UNSAVED(cairn_world, simulation.bodies.laden_blocks),
    UNSAVED(cairn_world, simulation.bodies.level), // checkpoint_level.c and saved/level.c see to it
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
    LASTING("dt", cairn_world, simulation.rules.dt),
    CACHE(cairn_world, simulation.rules.usual_dt),
    CACHE(cairn_world, simulation.bodies.live),
    CACHE(cairn_world, simulation.bodies.first_free),
    CACHE(cairn_world, simulation.bodies.watchers),
    CACHE(cairn_world, simulation.bodies.sleep_watchers),
    CACHE(cairn_world, simulation.bodies.movable),
    CACHE(cairn_world, simulation.bodies.kinematic),
    CACHE(cairn_world, simulation.graph.pairs.searches),
    CACHE(cairn_world, simulation.graph.pairs.interrupted),
    CACHE(cairn_world, simulation.graph.pairs.active_count),
    CACHE(cairn_world, simulation.graph.pairs.live),
    CACHE(cairn_world, simulation.graph.constraints[FAMILY_CONTACT].live),
    CACHE(cairn_world, simulation.graph.constraints[FAMILY_JOINT].live),
    CACHE(cairn_world, simulation.graph.joints.by_kernel),
    CACHE(cairn_world, simulation.graph.joints.breakable),
    CACHE(cairn_world, simulation.graph.islands.first_free),
    CACHE(cairn_world, simulation.graph.islands.live),
    CACHE(cairn_world, simulation.graph.islands.awake_bodies),
    CACHE(cairn_world, simulation.graph.events.open),
    CACHE(cairn_world, structures.live),
    CACHE(cairn_world, structures.gravity),
};
const Layout world_layout = LAYOUT(world_fields, cairn_world);

static const Field pose_fields[] = {
    LASTING("rotation", BodyPose, rotation),
    LASTING("local_center", BodyPose, local_center),
    CACHE(BodyPose, size),
    LASTING("center_of_mass", BodyPose, center),
    UNSAVED(BodyPose, geometry_room),
};
static const Layout pose_layout = LAYOUT(pose_fields, BodyPose);

static const Field motion_fields[] = {
    LASTING("velocity", BodyMotion, velocity),
    CACHE(BodyMotion, radius),
    LASTING("angular_velocity", BodyMotion, spin),
    CACHE(BodyMotion, lever),
    LASTING("last_move", BodyMotion, move),
    CACHE(BodyMotion, swing),
    LASTING("last_turn", BodyMotion, turn),
    CACHE(BodyMotion, thickness),
};
static const Layout motion_layout = LAYOUT(motion_fields, BodyMotion);

static const Field dynamics_fields[] = {
    CACHE(BodyDynamics, inverse_inertia),
    CACHE(BodyDynamics, inverse_mass),
    LASTING("inertia_axes", BodyDynamics, inertia_axes),
    CACHE(BodyDynamics, gravity_factor),
    LASTING("linear_damping", BodyDynamics, linear_damping),
    LASTING("angular_damping", BodyDynamics, angular_damping),
    CACHE(BodyDynamics, flags),
};
static const Layout dynamics_layout = LAYOUT(dynamics_fields, BodyDynamics);

static const Field box_fields[] = {
    CACHE(BodyBox, core_center),
    CACHE(BodyBox, rounding),
    CACHE(BodyBox, core_half),
    CACHE(BodyBox, fat_lower),
    CACHE(BodyBox, fat_upper),
    CACHE(BodyBox, creep_x),
    CACHE(BodyBox, creep_y),
    CACHE(BodyBox, creep_z),
};
static const Layout box_layout = LAYOUT(box_fields, BodyBox);

static const Field load_fields[] = {
    LASTING("force", BodyLoad, force),
    LASTING("torque", BodyLoad, torque),
    UNSAVED(BodyLoad, carried),
    UNSAVED(BodyLoad, unused),
};
static const Layout load_layout = LAYOUT(load_fields, BodyLoad);

static const Field node_fields[] = {
    CACHE(BodyNode, island),
    CACHE(BodyNode, next),
    CACHE(BodyNode, previous),
    CACHE(BodyNode, first_constraint),
    CACHE(BodyNode, colors),
    CACHE(BodyNode, first_pair),
    LASTING("type", BodyNode, type),
};
static const Layout node_layout = LAYOUT(node_fields, BodyNode);

static const Field info_fields[] = {
    LASTING("generation", BodyInfo, generation),
    LASTING("shape", BodyInfo, shape),
    LASTING("user_data", BodyInfo, user_data),
    LASTING("filter.category", BodyInfo, filter.category),
    LASTING("filter.mask", BodyInfo, filter.mask),
    LASTING("filter.group", BodyInfo, filter.group),
    LASTING("material.friction", BodyInfo, material.friction),
    LASTING("material.static_friction", BodyInfo, material.static_friction),
    LASTING("material.restitution", BodyInfo, material.restitution),
    LASTING("material.rolling_resistance", BodyInfo, material.rolling_resistance),
    LASTING("material.surface_velocity", BodyInfo, material.surface_velocity),
    LASTING("material.friction_combine", BodyInfo, material.friction_combine),
    LASTING("material.restitution_combine", BodyInfo, material.restitution_combine),
    LASTING("material.id", BodyInfo, material.id),
    LASTING("mass", BodyInfo, mass),
    LASTING("gravity_factor", BodyInfo, gravity_factor),
    LASTING("inertia", BodyInfo, inertia),
    CACHE(BodyInfo, target),
    CACHE(BodyInfo, requeried_at),
    UNSAVED(BodyInfo, filter.unused),
    CACHE(BodyInfo, first_joint),
};
static const Layout info_layout = LAYOUT(info_fields, BodyInfo);

const RowPart row_parts[ROW_PARTS] = {
    {&pose_layout, offsetof(BodyRows, pose)},
    {&motion_layout, offsetof(BodyRows, motion)},
    {&box_layout, offsetof(BodyRows, box)},
    {&dynamics_layout, offsetof(BodyRows, dynamics)},
    {&info_layout, offsetof(BodyRows, info)},
};

static const Field target_fields[] = {
    LASTING("center_of_mass", Target, center),
    LASTING("rotation", Target, rotation),
    CACHE(Target, velocity),
    CACHE(Target, spin),
    LASTING("body", Target, body),
    UNSAVED(Target, unused),
};
static const Layout target_layout = LAYOUT(target_fields, Target);

static const Field pair_fields[] = {
    CACHE(Pair, a),
    CACHE(Pair, b),
    CACHE(Pair, first_contact),
    CACHE(Pair, flags),
    CACHE(Pair, test_class),
    CACHE(Pair, contact_count),
    CACHE(Pair, clearance.axis),
    CACHE(Pair, clearance.gap),
};
static const Layout pair_layout = LAYOUT(pair_fields, Pair);

static const Field pair_node_fields[] = {
    CACHE(PairNode, next),
    CACHE(PairNode, previous),
    CACHE(PairNode, cache),
};
static const Layout pair_node_layout = LAYOUT(pair_node_fields, PairNode);

static const Field constraint_fields[] = {
    CACHE(Constraint, a),
    CACHE(Constraint, b),
    CACHE(Constraint, next_owned),
    CACHE(Constraint, next_in_pair),
    CACHE(Constraint, color),
    CACHE(Constraint, kernel),
    CACHE(Constraint, a_type),
    CACHE(Constraint, state),
};
static const Layout constraint_layout = LAYOUT(constraint_fields, Constraint);

static const Field frame_fields[] = {
    LASTING("position", JointFrame, position),
    LASTING("rotation", JointFrame, rotation),
};
static const Layout frame_layout = LAYOUT(frame_fields, JointFrame);

static const Field joint_fields[] = {
    LASTING("generation", Joint, generation),
    LASTING("body_a", Joint, bodies[0]),
    LASTING("body_b", Joint, bodies[1]),
    LASTING_RECORDS("frame_a", Joint, spec.frames[0], frame_layout),
    LASTING_RECORDS("frame_b", Joint, spec.frames[1], frame_layout),
    LASTING("collide", Joint, spec.collide),
    LASTING("break_force", Joint, spec.break_force),
    LASTING("break_torque", Joint, spec.break_torque),
    LASTING("user_data", Joint, spec.user_data),
    LASTING("first_knot", Joint, spec.first_knot),
    LASTING("knot_count", Joint, spec.knot_count),
    CACHE(Joint, kernel),
    CACHE(Joint, next),
    CACHE(Joint, previous),
    CACHE(Joint, ground),
    // The joint's type lists what is in its three blocks, and is saved by its name.
    UNSAVED(Joint, spec.type),
    UNSAVED(Joint, spec.definition),
};
static const Layout joint_layout = LAYOUT(joint_fields, Joint);

static const Field knot_fields[] = {
    LASTING("position", Knot, position),
    LASTING("tangent", Knot, tangent),
    LASTING("up", Knot, up),
    LASTING("distance", Knot, distance),
};
static const Layout knot_layout = LAYOUT(knot_fields, Knot);

static const Field core_fields[] = {UNSAVED(JointCore, bytes)};
static const Layout core_layout = LAYOUT(core_fields, JointCore);

static const Field rig_fields[] = {UNSAVED(JointRig, bytes)};
static const Layout rig_layout = LAYOUT(rig_fields, JointRig);

static const Field island_fields[] = {
    CACHE(Island, first_body),
    CACHE(Island, last_body),
    CACHE(Island, bodies),
    CACHE(Island, constraints),
    CACHE(Island, awake_index),
    CACHE(Island, unsplit_steps),
    CACHE(Island, flags),
    CACHE(Island, substeps),
    CACHE(Island, short_steps),
    CACHE(Island, pace),
    CACHE(Island, spin),
    CACHE(Island, calm_steps),
    CACHE(Island, strain.sag),
    CACHE(Island, strain.buckle),
    CACHE(Island, strain.stretch),
    CACHE(Island, height),
    CACHE(Island, unrest),
    CACHE(Island, deepest),
    CACHE(Island, quiet_time),
    CACHE(Island, quiet_speed),
    CACHE(Island, tremble_time),
};
static const Layout island_layout = LAYOUT(island_fields, Island);

static const Field edit_fields[] = {
    LASTING("body", Edit, body),
    LASTING("key", Edit, key),
    LASTING("next", Edit, next),
    LASTING("shape", Edit, shape),
    LASTING("stamp", Edit, stamp),
    UNSAVED(Edit, unused),
    LASTING("words", Edit, words),
};
static const Layout edit_layout = LAYOUT(edit_fields, Edit);

static const Field visit_fields[] = {
    LASTING("sensor", PartVisit, sensor),
    LASTING("visitor", PartVisit, visitor),
    LASTING("part", PartVisit, part),
};
static const Layout visit_layout = LAYOUT(visit_fields, PartVisit);

static const Field pending_fields[] = {
    LASTING("kind", Event, kind),
    LASTING("part", Event, part),
    LASTING_AS("a", Event, a, FIELD_U32),
    LASTING_AS("b", Event, b, FIELD_U32),
    LASTING_AS("joint", Event, joint, FIELD_U32),
    LASTING("user_data_a", Event, user_data_a),
    LASTING("user_data_b", Event, user_data_b),
    LASTING("joint_user_data", Event, joint_user_data),
    LASTING("force", Event, force),
    LASTING("torque", Event, torque),
};
static const Layout pending_layout = LAYOUT(pending_fields, Event);

static const Field event_fields[] = {
    LASTING("kind", cairn_event, kind),
    LASTING("part", cairn_event, part),
    LASTING_AS("a", cairn_event, a, FIELD_U32),
    LASTING_AS("b", cairn_event, b, FIELD_U32),
    LASTING_AS("joint", cairn_event, joint, FIELD_U32),
    LASTING("user_data_a", cairn_event, user_data_a),
    LASTING("user_data_b", cairn_event, user_data_b),
    LASTING("joint_user_data", cairn_event, joint_user_data),
    LASTING_AS("force", cairn_event, force, FIELD_F32),
    LASTING_AS("torque", cairn_event, torque, FIELD_F32),
};
static const Layout event_layout = LAYOUT(event_fields, cairn_event);

static const Field hit_fields[] = {
    LASTING_AS("a", cairn_hit_event, a, FIELD_U32),
    LASTING_AS("b", cairn_hit_event, b, FIELD_U32),
    LASTING("user_data_a", cairn_hit_event, user_data_a),
    LASTING("user_data_b", cairn_hit_event, user_data_b),
    LASTING_AS("point", cairn_hit_event, point, FIELD_F64),
    LASTING_AS("normal", cairn_hit_event, normal, FIELD_F32),
    LASTING("approach_speed", cairn_hit_event, approach_speed),
    LASTING("impulse", cairn_hit_event, impulse),
    LASTING("material_a", cairn_hit_event, material_a),
    LASTING("material_b", cairn_hit_event, material_b),
    LASTING("part_a", cairn_hit_event, part_a),
    LASTING("part_b", cairn_hit_event, part_b),
    UNSAVED(cairn_hit_event, reserved),
    LASTING("triangle_a", cairn_hit_event, triangle_a),
    LASTING("triangle_b", cairn_hit_event, triangle_b),
    LASTING("sliding_speed", cairn_hit_event, sliding_speed),
    UNSAVED(cairn_hit_event, more_reserved),
};
static const Layout hit_layout = LAYOUT(hit_fields, cairn_hit_event);

static const Field move_fields[] = {{"body", 0, 4, FIELD_U32, ROLE_LASTING, NULL}};
static const Field byte_fields[] = {{"value", 0, 1, FIELD_U8, ROLE_CACHE, NULL}};
static const Field index_fields[] = {{"value", 0, 4, FIELD_U32, ROLE_CACHE, NULL}};
static const Field key_fields[] = {{"value", 0, 8, FIELD_U64, ROLE_CACHE, NULL}};
static const Layout move_layout = LAYOUT(move_fields, uint32_t), byte_layout = LAYOUT(byte_fields, uint8_t),
                    index_layout = LAYOUT(index_fields, uint32_t), key_layout = LAYOUT(key_fields, uint64_t);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members.
#define TABLE(name, layout, items, count, capacity, pages, saved_in)                                                   \
    {name, &layout, sizeof *MEMBER(cairn_world, items), offsetof(cairn_world, items), offsetof(cairn_world, count),    \
     offsetof(cairn_world, capacity), pages, saved_in}
#define BODY_TABLE(name, layout, column, pages)                                                                        \
    TABLE(name, layout, simulation.bodies.column, simulation.bodies.slots, simulation.bodies.capacity, pages, "bodies")
#define LASTING_TABLE(name, layout, array, pages, saved_in)                                                            \
    TABLE(name, layout, array.items, array.count, array.capacity, pages, saved_in)
#define CACHE_TABLE(name, layout, array, pages) LASTING_TABLE(name, layout, array, pages, NULL)
// NOLINTEND(bugprone-macro-parentheses)

const Table state_tables[] = {
    BODY_TABLE("body poses", pose_layout, poses, PAGES_BODIES),
    BODY_TABLE("body motions", motion_layout, motions, PAGES_BODIES),
    BODY_TABLE("body dynamics", dynamics_layout, dynamics, PAGES_TRAITS),
    BODY_TABLE("body boxes", box_layout, boxes, PAGES_BODIES),
    BODY_TABLE("body loads", load_layout, loads, PAGES_TRAITS),
    BODY_TABLE("body nodes", node_layout, nodes, PAGES_BODIES),
    BODY_TABLE("body infos", info_layout, infos, PAGES_TRAITS),
    BODY_TABLE("body marks", byte_layout, marks, PAGES_BODIES),
    CACHE_TABLE("pairs", pair_layout, simulation.graph.pairs.slots, PAGES_PAIRS),
    CACHE_TABLE("pair nodes", pair_node_layout, simulation.graph.pairs.nodes, PAGES_PAIR_NODES),
    CACHE_TABLE("contacts", constraint_layout, simulation.graph.constraints[FAMILY_CONTACT].slots, PAGES_CONTACTS),
    CACHE_TABLE("manifolds", manifold_layout, simulation.manifolds, PAGES_CONTACTS),
    CACHE_TABLE("joint constraints", constraint_layout, simulation.graph.constraints[FAMILY_JOINT].slots,
                PAGES_JOINT_CONSTRAINTS),
    LASTING_TABLE("joints", joint_layout, simulation.graph.joints.slots, PAGES_JOINTS, "joints"),
    LASTING_TABLE("joint cores", core_layout, simulation.graph.joints.cores, PAGES_JOINTS, "joints"),
    LASTING_TABLE("joint rigs", rig_layout, simulation.graph.joints.rigs, PAGES_JOINTS, "joints"),
    CACHE_TABLE("islands", island_layout, simulation.graph.islands.slots, PAGES_ISLANDS),
    LASTING_TABLE("edits", edit_layout, edits.records, PAGES_EDITS, "edits"),
    LASTING_TABLE("structures", structure_layout, structures.slots, PAGES_STRUCTURES, "structures"),
    LASTING_TABLE("chunks", chunk_layout, structures.chunks, PAGES_CHUNKS, "chunks"),
    LASTING_TABLE("bonds", bond_layout, structures.bonds, PAGES_BONDS, "bonds"),
    CACHE_TABLE("pieces", piece_layout, structures.pieces, PAGES_PIECES),
    LASTING_TABLE("targets", target_layout, simulation.targets, UNPAGED, "targets"),
    LASTING_TABLE("knots", knot_layout, simulation.graph.joints.knots, UNPAGED, "knots"),
    CACHE_TABLE("noted bodies", index_layout, simulation.bodies.noted, UNPAGED),
    CACHE_TABLE("ignored pairs", key_layout, simulation.graph.pairs.ignored, UNPAGED),
    CACHE_TABLE("active pairs", key_layout, simulation.graph.pairs.active.words, UNPAGED),
    CACHE_TABLE("free pairs", key_layout, simulation.graph.pairs.free.words, UNPAGED),
    CACHE_TABLE("free contacts", key_layout, simulation.graph.constraints[FAMILY_CONTACT].free.words, UNPAGED),
    CACHE_TABLE("free joints", key_layout, simulation.graph.constraints[FAMILY_JOINT].free.words, UNPAGED),
    CACHE_TABLE("awake islands", index_layout, simulation.graph.islands.awake, UNPAGED),
    LASTING_TABLE("part visits", visit_layout, simulation.graph.events.visits, UNPAGED, "part visits"),
    LASTING_TABLE("pending events", pending_layout, simulation.graph.events.pending, UNPAGED, "pending events"),
    CACHE_TABLE("queued pieces", index_layout, structures.queue, UNPAGED),
    LASTING_TABLE("pending bond events", bond_event_layout, breakage.pending.bonds, UNPAGED, "pending bond events"),
    LASTING_TABLE("pending piece events", piece_event_layout, breakage.pending.pieces, UNPAGED, "pending piece events"),
    LASTING_TABLE("pending event chunks", event_chunk_layout, breakage.pending.chunks, UNPAGED, "pending event chunks"),
    LASTING_TABLE("bond events", bond_event_layout, breakage.published.bonds, UNPAGED, "bond events"),
    LASTING_TABLE("piece events", piece_event_layout, breakage.published.pieces, UNPAGED, "piece events"),
    LASTING_TABLE("event chunks", event_chunk_layout, breakage.published.chunks, UNPAGED, "event chunks"),
    LASTING_TABLE("moves", move_layout, step.plan.bodies, UNPAGED, "moves"),
    LASTING_TABLE("events", event_layout, events, UNPAGED, "events"),
    LASTING_TABLE("hits", hit_layout, hits, UNPAGED, "hits"),
};
// clang-format on

const uint32_t state_table_count = sizeof state_tables / sizeof *state_tables;
_Static_assert(sizeof state_tables / sizeof *state_tables <= MAX_TABLES, "raise MAX_TABLES");
