// A wheel is light beside the engine and the chassis that it lies between, so rows that saw only its inertia would
// hardly converge. Each row here sees the wheels with their tyres and brakes instead. The speed across it then rises
// with its impulse, piece by straight piece, and the row finds the exact root.
#include "runtime/gameplay/vehicle/drivetrain.h"

#include "runtime/gameplay/vehicle/gearbox.h"

#define ROOT_ITERATIONS 16
#define PASSES 8        // over all rows, in one iteration of the solver
#define MOST_LOCK 1e15f // N m s

uint32_t root_differential(const cairn_vehicle *vehicle)
{
    uint32_t driven = 0;
    for (uint32_t i = 0; i < 2 * vehicle->differential_count; i++) {
        const uint32_t output = vehicle->differentials[i / 2].outputs[i % 2];
        driven |= names_differential(output) ? 1U << (output - CAIRN_TO_DIFFERENTIAL(0)) : 0;
    }
    for (uint32_t i = 0; i < vehicle->differential_count; i++)
        if (!(driven >> i & 1))
            return i;
    return CAIRN_NONE;
}

// Lists the wheels below an output, and sets `turns` to its rad/s for one of each of them.
// NOLINTNEXTLINE(misc-no-recursion): the tree has been checked, and has at most CAIRN_MAX_DIFFERENTIALS nodes
static void follow_output(Drivetrain *drivetrain, Corner *corners, uint32_t output, float *turns)
{
    if (!names_differential(output)) {
        turns[drivetrain->wheel_count] = 1;
        drivetrain->wheels[drivetrain->wheel_count++] = &corners[output];
        return;
    }
    Split *split = &drivetrain->splits[drivetrain->split_count++];
    const cairn_differential *own = &drivetrain->vehicle->differentials[output - CAIRN_TO_DIFFERENTIAL(0)];
    const bool single = own->outputs[1] == CAIRN_NONE;
    split->differential = own;
    split->begin = drivetrain->wheel_count;
    follow_output(drivetrain, corners, own->outputs[0], turns);
    split->middle = drivetrain->wheel_count;
    if (!single)
        follow_output(drivetrain, corners, own->outputs[1], turns);
    split->end = drivetrain->wheel_count;
    for (uint32_t i = split->begin; i < split->end; i++) {
        const bool first = i < split->middle;
        split->lock[i] = first ? turns[i] : -turns[i];
        turns[i] *= own->ratio * (single ? 1 : first ? own->split : 1 - own->split);
        split->input[i] = turns[i];
    }
}

// By the road's speed and not the wheels', so that neither wheelspin nor a locked brake shifts a gear.
static void shift_gear(const Drivetrain *drivetrain, const float *turns, const Spatial *velocity)
{
    float speed = 0, touching = 0, all = 0;
    for (uint32_t i = 0; i < drivetrain->wheel_count; i++) {
        const Corner *corner = drivetrain->wheels[i];
        all += turns[i];
        if (!corner->axis_count)
            continue;
        const Axis *along = &corner->axes[AXIS_ALONG];
        speed += turns[i] * (spatial_dot(*velocity, along->push) - along->ground_speed) / corner->radius;
        touching += turns[i];
    }
    cairn_gearbox *gearbox = &drivetrain->vehicle->gearbox;
    if (touching > 0)
        gearbox_shift(gearbox, speed * (all / touching) / RAD_PER_RPM, drivetrain->dt);
    else
        gearbox->shifting = max_float(gearbox->shifting - drivetrain->dt, 0);
}

