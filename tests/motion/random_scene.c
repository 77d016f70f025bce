#include "tests/motion/random_scene.h"

#include <stdio.h>

#define HILL_SAMPLES 9
#define CELLS 3 // along each side of the room; each prop starts in one of its own, above the lowest layer

static bool chance(uint64_t *seed, float share)
{
    return random_between(seed, 0, 1) < share;
}

// Rods and plates up to 200:1, none thinner than a millimetre.
static cairn_vec3 random_size(uint64_t *seed, PropKind kind, float length)
{
    const float aspect = chance(seed, 0.5f) ? random_scale(seed, 1, 4) : random_scale(seed, 1, 200);
    const float thin = fmaxf(length / aspect, 0.001f);
    if (kind == PROP_BALL)
        return (cairn_vec3){length, length, length};
    if (kind == PROP_CAPSULE || chance(seed, 0.5f))
        return (cairn_vec3){thin, length, thin};
    return (cairn_vec3){length, thin, kind <= PROP_CONE ? length : length * random_between(seed, 0.4f, 1)};
}

static Prop random_prop(uint64_t *seed, float scale, float base_mass)
{
    Prop prop = {.present = true, .kind = (PropKind)(random_bits(seed) % PROP_KINDS)};
    const float length = fmaxf(scale * random_scale(seed, 0.2f, 1), 0.01f);
    prop.size = random_size(seed, prop.kind, length);
    prop.mass = base_mass * (chance(seed, 0.7f) ? random_scale(seed, 1, 10) : random_scale(seed, 1, 1000));
    prop.friction = chance(seed, 0.1f) ? 0 : random_between(seed, 0.3f, 1);
    prop.restitution = chance(seed, 0.75f) ? 0 : random_between(seed, 0, 1);
    prop.rotation = random_turn(seed);
    prop.velocity = random_direction(seed, random_scale(seed, 0.5f, 30));
    // No point of it goes faster than 100 m/s.
    prop.spin = random_direction(seed, fminf(random_scale(seed, 1, 300), 200 / length));
    return prop;
}

RandomScene random_scene(uint64_t seed)
{
    static const float rates[] = {30, 60, 60, 60, 120, 240};
    RandomScene scene = {.seed = seed};
    scene.rate = rates[random_bits(&seed) % 6];
    scene.room = (Room)(random_bits(&seed) % ROOM_KINDS);
    const float scale = random_scale(&seed, 0.03f, 10), cell = 1.8f * scale, base_mass = 30 * scale * scale * scale;
    scene.room_size = (CELLS + 1) * cell;
    scene.mover_speed = scene.room != ROOM_NONE && chance(&seed, 0.2f) ? scale * random_scale(&seed, 0.3f, 5) : 0;
    const bool tied = chance(&seed, 0.3f);
    const uint32_t count = 1 + (uint32_t)(random_bits(&seed) % MOST_PROPS);
    for (uint32_t i = 0; i < count; i++) {
        Prop *prop = &scene.props[i];
        const uint32_t row = i / CELLS, column = row % 2 ? CELLS - 1 - i % CELLS : i % CELLS;
        *prop = random_prop(&seed, scale, base_mass);
        prop->position =
            (cairn_position){((double)column - 1) * cell, cell * random_between(&seed, 2, 3), ((double)row - 1) * cell};
        prop->tie = tied && i ? (TieKind)(random_bits(&seed) % TIE_GEAR) : TIE_NONE;
        if (scene.room == ROOM_NONE) { // toward the middle, so that they meet
            const float pace = (float)length_of(prop->velocity) / (2 * cell);
            prop->velocity =
                (cairn_vec3){-pace * (float)prop->position.x, pace * (2.5f * cell - (float)prop->position.y),
                             -pace * (float)prop->position.z};
        }
    }
    return scene;
}

static cairn_shape wedge_shape(cairn_world *world, cairn_vec3 size)
{
    const float x = size.x / 2, y = size.y / 2, z = size.z / 2;
    const cairn_vec3 points[] = {{-x, -y, -z},    {x, -y, -z}, {0, -y, z}, {-x, y, -z}, {0.6f * x, y, -0.8f * z},
                                 {0, 0.7f * y, z}};
    return hull_shape(world, points, 6);
}

// Two boxes that make an L.
static cairn_shape bracket_shape(cairn_world *world, cairn_vec3 size)
{
    cairn_part parts[2] = {cairn_part_defaults(box_shape(world, size.x, size.y, size.z / 2)),
                           cairn_part_defaults(box_shape(world, size.x / 2, size.y, size.z / 2))};
    parts[0].position = (cairn_vec3){0, 0, -size.z / 4};
    parts[1].position = (cairn_vec3){size.x / 4, 0, size.z / 4};
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, 2, &shape));
    return shape;
}

