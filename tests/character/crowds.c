// Characters among each other, singly and in batches.
#include "tests/character/person.h"

#include <string.h>

#define CROWD 300 // more than a batch sorts at once

TEST(two_that_run_at_each_other_stop_face_to_face)
{
    for (int batch = 0; batch < 2; batch++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_character pair[2] = {character_at(world, -3, 0, 0), character_at(world, 3, 0, 0)};
        const cairn_character_input inputs[2] = {{{15, 0, 0}, 0}, {{-4, 0, 0}, 0}};
        give_body(world, &pair[0]);
        give_body(world, &pair[1]);
        double met = 0;
        for (int i = 0; i < 120; i++) {
            run(world, 1);
            if (batch)
                OK(cairn_characters_move(world, pair, inputs, 2, DT));
            for (int k = 0; k < 2 && !batch; k++)
                OK(cairn_character_move(world, &pair[k], inputs[k].walk, 0, DT));
            assert_above(pair[1].position.x - pair[0].position.x, 0.609);
            met = i == 60 ? pair[0].position.x : met;
        }
        assert_near(pair[1].position.x - pair[0].position.x, 0.61, 1e-3);
        assert_near(pair[0].position.x, met, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(two_that_begin_in_one_place_part)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_character pair[2] = {character_at(world, 0, 0, 0), character_at(world, 0, 0, 0)};
    const cairn_character_input inputs[2] = {{{0, 0, 0}, 0}, {{0, 0, 0}, 0}};
    give_body(world, &pair[0]);
    give_body(world, &pair[1]);
    for (int i = 0; i < 30; i++) {
        run(world, 1);
        OK(cairn_characters_move(world, pair, inputs, 2, DT));
    }
    assert_between(distance_between(pair[0].position, pair[1].position), 0.6, 0.7);
    assert_near(pair[0].position.y, STANDING, 1e-3);
    assert_near(pair[1].position.y, STANDING, 1e-3);
    cairn_world_destroy(world);
}

typedef struct Square {
    cairn_world *world;
    cairn_character people[CROWD];
} Square;

// A crowd around a step, perhaps among loose crates.
static void fill_square(Square *square, uint32_t threads, bool crates)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    def.tag = 2;
    cairn_world *world = square->world = world_of(def);
    add_terrain(world, -10, -10);
    add_block(world, (cairn_vec3){3, 0.4f, 3}, 0, 0, 0);
    for (int i = 0; i < CROWD; i++) {
        const int column = i % 18, row = i / 18;
        square->people[i] = character_at(world, column - 8.5, 0.3, row - 8.5);
        give_body(world, &square->people[i]);
        if (crates && i % 10 == 0)
            add(world, def_at(box_shape(world, 0.4f, 0.8f, 0.4f), column - 8, 0.7, row - 8));
    }
}

// They all make for the middle, and some jump.
static void throng(Square *square, int steps)
{
    static cairn_character_input inputs[CROWD];
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < CROWD; i++) {
            const cairn_position at = square->people[i].position;
            inputs[i] =
                (cairn_character_input){{(float)(-at.x - at.z / 2), 0, (float)(at.x / 2 - at.z)}, i % 7 ? 0 : 3};
        }
        run(square->world, 1);
        OK(cairn_characters_move(square->world, square->people, inputs, CROWD, DT));
    }
}

static void assert_same_people(const cairn_character *a, const cairn_character *b)
{
    for (int i = 0; i < CROWD; i++) {
        assert_memory_equal(&a[i].position, &b[i].position, sizeof a[i].position);
        assert_memory_equal(&a[i].velocity, &b[i].velocity, sizeof a[i].velocity);
        assert_int_equal(a[i].touch_count, b[i].touch_count);
    }
}

TEST(nobody_in_a_throng_overlaps_another)
{
    static Square square;
    fill_square(&square, 2, false);
    for (int step = 0; step < 90; step++) {
        throng(&square, 1);
        for (int i = 0; i < CROWD; i++) {
            for (int k = 0; k < i; k++) {
                const cairn_position a = square.people[i].position, b = square.people[k].position;
                if (fabs(a.x - b.x) < 1)
                    assert_above(hypot(hypot(a.x - b.x, a.z - b.z), fmax(fabs(a.y - b.y) - 1.2, 0)), 0.6);
            }
        }
    }
    cairn_world_destroy(square.world);
}

TEST(a_crowd_moves_alike_on_any_number_of_threads)
{
    static Square alone, helped;
    fill_square(&alone, 1, true);
    fill_square(&helped, 4, true);
    throng(&alone, 60);
    throng(&helped, 60);
    assert_same_people(alone.people, helped.people);
    assert_int_equal(hash_of(alone.world), hash_of(helped.world));
    OK(cairn_world_validate(helped.world));
    cairn_world_destroy(alone.world);
    cairn_world_destroy(helped.world);
}

TEST(a_crowd_rolls_back_exactly)
{
    static Square square;
    static cairn_character kept[CROWD], ended[CROWD];
    for (int before = 0; before <= 20; before += 20) {
        fill_square(&square, 2, true);
        throng(&square, before);
        const Checkpoint saved = checkpoint_of(square.world);
        memcpy(kept, square.people, sizeof kept);
        throng(&square, 20);
        const uint64_t hash = hash_of(square.world);
        memcpy(ended, square.people, sizeof ended);

        OK(cairn_world_restore(square.world, saved.bytes, saved.size));
        memcpy(square.people, kept, sizeof kept);
        throng(&square, 20);
        assert_same_people(square.people, ended);
        assert_int_equal(hash_of(square.world), hash);
        free(saved.bytes);
        cairn_world_destroy(square.world);
    }
}

TEST(a_crowd_goes_on_alike_in_a_saved_world)
{
    static Square square, loaded;
    fill_square(&square, 1, true);
    fill_square(&loaded, 1, false);
    throng(&square, 20);
    size_t size;
    assert_int_equal(cairn_world_save(square.world, NULL, 0, &size), CAIRN_ERROR_TOO_SMALL);
    void *bytes = malloc(size);
    OK(cairn_world_save(square.world, bytes, size, &size));
    OK(cairn_world_load(loaded.world, bytes, size));
    memcpy(loaded.people, square.people, sizeof square.people);
    throng(&square, 20);
    throng(&loaded, 20);
    assert_same_people(square.people, loaded.people);
    assert_int_equal(hash_of(square.world), hash_of(loaded.world));
    free(bytes);
    cairn_world_destroy(square.world);
    cairn_world_destroy(loaded.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_that_run_at_each_other_stop_face_to_face),
        cmocka_unit_test(two_that_begin_in_one_place_part),
        cmocka_unit_test(nobody_in_a_throng_overlaps_another),
        cmocka_unit_test(a_crowd_moves_alike_on_any_number_of_threads),
        cmocka_unit_test(a_crowd_rolls_back_exactly),
        cmocka_unit_test(a_crowd_goes_on_alike_in_a_saved_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
