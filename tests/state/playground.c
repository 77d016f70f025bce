#include "tests/state/playground.h"

#include <stdlib.h>
#include <string.h>

void check_ok(cairn_status status, const cairn_world *world, const char *call, const char *file, int line)
{
    if (status == CAIRN_OK)
        return;
    print_error("%s gave %s: %s\n", call, cairn_status_name(status), cairn_world_error(world));
    _fail(file, line);
}

cairn_world_def tagged_defaults(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.tag = 1;
    return def;
}

cairn_world *new_world(cairn_world_def def)
{
    cairn_world *world;
    assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
    return world;
}

static void make_shapes(cairn_world *world, cairn_shape *shapes)
{
    static const cairn_vec3 points[] = {
        {-0.4f, 0, -0.4f}, {0.5f, 0, -0.4f}, {0, 0, 0.5f}, {0, 0.6f, 0}, {0.1f, -0.3f, 0}};
    static const uint32_t indices[] = {0, 2, 1, 4, 4, 0, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    static const float heights[] = {0, 0.1f, 0, 0.2f, 0.4f, 0.1f, 0, 0.1f, 0};
    cairn_material materials[2] = {cairn_material_defaults(), cairn_material_defaults()};
    materials[1].restitution = 0.3f;
    materials[1].id = 5;
    const cairn_hull_def hull = cairn_hull_defaults(points, 5);
    cairn_mesh_def mesh = cairn_mesh_defaults(points, 5, indices, 5);
    cairn_height_field_def field = cairn_height_field_defaults(heights, 3, 3);
    mesh.scale.x = -1.5f;
    field.scale = (cairn_vec3){1.5f, 0.7f, 1.5f};
    mesh.materials = field.materials = materials;
    mesh.material_count = field.material_count = 2;
    mesh.triangle_materials = (const uint16_t[]){0, 1, 1, 0, 1};
    field.cell_materials = (const uint16_t[]){1, 0, CAIRN_HOLE, 1};

    PERSIST(world, cairn_shape_sphere(world, 0.3f, &shapes[CAIRN_SHAPE_SPHERE]));
    PERSIST(world, cairn_shape_capsule(world, 0.3f, 0.2f, 0.2f, &shapes[CAIRN_SHAPE_CAPSULE]));
    PERSIST(world, cairn_shape_box(world, (cairn_vec3){0.4f, 0.25f, 0.3f}, &shapes[CAIRN_SHAPE_BOX]));
    PERSIST(world, cairn_shape_cylinder(world, 0.2f, 0.4f, 0.3f, &shapes[CAIRN_SHAPE_CYLINDER]));
    PERSIST(world, cairn_shape_hull(world, &hull, &shapes[CAIRN_SHAPE_HULL]));
    PERSIST(world, cairn_shape_plane(world, &shapes[CAIRN_SHAPE_PLANE]));
    PERSIST(world, cairn_shape_mesh(world, &mesh, &shapes[CAIRN_SHAPE_MESH]));
    PERSIST(world, cairn_shape_height_field(world, &field, &shapes[CAIRN_SHAPE_HEIGHT_FIELD]));

    const cairn_filter filter = {3, UINT64_MAX, -2};
    cairn_part parts[3] = {cairn_part_defaults(shapes[CAIRN_SHAPE_BOX]), cairn_part_defaults(shapes[CAIRN_SHAPE_HULL]),
                           cairn_part_defaults(shapes[CAIRN_SHAPE_SPHERE])};
    parts[0].material = &materials[1];
    parts[1].filter = &filter;
    parts[1].position.x = 0.5f;
    parts[1].rotation = (cairn_quat){0.1f, 0.5f, 0.2f, 0.9f};
    parts[2].position.y = 0.5f;
    parts[2].sensor = true;
    PERSIST(world, cairn_shape_compound(world, parts, 3, &shapes[CAIRN_SHAPE_COMPOUND]));
}

static uint32_t below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(random_bits(seed) % limit);
}

static cairn_vec3 any_vector(uint64_t *seed, float size)
{
    const float x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return (cairn_vec3){x, y, random_between(seed, -size, size)};
}

