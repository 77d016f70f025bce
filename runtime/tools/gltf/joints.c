// glTF's limits and drives as Cairn's general joint. A Cairn joint has one place for each measure, so a description
// that uses a measure twice, such as a spring inside a hard stop, becomes several joints between the same frames.
#include "runtime/tools/gltf/load.h"

#include <string.h>

enum { MAX_LAYERS = 4, SLOT_LINEAR = 0, SLOT_ANGULAR = 3, SLOT_DISTANCE = 6, SLOT_SWING, SLOT_MOTORS, SLOT_COUNT = 14 };

typedef struct JointKind {
    bool omi, from_godot;
    bool mirrored; // both frames are, so their linear axes run backward
    cairn_joint_def layers[MAX_LAYERS];
    uint32_t layer_count;
    uint8_t uses[SLOT_COUNT];
} JointKind;

// The first layer in which the slot is free, or null.
static cairn_joint_def *claim(Reader *reader, JointKind *kind, uint32_t slot, const json_t *json)
{
    if (kind->uses[slot] == MAX_LAYERS) {
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, json, NULL, "one axis can take up to %d limits and %d drives",
                  MAX_LAYERS, MAX_LAYERS);
        return NULL;
    }
    kind->layer_count = max_u32(kind->layer_count, ++kind->uses[slot]);
    return &kind->layers[kind->uses[slot] - 1];
}

// Exporters write the largest float for no bound.
static float capped(double value)
{
    return (float)fmax(fmin(value, CAIRN_UNLIMITED), -CAIRN_UNLIMITED);
}

static uint32_t read_axes(Reader *reader, const json_t *list)
{
    uint32_t axes = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const uint32_t axis = gltf_index_at(reader, list, i, 3, "axes");
        if (axis != NONE && axes >> axis & 1)
            gltf_invalid(reader, list, NULL, "names axis %u twice", axis);
        axes |= axis == NONE ? 0 : 1U << axis;
    }
    if (!axes)
        gltf_invalid(reader, list, NULL, "names no axis");
    return axes;
}

// To OMI a negative stiffness or force means no bound.
static bool is_bounded(const JointKind *kind, const json_t *json, const char *key)
{
    const json_t *value = gltf_member(json, key);
    return value && !(kind->omi && json_real_value(value) < 0);
}

// As the stiffness of a rigid joint, files from Godot have its solver's bias or softness: a share, of 1 at most. Read
// as N/m, the usual 0.3 would let a kilogram sag by 30 m.
static bool is_soft(Reader *reader, const JointKind *kind, const json_t *json)
{
    return is_bounded(kind, json, "stiffness") && !(kind->from_godot && gltf_number(reader, json, "stiffness", 0) <= 1);
}

static cairn_limit read_range(Reader *reader, const JointKind *kind, const json_t *json)
{
    cairn_limit limit = {.soft = is_soft(reader, kind, json)};
    limit.min = capped(gltf_number(reader, json, "min", -CAIRN_UNLIMITED));
    limit.max = capped(gltf_number(reader, json, "max", CAIRN_UNLIMITED));
    limit.stiffness = limit.soft ? capped(gltf_not_negative(reader, json, "stiffness", 0)) : 0;
    limit.damping = capped(gltf_not_negative(reader, json, "damping", 0));
    if (limit.min > limit.max)
        gltf_invalid(reader, json, NULL, "min %g is above max %g", (double)limit.min, (double)limit.max);
    return limit;
}

// No angle is measured beyond half a turn, so a bound out there is never reached.
static cairn_limit within_half_turn(cairn_limit limit)
{
    if (limit.min <= -PI && limit.max >= PI)
        return (cairn_limit){.min = -CAIRN_UNLIMITED, .max = CAIRN_UNLIMITED};
    limit.min = limit.min == -CAIRN_UNLIMITED ? limit.min : clamp_float(limit.min, -PI, PI);
    limit.max = limit.max == CAIRN_UNLIMITED ? limit.max : clamp_float(limit.max, -PI, PI);
    return limit;
}

static cairn_limit reversed(cairn_limit limit)
{
    const float min = limit.min;
    limit.min = -limit.max;
    limit.max = -min;
    return limit;
}

static void limit_each_axis(Reader *reader, JointKind *kind, const json_t *json, bool angular, uint32_t axes,
                            cairn_limit limit)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t slot = (angular ? SLOT_ANGULAR : SLOT_LINEAR) + axis;
        cairn_joint_def *def = axes >> axis & 1 ? claim(reader, kind, slot, json) : NULL;
        if (def && angular)
            def->angular[axis] = within_half_turn(limit);
        else if (def)
            def->linear[axis] = kind->mirrored ? reversed(limit) : limit;
    }
}

