// One update of a vehicle: cast each wheel down its suspension, solve for the forces, and hand them to the world.
#include "physics/base/trig.h"
#include "physics/graph/sleep.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/tyres.h"

#define MAX_HITS 8
#define LEAST_COSINE 0.3f  // between the suspension and a normal; anything steeper is a wall, and left to the chassis
#define LOOK_BELOW 0.02f   // of the radius past full droop, or a stiff spring would hop on ground that it keeps losing
#define STIR_SPEED 0.002f  // m/s or rad/s: a vehicle that ends its steps slower than this stands still
#define MAX_REST_TIME 1e4f // s

cairn_vehicle cairn_vehicle_defaults(cairn_body body)
{
    return (cairn_vehicle){.body = body, .forward = {0, 0, 1}, .up = {0, 1, 0}, .filter = cairn_filter_defaults()};
}

cairn_wheel cairn_wheel_defaults(cairn_shape shape, cairn_vec3 mount)
{
    return (cairn_wheel){.shape = shape,
                         .mount = mount,
                         .rest_length = 0.3f,
                         .stiffness = 30000,
                         .damping = 3000,
                         .inertia = 1,
                         .grip = 1.6f,
                         .slip_stiffness = 20,
                         .cornering_stiffness = 12,
                         .length = 0.3f};
}

// A wheel's place and axes in the world.
typedef struct Hub {
    Position mount;
    Vec3 up, axle; // the axle points left
    Quat rotation; // of the shape, before it rolls
} Hub;

static Hub hub_of(const cairn_vehicle *vehicle, const cairn_wheel *wheel, const Rigid *chassis)
{
    const Vec3 up = direction_from_api(vehicle->up);
    const Vec3 left = vec_normalize_or(vec_cross(up, direction_from_api(vehicle->forward)), up);
    const Quat steered = quat_mul(chassis->rotation, quat_from_axis_angle(up, wheel->steer));
    return (Hub){position_add(chassis->position, quat_rotate(chassis->rotation, vec_from_api(wheel->mount))),
                 quat_rotate(chassis->rotation, up), quat_rotate(steered, left),
                 quat_mul(steered, quat_from_y_to(left))};
}

static float wheel_radius(const cairn_shape_info *shape)
{
    return max_float(shape->bottom_radius, shape->top_radius);
}

// The cast starts above the mount, to see ground that has come up past the bump stop.
static bool cast_wheel(const cairn_world *world, const cairn_vehicle *vehicle, const Hub *hub, Tyre *tyre,
                       cairn_hit *ground)
{
    const float head_start = 0.5f * tyre->radius;
    const Position start = position_add(hub->mount, vec_scale(hub->up, head_start));
    cairn_query query = cairn_query_shape_cast(tyre->wheel->shape, position_to_api(start), quat_to_api(hub->rotation),
                                               vec_to_api(vec_negate(hub->up)),
                                               head_start + tyre->wheel->rest_length + LOOK_BELOW * tyre->radius);
    query.filter = vehicle->filter;
    query.ignored = &vehicle->body;
    query.ignored_count = 1;
    cairn_hit hits[MAX_HITS];
    uint32_t count = nearest_hits(world, &query, hits, 1);
    if (count && vec_dot(vec_from_api(hits[0].normal), hub->up) < LEAST_COSINE) {
        query.mode = CAIRN_QUERY_ALL;
        query.flags |= CAIRN_QUERY_TRUNCATE;
        count = nearest_hits(world, &query, hits, MAX_HITS);
    }
    for (uint32_t i = 0; i < count; i++) {
        tyre->cosine = vec_dot(vec_from_api(hits[i].normal), hub->up);
        if (tyre->cosine >= LEAST_COSINE) {
            tyre->length = hits[i].distance - hits[i].depth - head_start;
            *ground = hits[i];
            return true;
        }
    }
    return false;
}

