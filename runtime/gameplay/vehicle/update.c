// Surveys the ground under each wheel, and then solves for the velocities at the end of the step: springs, drivetrain
// and tyres together, by Gauss-Seidel iterations that start from the last update's forces.
#include "runtime/gameplay/vehicle/update.h"

#include "physics/graph/sleep.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/vehicle/balance.h"
#include "runtime/gameplay/vehicle/checks.h"
#include "runtime/gameplay/vehicle/drivetrain.h"
#include "runtime/gameplay/vehicle/ground.h"
#include "runtime/gameplay/vehicle/suspension.h"

#define MAX_ITERATIONS 48
#define ROUGH_ITERATIONS 6    // to see what the wheels ask of dynamic ground
#define TOLERANCE 0.005f      // m/s^2: the iterations end once none changes an acceleration by more
#define LIGHTEST_WHEEL 1e-6f  // of the chassis, at the tread: a lighter one would be spun by rounding errors
#define HELD_SPEED 0.2f       // m/s: with a tread slower than this, the vehicle may be parked
#define FIRMEST_PUSH 1.0f     // m/s in a step: the most of a steady push that bump stops brace for
#define STIR_TIME (1.0f / 60) // s in which a vehicle at rest gains less than STIR_SPEED

typedef struct Solver {
    const cairn_world *world;
    cairn_vehicle *vehicle;
    float dt;
    VehicleMemory memory;
    Motion chassis;
    Spatial unforeseen; // the part of the chassis's velocity that comes of a steady push
    Vec3 drag;          // N s of the air
    uint32_t touching;  // wheels
    bool was_touching;  // any of them, at the last update
    Corner corners[CAIRN_MAX_WHEELS];
    Drivetrain drivetrain;
    Grounds grounds;
} Solver;

static float brake_torque_of(const Solver *solver, const Heading *heading, uint32_t index)
{
    const cairn_vehicle *vehicle = solver->vehicle;
    const cairn_wheel *wheel = &vehicle->wheels[index];
    const Vec3 arm = vec_sub(vec_from_api(wheel->mount), solver->chassis.local_center);
    const bool has_handbrake = vehicle->handbrake_wheels ? vehicle->handbrake_wheels >> index & 1
                                                         : vec_dot(arm, vec_cross(heading->left, heading->up)) < 0;
    return wheel->brake_torque + vehicle->brake * wheel->pedal_torque +
           (has_handbrake ? vehicle->handbrake * vehicle->handbrake_torque : 0);
}

static void set_up_corner(Solver *solver, const Heading *heading, uint32_t index)
{
    Corner *corner = &solver->corners[index];
    cairn_wheel *wheel = corner->wheel = &solver->vehicle->wheels[index];
    const float dt = solver->dt;
    solver->was_touching |= !is_null_body(wheel->ground);
    corner->memory = wheel_memory(wheel);
    corner->radius = wheel_radius(solver->world, wheel);
    corner->chassis = &solver->chassis.velocity;
    corner->ground = NULL;
    corner->partner = NULL;
    corner->inertia = max_float(wheel->inertia, LIGHTEST_WHEEL * solver->chassis.mass * square(corner->radius));
    corner->momentum = wheel->spin * corner->inertia + wheel->drive_torque * dt;
    corner->brake = brake_torque_of(solver, heading, index) * dt;
    corner->shaft = 0;

    const Hub hub = hub_of(heading, wheel, &solver->chassis);
    Track track;
    survey_track(&track, solver->world, solver->vehicle, wheel, &solver->chassis, &hub, corner->radius, dt);
    set_up_suspension(corner, &track, solver->world, &solver->chassis, &hub, dt);
    if (corner->axis_count) {
        set_up_tyre(corner, solver->world, &solver->chassis, &hub);
        solver->touching++;
    }
}

// The air's drag, and for a parked vehicle the pushes that come only during the step, which it would else creep under.
static void foresee_pushes(Solver *solver)
{
    Motion *chassis = &solver->chassis;
    const float rate = solver->vehicle->air_drag * vec_length(chassis->start.linear) * solver->dt;
    solver->drag = vec_scale(chassis->start.linear, -rate / (1 + rate / chassis->mass));
    chassis->velocity.linear = vec_add(chassis->velocity.linear, vec_mul(chassis->inverse_mass, solver->drag));

    bool held = false, bottomed = false;
    for (const Corner *corner = solver->corners; corner < solver->corners + solver->vehicle->wheel_count; corner++) {
        held |= corner->axis_count && fabsf(corner->wheel->spin) * corner->radius < HELD_SPEED;
        bottomed |= corner->axis_count == AXIS_COUNT && corner->strut.length <= 0;
    }
    // A bump stop and a press would outbid each other without end, and throw the vehicle when the press let go.
    const Spatial push = steady_push(&solver->memory.chassis, chassis->start, solver->dt);
    const float share = bottomed ? FIRMEST_PUSH / max_float(vec_length(push.linear), FIRMEST_PUSH) : 1;
    solver->unforeseen = spatial_scale(push, held ? share : 0);
    chassis->velocity = spatial_add_scaled(chassis->velocity, solver->unforeseen, 1);
}

