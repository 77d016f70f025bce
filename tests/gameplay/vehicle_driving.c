// Seeded random driving over rough ground: the balance of energy, threads, and rollback.
#include "tests/gameplay/car.h"

#define SIDE 129 // points

// Bumps of up to `roughness` m on hills, with walls of the same ground round the edge.
static void add_rough_ground(cairn_world *world, uint64_t *seed, float cell, float roughness)
{
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const double x = cell * (i % SIDE - SIDE / 2.0), z = cell * ((double)i / SIDE - SIDE / 2.0);
        const double rim = fmax(hypot(x, z) - 0.3 * SIDE * cell, 0);
        heights[i] =
            (float)(0.5 * sin(0.2 * x) * sin(0.15 * z) + 0.04 * rim * rim) - random_between(seed, 0, roughness);
    }
    cairn_height_field_def field = cairn_height_field_defaults(heights, SIDE, SIDE);
    field.scale = (cairn_vec3){cell, 1, cell};
    cairn_body_def def = def_at((cairn_shape){0, 0}, -cell * SIDE / 2, 0, -cell * SIDE / 2);
    def.type = CAIRN_BODY_STATIC;
    OK(cairn_shape_height_field(world, &field, &def.shape));
    add(world, def);
}

// Evenly spread in its logarithm.
static float random_scale(uint64_t *seed, double low, double high)
{
    return (float)(low * pow(high / low, random_between(seed, 0, 1)));
}

// An extreme car has stiffnesses and inertias from all over their ranges.
static cairn_vehicle random_car(cairn_world *world, uint64_t *seed, bool extreme)
{
    cairn_vehicle car = add_car(world, no_turn, random_bits(seed) % 3 == 0);
    OK(cairn_body_set_pose(world, car.body, (cairn_position){0, 0.9, 0}, no_turn));
    const cairn_differential_kind axles = (cairn_differential_kind)(random_bits(seed) % 3);
    drive_all(&car, axles, (cairn_differential_kind)(random_bits(seed) % 3));
    if (random_bits(seed) % 2)
        drive_rear(&car, axles);
    const double wide = extreme ? 1e4 : 1;
    fit_bars(&car, random_scale(seed, 1e3, 3e4 * wide), random_scale(seed, 1e3, 3e4 * wide));
    cairn_wheel wheel = car.wheels[0];
    wheel.stiffness = random_scale(seed, 2e4, 8e4 * wide);
    wheel.damping = random_scale(seed, 1e3 / wide, 5e3 * sqrt(wide));
    wheel.inertia = random_scale(seed, 0.5 / sqrt(wide), 2 * sqrt(sqrt(wide)));
    wheel.slip_stiffness = random_scale(seed, 10, 30 * wide);
    wheel.cornering_stiffness = random_scale(seed, 8, 20 * wide);
    wheel.sliding_grip = random_between(seed, 0.6f, 1);
    for (int i = 0; i < 4; i++) {
        wheel.mount = car.wheels[i].mount;
        car.wheels[i] = wheel;
    }
    car.engine.inertia = random_scale(seed, 0.1 / sqrt(wide), 0.5 * sqrt(sqrt(wide)));
    car.clutch.max_torque = random_scale(seed, 400, 800 * wide);
    car.clutch.automatic = random_bits(seed) % 2;
    car.gearbox.automatic = random_bits(seed) % 2;
    return car;
}

static void random_controls(cairn_vehicle *car, uint64_t *seed)
{
    const uint64_t choice = random_bits(seed) % 10;
    car->throttle = choice < 5 ? random_between(seed, 0.2f, 1) : 0;
    car->brake = choice == 5 ? random_between(seed, 0, 1) : 0;
    car->handbrake = choice == 6 ? 1 : 0;
    car->clutch_pedal = choice == 7 ? 1 : 0;
    car->wheels[0].steer = car->wheels[1].steer = random_between(seed, -0.4f, 0.4f);
    if (random_bits(seed) % 4 == 0)
        car->gearbox.gear = (int32_t)(random_bits(seed) % 5) - 1;
}

static double energy_of(const cairn_world *world, const cairn_vehicle *car)
{
    const cairn_body_state now = state_of(world, car->body);
    cairn_body_info info;
    OK(cairn_body_get_info(world, car->body, &info));
    const cairn_quat q = now.rotation, axes = info.mass.inertia_axes;
    const cairn_vec3 spin = rotated((cairn_quat){-axes.x, -axes.y, -axes.z, axes.w},
                                    rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, now.angular_velocity));
    const cairn_vec3 inertia = info.mass.inertia;
    double twice = MASS * pow(length_of(now.velocity), 2) + car->engine.inertia * pow(car->engine.rpm * RPM, 2) +
                   inertia.x * spin.x * spin.x + inertia.y * spin.y * spin.y + inertia.z * spin.z * spin.z;
    for (int i = 0; i < 4; i++)
        twice += car->wheels[i].inertia * pow(car->wheels[i].spin, 2);
    return twice / 2 + MASS * G * now.position.y;
}