static cairn_position any_place(const Playground *ground, uint64_t *seed)
{
    const cairn_vec3 at = any_vector(seed, ground->reach);
    return (cairn_position){at.x, random_between(seed, 0.2f, 1.2f), at.z};
}

static cairn_shape any_shape(const Playground *ground, uint64_t *seed)
{
    const uint32_t kind = below(seed, 2 * SHAPE_KINDS);
    if (kind == CAIRN_SHAPE_PLANE)
        return (cairn_shape){0, 0};
    return ground->shapes[kind == CAIRN_SHAPE_HEIGHT_FIELD || kind >= SHAPE_KINDS ? CAIRN_SHAPE_BOX : kind];
}

static void add_body(const Playground *ground, uint64_t *seed)
{
    cairn_body_def def = cairn_body_defaults(any_shape(ground, seed));
    const uint32_t role = below(seed, 12);
    def.type = role < 2 ? (cairn_body_type)role : CAIRN_BODY_DYNAMIC;
    def.position = any_place(ground, seed);
    def.asleep = below(seed, 3) == 0;
    def.linear_damping = def.shape.stamp ? 0.5f : 10;
    def.angular_damping = 5;
    def.flags = below(seed, 8) * CAIRN_BODY_CONTACT_EVENTS | (below(seed, 12) ? 0 : CAIRN_BODY_SENSOR);
    def.gravity_factor = def.shape.stamp && !(def.flags & CAIRN_BODY_SENSOR) ? 1 : 0;
    def.user_data = random_bits(seed);
    PERSIST(ground->world, cairn_body_create(ground->world, &def, NULL));
}

Playground playground_create(cairn_world *world, uint32_t population)
{
    Playground ground = {.world = world, .population = population, .reach = 1};
    while (ground.reach * ground.reach < 0.7f * (float)population)
        ground.reach++;
    make_shapes(world, ground.shapes);
    cairn_body_def level[2] = {cairn_body_defaults(ground.shapes[CAIRN_SHAPE_PLANE]),
                               cairn_body_defaults(ground.shapes[CAIRN_SHAPE_HEIGHT_FIELD])};
    level[0].type = level[1].type = CAIRN_BODY_STATIC;
    PERSIST(world, cairn_bodies_create(world, level, 2, NULL));
    uint64_t seed = population;
    for (uint32_t i = 0; i < population; i++)
        add_body(&ground, &seed);
    return ground;
}

static void move_body(const Playground *ground, uint64_t *seed, cairn_body body, cairn_body_type type)
{
    cairn_world *world = ground->world;
    const cairn_vec3 push = any_vector(seed, 100), zero = {0, 0, 0};
    const cairn_position place = any_place(ground, seed);
    cairn_body_state state;
    assert_ok(world, cairn_body_get_state(world, body, &state));
    const uint32_t choice = below(seed, 4);
    if (choice == 0 || type == CAIRN_BODY_STATIC) {
        PERSIST(world, cairn_body_set_pose(world, body, place, (cairn_quat){0, 0.6f, 0, 0.8f}));
    } else if (type == CAIRN_BODY_KINEMATIC) {
        state.position.x += choice == 1 ? 0 : 1e-3 * push.x;
        PERSIST(world, cairn_body_set_target(world, body, state.position, state.rotation));
    } else if (choice == 1) {
        PERSIST(world, cairn_body_set_velocity(world, body, (cairn_vec3){0.1f * push.x, -20, 0}, zero));
    } else {
        PERSIST(world, (choice == 2 ? cairn_body_apply_force : cairn_body_apply_impulse)(world, body, push, zero));
    }
}

