// Walks, jumps and crouches at random through generated levels, at 0.1 to 15 m/s and 30 to 240 Hz.
//
//     test_character_tester [MOVES [FIRST_SEED]]
#include "tests/character/rules.h"

#include <stdio.h>

#define MOVES_PER_YARD 1500
#define MOST_PER_COURSE 20000 // ten times the usual

static long wanted_moves = 60000, first_seed = 1;

typedef struct Run {
    Level level;
    uint64_t seed;
    bool is_course;
    cairn_character character;
    cairn_shape tall, crouched;
    double time;
    long moves;

    // The input, which stays the same for a while.
    int moves_left;
    float speed, dt, aim;
    bool crouches, jumps;
    Tremor tremor;
    double stalled; // s
} Run;

static void choose_input(Run *run)
{
    uint64_t *seed = &run->seed;
    run->moves_left = (int)random_between(seed, 10, 120);
    run->speed = 0.1f * powf(150, random_between(seed, 0, 1));
    run->dt = 1 / (30 * powf(8, random_between(seed, 0, 1)));
    run->aim = run->is_course ? random_between(seed, -0.1f, 0.1f) : random_between(seed, 0, 6.3f);
    run->crouches = random_bits(seed) % 4 == 0;
    run->jumps = random_bits(seed) % 4 == 0;
    if (!run->is_course && random_bits(seed) % 10 == 0)
        run->speed = 0;
    run->tremor = (Tremor){0};
}

static bool nears_low_ceiling(const Run *run, float x)
{
    for (int i = 0; i < run->level.low_count; i++)
        if (x > run->level.low[i].from - 1 && x < run->level.low[i].to + 0.5f)
            return true;
    return false;
}

// On a course it heads for a point ahead, near the middle.
static cairn_vec3 wish_of(const Run *run, cairn_vec3 at)
{
    const float angle = run->is_course ? atanf(fmaxf(fminf(run->aim - at.z, 0.7f), -0.7f)) : run->aim;
    return rotated(run->level.heading, (cairn_vec3){run->speed * cosf(angle), 0, run->speed * sinf(angle)});
}

static bool meets_platform(const Run *run)
{
    for (uint32_t i = 0; i < run->character.touch_count; i++)
        for (int k = 0; k < run->level.platform_count; k++)
            if (run->character.touches[i].body.index == run->level.platforms[k].body.index)
                return true;
    return false;
}

// Sliding along a wall toward a doorway is progress too.
static const char *check_progress(Run *run, cairn_position before)
{
    const double progress = hypot(run->character.position.x - before.x, run->character.position.z - before.z);
    const bool stalls = progress < 0.01f * run->speed * run->dt && run->character.footing == CAIRN_FOOTING_GROUND;
    run->stalled = stalls ? run->stalled + run->dt : 0;
    return run->stalled > 0.1 || run->moves > MOST_PER_COURSE ? "it is stopped on a passable way" : NULL;
}

static const char *make_move(Run *run)
{
    cairn_character *character = &run->character;
    if (run->moves_left-- == 0)
        choose_input(run);
    const cairn_vec3 at = world_to_level(&run->level, character->position);
    const bool crouches = run->crouches || nears_low_ceiling(run, at.x);
    bool changed;
    OK(cairn_character_set_shape(run->level.world, character, crouches ? run->crouched : run->tall, &changed));
    if (crouches && !changed)
        return "it cannot crouch";

    run->time += run->dt;
    move_platforms(&run->level, run->time);
    OK(cairn_world_step(run->level.world, run->dt));
    const cairn_position before = character->position;
    OK(cairn_character_move(run->level.world, character, wish_of(run, at), run->jumps ? 5 : 0, run->dt));
    if (run->jumps || meets_platform(run))
        run->tremor = (Tremor){0};
    run->jumps = false;
    run->moves++;

    const char *broken = check_outside(&run->level, character, before);
    broken = broken ? broken : check_footing(&run->level, character);
    broken = broken ? broken : check_steady(&run->tremor, character, before, run->dt);
    return broken || !run->is_course ? broken : check_progress(run, before);
}

static bool is_done(const Run *run)
{
    return run->is_course ? world_to_level(&run->level, run->character.position).x > run->level.length - 2
                          : run->moves == MOVES_PER_YARD;
}

// Returns whether every rule held.
static bool run_level(long seed, long *moves)
{
    Run run = {.seed = ~(uint64_t)seed, .is_course = seed % 2};
    run.level = run.is_course ? make_course((uint64_t)seed) : make_yard((uint64_t)seed);
    cairn_world *world = run.level.world;
    const cairn_position start = level_to_world(&run.level, run.level.start);
    run.character = character_at(world, start.x, start.y, start.z);
    run.tall = run.character.shape;
    OK(cairn_shape_capsule(world, CROUCHED / 2 - 0.3f, 0.3f, 0.3f, &run.crouched));
    if (seed % 4 < 2)
        give_body(world, &run.character);

    const char *broken = NULL;
    while (!broken && !is_done(&run))
        broken = make_move(&run);
    if (broken) {
        const cairn_vec3 at = world_to_level(&run.level, run.character.position);
        print_error("Seed %ld, move %ld, at %.3f %.3f %.3f, %.2f m/s, %.0f Hz: %s\n", seed, run.moves, at.x, at.y, at.z,
                    run.speed, 1 / run.dt, broken);
    }
    *moves += run.moves;
    cairn_world_destroy(world);
    return !broken;
}

TEST(random_play_breaks_no_rule)
{
    long moves = 0, levels = 0, failures = 0;
    while (moves < wanted_moves)
        failures += !run_level(first_seed + levels++, &moves);
    print_message("%ld moves in %ld levels, of which %ld broke a rule\n", moves, levels, failures);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        wanted_moves = strtol(argv[1], NULL, 10);
    if (argc > 2)
        first_seed = strtol(argv[2], NULL, 10);
    if (argc > 3 || wanted_moves <= 0) {
        (void)fprintf(stderr, "usage: %s [MOVES [FIRST_SEED]]\n", argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_play_breaks_no_rule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