static cairn_shape shape_of(cairn_world *world, const Prop *prop)
{
    const cairn_vec3 size = prop->size;
    cairn_shape cone;
    switch (prop->kind) {
    case PROP_BALL:
        return ball_shape(world, size.x / 2);
    case PROP_CAPSULE:
        return capsule_shape(world, fmaxf(size.y - size.x, 0.001f), size.x / 2);
    case PROP_CYLINDER:
        return cylinder_shape(world, size.y, size.x / 2);
    case PROP_CONE:
        OK(cairn_shape_cylinder(world, size.y / 2, size.x / 2, 0, &cone));
        return cone;
    case PROP_BOX:
        return box_shape(world, size.x, size.y, size.z);
    case PROP_HULL:
        return wedge_shape(world, size);
    case PROP_COMPOUND:
        return bracket_shape(world, size);
    default:
        return mesh_box_shape(world, size.x, size.y, size.z);
    }
}

static void add_static(cairn_world *world, cairn_shape shape, cairn_position position, cairn_quat rotation)
{
    cairn_body_def def = def_at(shape, position.x, position.y, position.z);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = rotation;
    add(world, def);
}

static void add_walls(cairn_world *world, float size, bool planes)
{
    const double pi = acos(-1);
    const cairn_quat turns[6] = {no_turn,
                                 turn_about((cairn_vec3){1, 0, 0}, pi),
                                 turn_about((cairn_vec3){1, 0, 0}, pi / 2),
                                 turn_about((cairn_vec3){1, 0, 0}, -pi / 2),
                                 turn_about((cairn_vec3){0, 0, 1}, pi / 2),
                                 turn_about((cairn_vec3){0, 0, 1}, -pi / 2)};
    const float thickness = planes ? 0 : size / 20;
    cairn_shape wall;
    OK(planes ? cairn_shape_plane(world, &wall)
              : cairn_shape_box(world, (cairn_vec3){size, thickness / 2, size}, &wall));
    for (int i = 0; i < 6; i++) {
        const cairn_vec3 at = rotated(turns[i], (cairn_vec3){0, -(size + thickness) / 2, 0});
        add_static(world, wall, (cairn_position){at.x, size / 2 + at.y, at.z}, turns[i]);
    }
}

static void add_hills(cairn_world *world, float size, uint64_t seed)
{
    float heights[HILL_SAMPLES * HILL_SAMPLES];
    for (int i = 0; i < HILL_SAMPLES * HILL_SAMPLES; i++)
        heights[i] = random_between(&seed, 0, size / 50);
    cairn_height_field_def def = cairn_height_field_defaults(heights, HILL_SAMPLES, HILL_SAMPLES);
    def.scale.x = def.scale.z = size / (HILL_SAMPLES - 3);
    cairn_shape shape;
    OK(cairn_shape_height_field(world, &def, &shape));
    cairn_shape_info info;
    OK(cairn_shape_get_info(world, shape, &info));
    add_static(world, shape,
               (cairn_position){-(info.lower.x + info.upper.x) / 2, 0, -(info.lower.z + info.upper.z) / 2}, no_turn);
}

static void add_room(cairn_world *world, const RandomScene *scene)
{
    const float size = scene->room_size;
    if (scene->room == ROOM_OF_TRIANGLES)
        add_static(world, mesh_box_shape(world, size, size, size), (cairn_position){0, size / 2, 0}, no_turn);
    else if (scene->room != ROOM_NONE)
        add_walls(world, size, scene->room == ROOM_OF_PLANES);
    if (scene->room == ROOM_WITH_HILLS)
        add_hills(world, size, scene->seed);
}

// `like` is a hinge between the two. With it a rack is a screw, and a gear jams.
static void add_machine(cairn_world *world, TieKind kind, const cairn_joint_def *like, float span)
{
    if (kind == TIE_PATH) {
        const cairn_vec3 points[] = {{-span, 0, 0}, {0, 0, 0}, {span, 0, 0}};
        cairn_path_joint_def def = cairn_path_joint_defaults(like->body_a, like->body_b);
        def.frame_a = like->frame_a;
        def.frame_b = like->frame_b;
        OK(cairn_path_joint_create(world, &def, &(cairn_spline){.points = points, .point_count = 3}, NULL));
        return;
    }
    cairn_coupling_def def = {.kind = kind == TIE_GEAR ? CAIRN_COUPLING_GEAR : CAIRN_COUPLING_RACK,
                              .body_a = like->body_a,
                              .body_b = like->body_b,
                              .frame_a = like->frame_a,
                              .frame_b = like->frame_b,
                              .ratio = kind == TIE_GEAR ? 2 : span / 4,
                              .break_force = CAIRN_UNLIMITED,
                              .break_torque = CAIRN_UNLIMITED};
    cairn_joint_def guide = *like;
    guide.linear[0] = kind == TIE_RACK ? (cairn_limit){.min = -span, .max = span} : guide.linear[0];
    OK(cairn_joint_create(world, &guide, NULL));
    OK(cairn_coupling_create(world, &def, NULL));
}

static void add_pulley(cairn_world *world, cairn_body a, cairn_body b, float height)
{
    const cairn_position on_a = state_of(world, a).position, on_b = state_of(world, b).position;
    cairn_coupling_def def;
    OK(cairn_coupling_def_pulley(world, a, b, on_a, on_b, (cairn_position){on_a.x, 2 * height, on_a.z},
                                 (cairn_position){on_b.x, 2 * height, on_b.z}, 2, &def));
    OK(cairn_coupling_create(world, &def, NULL));
}