static double spring_energy_of(const cairn_vehicle *car)
{
    double twice = 0;
    for (int i = 0; i < 4; i++)
        twice += car->wheels[i].stiffness * pow(0.3 - car->wheels[i].length, 2);
    for (int i = 0; i < 4; i += 2)
        twice += car->anti_roll_bars[i / 2].stiffness * pow(car->wheels[i].length - car->wheels[i + 1].length, 2);
    return twice / 2;
}

// The most J by which the energy, less the engine's work, rises above all that the car had at an earlier moment. What
// a rigid spring holds cannot be read from its length, so for an extreme car that moment is the start.
static double greatest_gain(uint64_t seed, bool extreme, double rate)
{
    cairn_world *world = world_of(restless_def());
    add_rough_ground(world, &seed, random_between(&seed, 0.7f, 2), random_between(&seed, 0.02f, 0.25f));
    cairn_vehicle car = random_car(world, &seed, extreme);
    double work = 0, least = energy_of(world, &car), gain = 0;
    for (int i = 0; i < 20 * rate; i++) {
        if (i % (int)rate == 0)
            random_controls(&car, &seed);
        const double before = car.engine.rpm;
        play(world, &car, 1 / rate, rate);
        work +=
            fmax(car.engine.torque * (before + car.engine.rpm) / 2, car.engine.torque * car.engine.rpm) * RPM / rate;
        const double energy = energy_of(world, &car) - work;
        assert_true(isfinite(energy));
        gain = fmax(gain, energy - least);
        least = extreme ? least : fmin(least, energy + spring_energy_of(&car));
    }
    cairn_world_destroy(world);
    return gain;
}

TEST(random_driving_gains_no_energy_beyond_the_engines_work)
{
    for (uint64_t seed = 0; seed < 60; seed++)
        assert_below(greatest_gain(seed, seed % 2, 30 << seed / 2 % 3), MASS * G * 0.01);
}

#define FLEET 40

typedef struct Rally {
    cairn_world *world;
    uint64_t seed;
    cairn_vehicle cars[FLEET];
} Rally;

// The cars run into each other, and over planks.
static void start_rally(Rally *rally, uint32_t threads)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    rally->world = world_of(def);
    rally->seed = 11;
    add_rough_ground(rally->world, &rally->seed, 1, 0.1f);
    for (int i = 0; i < FLEET; i++) {
        const double x = 4 * (i % 8) - 14, z = 7 * floor(i / 8.0) - 14;
        rally->cars[i] = random_car(rally->world, &rally->seed, false);
        OK(cairn_body_set_pose(rally->world, rally->cars[i].body, (cairn_position){x, 1.4, z}, no_turn));
        cairn_body_def plank = def_at(box_shape(rally->world, 3, 0.1f, 1), x, 0.6, z + 3.5);
        plank.mass = 5 + 3 * (float)i;
        add(rally->world, plank);
    }
}

static uint64_t run_rally(Rally *rally, int steps)
{
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < FLEET && step % 30 == 0; i++)
            random_controls(&rally->cars[i], &rally->seed);
        OK(cairn_vehicles_update(rally->world, rally->cars, FLEET, DT));
        run(rally->world, 1);
    }
    return hash_of(rally->world);
}

TEST(batch_has_one_result_on_any_threads_and_rolls_back_exactly)
{
    static Rally first, other, saved;
    start_rally(&first, 1);
    run_rally(&first, 120);
    const Checkpoint checkpoint = checkpoint_of(first.world);
    saved = first;
    const uint64_t hash = run_rally(&first, 90);
    OK(cairn_world_restore(first.world, checkpoint.bytes, checkpoint.size));
    assert_int_equal(run_rally(&saved, 90), hash);
    for (uint32_t threads = 2; threads <= 5; threads += 3) {
        start_rally(&other, threads);
        assert_int_equal(run_rally(&other, 210), hash);
        cairn_world_destroy(other.world);
    }
    free(checkpoint.bytes);
    cairn_world_destroy(first.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_driving_gains_no_energy_beyond_the_engines_work),
        cmocka_unit_test(batch_has_one_result_on_any_threads_and_rolls_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
