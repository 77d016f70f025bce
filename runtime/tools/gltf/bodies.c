// A body for each node with a motion, and a static one for each collider or trigger that is under none.
#include "runtime/tools/gltf/load.h"

#include <stdlib.h>

// A body with nothing solid weighs like this ball.
static const float ball_radius = 0.1f; // m

static cairn_pose pose_in_body(const Load *load, uint32_t body_node, const Piece *piece)
{
    const Node *nodes = load->document->nodes;
    const Placement *world = &nodes[piece->node].world;
    const Placement placement = piece->upended ? gltf_signs_into_turn(world) : *world;
    return gltf_relative_pose(&nodes[body_node].world, &placement);
}

static bool create_compound(Load *load, const cairn_gltf_body *body, bool sensor, cairn_shape *shape)
{
    const Node *nodes = load->document->nodes;
    cairn_part *parts = gltf_allocate(load->reader, body->part_count, sizeof *parts);
    if (!parts)
        return false;
    const Piece *piece = NULL;
    for (uint32_t i = 0; i < body->part_count; i++) {
        piece = &load->pieces[piece ? piece->next : load->roles[body->node].first_piece];
        const cairn_pose pose = pose_in_body(load, body->node, piece);
        parts[i] = cairn_part_defaults(load->geometries[piece->geometry].shape);
        parts[i].position = triple_round((Triple){pose.position.x, pose.position.y, pose.position.z});
        parts[i].rotation = pose.rotation;
        parts[i].material = &piece->material;
        parts[i].filter = &piece->filter;
        parts[i].sensor = piece->trigger && !sensor;
    }
    const cairn_status status = cairn_shape_compound(load->world, parts, body->part_count, shape);
    free(parts);
    if (status == CAIRN_OK)
        load->result->shapes[load->result->shape_count++] = *shape;
    return gltf_check_call(load->reader, load->world, status, nodes[body->node].json);
}

static bool sits_at_origin(const Load *load, uint32_t node, const Piece *piece)
{
    const cairn_pose pose = pose_in_body(load, node, piece);
    const cairn_quat q = pose.rotation;
    const double offset = fabs(pose.position.x) + fabs(pose.position.y) + fabs(pose.position.z);
    return (piece->node == node && !piece->upended) || (offset == 0 && fabsf(q.x) + fabsf(q.y) + fabsf(q.z) < 1e-12f);
}

// Fills in the shape, the surface and the list of parts.
static bool assemble(Load *load, cairn_gltf_body *body, uint32_t *part_nodes, cairn_body_def *def)
{
    const uint32_t first = load->roles[body->node].first_piece;
    body->part_nodes = part_nodes;
    if (first == NONE)
        return true;
    bool sensor = true;
    def->material = load->pieces[first].material;
    def->filter = (cairn_filter){0};
    for (uint32_t i = first; i != NONE; i = load->pieces[i].next) {
        const Piece *piece = &load->pieces[i];
        part_nodes[body->part_count++] = piece->node;
        sensor &= piece->trigger;
        def->filter.category |= piece->filter.category;
        def->filter.mask |= piece->filter.mask;
    }
    def->flags |= sensor ? CAIRN_BODY_SENSOR : 0;
    def->shape = load->geometries[load->pieces[first].geometry].shape;
    return (body->part_count == 1 && sits_at_origin(load, body->node, &load->pieces[first])) ||
           create_compound(load, body, sensor, &def->shape);
}

// At 1 kg/m^3.
static cairn_mass unit_mass(const Load *load, const cairn_body_def *def)
{
    cairn_shape_info info;
    if (def->shape.stamp && !(def->flags & CAIRN_BODY_SENSOR) &&
        cairn_shape_get_info(load->world, def->shape, &info) == CAIRN_OK && info.unit_mass.mass > 0)
        return info.unit_mass;
    const float volume = 4 * PI / 3 * ball_radius * square(ball_radius), moment = 0.4f * volume * square(ball_radius);
    return (cairn_mass){.mass = volume, .inertia = {moment, moment, moment}, .inertia_axes = {0, 0, 0, 1}};
}

static double moment_about(const cairn_mass *mass, Triple axis)
{
    const cairn_quat q = mass->inertia_axes;
    const Triple a = turn_apply(turn_back((Turn){{q.x, q.y, q.z}, q.w}), axis);
    return mass->inertia.x * a.x * a.x + mass->inertia.y * a.y * a.y + mass->inertia.z * a.z * a.z;
}

// To OMI a moment of 0 is one that is left to the geometry.
static Triple fill_in_moments(Triple moments, Turn axes, const cairn_mass *geometry)
{
    return (Triple){moments.x > 0 ? moments.x : moment_about(geometry, turn_apply(axes, (Triple){1, 0, 0})),
                    moments.y > 0 ? moments.y : moment_about(geometry, turn_apply(axes, (Triple){0, 1, 0})),
                    moments.z > 0 ? moments.z : moment_about(geometry, turn_apply(axes, (Triple){0, 0, 1}))};
}