// Fills in the tyre, and what the wheel reports of the ground.
static bool touch_ground(const cairn_world *world, const cairn_vehicle *vehicle, cairn_wheel *wheel,
                         const Rigid *chassis, Tyre *tyre)
{
    cairn_shape_info shape;
    cairn_shape_get_info(world, wheel->shape, &shape);
    *tyre = (Tyre){.wheel = wheel, .radius = wheel_radius(&shape)};
    const Hub hub = hub_of(vehicle, wheel, chassis);
    cairn_hit hit;
    if (!cast_wheel(world, vehicle, &hub, tyre, &hit))
        return false;
    // A wide tread may touch anywhere along its width. The force acts in the middle, or it would jump from rim to rim.
    const Vec3 normal = vec_from_api(hit.normal), from_mount = position_sub(position_from_api(hit.point), hub.mount);
    const Position point = position_add(hub.mount, vec_across(from_mount, hub.axle));
    const Rigid ground = rigid_of(world, hit.body);
    const Vec3 belt = vec_across(quat_rotate(ground.rotation, vec_from_api(hit.material.surface_velocity)), normal);
    const Vec3 under = vec_add(rigid_velocity_at(&ground, position_sub(point, ground.center)), belt);
    const Vec3 along = vec_normalize_or(vec_cross(hub.axle, normal), vec_perpendicular(normal));
    const Vec3 arm = position_sub(point, chassis->center);
    tyre->normal = tyre_axis(chassis, arm, normal, under);
    tyre->along = tyre_axis(chassis, arm, along, under);
    tyre->across = tyre_axis(chassis, arm, vec_cross(normal, along), under);
    tyre->friction = wheel->grip * hit.material.friction;
    tyre->speed = speed_along(&tyre->along, chassis);
    wheel->length = clamp_float(tyre->length, 0, wheel->rest_length);
    wheel->ground = hit.body;
    wheel->point = position_to_api(point);
    wheel->normal = hit.normal;
    wheel->material = hit.material.id;
    return true;
}

static void roll(cairn_wheel *wheel, float ground_impulse, float dt)
{
    wheel->spin = clamp_float(spin_after(wheel, ground_impulse, dt), -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED);
    const float angle = wheel->angle + wheel->spin * dt;
    wheel->angle = angle - 2 * PI * floorf(angle / (2 * PI) + 0.5f);
}

static void roll_in_air(cairn_wheel *wheel, float dt)
{
    roll(wheel, 0, dt);
    wheel->length = wheel->rest_length;
    wheel->ground = (cairn_body){0, 0};
    wheel->load = wheel->slip_ratio = wheel->slip_angle = 0;
    wheel->skidding = false;
}

static void roll_on_ground(cairn_wheel *wheel, const Tyre *tyre, const Rigid *chassis, float dt)
{
    roll(wheel, tyre->along.impulse * tyre->radius, dt);
    const float speed = speed_along(&tyre->along, chassis), tread = wheel->spin * tyre->radius;
    const float pace = max_float(fabsf(speed), STIR_SPEED);
    wheel->load = tyre->normal.impulse / dt;
    wheel->slip_ratio = (tread - speed) / max_float(pace, fabsf(tread));
    wheel->slip_angle = arc_tangent(speed_along(&tyre->across, chassis), pace);
    wheel->skidding = tyre->skidding;
}

// The solve took the ground for immovable, so a light body gets only as much of the reaction as it can bear.
static void push_back(cairn_world *world, const Tyre *tyre, const Rigid *chassis, Vec3 load, Vec3 grip)
{
    const Rigid ground = rigid_of(world, tyre->wheel->ground);
    const float ratio = ground.mass * chassis->inverse_mass;
    const Vec3 force = vec_add_scaled(vec_scale(load, -min_float(20 * ratio, 1)), grip, -min_float(0.5f * ratio, 1));
    if (ratio > 0)
        push_with_force_at(world, ground.handle, force, position_from_api(tyre->wheel->point));
}

