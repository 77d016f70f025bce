#include "tests/bad_input/spoil.h"

#define HUGE_NUMBER 3e38f

#define SPOIL(wrapper, field) ((field) = wrapper(field))

cairn_world *world_any_time(void)
{
    if (!trial_spoils(CAIRN_ERROR_NULL, "no world"))
        return the.world;
    trial_expect_no_message();
    return NULL;
}

cairn_world *world(void)
{
    if (trial_spoils(CAIRN_ERROR_BUSY, "a step is running"))
        OK(cairn_world_begin_step(the.world, 0));
    return world_any_time();
}

#define SPOIL_HANDLE(good, stale, foreign)                                                                             \
    do {                                                                                                               \
        (good) = OR(good, CAIRN_ERROR_BAD_HANDLE, stale);                                                              \
        (good) = OR(good, CAIRN_ERROR_BAD_HANDLE, foreign);                                                            \
        (good).index = OR((good).index, CAIRN_ERROR_BAD_HANDLE, UINT32_MAX);                                           \
    } while (0)

cairn_body optional_body(cairn_body good)
{
    SPOIL_HANDLE(good, the.stale_body, the.foreign_body);
    return good;
}

cairn_body body(cairn_body good)
{
    return OR(optional_body(good), CAIRN_ERROR_BAD_HANDLE, ((cairn_body){0, 0}));
}

cairn_shape optional_shape(cairn_shape good)
{
    SPOIL_HANDLE(good, the.stale_shape, the.foreign_shape);
    return good;
}

cairn_shape shape(cairn_shape good)
{
    return OR(optional_shape(good), CAIRN_ERROR_BAD_HANDLE, ((cairn_shape){0, 0}));
}

cairn_joint joint(cairn_joint good)
{
    SPOIL_HANDLE(good, the.stale_joint, the.foreign_joint);
    return OR(good, CAIRN_ERROR_BAD_HANDLE, ((cairn_joint){0, 0}));
}

cairn_structure structure(cairn_structure good)
{
    SPOIL_HANDLE(good, the.stale_structure, the.foreign_structure);
    return OR(good, CAIRN_ERROR_BAD_HANDLE, ((cairn_structure){0, 0}));
}

float finite_number(float good)
{
    good = OR(good, CAIRN_ERROR_NOT_FINITE, NAN);
    good = OR(good, CAIRN_ERROR_NOT_FINITE, INFINITY);
    return OR(good, CAIRN_ERROR_NOT_FINITE, -INFINITY);
}

float any_amount(float good)
{
    return OR(finite_number(good), CAIRN_ERROR_OUT_OF_RANGE, -HUGE_NUMBER);
}

float number(float good)
{
    return OR(any_amount(good), CAIRN_ERROR_OUT_OF_RANGE, HUGE_NUMBER);
}

cairn_vec3 vector(cairn_vec3 good)
{
    return (cairn_vec3){number(good.x), number(good.y), number(good.z)};
}

cairn_vec3 direction(cairn_vec3 good)
{
    good = (cairn_vec3){finite_number(good.x), finite_number(good.y), finite_number(good.z)};
    return OR(good, CAIRN_ERROR_OUT_OF_RANGE, no_vector);
}

static double coordinate(double good)
{
    return OR(number((float)good), CAIRN_ERROR_OUT_OF_RANGE, 1e300);
}

cairn_position position(cairn_position good)
{
    return (cairn_position){coordinate(good.x), coordinate(good.y), coordinate(good.z)};
}

cairn_quat rotation(cairn_quat good)
{
    good = (cairn_quat){number(good.x), number(good.y), number(good.z), number(good.w)};
    return OR(good, CAIRN_ERROR_OUT_OF_RANGE, ((cairn_quat){0, 0, 0, 0}));
}