static void change_body(const Playground *ground, uint64_t *seed, cairn_body body, cairn_body other,
                        cairn_body_info info)
{
    cairn_world *world = ground->world;
    const uint32_t number = below(seed, 1 << 20);
    const cairn_shape shape = any_shape(ground, seed);
    const bool in_island = info.type != CAIRN_BODY_STATIC && !(info.flags & CAIRN_BODY_DISABLED);
    info.material.restitution = number % 2 ? 0 : 0.4f;
    info.filter.group = -(int32_t)(number % 3);
    info.mass.center.y = 0.02f * (float)(number % 3);
    switch (below(seed, 9)) {
    case 0:
        PERSIST(world,
                cairn_body_set_type(world, body, number % 4 ? CAIRN_BODY_DYNAMIC : (cairn_body_type)(number / 4 % 2)));
        break;
    case 1:
        if (shape.stamp)
            PERSIST(world, cairn_body_set_shape(world, body, shape));
        break;
    case 2:
        PERSIST(world,
                cairn_body_set_flags(world, body, (1U << number % 14) & ~(uint32_t)CAIRN_BODY_SENSOR, number % 3 == 0));
        break;
    case 3:
        PERSIST(world, cairn_body_set_material(world, body, &info.material));
        break;
    case 4:
        PERSIST(world, cairn_body_set_filter(world, body, &info.filter));
        break;
    case 5:
        PERSIST(world, cairn_body_set_mass(world, body, &info.mass));
        break;
    case 6:
        if (in_island)
            PERSIST(world, cairn_body_set_asleep(world, body, number % 4 != 0));
        break;
    case 7:
        if (other.index != body.index)
            PERSIST(world, cairn_body_ignore(world, body, other, number % 3 != 0));
        break;
    default:
        PERSIST(world, cairn_body_set_user_data(world, body, number));
    }
}

// A body that it touches, other than the level, if there is one.
static cairn_body neighbour_of(const cairn_world *world, cairn_body body, cairn_body fallback)
{
    cairn_contact contacts[64];
    uint32_t count;
    return cairn_body_get_contacts(world, body, contacts, 64, &count) == CAIRN_OK && count && contacts[0].b.index >= 2
               ? contacts[0].b
               : fallback;
}

static void add_coupling(const Playground *ground, uint64_t *seed, const cairn_joint_def *like, cairn_position at)
{
    const cairn_coupling_def def = {.kind = (cairn_coupling_kind)below(seed, 3),
                                    .body_a = like->body_a,
                                    .body_b = like->body_b,
                                    .frame_a = like->frame_a,
                                    .frame_b = like->frame_b,
                                    .ratio = 0.5f,
                                    .grounded = like->collide,
                                    .wheel_a = {at.x, at.y + 2, at.z},
                                    .wheel_b = {at.x, at.y + 2, at.z},
                                    .length = 3,
                                    .break_force = like->break_force,
                                    .break_torque = like->break_torque};
    PERSIST(ground->world, cairn_coupling_create(ground->world, &def, NULL));
}

static void add_path(const Playground *ground, uint64_t *seed, const cairn_joint_def *like)
{
    static const cairn_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {2, 1, 0}, {0, 1, 1}, {-1, 0, 0}};
    cairn_path_joint_def def = cairn_path_joint_defaults(like->body_a, like->body_b);
    def.frame_a = like->frame_a;
    def.frame_b = like->frame_b;
    def.turning = (cairn_path_turning)below(seed, 4);
    def.friction = 100;
    def.break_force = def.break_torque = like->break_force;
    const cairn_spline path = {.points = points, .point_count = 3 + below(seed, 3), .closed = like->collide};
    PERSIST(ground->world, cairn_path_joint_create(ground->world, &def, &path, NULL));
}

// All of them can break, so that a body that is teleported does not drag the others after it.
static void add_joint(const Playground *ground, uint64_t *seed, cairn_body a, cairn_body b)
{
    cairn_world *world = ground->world;
    cairn_body_state first, second;
    assert_ok(world, cairn_body_get_state(world, a, &first));
    assert_ok(world, cairn_body_get_state(world, b, &second));
    const uint32_t kind = below(seed, 4);
    const cairn_vec3 axis = {0, 0, 1};
    if (a.index == b.index)
        b = (cairn_body){0, 0};
    cairn_joint_def def;
    if (kind == 0)
        assert_ok(world, cairn_joint_def_distance(world, a, b, first.position, second.position, &def));
    else if (kind == 1)
        assert_ok(world, cairn_joint_def_ball(world, a, b, first.position, axis, &def));
    else
        assert_ok(world, (kind == 2 ? cairn_joint_def_hinge : cairn_joint_def_slider)(world, a, b, first.position, axis,
                                                                                      &def));
    def.collide = below(seed, 2);
    def.break_force = def.break_torque = below(seed, 2) ? 3e3f : 1e5f;
    def.angular_friction[0] = def.collide ? 5 : 0;
    const uint32_t type = kind ? below(seed, 4) : 0;
    if (type == 2)
        add_coupling(ground, seed, &def, first.position);
    else if (type == 3)
        add_path(ground, seed, &def);
    else
        PERSIST(world, cairn_joint_create(world, &def, NULL));
}