// Forces, not impulses: like gravity they act all through the step, so a vehicle at rest stays exactly there.
static void apply_forces(cairn_world *world, const Rigid *chassis, const Tyre *tyres, uint32_t count, float dt)
{
    Vec3 force = vec_splat(0), torque = vec_splat(0);
    for (const Tyre *tyre = tyres; tyre < tyres + count; tyre++) {
        const Vec3 load = vec_scale(tyre->normal.direction, tyre->normal.impulse / dt);
        const Vec3 grip = vec_add_scaled(vec_scale(tyre->along.direction, tyre->along.impulse / dt),
                                         tyre->across.direction, tyre->across.impulse / dt);
        const Vec3 arm = position_sub(position_from_api(tyre->wheel->point), chassis->center);
        force = vec_add(force, vec_add(load, grip));
        torque = vec_add(torque, vec_cross(arm, vec_add(load, grip)));
        push_back(world, tyre, chassis, load, grip);
    }
    push_with_force(world, chassis->handle, force, torque);
}

// Any force keeps a body awake, so the vehicle has to put itself to sleep. It does so only where nothing else is in its
// island, and it stands on ground that is not dynamic.
static bool comes_to_rest(const cairn_world *world, cairn_vehicle *vehicle, const Rigid *chassis, uint32_t touching,
                          float dt)
{
    bool still = touching > 0 && vec_length(chassis->velocity) < STIR_SPEED && vec_length(chassis->spin) < STIR_SPEED;
    for (const cairn_wheel *wheel = vehicle->wheels; still && wheel < vehicle->wheels + vehicle->wheel_count; wheel++) {
        cairn_body_info ground = {.type = CAIRN_BODY_STATIC};
        if (!is_null_body(wheel->ground))
            cairn_body_get_info(world, wheel->ground, &ground);
        still = fabsf(wheel->drive_torque) <= wheel->brake_torque && ground.type != CAIRN_BODY_DYNAMIC;
    }
    vehicle->rest_time = still ? min_float(vehicle->rest_time + dt, MAX_REST_TIME) : 0;
    if (!still || chassis->asleep)
        return still;
    cairn_settings settings;
    cairn_body_info info;
    cairn_island island;
    return cairn_world_get_settings(world, &settings) == CAIRN_OK && settings.sleep &&
           vehicle->rest_time > settings.sleep_time && cairn_body_get_info(world, chassis->handle, &info) == CAIRN_OK &&
           !(info.flags & CAIRN_BODY_NEVER_SLEEPS) &&
           cairn_body_get_island(world, chassis->handle, &island) == CAIRN_OK && island.bodies == 1;
}

static void update(cairn_world *world, cairn_vehicle *vehicle, Rigid *chassis, float dt)
{
    Tyre tyres[CAIRN_MAX_WHEELS];
    uint32_t count = 0;
    for (cairn_wheel *wheel = vehicle->wheels; wheel < vehicle->wheels + vehicle->wheel_count; wheel++) {
        if (touch_ground(world, vehicle, wheel, chassis, &tyres[count]))
            count++;
        else
            roll_in_air(wheel, dt);
    }
    chassis->velocity = vec_add_scaled(chassis->velocity, gravity_of(world), chassis->gravity_factor * dt);
    solve_tyres(chassis, tyres, count, dt);
    for (uint32_t i = 0; i < count; i++)
        roll_on_ground(&vehicle->wheels[tyres[i].wheel - vehicle->wheels], &tyres[i], chassis, dt);

    const bool rests = comes_to_rest(world, vehicle, chassis, count, dt);
    (rests ? body_put_to_sleep : body_wake)(&world->simulation.graph, &world->simulation.bodies, chassis->handle.index);
    if (!rests)
        apply_forces(world, chassis, tyres, count, dt);
}