static void spoil_numbers(float *const fields[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        SPOIL(number, *fields[i]);
}

#define SPOIL_NUMBERS(...)                                                                                             \
    spoil_numbers((float *const[]){__VA_ARGS__}, sizeof((float *const[]){__VA_ARGS__}) / sizeof(float *))

static cairn_pose pose(cairn_pose good)
{
    return (cairn_pose){position(good.position), rotation(good.rotation)};
}

static cairn_settings spoiled_settings(void)
{
    cairn_settings s = cairn_world_defaults().settings;
    SPOIL(vector, s.gravity);
    SPOIL(COUNT, s.min_substeps);
    SPOIL(COUNT, s.max_substeps);
    s.min_substeps = OR(s.min_substeps, CAIRN_ERROR_INVALID, s.max_substeps + 1);
    SPOIL_NUMBERS(&s.accuracy, &s.contact_slop, &s.push_out_speed, &s.bounce_speed, &s.hit_event_speed, &s.sleep_speed,
                  &s.sleep_time);
    s.simd = ENUM(cairn_simd, s.simd);
    s.broadphase = ENUM(cairn_broadphase, s.broadphase);
    return s;
}

const cairn_settings *settings(void)
{
    static cairn_settings s;
    s = spoiled_settings();
    return NEEDED(&s);
}

static void release_nothing(void *context, void *memory, size_t size)
{
    (void)context, (void)memory, (void)size;
}

const cairn_world_def *world_def(void)
{
    static cairn_world_def def;
    def = cairn_world_defaults();
    def.settings = spoiled_settings();
    def.threads = OR(COUNT(1), CAIRN_ERROR_OUT_OF_RANGE, 0);
    def.allocator.release = OR(NULL, CAIRN_ERROR_NULL, release_nothing);
    def.memory_budget = OR(0, CAIRN_ERROR_OUT_OF_MEMORY, 100);
    def.capacity.pairs = OR(0, CAIRN_ERROR_OUT_OF_MEMORY, UINT32_MAX);
    return NEEDED(&def);
}

static cairn_material spoiled_material(void)
{
    cairn_material m = cairn_material_defaults();
    SPOIL_NUMBERS(&m.friction, &m.static_friction, &m.restitution, &m.rolling_resistance);
    SPOIL(vector, m.surface_velocity);
    m.friction_combine = ENUM(cairn_combine, m.friction_combine);
    m.restitution_combine = ENUM(cairn_combine, m.restitution_combine);
    return m;
}

const cairn_material *material(void)
{
    static cairn_material m;
    m = spoiled_material();
    return NEEDED(&m);
}

static cairn_mass spoiled_mass(void)
{
    return (cairn_mass){number(2), vector(no_vector), vector((cairn_vec3){1, 1, 1}), rotation(no_turn)};
}

const cairn_mass *mass(void)
{
    static cairn_mass m;
    m = spoiled_mass();
    return NEEDED(&m);
}

static const cairn_vec3 *four_points(void)
{
    static cairn_vec3 points[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    points[3] = vector((cairn_vec3){0, 0, 1});
    return NEEDED(points);
}

const cairn_hull_def *hull_def(void)
{
    static cairn_hull_def def;
    def = cairn_hull_defaults(four_points(), COUNT(4));
    def.point_count = OR(def.point_count, CAIRN_ERROR_DEGENERATE, 3);
    SPOIL(COUNT, def.max_vertices);
    SPOIL(vector, def.scale);
    return NEEDED(&def);
}

const cairn_mesh_def *mesh_def(void)
{
    static cairn_mesh_def def;
    static uint32_t indices[3] = {1, 2};
    static uint16_t chosen;
    indices[2] = OR(COUNT(3), CAIRN_ERROR_DEGENERATE, 2);
    chosen = OR(0, CAIRN_ERROR_OUT_OF_RANGE, 1);
    def = cairn_mesh_defaults(four_points(), COUNT(4), NEEDED(indices), COUNT(1));
    def.materials = material();
    def.material_count = COUNT(1);
    def.triangle_materials = &chosen;
    SPOIL(vector, def.scale);
    return NEEDED(&def);
}

const cairn_height_field_def *height_field_def(void)
{
    static cairn_height_field_def def;
    static float heights[4];
    static uint16_t chosen;
    heights[3] = number(1);
    chosen = OR(0, CAIRN_ERROR_OUT_OF_RANGE, 1);
    def = cairn_height_field_defaults(NEEDED(heights), COUNT(2), COUNT(2));
    def.materials = material();
    def.material_count = COUNT(1);
    def.cell_materials = &chosen;
    SPOIL(vector, def.scale);
    return NEEDED(&def);
}

const cairn_part *two_parts(void)
{
    static cairn_part parts[2];
    static cairn_material own;
    own = spoiled_material();
    parts[0] = cairn_part_defaults(the.box);
    parts[1] = cairn_part_defaults(shape(the.ball));
    SPOIL(vector, parts[1].position);
    SPOIL(rotation, parts[1].rotation);
    SPOIL(number, parts[1].density);
    parts[1].material = &own;
    return NEEDED(parts);
}

const cairn_body_def *two_body_defs(void)
{
    static cairn_body_def defs[2];
    static cairn_mass own;
    own = spoiled_mass();
    cairn_body_def def = defs[0] = cairn_body_defaults(the.box);
    def.type = ENUM(cairn_body_type, def.type);
    SPOIL(optional_shape, def.shape);
    SPOIL(position, def.position);
    SPOIL(rotation, def.rotation);
    def.velocity = vector((cairn_vec3){1, 0, 0});
    SPOIL(vector, def.angular_velocity);
    SPOIL_NUMBERS(&def.density, &def.mass, &def.gravity_factor, &def.linear_damping, &def.angular_damping);
    def.mass_properties = &own;
    def.material = spoiled_material();
    SPOIL(FLAGS, def.flags);
    def.asleep = OR(false, CAIRN_ERROR_INVALID, true);
    def.index = OR(OR(CAIRN_NONE, CAIRN_ERROR_IN_USE, the.cube.index), CAIRN_ERROR_OUT_OF_RANGE, 1U << 24);
    defs[1] = def;
    return NEEDED(defs);
}

const cairn_body_def *body_def(void)
{
    const cairn_body_def *defs = two_body_defs();
    return defs ? defs + 1 : NULL;
}

// A huge bound is no bound, unless it is on the wrong side.
static cairn_limit limit(cairn_limit good)
{
    good.min = OR(finite_number(good.min), CAIRN_ERROR_OUT_OF_RANGE, HUGE_NUMBER);
    SPOIL(any_amount, good.max);
    SPOIL(any_amount, good.stiffness);
    SPOIL(any_amount, good.damping);
    return OR(good, CAIRN_ERROR_INVALID, ((cairn_limit){.min = 2, .max = 1}));
}

static cairn_motor motor(cairn_motor good)
{
    good.mode = ENUM(cairn_motor_mode, good.mode);
    SPOIL_NUMBERS(&good.position, &good.velocity);
    SPOIL(any_amount, good.stiffness);
    SPOIL(any_amount, good.damping);
    SPOIL(any_amount, good.max_force);
    return good;
}

const cairn_joint_def *joint_def(void)
{
    static cairn_joint_def def;
    def = cairn_joint_defaults(optional_body((cairn_body){0, 0}), optional_body(the.cube));
    def.body_a = OR(def.body_a, CAIRN_ERROR_INVALID, the.cube);
    SPOIL(pose, def.frame_a);
    SPOIL(pose, def.frame_b);
    for (int i = 0; i < 3; i++) {
        SPOIL(limit, def.linear[i]);
        SPOIL(limit, def.angular[i]);
        SPOIL(motor, def.linear_motor[i]);
        SPOIL(motor, def.angular_motor[i]);
        SPOIL(any_amount, def.linear_friction[i]);
        SPOIL(any_amount, def.angular_friction[i]);
    }
    def.target_rotation.y = number(1);
    SPOIL(limit, def.distance);
    SPOIL(limit, def.swing);
    def.distance_axes = ENUM(cairn_axes, def.distance_axes);
    def.swing_axes = ENUM(cairn_axes, def.swing_axes);
    SPOIL(number, def.swing_ratio);
    SPOIL(any_amount, def.break_force);
    SPOIL(any_amount, def.break_torque);
    return NEEDED(&def);
}

const cairn_coupling_def *coupling_def(void)
{
    static cairn_coupling_def def;
    def = (cairn_coupling_def){.frame_a.rotation.w = 1, .frame_b.rotation.w = 1};
    def.kind = ENUM(cairn_coupling_kind, def.kind);
    def.body_a = OR(optional_body(def.body_a), CAIRN_ERROR_INVALID, the.platform);
    def.body_b = optional_body(the.platform);
    SPOIL(pose, def.frame_a);
    SPOIL(pose, def.frame_b);
    def.ratio = OR(number(2), CAIRN_ERROR_OUT_OF_RANGE, 0);
    SPOIL(position, def.wheel_a);
    SPOIL(position, def.wheel_b);
    SPOIL(number, def.length);
    SPOIL(any_amount, def.break_force);
    SPOIL(any_amount, def.break_torque);
    return NEEDED(&def);
}

const cairn_path_joint_def *path_joint_def(void)
{
    static cairn_path_joint_def def;
    def = cairn_path_joint_defaults(optional_body(the.ground), optional_body(the.platform));
    SPOIL(pose, def.frame_a);
    SPOIL(pose, def.frame_b);
    def.turning = ENUM(cairn_path_turning, def.turning);
    SPOIL(motor, def.motor);
    SPOIL(any_amount, def.friction);
    SPOIL(any_amount, def.break_force);
    SPOIL(any_amount, def.break_torque);
    return NEEDED(&def);
}

const cairn_spline *rail_path(void)
{
    static cairn_vec3 points[2], ups[2] = {{0, 1, 0}};
    static cairn_spline path;
    points[1] = vector((cairn_vec3){1, 0, 0});
    points[1].x = OR(points[1].x, CAIRN_ERROR_DEGENERATE, 0);
    ups[1] = direction(ups[0]);
    path = (cairn_spline){NEEDED(points), COUNT(2), ups, OR(false, CAIRN_ERROR_DEGENERATE, true)};
    return NEEDED(&path);
}

const cairn_bone *two_bones(void)
{
    static cairn_bone bones[2];
    bones[0] = cairn_bone_defaults(OR(CAIRN_NONE, CAIRN_ERROR_INVALID, 1), the.ball);
    cairn_bone bone = cairn_bone_defaults(OR(0, CAIRN_ERROR_OUT_OF_RANGE, 2), optional_shape(the.ball));
    SPOIL(pose, bone.pose);
    SPOIL(vector, bone.shape_position);
    SPOIL(rotation, bone.shape_rotation);
    SPOIL(direction, bone.axis);
    SPOIL_NUMBERS(&bone.mass, &bone.min_angle, &bone.max_angle, &bone.swing, &bone.friction);
    bones[1] = bone;
    return NEEDED(bones);
}

const cairn_limb *two_limbs(bool with_joint)
{
    static cairn_limb limbs[2];
    limbs[0] = (cairn_limb){.body = the.sleeper, .body_rotation.w = 1};
    cairn_limb limb = limbs[0];
    limb.body = OR(body(the.cube), CAIRN_ERROR_INVALID, the.sleeper);
    if (with_joint)
        limb.joint = OR(OR(the.joint, CAIRN_ERROR_BAD_HANDLE, the.stale_joint), CAIRN_ERROR_INVALID, the.mount);
    SPOIL(vector, limb.body_position);
    SPOIL(rotation, limb.body_rotation);
    limbs[1] = limb;
    return NEEDED(limbs);
}

const cairn_pose *two_poses(void)
{
    static cairn_pose poses[2] = {{.rotation.w = 1}};
    poses[1] = pose(poses[0]);
    return NEEDED(poses);
}

const cairn_query *query(cairn_query good)
{
    static cairn_query q;
    q = good;
    q.kind = ENUM(cairn_query_kind, q.kind);
    q.mode = ENUM(cairn_query_mode, q.mode);
    SPOIL(FLAGS, q.flags);
    SPOIL(position, q.position);
    SPOIL(any_amount, q.max_distance);
    if (good.kind == CAIRN_QUERY_RAY || good.kind == CAIRN_QUERY_SHAPE_CAST)
        SPOIL(direction, q.direction);
    if (good.kind == CAIRN_QUERY_SHAPE_CAST || good.kind == CAIRN_QUERY_OVERLAP) {
        SPOIL(shape, q.shape);
        SPOIL(rotation, q.rotation);
    }
    q.ignored = NEEDED(&the.stale_body);
    q.ignored_count = 1;
    return NEEDED(&q);
}

cairn_character *character_settings(void)
{
    static cairn_character c;
    c = cairn_character_defaults(OR(shape(the.ball), CAIRN_ERROR_INVALID, the.box), (cairn_position){5, 1.41, 0});
    SPOIL(direction, c.up);
    SPOIL_NUMBERS(&c.max_slope, &c.step_height, &c.snap_distance, &c.skin, &c.mass, &c.push_force, &c.air_acceleration,
                  &c.gravity_factor, &c.skid_deceleration);
    c.body = OR(optional_body(the.platform), CAIRN_ERROR_INVALID, the.cube);
    return NEEDED(&c);
}

cairn_character *character(void)
{
    static cairn_character c;
    const cairn_character *settings = character_settings();
    if (!settings)
        return NULL;
    c = *settings;
    SPOIL(position, c.position);
    SPOIL(vector, c.velocity);
    c.footing = ENUM(cairn_footing, CAIRN_FOOTING_GROUND);
    c.ground = the.sleeper;
    c.ground_normal = vector((cairn_vec3){0, 1, 0});
    SPOIL(vector, c.ground_velocity);
    SPOIL(vector, c.ground_material.surface_velocity);
    c.ground_pose = pose((cairn_pose){{5, 0.5, 0}, no_turn});
    c.ground_point = position((cairn_position){5, 1, 0});
    SPOIL(vector, c.skid_velocity);
    SPOIL(vector, c.body_velocity);
    return &c;
}

const cairn_character_input *character_input(void)
{
    static cairn_character_input input;
    input.walk = vector((cairn_vec3){1, 0, 0});
    input.jump_speed = number(1);
    return NEEDED(&input);
}

cairn_vehicle *vehicle(void)
{
    static cairn_vehicle v;
    v = cairn_vehicle_defaults(body(the.sleeper));
    SPOIL(direction, v.forward);
    v.up = OR(direction(v.up), CAIRN_ERROR_INVALID, v.forward);
    SPOIL(number, v.rest_time);
    v.wheel_count = OR(COUNT(2), CAIRN_ERROR_OUT_OF_RANGE, 0);
    v.wheels[0] = cairn_wheel_defaults(the.ball, no_vector);
    cairn_wheel *w = &v.wheels[1];
    *w = cairn_wheel_defaults(OR(shape(the.ball), CAIRN_ERROR_INVALID, the.box), vector(no_vector));
    SPOIL_NUMBERS(&w->rest_length, &w->stiffness, &w->damping, &w->inertia, &w->grip, &w->slip_stiffness,
                  &w->cornering_stiffness, &w->steer, &w->drive_torque, &w->brake_torque, &w->spin, &w->angle,
                  &w->length, &w->sliding_grip, &w->sliding_slip, &w->pedal_torque);
    SPOIL_NUMBERS(&v.throttle, &v.brake, &v.handbrake, &v.clutch_pedal, &v.handbrake_torque, &v.air_drag);
    SPOIL_NUMBERS(&v.engine.points[1].rpm, &v.engine.points[1].torque, &v.engine.idle_rpm, &v.engine.max_rpm,
                  &v.engine.inertia, &v.engine.braking_torque, &v.engine.rpm, &v.clutch.max_torque, &v.clutch.torque);
    SPOIL_NUMBERS(&v.gearbox.ratios[1], &v.gearbox.reverse_ratio, &v.gearbox.final_drive, &v.gearbox.shift_up_rpm,
                  &v.gearbox.shift_down_rpm, &v.gearbox.shift_time, &v.gearbox.shifting);
    v.engine.point_count = COUNT(v.engine.point_count);
    v.gearbox.gear_count = COUNT(v.gearbox.gear_count);
    v.differential_count = COUNT(1);
    cairn_differential *d = v.differentials;
    *d = cairn_differential_defaults(CAIRN_DIFFERENTIAL_LIMITED_SLIP, COUNT(0), 1);
    SPOIL_NUMBERS(&d->ratio, &d->split, &d->bias_ratio, &d->preload);
    v.anti_roll_bar_count = COUNT(1);
    v.anti_roll_bars[0] = (cairn_anti_roll_bar){{0, COUNT(1)}, 1000};
    SPOIL(number, v.anti_roll_bars[0].stiffness);
    return NEEDED(&v);
}

const cairn_structure_def *structure_def(void)
{
    static cairn_bond bond;
    static cairn_bond_material stone;
    static cairn_structure_def def;
    bond = (cairn_bond){0, CAIRN_NONE, {0, -0.5f, 0}, {0, -1, 0}, 1, 0, {1, 0, 0}};
    stone = cairn_bond_material_defaults();
    def = cairn_structure_defaults(OR(shape(the.compound), CAIRN_ERROR_INVALID, the.box), &bond, 1);
    def.materials = NEEDED(&stone);
    def.material_count = 1;
    SPOIL(NEEDED, def.bonds);
    SPOIL(COUNT, def.bond_count);
    SPOIL(COUNT, bond.a);
    SPOIL(COUNT, bond.material);
    bond.b = OR(bond.b, CAIRN_ERROR_OUT_OF_RANGE, 1);
    SPOIL(vector, bond.position);
    SPOIL(direction, bond.normal);
    SPOIL(vector, bond.side);
    SPOIL_NUMBERS(&bond.area, &stone.tension, &stone.compression, &stone.shear, &stone.stiffness, &def.density,
                  &def.impact_time);
    stone.tension = OR(stone.tension, CAIRN_ERROR_OUT_OF_RANGE, 0);
    SPOIL(position, def.position);
    SPOIL(rotation, def.rotation);
    SPOIL(number, def.material.friction);
    SPOIL(FLAGS, def.flags);
    return NEEDED(&def);
}

const cairn_explosion *explosion(void)
{
    static cairn_explosion e;
    e = cairn_explosion_defaults(position((cairn_position){2, 1, 0}), 10, 20);
    SPOIL_NUMBERS(&e.radius, &e.impulse, &e.falloff, &e.max_speed);
    return NEEDED(&e);
}

const cairn_water *water(cairn_shape volume)
{
    static cairn_water w;
    w = cairn_water_defaults(volume, position((cairn_position){0, 1, 0}));
    SPOIL(rotation, w.rotation);
    SPOIL_NUMBERS(&w.density, &w.linear_drag, &w.angular_drag);
    SPOIL(vector, w.flow);
    return NEEDED(&w);
}

const cairn_debug_def *debug_def(void)
{
    static cairn_debug_def def;
    def = cairn_debug_defaults();
    SPOIL(FLAGS, def.layers);
    def.coloring = ENUM(cairn_debug_coloring, def.coloring);
    SPOIL(position, def.origin);
    SPOIL_NUMBERS(&def.range, &def.mark_size, &def.velocity_time);
    return NEEDED(&def);
}

const cairn_trace_def *trace_def(void)
{
    static cairn_trace_def def;
    def = cairn_trace_defaults();
    def.first_step = 5;
    def.last_step = OR(9, CAIRN_ERROR_INVALID, 4);
    def.max_events = OR(ROOM, CAIRN_ERROR_OUT_OF_RANGE, 0);
    def.max_worker_events = OR(ROOM, CAIRN_ERROR_OUT_OF_RANGE, 0);
    SPOIL(any_amount, def.budget_ms);
    return NEEDED(&def);
}

cairn_clock *frame_clock(void)
{
    static cairn_clock clock;
    clock = cairn_clock_defaults();
    SPOIL(number, clock.dt);
    clock.max_steps = OR(clock.max_steps, CAIRN_ERROR_OUT_OF_RANGE, 0);
    SPOIL(coordinate, clock.pending);
    return NEEDED(&clock);
}

const cairn_gltf_def *gltf_def(void)
{
    static cairn_gltf_def def;
    def = cairn_gltf_defaults();
    SPOIL(number, def.density);
    SPOIL(COUNT, def.max_hull_vertices);
    def.limits.json_bytes = OR(def.limits.json_bytes, CAIRN_ERROR_OUT_OF_RANGE, 1);
    return &def;
}
