// Writes the fixtures of tests/state/golden. It uses only the public API of release 1.0, so it builds against any.
//
//     write_fixture workshop FILE    saves the workshop
//     write_fixture census FILE      prints the text that goes beside a saved world
#include "tests/state/census.h"
#include "tests/state/workshop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT (1.0f / 60)
#define ALL_EVENTS (CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_HIT_EVENTS | CAIRN_BODY_SLEEP_EVENTS)
#define OK(call) require((call) == CAIRN_OK, #call)

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", what);
    abort();
}

static cairn_body_def body_at(cairn_shape shape, uint64_t user_data, double x, double y, double z)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = (cairn_position){x, y, z};
    def.user_data = user_data;
    return def;
}

static cairn_body add(cairn_world *world, cairn_body_def def)
{
    cairn_body body;
    OK(cairn_body_create(world, &def, &body));
    return body;
}

static void make_shapes(cairn_world *world, cairn_shape *shapes)
{
    static const cairn_vec3 points[] = {{-0.4f, 0, -0.4f}, {0.5f, 0, -0.4f}, {0, 0, 0.5f}, {0, 0.6f, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    static const float heights[] = {0.2f, 0.2f, 0.2f, 0.2f, 0.2f, 0.2f, 0.2f, 0.2f, 0.4f};
    cairn_material materials[2] = {cairn_material_defaults(), cairn_material_defaults()};
    materials[1].id = 5;
    const cairn_hull_def hull = cairn_hull_defaults(points, 4);
    const cairn_mesh_def mesh = cairn_mesh_defaults(points, 4, indices, 4);
    cairn_height_field_def field = cairn_height_field_defaults(heights, 3, 3);
    field.materials = materials;
    field.material_count = 2;
    field.cell_materials = (const uint16_t[]){1, 0, CAIRN_HOLE, 1};
    OK(cairn_shape_sphere(world, 0.25f, &shapes[CAIRN_SHAPE_SPHERE]));
    OK(cairn_shape_capsule(world, 0.02f, 0.3f, 0.25f, &shapes[CAIRN_SHAPE_CAPSULE]));
    OK(cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &shapes[CAIRN_SHAPE_BOX]));
    OK(cairn_shape_cylinder(world, 0.2f, 0.4f, 0.3f, &shapes[CAIRN_SHAPE_CYLINDER]));
    OK(cairn_shape_hull(world, &hull, &shapes[CAIRN_SHAPE_HULL]));
    OK(cairn_shape_plane(world, &shapes[CAIRN_SHAPE_PLANE]));
    OK(cairn_shape_mesh(world, &mesh, &shapes[CAIRN_SHAPE_MESH]));
    OK(cairn_shape_height_field(world, &field, &shapes[CAIRN_SHAPE_HEIGHT_FIELD]));
    cairn_part parts[3] = {cairn_part_defaults(shapes[CAIRN_SHAPE_BOX]), cairn_part_defaults(shapes[CAIRN_SHAPE_BOX]),
                           cairn_part_defaults(shapes[CAIRN_SHAPE_SPHERE])};
    parts[1].material = &materials[1];
    parts[1].position.z = 1;
    parts[2].position.y = 0.6f;
    parts[2].sensor = true;
    OK(cairn_shape_compound(world, parts, 3, &shapes[CAIRN_SHAPE_COMPOUND]));
}

static void add_every_shape(cairn_world *world, const cairn_shape *shapes)
{
    for (uint32_t kind = 0; kind <= CAIRN_SHAPE_COMPOUND; kind++) {
        const bool fixed = kind == CAIRN_SHAPE_PLANE || kind == CAIRN_SHAPE_HEIGHT_FIELD;
        cairn_body_def def = body_at(shapes[kind], kind == CAIRN_SHAPE_PLANE ? WORKSHOP_FLOOR : WORKSHOP_SHAPES + kind,
                                     4.0 * kind, fixed ? 0 : 0.5, 10);
        def.type = fixed ? CAIRN_BODY_STATIC : CAIRN_BODY_DYNAMIC;
        def.flags = fixed ? 0 : CAIRN_BODY_NEVER_SLEEPS | CAIRN_BODY_CONTACT_EVENTS;
        def.material.rolling_resistance = kind <= CAIRN_SHAPE_CAPSULE ? 0.01f : 0;
        def.material.id = kind;
        def.angular_damping = 0.5f;
        add(world, def);
    }
    add(world, body_at(shapes[CAIRN_SHAPE_SPHERE], WORKSHOP_OTHER, 4.0 * CAIRN_SHAPE_HEIGHT_FIELD + 0.4, 0.45, 10.4));
}

static cairn_joint_def hanging_joint(const cairn_world *world, int kind, cairn_body body, cairn_position at)
{
    const cairn_body none = {0, 0};
    const cairn_position above = {at.x, at.y + 1, at.z};
    const cairn_vec3 across = {0, 0, 1}, down = {0, -1, 0};
    cairn_joint_def def;
    if (kind == 0) {
        OK(cairn_joint_def_ball(world, none, body, above, down, &def));
        def.swing.max = 0.5f;
        def.swing_ratio = 2;
    } else if (kind == 1) {
        OK(cairn_joint_def_hinge(world, body, none, above, across, &def));
        def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0.3f, 0, 500, 100, 1000};
    } else if (kind == 2) {
        OK(cairn_joint_def_slider(world, none, body, at, down, &def));
        def.linear[0] = (cairn_limit){.min = -1, .max = 0.1f};
    } else if (kind == 3) {
        OK(cairn_joint_def_fixed(world, none, body, (cairn_position){at.x, at.y, at.z + 1}, &def));
        def.break_force = def.break_torque = 1e4f;
    } else if (kind == 4) {
        OK(cairn_joint_def_drag(world, body, at, &def));
    } else {
        OK(cairn_joint_def_distance(world, none, body, above, at, &def));
        def.distance = (cairn_limit){0, 1, kind == 6, 2000, 200};
    }
    def.collide = kind % 2;
    def.user_data = WORKSHOP_HANGING + (uint64_t)kind;
    return def;
}