static bool read_inertia(Reader *reader, const Role *role, Matrix stretch, cairn_mass *mass)
{
    Triple moments;
    Turn axes = PLACEMENT_IDENTITY.turn;
    gltf_read_turn(reader, role->motion, "inertiaOrientation", &axes);
    if (!gltf_read_triple(reader, role->motion, "inertiaDiagonal", &moments))
        return false;
    if (moments.x < 0 || moments.y < 0 || moments.z < 0)
        return gltf_invalid(reader, role->motion, "inertiaDiagonal", "must not be negative");
    if (role->family->omi && moments.x + moments.y + moments.z == 0)
        return false;
    const Triple s = gltf_mirrored_axes(stretch); // a mirror reverses the turns about the two axes within it
    axes.v = (Triple){axes.v.x * s.y * s.z, axes.v.y * s.x * s.z, axes.v.z * s.x * s.y};
    mass->inertia = triple_round(role->family->omi ? fill_in_moments(moments, axes, mass) : moments);
    mass->inertia_axes = turn_round(axes);
    return true;
}

// Whatever the file leaves out comes from the geometry, except that OMI's defaults are 1 kg at the node's origin. In
// glTF, as in Cairn, 0 means infinite.
static void read_mass(Load *load, const Role *role, Matrix stretch, cairn_body_def *def, cairn_mass *mass)
{
    Reader *reader = load->reader;
    const json_t *motion = role->motion;
    *mass = unit_mass(load, def);
    const double usual = role->family->omi ? 1 : (double)def->density * mass->mass;
    const double stated = gltf_not_negative(reader, motion, "mass", usual);
    if (stated > 0 && (float)stated == 0)
        gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, motion, "mass", "%g kg is too small", stated);
    const Triple moments = {mass->inertia.x, mass->inertia.y, mass->inertia.z};
    mass->inertia = triple_round(triple_scale(moments, stated / mass->mass));
    mass->mass = (float)stated;

    Triple center = {0, 0, 0};
    const bool has_center = gltf_read_triple(reader, motion, "centerOfMass", &center) || role->family->omi;
    if (has_center)
        mass->center = triple_round(matrix_apply(stretch, center));
    if (read_inertia(reader, role, stretch, mass) || has_center || stated == 0 || def->flags & CAIRN_BODY_SENSOR)
        def->mass_properties = mass;
    else if (gltf_member(motion, "mass"))
        def->mass = mass->mass;
}

// One of OMI's own examples has no type, and means a dynamic body.
static cairn_body_type read_type(Reader *reader, const Role *role)
{
    if (!role->family->omi)
        return gltf_bool(reader, role->motion, "isKinematic") ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_DYNAMIC;
    const uint32_t type = gltf_choice(reader, role->motion, "type", "static|kinematic|dynamic");
    return type == NONE ? CAIRN_BODY_DYNAMIC : (cairn_body_type)type;
}

// Khronos gives velocities in the node's axes, and Godot in the world's. In a mirror image a velocity is mirrored, and
// a spin is mirrored and reversed.
static void read_velocities(Reader *reader, const Role *role, const Placement *world, cairn_body_def *def)
{
    const Placement axes = role->family->omi ? PLACEMENT_IDENTITY : gltf_signs_into_turn(world);
    Triple velocity;
    if (gltf_read_triple(reader, role->motion, "linearVelocity", &velocity))
        def->velocity =
            triple_round(turn_apply(axes.turn, triple_scale(velocity, gltf_mirrors(axes.stretch) ? -1 : 1)));
    if (gltf_read_triple(reader, role->motion, "angularVelocity", &velocity))
        def->angular_velocity = triple_round(turn_apply(axes.turn, velocity));
}

static void read_motion(Load *load, const Role *role, const Placement *world, cairn_body_def *def, cairn_mass *mass)
{
    Reader *reader = load->reader;
    def->type = read_type(reader, role);
    if (def->type == CAIRN_BODY_STATIC)
        return;
    def->density = load->document->def.density;
    def->gravity_factor = (float)gltf_number(reader, role->motion, "gravityFactor", 1);
    read_velocities(reader, role, world, def);
    read_mass(load, role, world->stretch, def, mass);
}

static bool create_body(Load *load, cairn_gltf_body *body, uint32_t *part_nodes)
{
    const Node *node = &load->document->nodes[body->node];
    Role *role = &load->roles[body->node];
    cairn_body_def def = cairn_body_defaults((cairn_shape){0});
    cairn_mass mass;
    def.type = CAIRN_BODY_STATIC;
    def.position = (cairn_position){node->world.position.x, node->world.position.y, node->world.position.z};
    def.rotation = turn_round(node->world.turn);
    def.user_data = body->node;
    if (assemble(load, body, part_nodes, &def) && role->motion)
        read_motion(load, role, &node->world, &def, &mass);
    if (gltf_failed(load->reader) ||
        !gltf_check_call(load->reader, load->world, cairn_body_create(load->world, &def, &body->body), node->json))
        return false;
    role->body = body->body;
    return true;
}

static bool is_body(const Role *role)
{
    return role->motion || role->first_piece != NONE;
}

bool gltf_create_bodies(Load *load)
{
    cairn_gltf *result = load->result;
    uint32_t count = 0, parts = 0;
    for (uint32_t i = 0; i < result->node_count; i++)
        count += is_body(&load->roles[i]);
    result->bodies = gltf_allocate(load->reader, count, sizeof *result->bodies);
    result->part_nodes = gltf_allocate(load->reader, load->piece_count, sizeof *result->part_nodes);
    for (uint32_t i = 0; i < result->node_count && !gltf_failed(load->reader); i++) {
        cairn_gltf_body body = {.node = i};
        if (is_body(&load->roles[i]) && create_body(load, &body, &result->part_nodes[parts]))
            result->bodies[result->body_count++] = body;
        parts += body.part_count;
    }
    return !gltf_failed(load->reader);
}