static void edit_joints(const Playground *ground, uint64_t *seed, cairn_body a, cairn_body b)
{
    cairn_world *world = ground->world;
    cairn_joint joints[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_get_joints(world, joints, MAX_PLAYERS, &count));
    const uint32_t choice = below(seed, 5);
    if (!count || (choice < 3 && count < ground->population / 4)) {
        add_joint(ground, seed, a, b);
        return;
    }
    const cairn_joint joint = joints[below(seed, count)];
    cairn_joint_def def = {0};
    const bool is_general = cairn_joint_get_def(world, joint, &def) == CAIRN_OK;
    def.collide = !def.collide;
    def.angular_motor[0] = (cairn_motor){(cairn_motor_mode)below(seed, 3), 0, 0, 10, 10, 100};
    if (choice == 3 && is_general)
        PERSIST(world, cairn_joint_set_def(world, joint, &def));
    else
        PERSIST(world, cairn_joint_destroy(world, joint));
}

static void edit_ground(const Playground *ground, uint64_t *seed, cairn_body terrain)
{
    const uint32_t x = below(seed, 2), z = below(seed, 2);
    const float height = random_between(seed, 0, 0.3f);
    const uint16_t cell = below(seed, 4) ? (uint16_t)below(seed, 2) : CAIRN_HOLE;
    if (below(seed, 2))
        PERSIST(ground->world, cairn_body_set_heights(ground->world, terrain, (cairn_region){x, z, 2, 1},
                                                      (const float[]){height, 0.1f}));
    else
        PERSIST(ground->world, cairn_body_set_cells(ground->world, terrain, (cairn_region){x, z, 1, 1}, &cell));
}

// Part 0 stays, so that the body does not fall for ever.
static void edit_parts(const Playground *ground, uint64_t *seed, cairn_body body, const uint32_t *ids, uint32_t count)
{
    cairn_world *world = ground->world;
    const uint32_t choice = count > 1 ? below(seed, 5) : 0, id = count > 1 ? ids[1 + below(seed, count - 1)] : 0;
    const cairn_material material = cairn_material_defaults();
    cairn_part part = cairn_part_defaults(ground->shapes[below(seed, 4) ? below(seed, 3) : CAIRN_SHAPE_COMPOUND]);
    part.position = any_vector(seed, 0.4f);
    part.material = below(seed, 2) ? &material : NULL;
    if (choice == 0 && count < 6)
        PERSIST(world, cairn_body_add_part(world, body, &part, NULL));
    else if (choice < 2)
        PERSIST(world, cairn_body_remove_part(world, body, id));
    else if (choice == 2)
        PERSIST(world, cairn_body_move_part(world, body, id, part.position, part.rotation));
    else if (choice == 3)
        PERSIST(world, cairn_body_enable_part(world, body, id, part.material != NULL));
    else
        PERSIST(world, cairn_body_set_mass_from_shape(world, body, 1000));
}

static void edit_shape(const Playground *ground, uint64_t *seed, const cairn_body *bodies, uint32_t count)
{
    for (uint32_t tries = 0; tries < 10; tries++) {
        const cairn_body body = bodies[below(seed, count)];
        cairn_body_info info;
        uint32_t ids[16], parts;
        assert_ok(ground->world, cairn_body_get_info(ground->world, body, &info));
        if (info.shape.stamp && info.shape.index == ground->shapes[CAIRN_SHAPE_COMPOUND].index) {
            assert_ok(ground->world, cairn_body_get_parts(ground->world, body, ids, 16, &parts));
            edit_parts(ground, seed, body, ids, parts);
            return;
        }
    }
    edit_ground(ground, seed, bodies[1]);
}