// Several axes make one measure, a length or an angle. At zero it has no direction, so there it locks each axis.
static void limit_together(Reader *reader, JointKind *kind, const json_t *json, bool angular, uint32_t axes,
                           cairn_limit limit)
{
    if (limit.max < 0)
        gltf_invalid(reader, json, "max", "must not be negative, since several axes measure a length or an angle");
    if (limit.max <= 0) {
        limit.min = 0;
        limit_each_axis(reader, kind, json, angular, axes, limit);
        return;
    }
    if (limit.min <= 0)
        limit.min = -CAIRN_UNLIMITED;
    cairn_joint_def *def = claim(reader, kind, angular ? SLOT_SWING : SLOT_DISTANCE, json);
    if (def && angular) {
        def->swing = within_half_turn(limit);
        def->swing_axes = (cairn_axes)axes;
    } else if (def) {
        def->distance = limit;
        def->distance_axes = (cairn_axes)axes;
    }
}

// OMI's limits on several axes may start below zero, which no length does: those hold for each axis alone.
static void limit_axes(Reader *reader, JointKind *kind, const json_t *json, bool angular)
{
    const uint32_t axes = read_axes(reader, gltf_member(json, angular ? "angularAxes" : "linearAxes"));
    const cairn_limit limit = read_range(reader, kind, json);
    const bool is_signed = kind->omi && limit.min < 0 && gltf_member(json, "min");
    if (axes & (axes - 1) && !is_signed)
        limit_together(reader, kind, json, angular, axes, limit);
    else
        limit_each_axis(reader, kind, json, angular, axes, limit);
}

static bool has_axes(Reader *reader, const JointKind *kind, const json_t *json, const char *key)
{
    const json_t *list = gltf_array(reader, json, key);
    return kind->omi ? json_array_size(list) > 0 : list != NULL;
}

static void read_limit(Reader *reader, const json_t *json, JointKind *kind)
{
    const bool linear = has_axes(reader, kind, json, "linearAxes"),
               angular = has_axes(reader, kind, json, "angularAxes");
    if (kind->omi ? !linear && !angular : linear == angular)
        gltf_invalid(reader, json, NULL, "must have %s one of linearAxes and angularAxes",
                     kind->omi ? "at least" : "exactly");
    if (linear)
        limit_axes(reader, kind, json, false);
    if (angular)
        limit_axes(reader, kind, json, true);
}

// To OMI a drive with no position target is no spring, and one with neither target does nothing.
static void drop_gains_without_targets(const json_t *json, cairn_motor *motor)
{
    if (gltf_member(json, "positionTarget"))
        return;
    motor->stiffness = 0;
    if (!gltf_member(json, "velocityTarget"))
        motor->damping = 0;
}

static void read_drive(Reader *reader, const json_t *json, JointKind *kind)
{
    if (!gltf_require(reader, json, "type") || !gltf_require(reader, json, "mode") ||
        !gltf_require(reader, json, "axis"))
        return;
    const bool angular = gltf_choice(reader, json, "type", "linear|angular") == 1;
    const bool by_force = gltf_choice(reader, json, "mode", "force|acceleration") == 0;
    const uint32_t axis = gltf_whole(reader, json, "axis", 0);
    if (axis > 2)
        gltf_invalid(reader, json, "axis", "must be 0, 1 or 2");
    cairn_motor motor = {.mode = by_force ? CAIRN_MOTOR_FORCE : CAIRN_MOTOR_ACCELERATION};
    motor.position = (float)gltf_number(reader, json, "positionTarget", 0);
    motor.velocity = (float)gltf_number(reader, json, "velocityTarget", 0);
    motor.stiffness = capped(gltf_not_negative(reader, json, "stiffness", 0));
    motor.damping = capped(gltf_not_negative(reader, json, "damping", 0));
    motor.max_force =
        is_bounded(kind, json, "maxForce") ? capped(gltf_not_negative(reader, json, "maxForce", 0)) : CAIRN_UNLIMITED;
    if (kind->omi)
        drop_gains_without_targets(json, &motor);
    if (kind->mirrored && !angular) {
        motor.position = -motor.position;
        motor.velocity = -motor.velocity;
    }
    cairn_joint_def *def = gltf_failed(reader) ? NULL : claim(reader, kind, SLOT_MOTORS + 3 * angular + axis, json);
    if (def)
        (angular ? def->angular_motor : def->linear_motor)[axis] = motor;
}

// Reading is quick even when repeated for every joint, since too many limits or drives soon fail.
static bool read_kind(Reader *reader, const json_t *json, JointKind *kind)
{
    const json_t *limits = gltf_array(reader, json, "limits"), *drives = gltf_array(reader, json, "drives");
    for (uint32_t i = 0; i < MAX_LAYERS; i++)
        kind->layers[i] = cairn_joint_defaults((cairn_body){0}, (cairn_body){0});
    kind->layer_count = 1;
    for (size_t i = 0; i < json_array_size(limits) && !gltf_failed(reader); i++)
        read_limit(reader, gltf_object_at(reader, limits, i), kind);
    for (size_t i = 0; i < json_array_size(drives) && !gltf_failed(reader); i++)
        read_drive(reader, gltf_object_at(reader, drives, i), kind);
    return !gltf_failed(reader);
}