// The first joint is destroyed again, which leaves a free slot.
static void add_every_joint(cairn_world *world, cairn_shape shape)
{
    cairn_joint spare;
    for (int kind = 0; kind < WORKSHOP_JOINTS; kind++) {
        cairn_body_def def = body_at(shape, WORKSHOP_HANGING + (uint64_t)kind, 3.0 * kind, 5, -10);
        def.mass = 10;
        def.flags = CAIRN_BODY_NEVER_SLEEPS;
        const cairn_joint_def joint = hanging_joint(world, kind, add(world, def), def.position);
        if (!kind)
            OK(cairn_joint_create(world, &joint, &spare));
        OK(cairn_joint_create(world, &joint, NULL));
    }
    OK(cairn_joint_destroy(world, spare));
}

static void add_sleepers(cairn_world *world, cairn_shape box)
{
    for (uint64_t i = 0; i <= 3; i++) {
        cairn_body_def def = body_at(box, WORKSHOP_STACK + i, i < 3 ? 0 : 5, i < 3 ? 0.5 + (double)i : 0.5, 0);
        def.flags = ALL_EVENTS;
        add(world, def);
    }
    cairn_body_def sensor = body_at(box, WORKSHOP_SENSOR, 5.5, 0.8, 0);
    sensor.type = CAIRN_BODY_STATIC;
    sensor.flags = CAIRN_BODY_SENSOR;
    add(world, sensor);
}