static cairn_status check_wheel(const Call *call, const cairn_wheel *wheel)
{
    cairn_shape_info shape;
    TRY(read_shape(call, wheel->shape, &shape));
    if (shape.kind != CAIRN_SHAPE_SPHERE && shape.kind != CAIRN_SHAPE_CAPSULE && shape.kind != CAIRN_SHAPE_CYLINDER)
        return call_fail(call, CAIRN_ERROR_INVALID, "shape is no sphere, capsule or cylinder");
    TRY(check_vec(call, "mount", wheel->mount, 1e4f));
    TRY(check_number(call, "rest_length", wheel->rest_length, 0, 1e3f));
    TRY(check_number(call, "stiffness", wheel->stiffness, 0, 1e12f));
    TRY(check_number(call, "damping", wheel->damping, 0, 1e12f));
    TRY(check_number(call, "inertia", wheel->inertia, 1e-9f, 1e9f));
    TRY(check_number(call, "grip", wheel->grip, 0, 1e3f));
    TRY(check_number(call, "slip_stiffness", wheel->slip_stiffness, 1e-3f, 1e9f));
    TRY(check_number(call, "cornering_stiffness", wheel->cornering_stiffness, 1e-3f, 1e9f));
    TRY(check_number(call, "steer", wheel->steer, -PI, PI));
    TRY(check_number(call, "drive_torque", wheel->drive_torque, -1e9f, 1e9f));
    TRY(check_number(call, "brake_torque", wheel->brake_torque, 0, 1e12f));
    TRY(check_number(call, "spin", wheel->spin, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED));
    TRY(check_number(call, "angle", wheel->angle, -2 * PI, 2 * PI));
    return check_number(call, "length", wheel->length, 0, 2e3f);
}

static cairn_status check_vehicle(const Call *call, const cairn_vehicle *vehicle)
{
    TRY(check_pointer(call, "vehicle", vehicle));
    TRY(check_body(call, "body", vehicle->body));
    TRY(check_direction(call, "forward", vehicle->forward));
    TRY(check_direction(call, "up", vehicle->up));
    if (vec_length(vec_cross(direction_from_api(vehicle->up), direction_from_api(vehicle->forward))) < 0.01f)
        return call_fail(call, CAIRN_ERROR_INVALID, "forward is parallel to up");
    TRY(check_number(call, "rest_time", vehicle->rest_time, 0, MAX_REST_TIME));
    TRY(check_number(call, "wheel_count", (float)vehicle->wheel_count, 1, CAIRN_MAX_WHEELS));
    Call for_wheel = *call;
    for (for_wheel.item = 0; for_wheel.item < vehicle->wheel_count; for_wheel.item++)
        TRY(check_wheel(&for_wheel, &vehicle->wheels[for_wheel.item]));
    return CAIRN_OK;
}

typedef struct Drive {
    cairn_vehicle *vehicle;
    float dt;
} Drive;

static cairn_status check_drive(Call *call, const void *arguments)
{
    const Drive *drive = arguments;
    TRY(check_vehicle(call, drive->vehicle));
    TRY(check_step_length(call, drive->dt));
    if (rigid_of(call->world, drive->vehicle->body).mass == 0)
        return call_fail(call, CAIRN_ERROR_INVALID, "body is not dynamic, or is disabled or immovable");
    return CAIRN_OK;
}

static void apply_drive(cairn_world *world, void *arguments)
{
    const Drive *drive = arguments;
    Rigid chassis = rigid_of(world, drive->vehicle->body);
    if (drive->dt > 0)
        update(world, drive->vehicle, &chassis, drive->dt);
}

cairn_status cairn_vehicle_update(cairn_world *world, cairn_vehicle *vehicle, float dt)
{
    static const Command command = {.check = check_drive, .apply = apply_drive};
    return submit(world, __func__, &command, &(Drive){vehicle, dt});
}

cairn_status cairn_vehicle_get_wheel_pose(const cairn_world *world, const cairn_vehicle *vehicle, uint32_t wheel,
                                          cairn_pose *pose)
{
    BEGIN_CALL(world);
    TRY(check_vehicle(&call, vehicle));
    TRY(check_number(&call, "wheel", (float)wheel, 0, (float)(vehicle->wheel_count - 1)));
    TRY(check_pointer(&call, "pose", pose));
    const Rigid chassis = rigid_of(world, vehicle->body);
    const cairn_wheel *own = &vehicle->wheels[wheel];
    const Hub hub = hub_of(vehicle, own, &chassis);
    pose->position = position_to_api(position_add(hub.mount, vec_scale(hub.up, -own->length)));
    pose->rotation = quat_to_api(quat_mul(quat_from_axis_angle(hub.axle, own->angle), hub.rotation));
    return CAIRN_OK;
}
