// Queries from many threads, in batches, and after the trees have been shuffled.
#include "tests/query/zoo.h"

#include <pthread.h>

enum { QUERIES = 1200, EACH = 3, THREADS = 4 };

typedef struct Answers {
    const Zoo *zoo;
    const cairn_query *queries;
    cairn_hit hits[QUERIES * EACH];
    uint32_t counts[QUERIES];
    uint32_t failures;
} Answers;

static cairn_query queries[QUERIES];
static Answers expected, others[THREADS];

static void *answer_one_by_one(void *argument)
{
    Answers *answers = argument;
    for (int i = 0; i < QUERIES; i++)
        answers->failures += cairn_world_query(answers->zoo->world, &queries[i], &answers->hits[i * EACH], EACH,
                                               &answers->counts[i]) != CAIRN_OK;
    return NULL;
}

static void prepare(const Zoo *zoo)
{
    uint64_t seed = 7;
    for (int i = 0; i < QUERIES; i++) {
        queries[i] = zoo_query(zoo, (cairn_query_kind)(i % 4), &seed);
        queries[i].mode = (cairn_query_mode)(i / 4 % 4);
        queries[i].flags = CAIRN_QUERY_TRUNCATE;
    }
    expected.zoo = zoo;
    answer_one_by_one(&expected);
    assert_int_equal(expected.failures, 0);
}

static void assert_as_expected(const Answers *answers)
{
    assert_int_equal(answers->failures, 0);
    assert_memory_equal(answers->counts, expected.counts, sizeof expected.counts);
    for (int i = 0; i < QUERIES; i++)
        for (uint32_t k = 0; k < expected.counts[i]; k++)
            assert_same_hit(&answers->hits[i * EACH + k], &expected.hits[i * EACH + k]);
}

TEST(many_threads_may_query_at_once)
{
    const Zoo zoo = zoo_create(1, (cairn_position){0, 0, 0}, 1);
    run(zoo.world, 2);
    prepare(&zoo);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        others[i].zoo = &zoo;
        assert_int_equal(pthread_create(&threads[i], NULL, answer_one_by_one, &others[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        assert_as_expected(&others[i]);
    cairn_world_destroy(zoo.world);
}

TEST(batch_answers_in_input_order_on_any_number_of_threads)
{
    for (uint32_t threads = 1; threads <= 8; threads += 7) {
        const Zoo zoo = zoo_create(2, (cairn_position){0, 0, 0}, threads);
        prepare(&zoo);
        OK(cairn_world_query_batch(zoo.world, queries, QUERIES, others[0].hits, EACH, others[0].counts));
        assert_as_expected(&others[0]);
        cairn_world_destroy(zoo.world);
    }
}

TEST(answers_do_not_depend_on_the_shape_of_the_trees)
{
    const Zoo zoo = zoo_create(3, (cairn_position){0, 0, 0}, 1);
    prepare(&zoo);
    for (int i = 0; i < ZOO_BODIES; i++)
        OK(cairn_body_set_flags(zoo.world, zoo.bodies[i], CAIRN_BODY_DISABLED, true));
    for (int i = 0; i < 200; i++)
        add_cube(zoo.world, 100 + i, 100, 0);
    for (int i = 0; i < ZOO_BODIES; i++)
        OK(cairn_body_set_flags(zoo.world, zoo.bodies[i * 7 % ZOO_BODIES], CAIRN_BODY_DISABLED, false));
    others[0].zoo = &zoo;
    answer_one_by_one(&others[0]);
    assert_as_expected(&others[0]);
    cairn_world_destroy(zoo.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_may_query_at_once),
        cmocka_unit_test(batch_answers_in_input_order_on_any_number_of_threads),
        cmocka_unit_test(answers_do_not_depend_on_the_shape_of_the_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
