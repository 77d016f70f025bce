// Worlds that are loaded without their caches, beside twins that were never saved.
#include "tests/state/census.h"
#include "tests/state/saved_files.h"

#include <math.h>
#include <stdlib.h>

#define ALL_EVENTS (CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_SLEEP_EVENTS)
#define MOST_SHIFT 5e-4 // m by which a body at rest may stray from its twin
#define MOST_SPEED 0.01 // m/s, likewise: a quarter of the speed below which it may sleep

static cairn_body_def block(cairn_world *world, cairn_vec3 half, double x, double y, double z)
{
    cairn_shape shape;
    assert_ok(world, cairn_shape_box(world, half, &shape));
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = (cairn_position){x, y, z};
    def.flags = ALL_EVENTS;
    return def;
}

static cairn_body_def cube(cairn_world *world, double x, double y, double z)
{
    return block(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, x, y, z);
}

static cairn_body add(cairn_world *world, cairn_body_def def)
{
    cairn_body body;
    assert_ok(world, cairn_body_create(world, &def, &body));
    return body;
}

static cairn_quat about_z(float angle)
{
    return (cairn_quat){0, 0, sinf(angle / 2), cosf(angle / 2)};
}

static void tower(cairn_world *world)
{
    for (int i = 0; i < 20; i++)
        add(world, cube(world, 0.02 * (i % 3), 0.5 + i, 0));
}

static void wall(cairn_world *world)
{
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10 - row; i++)
            add(world, cube(world, 1.01 * (i + 0.5 * row), 0.5 + row, 0));
}

static void pyramid(cairn_world *world)
{
    for (int layer = 0; layer < 5; layer++)
        for (int i = 0; i < 5 - layer; i++)
            for (int k = 0; k < 5 - layer; k++)
                add(world, cube(world, 1.05 * (i + 0.5 * layer), 0.5 + layer, 1.05 * (k + 0.5 * layer)));
}

static void anvil(cairn_world *world)
{
    add(world, cube(world, 0, 0.5, 0));
    cairn_body_def heavy = cube(world, 0, 1.5, 0);
    heavy.density *= 1000;
    add(world, heavy);
}

// Two planks that lean on each other, and stand only by friction.
static void gable(cairn_world *world)
{
    const float lean = 0.35f;
    for (int side = -1; side <= 1; side += 2) {
        cairn_body_def plank = block(world, (cairn_vec3){0.1f, 1, 0.5f}, (float)side * (sinf(lean) + 0.1f * cosf(lean)),
                                     cosf(lean) + 0.1f * sinf(lean), 0);
        plank.rotation = about_z((float)side * lean);
        add(world, plank);
    }
}

// Each book juts out by most of what the harmonic series allows.
static void overhang(cairn_world *world)
{
    double x = 0;
    for (int i = 0; i < 6; i++) {
        add(world, block(world, (cairn_vec3){0.5f, 0.1f, 0.4f}, x, 0.1 + 0.2 * i, 0));
        x += i < 5 ? 0.8 * 0.5 / (5 - i) : 0;
    }
}

// A cube that friction holds, and a ball that rolling resistance does.
static void slope(cairn_world *world)
{
    const float tilt = 0.1f;
    cairn_body_def def = block(world, (cairn_vec3){5, 0.5f, 5}, 0, 3, 0);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = about_z(tilt);
    add(world, def);
    def = cube(world, -sinf(tilt), 3 + cosf(tilt), 0);
    def.rotation = about_z(tilt);
    add(world, def);
    assert_ok(world, cairn_shape_sphere(world, 0.5f, &def.shape));
    def.position.z = 2;
    def.material.rolling_resistance = 0.2f;
    add(world, def);
}

static void hang(cairn_world *world, bool ropes)
{
    cairn_body above = {0, 0};
    for (int i = 0; i < 12; i++) {
        cairn_body_def def = block(world, (cairn_vec3){0.05f, 0.2f, 0.05f}, 0, 9.75 - 0.5 * i, 0);
        def.mass = i < 11 ? 1 : 100;
        const cairn_body link = add(world, def);
        const cairn_position top = {0, 10 - 0.5 * i, 0};
        cairn_joint_def joint;
        if (ropes)
            assert_ok(world, cairn_joint_def_distance(world, above, link, (cairn_position){0, top.y + 0.05, 0},
                                                      (cairn_position){0, top.y - 0.05, 0}, &joint));
        else
            assert_ok(world, cairn_joint_def_ball(world, above, link, top, (cairn_vec3){0, 1, 0}, &joint));
        joint.distance.min = ropes ? 0 : joint.distance.min;
        assert_ok(world, cairn_joint_create(world, &joint, NULL));
        above = link;
    }
}

static void chain(cairn_world *world)
{
    hang(world, false);
}

static void ropes(cairn_world *world)
{
    hang(world, true);
}