static void set_up(Solver *solver)
{
    cairn_vehicle *vehicle = solver->vehicle;
    const Heading heading = heading_of(vehicle);
    for (uint32_t i = 0; i < vehicle->wheel_count; i++)
        set_up_corner(solver, &heading, i);
    balance_corners(vehicle, solver->corners, &solver->chassis, solver->dt);
    for (const cairn_anti_roll_bar *bar = vehicle->anti_roll_bars;
         bar < vehicle->anti_roll_bars + vehicle->anti_roll_bar_count; bar++)
        join_by_bar(&solver->corners[bar->wheels[0]], &solver->corners[bar->wheels[1]], bar->stiffness, solver->dt);
    set_up_drivetrain(&solver->drivetrain, vehicle, solver->corners, &solver->chassis, &solver->memory, solver->dt);
    foresee_pushes(solver);
    for (Corner *corner = solver->corners; corner < solver->corners + vehicle->wheel_count; corner++)
        for (uint32_t k = 0; k < min_u32(corner->axis_count, AXIS_STOP); k++)
            set_impulse(corner, (AxisName)k, corner->memory.forces[k] * solver->dt);
}

static void iterate(Solver *solver, int most)
{
    Corner *const end = solver->corners + solver->vehicle->wheel_count;
    const float rounding = 1e-6f * vec_length(solver->chassis.start.linear),
                tolerance = TOLERANCE * solver->dt + rounding;
    for (int i = 0; i < most; i++) {
        float change = 0;
        for (Corner *corner = solver->corners; corner < end; corner++)
            if (corner->axis_count)
                change = max_float(change, solve_suspension(corner));
        change = max_float(change, solve_drivetrain(&solver->drivetrain, tolerance));
        for (Corner *corner = solver->corners; corner < end; corner++)
            if (corner->axis_count)
                change = max_float(change, solve_tyre(corner));
        if (max_float(change, solve_grounds(&solver->grounds)) <= tolerance)
            break;
    }
}

static void finish_corner(Solver *solver, Corner *corner)
{
    cairn_wheel *wheel = corner->wheel;
    finish_suspension(corner, solver->dt);
    finish_tyre(corner, solver->dt);
    wheel->ground = corner->touch.body;
    if (corner->axis_count) {
        wheel->point = position_to_api(position_add(solver->chassis.center, corner->arm));
        wheel->normal = vec_to_api(corner->touch.normal);
        wheel->material = corner->touch.material;
    }
    for (uint32_t k = 0; k < AXIS_COUNT; k++) {
        const float force = k < corner->axis_count ? corner->axes[k].impulse / solver->dt : 0;
        if (k < AXIS_STOP)
            corner->memory.forces[k] = force;
        if (force != 0)
            solver->memory.load = spatial_add_scaled(solver->memory.load, corner->axes[k].push, force);
    }
    memcpy(wheel->memory, &corner->memory, sizeof corner->memory);
}

static bool is_slower(Spatial velocity, float speed)
{
    return vec_length(velocity.linear) < speed && vec_length(velocity.angular) < speed;
}

static bool is_driven(const Solver *solver)
{
    bool driven = solver->vehicle->throttle != 0 && solver->drivetrain.clutch != 0;
    for (const Corner *corner = solver->corners; corner < solver->corners + solver->vehicle->wheel_count; corner++)
        driven |= fabsf(corner->wheel->drive_torque) * solver->dt > corner->brake;
    return driven;
}

// Nothing moves it or tries to. With no wheel on the ground, as on its roof, it is a body like any other.
static bool stands_still(const Solver *solver)
{
    const Motion *chassis = &solver->chassis;
    if (!solver->touching)
        return !solver->was_touching && is_slower(chassis->start, solver->world->settings.sleep_speed);
    const float slow = STIR_SPEED * min_float(solver->dt / STIR_TIME, 1);
    bool still = is_slower(chassis->start, STIR_SPEED) && is_slower(chassis->velocity, slow);
    for (const Ground *ground = solver->grounds.items; ground < solver->grounds.items + solver->grounds.count; ground++)
        still &= vec_length(ground->motion.start.linear) < STIR_SPEED;
    return still && !is_driven(solver);
}