static void set_up_clutch(Drivetrain *drivetrain, const float *turns)
{
    const cairn_vehicle *vehicle = drivetrain->vehicle;
    const float dt = drivetrain->dt, ratio = gearbox_ratio(&vehicle->gearbox);
    const bool shifting = vehicle->gearbox.shifting > 0, engaged = drivetrain->wheel_count && ratio != 0 && !shifting;
    const float capacity = engaged ? vehicle->clutch.max_torque * (1 - vehicle->clutch_pedal) * dt : 0;
    drivetrain->crank = crank_of(&vehicle->engine, shifting ? 0 : vehicle->throttle, dt);
    drivetrain->least_clutch = -capacity;
    drivetrain->most_clutch = capacity;
    float driven_speed = 0;
    for (uint32_t i = 0; i < drivetrain->wheel_count; i++) {
        drivetrain->geared[i] = ratio * turns[i];
        driven_speed += drivetrain->geared[i] * drivetrain->wheels[i]->wheel->spin;
    }
    if (vehicle->clutch.automatic)
        drivetrain->most_clutch =
            min_float(capacity, crank_spare_impulse(&drivetrain->crank, vehicle->throttle, driven_speed));
    drivetrain->clutch = clamp_float(vehicle->clutch.torque * dt, drivetrain->least_clutch, drivetrain->most_clutch);
    for (uint32_t i = 0; i < drivetrain->wheel_count; i++)
        drivetrain->wheels[i]->shaft = drivetrain->geared[i] * drivetrain->clutch;
}

static bool can_lock(const Split *split)
{
    return split->differential->kind != CAIRN_DIFFERENTIAL_OPEN && split->middle < split->end;
}

void set_up_drivetrain(Drivetrain *drivetrain, cairn_vehicle *vehicle, Corner *corners, const Motion *chassis,
                       const VehicleMemory *memory, float dt)
{
    drivetrain->vehicle = vehicle;
    drivetrain->dt = dt;
    drivetrain->wheel_count = drivetrain->split_count = 0;
    float turns[CAIRN_MAX_WHEELS] = {0};
    if (vehicle->differential_count)
        follow_output(drivetrain, corners, CAIRN_TO_DIFFERENTIAL(root_differential(vehicle)), turns);
    shift_gear(drivetrain, turns, &chassis->start);
    set_up_clutch(drivetrain, turns);
    for (uint32_t s = 0; s < drivetrain->split_count; s++) {
        Split *split = &drivetrain->splits[s];
        split->impulse = can_lock(split) ? memory->locks[s] * dt : 0;
        for (uint32_t i = split->begin; i < split->end; i++)
            drivetrain->wheels[i]->shaft += split->lock[i] * split->impulse;
    }
}

// An impulse of the row gives wheel i `weights[i]` times as much, and takes as much from the engine if it has one.
typedef struct Coupling {
    const float *weights;
    uint32_t begin, end;
    const Crank *crank;
    float *impulse;
    float least, most;
} Coupling;

// How fast a coupling slips at an impulse, in rad/s.
static Turning slip_at(const Drivetrain *drivetrain, const Tread *treads, const Coupling *row, float impulse)
{
    Turning slip = row->crank ? crank_turning(row->crank, impulse) : (Turning){0, 0};
    slip.spin = -slip.spin;
    for (uint32_t i = row->begin; i < row->end; i++) {
        const float weight = row->weights[i];
        const Turning wheel =
            tread_turning(&treads[i], drivetrain->wheels[i]->shaft + weight * (impulse - *row->impulse));
        slip.spin += weight * wheel.spin;
        slip.mobility += square(weight) * wheel.mobility;
    }
    return slip;
}

// Newton's method, within a bracket that is halved whenever a step would leave it. Returns the m/s of a tread that the
// slip which it took away stands for.
static float solve_coupling(Drivetrain *drivetrain, const Tread *treads, const Coupling *row, float tolerance)
{
    const float to_tread =
        treads[row->begin].radius / (fabsf(row->weights[row->begin]) * (float)(row->end - row->begin));
    float low = row->least, high = row->most, impulse = clamp_float(*row->impulse, low, high), first_slip = 0, slip = 0;
    bool tried_low = false, tried_high = false;
    for (int i = 0; i < ROOT_ITERATIONS && low < high; i++) {
        const Turning at = slip_at(drivetrain, treads, row, impulse);
        slip = at.spin;
        first_slip = i ? first_slip : slip;
        if (fabsf(slip) * to_tread <= tolerance)
            break;
        if (slip > 0)
            high = impulse, tried_high = true;
        else
            low = impulse, tried_low = true;
        const float next = clamp_float(impulse - slip / max_float(at.mobility, 1e-20f), low, high);
        if (next == impulse)
            break;
        impulse = (next == low && tried_low) || (next == high && tried_high) ? 0.5f * (low + high) : next;
    }
    for (uint32_t i = row->begin; i < row->end; i++)
        drivetrain->wheels[i]->shaft += row->weights[i] * (impulse - *row->impulse);
    *row->impulse = impulse;
    return fabsf(first_slip - slip) * to_tread;
}

