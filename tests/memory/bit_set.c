// The bit set, against an array of booleans.
#include "physics/base/bit_set.h"

#include "tests/check.h"

#define SIZE 20000 // several words of the summary

static void assert_same(const BitSet *set, const bool *plain, uint32_t size)
{
    uint32_t next = NONE;
    assert_int_equal(bit_set_next(set, size), NONE);
    for (uint32_t index = size; index--;) {
        next = plain[index] ? index : next;
        assert_int_equal(bit_set_has(set, index), plain[index]);
        assert_int_equal(bit_set_next(set, index), next);
    }
}

TEST(a_growing_set_holds_what_was_added_and_not_removed)
{
    uint64_t seed = 1;
    Heap heap = heap_of_c_library();
    BitSet set = {0};
    bool plain[SIZE] = {false};
    for (uint32_t size = 1; size < SIZE; size += 1 + size / 3) {
        assert_true(bit_set_reserve(&set, &heap, size));
        bit_set_extend(&set, size);
        for (uint32_t index = 0; index < size; index++)
            if (plain[index] && random_bits(&seed) % 2) {
                bit_set_remove(&set, index);
                plain[index] = false;
            }
        for (uint64_t adds = random_bits(&seed) % 8; adds--;) {
            const uint32_t index = (uint32_t)(random_bits(&seed) % size);
            bit_set_add(&set, index);
            plain[index] = true;
        }
        assert_same(&set, plain, size);
    }
    bit_set_release(&set, &heap);
    assert_int_equal(heap.used, 0);
}

TEST(the_summary_follows_words_that_were_replaced)
{
    Heap heap = heap_of_c_library();
    BitSet set = {0};
    bool plain[SIZE] = {false};
    assert_true(bit_set_reserve(&set, &heap, SIZE));
    bit_set_extend(&set, SIZE);
    bit_set_add(&set, 70);
    set.words.items[70 / WORD_BITS] = 0;
    set.words.items[(SIZE - 1) / WORD_BITS] = bit_of(SIZE - 1);
    plain[SIZE - 1] = true;
    bit_set_summarize(&set);
    assert_same(&set, plain, SIZE);
    bit_set_release(&set, &heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_set_holds_what_was_added_and_not_removed),
        cmocka_unit_test(the_summary_follows_words_that_were_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
