// The public calls on vehicles.
#include "runtime/gameplay/vehicle/checks.h"
#include "runtime/gameplay/vehicle/hub.h"
#include "runtime/gameplay/vehicle/update.h"

#include <stdio.h>

#define BATCH_GRAIN 4 // vehicles; some tens of microseconds

cairn_vehicle cairn_vehicle_defaults(cairn_body body)
{
    return (cairn_vehicle){.body = body,
                           .forward = {0, 0, 1},
                           .up = {0, 1, 0},
                           .filter = cairn_filter_defaults(),
                           .engine = {.point_count = 4,
                                      .points = {{900, 120}, {2500, 180}, {4500, 200}, {6500, 160}},
                                      .idle_rpm = 900,
                                      .max_rpm = 6500,
                                      .inertia = 0.25f,
                                      .braking_torque = 40,
                                      .rpm = 900},
                           .clutch = {.max_torque = 300, .automatic = true},
                           .gearbox = {.gear_count = 5,
                                       .ratios = {3.2f, 2, 1.4f, 1.05f, 0.8f},
                                       .reverse_ratio = 3,
                                       .final_drive = 3.5f,
                                       .automatic = true,
                                       .shift_up_rpm = 5500,
                                       .shift_down_rpm = 2500,
                                       .shift_time = 0.25f,
                                       .gear = 1},
                           .handbrake_torque = 4000};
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
                         .length = 0.3f,
                         .sliding_grip = 1,
                         .sliding_slip = 0.4f,
                         .pedal_torque = 900};
}

cairn_differential cairn_differential_defaults(cairn_differential_kind kind, uint32_t first, uint32_t second)
{
    return (cairn_differential){.kind = kind, .outputs = {first, second}, .ratio = 1, .split = 0.5f, .bias_ratio = 3};
}

typedef struct Fleet {
    const cairn_world *world;
    cairn_vehicle *vehicles;
    uint32_t count;
    float dt;
    uint32_t turn;
} Fleet;

static void solve_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Fleet *fleet = context;
    for (uint32_t i = begin; i < end; i++)
        if (vehicle_turn(&fleet->vehicles[i]) == fleet->turn)
            solve_vehicle(fleet->world, &fleet->vehicles[i], fleet->dt);
}

static void lead_fleet(void *context, Team *team)
{
    const Fleet *fleet = context;
    team_run(team, &(Job){"vehicles", solve_range, context, fleet->count, BATCH_GRAIN, JOB_NO_ID, JOB_NO_ID});
}

static cairn_status check_drivable(const Call *call, const cairn_vehicle *vehicle)
{
    TRY(check_vehicle(call, vehicle));
    if (!is_dynamic_body(call->world, vehicle->body))
        return call_fail(call, CAIRN_ERROR_INVALID, "body is not dynamic, or is disabled or immovable");
    return CAIRN_OK;
}

// A message's item is a wheel or the like, so a vehicle that fails is checked again, with its number in the call's
// name.
static cairn_status check_member(const Call *call, const cairn_vehicle *vehicles, uint32_t index)
{
    if (check_drivable(call, &vehicles[index]) == CAIRN_OK)
        return CAIRN_OK;
    char name[64];
    (void)snprintf(name, sizeof name, "%s: vehicle %u", call->name, index);
    Call named = *call;
    named.name = name;
    return check_drivable(&named, &vehicles[index]);
}

static cairn_status check_fleet(Call *call, const void *arguments)
{
    const Fleet *fleet = arguments;
    if (fleet->count)
        TRY(check_pointer(call, "vehicles", fleet->vehicles));
    for (uint32_t i = 0; i < fleet->count; i++)
        TRY(check_member(call, fleet->vehicles, i));
    return check_step_length(call, fleet->dt);
}

static cairn_status check_single(Call *call, const void *arguments)
{
    const Fleet *fleet = arguments;
    TRY(check_drivable(call, fleet->vehicles));
    return check_step_length(call, fleet->dt);
}

// `count` is how many vehicles have this turn.
static void take_turn(cairn_world *world, Fleet *fleet, uint32_t turn, uint32_t count)
{
    fleet->turn = turn;
    const uint32_t workers = min_u32(world_workers(world), divide_up(count, 2 * BATCH_GRAIN));
    if (workers > 1)
        workers_run_unwatched(world->workers, workers, lead_fleet, fleet);
    else
        solve_range(fleet, 0, fleet->count, 0);
    for (uint32_t i = 0; i < fleet->count; i++)
        if (vehicle_turn(&fleet->vehicles[i]) == turn)
            apply_vehicle(world, &fleet->vehicles[i]);
}

static void update_fleet(cairn_world *world, void *arguments)
{
    Fleet *fleet = arguments;
    if (fleet->dt == 0)
        return;
    uint32_t counts[VEHICLE_TURNS] = {0};
    for (uint32_t i = 0; i < fleet->count; i++)
        counts[choose_vehicle_turn(world, &fleet->vehicles[i])]++;
    for (uint32_t turn = 0; turn < VEHICLE_TURNS; turn++)
        if (counts[turn])
            take_turn(world, fleet, turn, counts[turn]);
}

cairn_status cairn_vehicle_update(cairn_world *world, cairn_vehicle *vehicle, float dt)
{
    static const Command command = {.check = check_single, .apply = update_fleet};
    return submit_call(world, CALL_WITH(vehicle, &dt), &command, &(Fleet){world, vehicle, 1, dt, 0});
}

cairn_status cairn_vehicles_update(cairn_world *world, cairn_vehicle *vehicles, uint32_t count, float dt)
{
    static const Command command = {.check = check_fleet, .apply = update_fleet};
    return submit_call(world, CALL_WITH_ARRAYS(count, vehicles, &dt), &command,
                       &(Fleet){world, vehicles, count, dt, 0});
}

cairn_status cairn_vehicle_get_wheel_pose(const cairn_world *world, const cairn_vehicle *vehicle, uint32_t wheel,
                                          cairn_pose *pose)
{
    BEGIN_CALL(world);
    TRY(check_vehicle(&call, vehicle));
    TRY(check_number(&call, "wheel", (float)wheel, 0, (float)(vehicle->wheel_count - 1)));
    TRY(check_pointer(&call, "pose", pose));
    const Motion chassis = motion_of(world, vehicle->body, 0);
    const Heading heading = heading_of(vehicle);
    const cairn_wheel *own = &vehicle->wheels[wheel];
    const Hub hub = hub_of(&heading, own, &chassis);
    pose->position = position_to_api(position_add(chassis.center, vec_add_scaled(hub.arm, hub.up, -own->length)));
    pose->rotation = quat_to_api(quat_mul(quat_from_axis_angle(hub.axle, own->angle), hub.rotation));
    return CAIRN_OK;
}
