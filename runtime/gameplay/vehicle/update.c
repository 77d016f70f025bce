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

    bool held = false;
    for (const Corner *corner = solver->corners; corner < solver->corners + solver->vehicle->wheel_count; corner++)
        held |= corner->axis_count && fabsf(corner->wheel->spin) * corner->radius < HELD_SPEED;
    solver->unforeseen = spatial_scale(steady_push(&solver->memory.chassis, chassis->start, solver->dt), held ? 1 : 0);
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

// Nothing moves it or tries to, and nothing that it stands on can move by itself.
static bool stands_still(const Solver *solver)
{
    const Motion *chassis = &solver->chassis;
    const float slow = STIR_SPEED * min_float(solver->dt / STIR_TIME, 1);
    bool still = solver->touching > 0 && solver->grounds.count == 0 && is_slower(chassis->start, STIR_SPEED) &&
                 is_slower(chassis->velocity, slow) && vec_is_zero(chassis->load.linear) &&
                 vec_is_zero(chassis->load.angular);
    for (const Corner *corner = solver->corners; corner < solver->corners + solver->vehicle->wheel_count; corner++)
        still &= fabsf(corner->wheel->drive_torque) * solver->dt <= corner->brake;
    return still && (solver->vehicle->throttle == 0 || solver->drivetrain.clutch == 0);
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
    memcpy(vehicle->memory, &solver.memory, sizeof solver.memory);
    vehicle->rest_time = stands_still(&solver) ? min_float(vehicle->rest_time + dt, MAX_REST_TIME) : 0;
}

// Forces, not impulses: like gravity they act in the step, so a vehicle at rest stays exactly there. Those that only
// hold it still leave it to sleep, along with whatever touches it.
void apply_vehicle(cairn_world *world, const cairn_vehicle *vehicle)
{
    Simulation *simulation = &world->simulation;
    for (const cairn_wheel *wheel = vehicle->wheels; wheel < vehicle->wheels + vehicle->wheel_count; wheel++)
        push_on_bonds(world, wheel->ground, vec_scale(vec_from_api(wheel->normal), -wheel->load),
                      position_from_api(wheel->point));
    // Also with no force, since its ground may have gone.
    if (vehicle->rest_time == 0)
        body_wake(&simulation->graph, &simulation->bodies, vehicle->body.index);
    if (body_is_asleep(&simulation->bodies, vehicle->body.index))
        return;
    const Spatial load = vehicle_memory(vehicle).load;
    push_without_waking(world, vehicle->body, load.linear, load.angular);
    for (const cairn_wheel *wheel = vehicle->wheels; wheel < vehicle->wheels + vehicle->wheel_count; wheel++) {
        if (is_null_body(wheel->ground) || !is_dynamic_body(world, wheel->ground))
            continue;
        const Reaction reaction = wheel_memory(wheel).reaction;
        push_with_force(world, wheel->ground, reaction.on_ground.linear, reaction.on_ground.angular);
        if (!is_null_body(reaction.support))
            push_with_force(world, reaction.support, reaction.on_support.linear, reaction.on_support.angular);
    }
}
