// A gear train that drives a rack, a crane that lifts a crate by a counterweight, and a cart on a looping rail.
#include "runtime/tools/scenes/builder.h"

#define ROW_SPACING 10.0 // m along Z, from one set of machines to the next
#define LOOP_POINTS 16
#define LOOP_RADIUS 3.0f

// The bodies of one set, which follow the ground in this order.
enum { GEARS = 3, RACK = GEARS, MAST, JIB, CRATE, COUNTERWEIGHT, CART, PARTS };

static const float gear_radii[GEARS] = {0.4f, 1.2f, 0.6f};
static const double gear_x[GEARS] = {-14, -12.4, -10.6};
static const cairn_body no_body = {0, 0};

typedef struct Workshop {
    cairn_world *world;
    const cairn_body *parts;
    double z;
    cairn_status status; // of the first call that failed
} Workshop;

static bool succeeds(Workshop *shop, cairn_status status)
{
    shop->status = shop->status == CAIRN_OK ? status : shop->status;
    return shop->status == CAIRN_OK;
}

static cairn_joint mount_gear(Workshop *shop, int gear)
{
    cairn_joint_def def;
    cairn_joint hinge = {0, 0};
    const cairn_position hub = {gear_x[gear], 3, shop->z};
    if (!succeeds(shop,
                  cairn_joint_def_hinge(shop->world, no_body, shop->parts[gear], hub, (cairn_vec3){0, 0, 1}, &def)))
        return hinge;
    if (gear == 0) // a spring, so that the rack goes up and down
        def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, .position = 3, .stiffness = 60, .max_force = 1000};
    def.angular[0] = gear == 0 ? (cairn_limit){.min = -0.1f, .max = 6} : def.angular[0];
    succeeds(shop, cairn_joint_create(shop->world, &def, &hinge));
    return hinge;
}

static void add_gear_train(Workshop *shop)
{
    cairn_world *world = shop->world;
    cairn_coupling_def mesh;
    cairn_joint hinge = mount_gear(shop, 0), slider;
    for (int gear = 1; gear < GEARS; gear++) {
        const cairn_joint next = mount_gear(shop, gear);
        if (succeeds(shop, cairn_coupling_def_gear(world, hinge, next, gear_radii[gear] / gear_radii[gear - 1], &mesh)))
            succeeds(shop, cairn_coupling_create(world, &mesh, NULL));
        hinge = next;
    }
    cairn_joint_def guide;
    const cairn_position at = {-9.9, 3, shop->z};
    if (succeeds(shop, cairn_joint_def_slider(world, no_body, shop->parts[RACK], at, (cairn_vec3){0, 1, 0}, &guide)) &&
        succeeds(shop, cairn_joint_create(world, &guide, &slider)) &&
        succeeds(shop, cairn_coupling_def_rack(world, hinge, slider, gear_radii[GEARS - 1], &mesh)))
        succeeds(shop, cairn_coupling_create(world, &mesh, NULL));
}

static void add_crane(Workshop *shop)
{
    const double z = shop->z;
    cairn_coupling_def rope;
    if (succeeds(shop,
                 cairn_coupling_def_pulley(shop->world, shop->parts[COUNTERWEIGHT], shop->parts[CRATE],
                                           (cairn_position){-6, 6.4, z}, (cairn_position){-0.5, 1, z},
                                           (cairn_position){-6, 7.8, z}, (cairn_position){-1.5, 7.8, z}, 2, &rope)))
        succeeds(shop, cairn_coupling_create(shop->world, &rope, NULL));
}

static void add_rail(Workshop *shop)
{
    cairn_vec3 points[LOOP_POINTS];
    for (int i = 0; i < LOOP_POINTS; i++) {
        const SinCos angle = sin_cos(2 * PI * (float)i / LOOP_POINTS);
        points[i] = (cairn_vec3){1.5f * LOOP_RADIUS * angle.sin, LOOP_RADIUS * (1 - angle.cos), 0};
    }
    cairn_path_joint_def def = cairn_path_joint_defaults(no_body, shop->parts[CART]);
    def.frame_a.position = (cairn_position){8, 1, shop->z};
    def.motor = (cairn_motor){CAIRN_MOTOR_FORCE, .velocity = 10, .damping = 10, .max_force = 100};
    def.friction = 5;
    const cairn_spline loop = {.points = points, .point_count = LOOP_POINTS, .closed = true};
    succeeds(shop, cairn_path_joint_create(shop->world, &def, &loop, NULL));
}

static cairn_status add_machinery(const Scene *scene, cairn_world *world, const cairn_body *bodies)
{
    Workshop shop = {.world = world};
    for (uint32_t first = 1; first < scene->body_count && shop.status == CAIRN_OK; first += PARTS) {
        shop.parts = bodies + first;
        shop.z = scene->bodies[first].pose.position.z;
        add_gear_train(&shop);
        add_crane(&shop);
        add_rail(&shop);
    }
    return shop.status;
}

void lay_out_machines(SceneBuilder *builder, uint32_t sets)
{
    builder_ground(builder);
    uint32_t shapes[PARTS];
    for (int gear = 0; gear < GEARS; gear++) // square, so that their turning shows
        shapes[gear] = builder_box(builder, 1.4f * gear_radii[gear], 1.4f * gear_radii[gear], 0.2f);
    shapes[RACK] = builder_box(builder, 0.2f, 4, 0.2f);
    shapes[MAST] = builder_box(builder, 0.4f, 7.8f, 0.4f);
    shapes[JIB] = builder_box(builder, 5, 0.4f, 0.4f);
    shapes[CRATE] = builder_box(builder, 1, 1, 1);
    shapes[COUNTERWEIGHT] = builder_box(builder, 0.8f, 0.8f, 0.8f);
    shapes[CART] = builder_box(builder, 1.2f, 0.4f, 0.8f);
    for (uint32_t set = 0; set < sets; set++) {
        const double z = ROW_SPACING * (set - 0.5 * (sets - 1));
        for (int gear = 0; gear < GEARS; gear++)
            builder_body(builder, shapes[gear], (cairn_position){gear_x[gear], 3, z}, 100 * square(gear_radii[gear]));
        builder_body(builder, shapes[RACK], (cairn_position){-9.9, 2.1, z}, 10);
        builder_body(builder, shapes[MAST], (cairn_position){-5, 3.9, z}, STATIC_MASS);
        builder_body(builder, shapes[JIB], (cairn_position){-3.75, 8, z}, STATIC_MASS);
        builder_body(builder, shapes[CRATE], (cairn_position){-0.5, 0.5, z}, 100);
        builder_body(builder, shapes[COUNTERWEIGHT], (cairn_position){-6, 6, z}, 60);
        builder_body(builder, shapes[CART], (cairn_position){8, 1, z}, 50)->velocity.x = 12;
    }
    builder->scene.add_machinery = add_machinery;
}