static void add_tie(cairn_world *world, TieKind kind, cairn_body a, cairn_body b)
{
    const cairn_position on_a = state_of(world, a).position, on_b = state_of(world, b).position;
    const cairn_position pivot = {(on_a.x + on_b.x) / 2, (on_a.y + on_b.y) / 2, (on_a.z + on_b.z) / 2};
    const cairn_vec3 axis = {0.48f, 0.6f, 0.64f};
    cairn_joint_def def;
    if (kind >= TIE_GEAR) {
        OK(cairn_joint_def_hinge(world, a, b, pivot, axis, &def));
        add_machine(world, kind, &def, (float)distance_between(on_a, on_b));
        return;
    }
    OK(kind == TIE_BALL     ? cairn_joint_def_ball(world, a, b, pivot, axis, &def)
       : kind == TIE_HINGE  ? cairn_joint_def_hinge(world, a, b, pivot, axis, &def)
       : kind == TIE_SLIDER ? cairn_joint_def_slider(world, a, b, pivot, axis, &def)
       : kind == TIE_WELD   ? cairn_joint_def_fixed(world, a, b, pivot, &def)
                            : cairn_joint_def_distance(world, a, b, on_a, on_b, &def));
    if (kind == TIE_ROPE)
        def.distance.min = 0;
    if (kind == TIE_SLIDER)
        def.linear[0] = (cairn_limit){.min = 0, .max = (float)distance_between(on_a, on_b)};
    OK(cairn_joint_create(world, &def, NULL));
}

static cairn_body add_prop(cairn_world *world, const Prop *prop)
{
    cairn_body_def def = def_at(shape_of(world, prop), prop->position.x, prop->position.y, prop->position.z);
    def.rotation = prop->rotation;
    def.velocity = prop->velocity;
    def.angular_velocity = prop->spin;
    def.mass = prop->mass;
    def.material.friction = prop->friction;
    def.material.restitution = prop->restitution;
    return add(world, def);
}

BuiltScene build_scene(const RandomScene *scene)
{
    cairn_world_def def = cairn_world_defaults();
    if (scene->room == ROOM_NONE)
        def.settings.gravity = no_vector;
    BuiltScene built = {.world = world_of(def), .can_rest = scene->room != ROOM_NONE && scene->mover_speed == 0};
    add_room(built.world, scene);
    for (uint32_t i = 0; i < MOST_PROPS; i++) {
        const Prop *prop = &scene->props[i];
        if (!prop->present)
            continue;
        built.bodies[built.count++] = add_prop(built.world, prop);
        const bool tied = prop->tie != TIE_NONE && scene->props[i - 1].present;
        const cairn_body *last = &built.bodies[built.count - 1];
        if (tied && prop->tie != TIE_PULLEY)
            add_tie(built.world, prop->tie, last[-1], *last);
        else if (tied && scene->room != ROOM_NONE) // its wheels would take momentum
            add_pulley(built.world, last[-1], *last, scene->room_size);
        built.can_rest &= !tied && prop->kind >= PROP_BOX && prop->friction > 0;
    }
    if (scene->mover_speed > 0) {
        const float size = scene->room_size;
        cairn_body_def paddle = def_at(box_shape(built.world, size / 16, size / 4, size / 2), 0, size / 8, 0);
        paddle.type = CAIRN_BODY_KINEMATIC;
        built.mover = add(built.world, paddle);
    }
    return built;
}

void print_scene(const RandomScene *scene)
{
    static const char *const rooms[] = {"free space", "a room of boxes", "a room of planes", "a mesh room",
                                        "a room with hills"};
    static const char *const kinds[] = {"ball", "capsule", "cylinder", "cone", "box", "hull", "compound", "mesh"};
    static const char *const ties[] = {"no",   "ball", "hinge", "slider", "fixed", "rod",
                                       "rope", "gear", "rack",  "path",   "pulley"};
    printf("  %s of %.3g m, %g Hz, paddle at %.3g m/s\n", rooms[scene->room], scene->room_size, scene->rate,
           scene->mover_speed);
    for (const Prop *prop = scene->props; prop < scene->props + MOST_PROPS; prop++)
        if (prop->present)
            printf("  %d: %s %.3g x %.3g x %.3g m, %.3g kg, friction %.2f, restitution %.2f, %.3g m/s, %.3g rad/s, %s "
                   "joint\n",
                   (int)(prop - scene->props), kinds[prop->kind], prop->size.x, prop->size.y, prop->size.z, prop->mass,
                   prop->friction, prop->restitution, length_of(prop->velocity), length_of(prop->spin),
                   ties[prop->tie]);
}

RandomScene random_machine(uint64_t seed)
{
    RandomScene scene = random_scene(seed);
    for (Prop *prop = scene.props + 1; prop < scene.props + MOST_PROPS; prop++)
        prop->tie = (TieKind)(TIE_GEAR + random_bits(&seed) % (TIE_KINDS - TIE_GEAR));
    return scene;
}