static double alignment(Turn a, Turn b)
{
    return fabs(triple_dot(a.v, b.v) + a.w * b.w);
}

// A mirrored frame cannot match one that is not. Of the four that share its lines, this takes the nearest.
static void unmirror(Placement *frame, Turn other)
{
    const Turn own = frame->turn;
    for (int axis = 0; axis < 3; axis++) {
        const Turn turned = turn_mul(own, (Turn){{axis == 0, axis == 1, axis == 2}, 0});
        if (alignment(turned, other) > alignment(frame->turn, other))
            frame->turn = turned;
    }
}

// The frames of both nodes in the world, the same however their transforms are written. True if both are mirrored.
static bool find_frames(const Node *a, const Node *b, Placement frames[2])
{
    frames[0] = gltf_signs_into_turn(&a->world);
    frames[1] = gltf_signs_into_turn(&b->world);
    const bool first = gltf_mirrors(frames[0].stretch), second = gltf_mirrors(frames[1].stretch);
    if (first != second)
        unmirror(&frames[second], frames[first].turn);
    return first && second;
}

// The node's frame in the axes of its body, or of the world if it has none.
static cairn_pose attach(const Load *load, uint32_t node, const Placement *frame, cairn_body *body)
{
    const uint32_t anchor = load->roles[node].anchor;
    *body = anchor == NONE ? (cairn_body){0} : load->roles[anchor].body;
    return gltf_relative_pose(body->stamp ? &load->document->nodes[anchor].world : &PLACEMENT_IDENTITY, frame);
}

static bool has_motion(const json_t *node)
{
    const json_t *extensions = gltf_member(node, "extensions");
    return gltf_member(gltf_member(extensions, RIGID_BODIES), "motion") ||
           gltf_member(gltf_member(extensions, OMI_BODY), "motion");
}

static bool is_from_godot(const Reader *reader)
{
    const char *generator = json_string_value(gltf_member(gltf_member(reader->root, "asset"), "generator"));
    return generator && strstr(generator, "Godot") == generator;
}

static uint32_t read_connected_node(Load *load, const json_t *json)
{
    Reader *reader = load->reader;
    const Node *nodes = load->document->nodes;
    gltf_require(reader, json, "connectedNode");
    const uint32_t other = gltf_index(reader, json, "connectedNode", gltf_list(load->document, "nodes"), "nodes");
    for (uint32_t above = other; above != NONE && !nodes[above].in_scene; above = nodes[above].parent)
        if (has_motion(nodes[above].json))
            gltf_invalid(reader, json, "connectedNode", "node %u is on a body that is not in the scene", other);
    return other;
}

static bool create_joint(Load *load, uint32_t node)
{
    Reader *reader = load->reader;
    const json_t *json = load->roles[node].joint;
    const uint32_t other = read_connected_node(load, json);
    const bool collide = gltf_bool(reader, json, "enableCollision");
    if (!gltf_require(reader, json, "joint") || gltf_failed(reader))
        return false;
    const Family *family = load->roles[node].joint_family;
    Placement frames[2];
    JointKind kind = {.omi = family->omi, .from_godot = family->omi && is_from_godot(reader)};
    kind.mirrored = find_frames(&load->document->nodes[node], &load->document->nodes[other], frames);
    if (!read_kind(reader, gltf_follow(reader, json, "joint", family->joint_kinds, "physics joints"), &kind))
        return false;
    if (load->roles[node].anchor == load->roles[other].anchor)
        return gltf_fail(reader, CAIRN_ERROR_INVALID, json, "connectedNode", "both sides of the joint are fixed to %s",
                         load->roles[node].anchor == NONE ? "the world" : "the same body");
    for (cairn_joint_def *def = kind.layers; def < kind.layers + kind.layer_count; def++) {
        def->frame_a = attach(load, node, &frames[0], &def->body_a);
        def->frame_b = attach(load, other, &frames[1], &def->body_b);
        def->collide = collide;
        def->user_data = node;
        cairn_joint joint;
        if (!gltf_check_call(reader, load->world, cairn_joint_create(load->world, def, &joint), json))
            return false;
        load->result->joints[load->result->joint_count++] = (cairn_gltf_joint){joint, node};
    }
    return true;
}

bool gltf_create_joints(Load *load)
{
    cairn_gltf *result = load->result;
    size_t count = 0;
    for (uint32_t i = 0; i < result->node_count; i++)
        count += load->roles[i].joint != NULL;
    result->joints = gltf_allocate(load->reader, count, MAX_LAYERS * sizeof *result->joints);
    for (uint32_t i = 0; i < result->node_count && !gltf_failed(load->reader); i++) {
        load->reader->node = load->document->nodes[i].json;
        if (load->roles[i].joint)
            create_joint(load, i);
    }
    load->reader->node = NULL;
    return !gltf_failed(load->reader);
}
