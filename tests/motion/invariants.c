// The tester of invariants: test_invariants [FIRST_SEED COUNT]. Seeded random scenes must gain no energy, keep their
// momentum in free space, stay in their room, and come to sleep. One that fails is cut down, and printed.
#include "tests/motion/random_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t first_seed = 1, seed_count = 300;

// Takes the smaller scene if it breaks the same invariant.
static bool try_smaller(RandomScene *scene, const RandomScene *smaller, const char *invariant)
{
    char story[160];
    const char *broken = broken_invariant(smaller, story);
    if (!broken || strcmp(broken, invariant) != 0)
        return false;
    *scene = *smaller;
    return true;
}

// Returns false if the prop is as plain as that already.
static bool simplify(Prop *prop, int way)
{
    const Prop old = *prop;
    prop->present &= way != 0;
    prop->tie = way == 1 ? TIE_NONE : prop->tie;
    prop->restitution = way == 2 ? 0 : prop->restitution;
    prop->spin = way == 3 ? no_vector : prop->spin;
    return old.present && (!prop->present || old.tie != prop->tie || old.restitution != prop->restitution ||
                           length_of(old.spin) != length_of(prop->spin));
}

static void shrink(RandomScene *scene, const char *invariant)
{
    for (bool shrank = true; shrank;) {
        RandomScene smaller = *scene;
        smaller.mover_speed = 0;
        shrank = scene->mover_speed > 0 && try_smaller(scene, &smaller, invariant);
        for (int attempt = 0; attempt < 4 * MOST_PROPS; attempt++) {
            smaller = *scene;
            shrank |= simplify(&smaller.props[attempt % MOST_PROPS], attempt / MOST_PROPS) &&
                      try_smaller(scene, &smaller, invariant);
        }
    }
}

static void try_scenes(RandomScene (*scene_of)(uint64_t seed), uint64_t count)
{
    uint32_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        RandomScene scene = scene_of(seed);
        char story[160];
        const char *broken = broken_invariant(&scene, story);
        if (!broken)
            continue;
        failures++;
        shrink(&scene, broken);
        broken_invariant(&scene, story);
        printf("seed %llu breaks %s: %s\n", (unsigned long long)seed, broken, story);
        print_scene(&scene);
    }
    assert_int_equal(failures, 0);
}

TEST(random_scenes_keep_the_laws_of_motion)
{
    try_scenes(random_scene, seed_count);
}

// Thin meshes that land hard on meshes, a small one that is shot at a plane, a large and elastic block with a corner
// just off the floor, props that rock between two patches, a needle that rolls very fast, tiny jointed bodies whose
// solve diverges, and needles that are thrown, struck, pushed or pulled into the walls of a mesh room.
TEST(so_do_the_rare_scenes_that_long_runs_turn_up)
{
    static const uint64_t seeds[] = {1446,   3482,   6084,   6122,   2038,   4575,   9710,   9263,   103671,
                                     208620, 219373, 209994, 218791, 208750, 212689, 214955, 303071, 304740};
    char story[160];
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        const RandomScene scene = random_scene(seeds[i]);
        assert_null(broken_invariant(&scene, story));
    }
}

// The first few are jolted while a paddle pushes them.
TEST(so_do_random_machines)
{
    static const uint64_t seeds[] = {226, 241, 375};
    char story[160];
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        const RandomScene scene = random_machine(seeds[i]);
        assert_null(broken_invariant(&scene, story));
    }
    try_scenes(random_machine, seed_count / 5);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_scenes_keep_the_laws_of_motion),
                                       cmocka_unit_test(so_do_the_rare_scenes_that_long_runs_turn_up),
                                       cmocka_unit_test(so_do_random_machines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