typedef void Builder(cairn_world *world);
static Builder *const builders[] = {tower, wall, pyramid, anvil, gable, overhang, slope, chain, ropes};
#define BUILDERS (sizeof builders / sizeof *builders)

// It stays awake until its substeps have settled too.
static cairn_world *settled_world(Builder *build, bool sleep)
{
    cairn_world_def def = tagged_defaults();
    def.settings.sleep = false;
    cairn_world *world = new_world(def);
    cairn_body_def floor = block(world, (cairn_vec3){50, 0.5f, 50}, 0, -0.5, 0);
    floor.type = CAIRN_BODY_STATIC;
    add(world, floor);
    build(world);
    for (int step = 0; step < 240; step++)
        assert_ok(world, cairn_world_step(world, DT));
    def.settings.sleep = sleep;
    assert_ok(world, cairn_world_set_settings(world, &def.settings));
    return world;
}

static double distance(cairn_position a, cairn_position b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static double difference(cairn_vec3 a, cairn_vec3 b)
{
    return distance((cairn_position){a.x, a.y, a.z}, (cairn_position){b.x, b.y, b.z});
}

static uint32_t step_and_count_events(cairn_world *world)
{
    cairn_events events;
    assert_ok(world, cairn_world_step(world, DT));
    assert_ok(world, cairn_world_get_events(world, &events));
    return events.event_count;
}

static void assert_twins_stay_together(size_t scene, cairn_world *twin, cairn_world *loaded, int steps)
{
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count;
    double shift = 0, speed = 0;
    assert_ok(twin, cairn_world_get_bodies(twin, bodies, MAX_PLAYERS, &count));
    for (int step = 0; step < steps; step++) {
        assert_int_equal(step_and_count_events(loaded), step_and_count_events(twin));
        for (uint32_t i = 0; i < count; i++) {
            cairn_body_state ours, theirs;
            assert_ok(loaded, cairn_body_get_state(loaded, bodies[i], &ours));
            assert_ok(twin, cairn_body_get_state(twin, bodies[i], &theirs));
            assert_int_equal(ours.asleep, theirs.asleep);
            shift = fmax(shift, distance(ours.position, theirs.position));
            speed = fmax(speed, difference(ours.velocity, theirs.velocity));
        }
    }
    if (shift > MOST_SHIFT || speed > MOST_SPEED)
        fail_msg("scene %u strays by %g m and %g m/s", (unsigned)scene, shift, speed);
    assert_ok(loaded, cairn_world_validate(loaded));
}

TEST(what_rests_neither_jumps_nor_sinks)
{
    for (size_t scene = 0; scene < BUILDERS; scene++) {
        cairn_world *twin = settled_world(builders[scene], false), *loaded = world_from(save_as_other_revision(twin));
        assert_twins_stay_together(scene, twin, loaded, 90);
        cairn_world_destroy(twin);
        cairn_world_destroy(loaded);
    }
}

TEST(sleepers_sleep_on_and_wake_together_without_a_jolt)
{
    for (size_t scene = 0; scene < BUILDERS; scene++) {
        cairn_world *twin = settled_world(builders[scene], true);
        const cairn_body last = body_handle(twin, twin->simulation.bodies.slots - 1);
        for (uint32_t body = 0; body <= last.index; body++)
            cairn_body_set_asleep(twin, body_handle(twin, body), true); // which static ones refuse
        cairn_world *loaded = world_from(save_as_other_revision(twin));
        assert_twins_stay_together(scene, twin, loaded, 5);
        assert_int_equal(hash_of(loaded), hash_of(twin));
        assert_ok(twin, cairn_body_set_asleep(twin, last, false));
        assert_ok(loaded, cairn_body_set_asleep(loaded, last, false));
        assert_twins_stay_together(scene, twin, loaded, 20);
        cairn_world_destroy(twin);
        cairn_world_destroy(loaded);
    }
}

static const cairn_contact *contact_between(const cairn_contact *contacts, uint32_t count, const cairn_contact *like)
{
    while (count-- > 1 && (contacts->a.index != like->a.index || contacts->b.index != like->b.index))
        contacts++;
    return contacts;
}

TEST(contacts_keep_their_points_and_their_friction)
{
    cairn_world *twin = settled_world(gable, false), *loaded = world_from(save_as_other_revision(twin));
    cairn_contact ours[3], theirs[3];
    uint32_t count;
    assert_ok(twin, cairn_world_get_contacts(twin, theirs, 3, &count));
    assert_ok(loaded, cairn_world_get_contacts(loaded, ours, 3, &count));
    assert_int_equal(count, 3);
    for (const cairn_contact *contact = theirs; contact < theirs + count; contact++) {
        const cairn_contact *same = contact_between(ours, count, contact);
        assert_below(difference(same->friction_impulse, contact->friction_impulse), 1e-5 * contact->impulse);
        for (uint32_t i = 0; i < contact->point_count; i++)
            assert_below(distance(same->points[i], contact->points[i]), 1e-5);
    }
    cairn_world_destroy(twin);
    cairn_world_destroy(loaded);
}

#define MOST_SLOTS 128

// Which contacts and overlaps have begun, by kind and by the bodies' slots in the order of the event.
typedef struct Ledger {
    bool open[2][MOST_SLOTS][MOST_SLOTS];
    int count;
    uint64_t steps; // of the world, when its events were last entered
} Ledger;

static void enter_events(Ledger *ledger, const cairn_world *world)
{
    cairn_events events;
    assert_ok(world, cairn_world_get_events(world, &events));
    if (ledger->steps == world->steps)
        return;
    ledger->steps = world->steps;
    for (const cairn_event *event = events.events; event < events.events + events.event_count; event++) {
        if (event->kind > CAIRN_EVENT_SENSOR_LEAVE)
            continue;
        const bool begins = event->kind == CAIRN_EVENT_CONTACT_BEGIN || event->kind == CAIRN_EVENT_SENSOR_ENTER;
        bool *open = &ledger->open[event->kind >= CAIRN_EVENT_SENSOR_ENTER][event->a.index][event->b.index];
        assert_int_equal(*open, !begins);
        *open = begins;
        ledger->count += begins ? 1 : -1;
    }
}

static void lose_caches(cairn_world *world)
{
    char before[CENSUS_SIZE], after[CENSUS_SIZE];
    const Bytes file = save_as_other_revision(world);
    take_census(world, before);
    assert_ok(world, cairn_world_load(world, file.data, file.size));
    take_census(world, after);
    assert_string_equal(after, before);
    free(file.data);
}

static bool step_with_little_memory(cairn_world *world, size_t spare_bytes)
{
    assert_ok(world, cairn_world_set_memory_budget(world, world->heap.used + spare_bytes));
    const cairn_status status = cairn_world_step(world, DT);
    assert_ok(world, cairn_world_set_memory_budget(world, 0));
    return status == CAIRN_OK;
}

TEST(the_body_of_a_character_is_still_weightless_and_kinematic)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    assert_int_equal(cairn_world_create(&world_def, &world), CAIRN_OK);
    cairn_shape ball;
    assert_ok(world, cairn_shape_sphere(world, 0.5f, &ball));
    cairn_body_def def = cairn_body_defaults(ball);
    def.type = CAIRN_BODY_KINEMATIC;
    cairn_character character = cairn_character_defaults(ball, def.position);
    assert_ok(world, cairn_body_create(world, &def, &character.body));
    assert_ok(world, cairn_character_teleport(world, &character, (cairn_position){0, 3, 0}));
    lose_caches(world);
    assert_ok(world, cairn_world_step(world, DT));
    cairn_body_info info;
    cairn_body_state after;
    assert_ok(world, cairn_body_get_info(world, character.body, &info));
    assert_ok(world, cairn_body_get_state(world, character.body, &after));
    assert_int_equal(info.type, CAIRN_BODY_KINEMATIC);
    assert_true(after.position.y == 3);
    cairn_world_destroy(world);
}