static void edit_once(const Playground *ground, uint64_t *seed)
{
    cairn_world *world = ground->world;
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_get_bodies(world, bodies, MAX_PLAYERS, &count));
    if (!below(seed, 6))
        edit_shape(ground, seed, bodies, count);
    const uint32_t choice = below(seed, 13);
    if (count < 4 || (choice < 3 && count - 2 < ground->population)) {
        add_body(ground, seed);
        return;
    }
    // The first two are the level.
    const cairn_body body = bodies[2 + below(seed, count - 2)], other = bodies[2 + below(seed, count - 2)];
    cairn_body_info info;
    assert_ok(world, cairn_body_get_info(world, body, &info));
    if (choice < 4)
        PERSIST(world, cairn_body_destroy(world, body));
    else if (choice >= 10)
        edit_joints(ground, seed, body, neighbour_of(world, body, choice == 10 ? body : other));
    else if (choice < 6 && !(info.flags & CAIRN_BODY_DISABLED))
        move_body(ground, seed, body, info.type);
    else
        change_body(ground, seed, body, neighbour_of(world, body, other), info);
}

void playground_edit(const Playground *ground, uint64_t seed, int edits)
{
    for (int i = 0; i < edits; i++)
        edit_once(ground, &seed);
}

void playground_play(const Playground *ground, uint64_t seed, int edits)
{
    playground_edit(ground, seed, edits);
    PERSIST(ground->world, cairn_world_step(ground->world, DT));
}

uint64_t hash_of(const cairn_world *world)
{
    uint64_t hash;
    assert_ok(world, cairn_world_get_hash(world, &hash));
    return hash;
}

static void mix(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3U;
}

uint64_t digest_of(const cairn_world *world)
{
    static cairn_move moves[MAX_PLAYERS];
    cairn_body bodies[MAX_PLAYERS];
    uint64_t digest = hash_of(world);
    uint32_t count;
    assert_ok(world, cairn_world_get_bodies(world, bodies, MAX_PLAYERS, &count));
    mix(&digest, bodies, count * sizeof *bodies);
    assert_ok(world, cairn_world_get_moves(world, moves, MAX_PLAYERS, &count));
    mix(&digest, moves, count * sizeof *moves);
    cairn_joint joints[MAX_PLAYERS];
    assert_ok(world, cairn_world_get_joints(world, joints, MAX_PLAYERS, &count));
    mix(&digest, joints, count * sizeof *joints);
    cairn_events events;
    assert_ok(world, cairn_world_get_events(world, &events));
    mix(&digest, events.events, events.event_count * sizeof *events.events);
    mix(&digest, events.hits, events.hit_count * sizeof *events.hits);
    cairn_stats stats;
    assert_ok(world, cairn_world_get_stats(world, &stats));
    mix(&digest, &stats, offsetof(cairn_stats, threads));
    return digest;
}

Bytes save_world(cairn_world *world)
{
    Bytes file;
    assert_int_equal(cairn_world_save(world, NULL, 0, &file.size), CAIRN_ERROR_TOO_SMALL);
    file.data = malloc(file.size);
    assert_ok(world, cairn_world_save(world, file.data, file.size, &file.size));
    return file;
}

void update_checkpoint(cairn_world *world, Bytes *checkpoint)
{
    size_t size;
    if (cairn_world_checkpoint(world, NULL, 0, &size) == CAIRN_ERROR_TOO_SMALL && size > checkpoint->size) {
        unsigned char *grown = calloc(size, 1);
        if (checkpoint->size)
            memcpy(grown, checkpoint->data, checkpoint->size);
        free(checkpoint->data);
        *checkpoint = (Bytes){grown, size};
    }
    PERSIST(world, cairn_world_update_checkpoint(world, checkpoint->data, checkpoint->size, &size));
}