// N m s that a differential passes on to its two outputs in all, from the clutch and the locks above it.
static float impulse_through(const Drivetrain *drivetrain, uint32_t index)
{
    const Split *split = &drivetrain->splits[index];
    const uint32_t wheel = split->begin;
    float shaft = drivetrain->geared[wheel] * drivetrain->clutch;
    for (const Split *above = drivetrain->splits; above < split; above++)
        if (above->begin <= wheel && wheel < above->end)
            shaft += above->lock[wheel] * above->impulse;
    return shaft / split->input[wheel] * split->differential->ratio;
}

static Coupling lock_of(Drivetrain *drivetrain, uint32_t index)
{
    Split *split = &drivetrain->splits[index];
    const cairn_differential *own = split->differential;
    Coupling row = {split->lock, split->begin, split->end, NULL, &split->impulse, -MOST_LOCK, MOST_LOCK};
    if (own->kind == CAIRN_DIFFERENTIAL_LOCKED)
        return row;
    // The bias ratio multiplies either output's share against the other's.
    const float share = own->split, bias = own->bias_ratio, through = impulse_through(drivetrain, index);
    const float to_first = through * (share * bias / (share * bias + 1 - share) - share);
    const float to_second = through * (share / (share + (1 - share) * bias) - share);
    const float preload = own->preload * drivetrain->dt;
    row.least = min_float(min_float(to_first, to_second), -preload);
    row.most = max_float(max_float(to_first, to_second), preload);
    return row;
}

float solve_drivetrain(Drivetrain *drivetrain, float tolerance)
{
    Tread treads[CAIRN_MAX_WHEELS];
    for (uint32_t i = 0; i < drivetrain->wheel_count; i++)
        treads[i] = tread_of(drivetrain->wheels[i], (float)drivetrain->wheel_count);
    const Coupling clutch = {drivetrain->geared,      0,
                             drivetrain->wheel_count, &drivetrain->crank,
                             &drivetrain->clutch,     drivetrain->least_clutch,
                             drivetrain->most_clutch};
    float largest = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        if (clutch.least < clutch.most)
            largest = max_float(largest, solve_coupling(drivetrain, treads, &clutch, tolerance));
        float relocked = 0;
        for (uint32_t s = 0; s < drivetrain->split_count; s++) {
            if (!can_lock(&drivetrain->splits[s]))
                continue;
            const Coupling lock = lock_of(drivetrain, s);
            relocked = max_float(relocked, solve_coupling(drivetrain, treads, &lock, tolerance));
        }
        largest = max_float(largest, relocked);
        if (relocked <= max_float(tolerance, 0.1f * largest))
            break;
    }
    return largest;
}

void finish_drivetrain(const Drivetrain *drivetrain, VehicleMemory *memory)
{
    cairn_vehicle *vehicle = drivetrain->vehicle;
    const float dt = drivetrain->dt;
    const float speed =
        clamp_float(crank_turning(&drivetrain->crank, drivetrain->clutch).spin, -CAIRN_MAX_SPEED, CAIRN_MAX_SPEED);
    vehicle->engine.rpm = speed / RAD_PER_RPM;
    vehicle->engine.torque = (vehicle->engine.inertia * (speed - drivetrain->crank.speed) + drivetrain->clutch) / dt;
    vehicle->clutch.torque = drivetrain->clutch / dt;
    for (uint32_t s = 0; s < drivetrain->split_count; s++)
        memory->locks[s] = drivetrain->splits[s].impulse / dt;
}