TEST(a_world_in_random_play_may_lose_its_caches_even_after_a_failed_step)
{
    static Ledger ledger;
    const Playground ground = playground_create(new_world(tagged_defaults()), 50);
    cairn_world *world = ground.world;
    int failed_steps = 0;
    double most_open = 0;
    for (int step = 0; step < 400; step++) {
        playground_edit(&ground, step, step % 4);
        if (step % 3 == 0)
            lose_caches(world);
        if (step % 6 == 0 && !step_with_little_memory(world, 500 * (size_t)(step % 97))) {
            lose_caches(world);
            failed_steps++;
        }
        enter_events(&ledger, world);
        playground_play(&ground, 1000 + step, step % 2);
        enter_events(&ledger, world);
        assert_ok(world, cairn_world_validate(world));
        most_open = fmax(most_open, ledger.count);
    }
    assert_above(most_open, 10);
    assert_above(failed_steps, 10);
    for (uint32_t body = 0; body < world->simulation.bodies.slots; body++)
        cairn_body_destroy(world, body_handle(world, body));
    assert_ok(world, cairn_world_step(world, DT));
    enter_events(&ledger, world);
    assert_int_equal(ledger.count, 0);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_rests_neither_jumps_nor_sinks),
        cmocka_unit_test(sleepers_sleep_on_and_wake_together_without_a_jolt),
        cmocka_unit_test(contacts_keep_their_points_and_their_friction),
        cmocka_unit_test(the_body_of_a_character_is_still_weightless_and_kinematic),
        cmocka_unit_test(a_world_in_random_play_may_lose_its_caches_even_after_a_failed_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