static void add_ghosts(cairn_world *world, cairn_shape ball)
{
    cairn_body ghosts[2];
    for (uint64_t i = 0; i < 2; i++) {
        cairn_body_def def = body_at(ball, WORKSHOP_GHOST + i, -5 + 0.1 * (double)i, 0.25, 0);
        def.flags = CAIRN_BODY_NEVER_SLEEPS;
        def.filter = (cairn_filter){6, ~(uint64_t)8, 3};
        ghosts[i] = add(world, def);
    }
    OK(cairn_body_ignore(world, ghosts[0], ghosts[1], true));
}

// It is saved just after a ball has hit the floor, with calls made since that step.
static void build_workshop(cairn_world *world)
{
    cairn_shape shapes[CAIRN_SHAPE_COMPOUND + 1], spare_shape;
    OK(cairn_shape_plane(world, &spare_shape));
    make_shapes(world, shapes);
    const cairn_shape ball = shapes[CAIRN_SHAPE_SPHERE];
    cairn_body_def def = body_at(ball, WORKSHOP_GONE, -10, 0.25, 0);
    def.flags = CAIRN_BODY_CONTACT_EVENTS;
    cairn_body gone[3] = {[1] = add(world, def)};
    add_every_shape(world, shapes);
    gone[2] = add(world, body_at(ball, WORKSHOP_OTHER, -12, 0.25, 0));
    add_every_joint(world, ball);
    gone[0] = add(world, body_at(ball, WORKSHOP_OTHER, -14, 0.25, 0));
    add_sleepers(world, shapes[CAIRN_SHAPE_BOX]);
    add_ghosts(world, ball);
    def = body_at(ball, WORKSHOP_DISABLED, -16, 3, 0);
    def.flags = CAIRN_BODY_DISABLED | CAIRN_BODY_BULLET | CAIRN_BODY_LOCK_Z;
    add(world, def);
    def = body_at(ball, WORKSHOP_LIFT, -18, 5, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    const cairn_body lift = add(world, def);
    def = body_at(ball, WORKSHOP_OTHER, -20, 30, 0);
    def.flags = ALL_EVENTS;
    add(world, def);
    for (cairn_events events = {0}; !events.hit_count;) {
        OK(cairn_world_step(world, DT));
        OK(cairn_world_get_events(world, &events));
    }

    def = body_at((cairn_shape){0, 0}, WORKSHOP_PUSHED, -22, 5, 0);
    def.mass = 2;
    def.gravity_factor = 0;
    OK(cairn_body_apply_force(world, add(world, def), (cairn_vec3){120, 0, 0}, (cairn_vec3){0, 0, 0}));
    OK(cairn_body_set_target(world, lift, (cairn_position){-18, 5.1, 0}, (cairn_quat){0, 0, 0, 1}));
    OK(cairn_bodies_destroy(world, gone, 3));
    OK(cairn_shape_destroy(world, spare_shape));
}

int main(int argc, char **argv)
{
    static unsigned char bytes[1 << 20];
    require(argc == 3, "write_fixture workshop|census FILE");
    cairn_world_def def = cairn_world_defaults();
    def.tag = 7;
    def.settings.gravity.y = -WORKSHOP_GRAVITY;
    def.settings.max_substeps = 128;
    def.settings.sleep_time = 0.4f;
    cairn_world *world;
    OK(cairn_world_create(&def, &world));
    const bool writes = strcmp(argv[1], "workshop") == 0;
    FILE *file = fopen(argv[2], writes ? "wb" : "rb");
    require(file != NULL, "opening the file");
    if (writes) {
        size_t size;
        build_workshop(world);
        OK(cairn_world_save(world, bytes, sizeof bytes, &size));
        require(fwrite(bytes, size, 1, file) == 1, "writing the file");
    } else {
        char text[CENSUS_SIZE];
        OK(cairn_world_load(world, bytes, fread(bytes, 1, sizeof bytes, file)));
        take_census(world, text);
        for (int step = 0; step < FIXTURE_STEPS; step++)
            OK(cairn_world_step(world, DT));
        printf("%smean height %.4f\n", text, mean_height(world));
    }
    cairn_world_destroy(world);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