// Wheels and loose ground are solved in turns, and so may go on trembling until sleep stops them.
static bool only_trembles(const Solver *solver)
{
    const Motion *chassis = &solver->chassis;
    const float speed = solver->world->settings.sleep_speed;
    bool trembles = solver->grounds.count && is_slower(chassis->start, speed) && is_slower(chassis->velocity, speed);
    // However slowly it rolls, sleeping ground has to feel it.
    for (const Corner *corner = solver->corners; corner < solver->corners + solver->vehicle->wheel_count; corner++)
        if (corner->ground && body_is_asleep(&solver->world->simulation.bodies, corner->touch.body.index))
            trembles &= fabsf(corner->wheel->spin) * corner->radius < STIR_SPEED;
    return trembles && !is_driven(solver);
}

uint32_t choose_vehicle_turn(const cairn_world *world, cairn_vehicle *vehicle)
{
    VehicleMemory memory = vehicle_memory(vehicle);
    memory.turn = 0;
    for (const cairn_wheel *wheel = vehicle->wheels; wheel < vehicle->wheels + vehicle->wheel_count; wheel++)
        if (body_handle_is_live(world, wheel->ground) && is_dynamic_body(world, wheel->ground))
            memory.turn = 1;
    memcpy(vehicle->memory, &memory, sizeof memory);
    return memory.turn;
}

uint32_t vehicle_turn(const cairn_vehicle *vehicle)
{
    return vehicle_memory(vehicle).turn;
}

void solve_vehicle(const cairn_world *world, cairn_vehicle *vehicle, float dt)
{
    Solver solver; // too large to clear
    solver.world = world;
    solver.vehicle = vehicle;
    solver.dt = dt;
    solver.memory = vehicle_memory(vehicle);
    solver.chassis = motion_of(world, vehicle->body, dt);
    solver.touching = 0;
    solver.was_touching = false;
    set_up(&solver);
    list_grounds(&solver.grounds, world, solver.corners, vehicle->wheel_count, dt);
    if (solver.grounds.count) {
        iterate(&solver, ROUGH_ITERATIONS);
        release_grounds(&solver.grounds, world, &solver.chassis, solver.corners, dt);
    }
    iterate(&solver, MAX_ITERATIONS);

    finish_grounds(&solver.grounds, world, &solver.chassis, solver.corners, dt);
    finish_drivetrain(&solver.drivetrain, &solver.memory);
    solver.memory.load = (Spatial){.linear = vec_scale(solver.drag, 1 / dt)};
    for (uint32_t i = 0; i < vehicle->wheel_count; i++)
        finish_corner(&solver, &solver.corners[i]);
    solver.memory.chassis.expected = spatial_add_scaled(solver.chassis.velocity, solver.unforeseen, -1);
    vehicle->rest_time = stands_still(&solver) ? min_float(vehicle->rest_time + dt, MAX_REST_TIME) : 0;
    solver.memory.stirs = vehicle->rest_time == 0 && !only_trembles(&solver);
    memcpy(vehicle->memory, &solver.memory, sizeof solver.memory);
}

static void load_ground(cairn_world *world, cairn_body ground, Spatial load, bool stirs)
{
    if (is_null_body(ground) || !is_dynamic_body(world, ground))
        return;
    if (stirs)
        push_with_force(world, ground, load.linear, load.angular);
    else
        weigh_on_body(world, ground, load.linear, load.angular);
}

// Forces, not impulses: like gravity they act in the step, so a vehicle at rest stays exactly there. Those that only
// hold it still leave it to sleep, along with its ground and whatever touches it.
void apply_vehicle(cairn_world *world, const cairn_vehicle *vehicle)
{
    Simulation *simulation = &world->simulation;
    const VehicleMemory memory = vehicle_memory(vehicle);
    // Also with no force, since its ground may have gone.
    if (memory.stirs || (vehicle->rest_time == 0 && body_is_asleep(&simulation->bodies, vehicle->body.index)))
        body_wake(&simulation->graph, &simulation->bodies, vehicle->body.index);
    push_without_waking(world, vehicle->body, memory.load.linear, memory.load.angular);
    for (const cairn_wheel *wheel = vehicle->wheels; wheel < vehicle->wheels + vehicle->wheel_count; wheel++) {
        push_on_bonds(world, wheel->ground, vec_scale(vec_from_api(wheel->normal), -wheel->load),
                      position_from_api(wheel->point));
        const Reaction reaction = wheel_memory(wheel).reaction;
        load_ground(world, wheel->ground, reaction.on_ground, memory.stirs);
        load_ground(world, reaction.support, reaction.on_support, memory.stirs);
    }
}
