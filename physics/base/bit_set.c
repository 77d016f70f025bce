#include "physics/base/bit_set.h"

bool bit_set_reserve(BitSet *set, Heap *heap, size_t size)
{
    const size_t words = (size + WORD_BITS - 1) / WORD_BITS;
    return ARRAY_RESERVE(heap, set->words, words) &&
           ARRAY_RESERVE(heap, set->summary, divide_up(set->words.capacity, WORD_BITS));
}

void bit_set_release(BitSet *set, Heap *heap)
{
    ARRAY_RELEASE(heap, set->words);
    ARRAY_RELEASE(heap, set->summary);
}

void bit_set_extend(BitSet *set, uint32_t size)
{
    while (set->words.count < divide_up(size, WORD_BITS))
        ARRAY_PUSH(set->words, 0);
    while (set->summary.count < divide_up(set->words.count, WORD_BITS))
        ARRAY_PUSH(set->summary, 0);
}

void bit_set_summarize(BitSet *set)
{
    set->summary.count = 0;
    bit_set_extend(set, 0);
    for (uint32_t word = 0; word < set->words.count; word++)
        set->summary.items[word / WORD_BITS] |= set->words.items[word] ? bit_of(word) : 0;
}

uint32_t bit_set_next_word(const BitSet *set, uint32_t word)
{
    uint64_t wanted = ~(bit_of(word) - 1);
    for (uint32_t group = word / WORD_BITS; group < set->summary.count; group++, wanted = UINT64_MAX)
        if (set->summary.items[group] & wanted)
            return group * WORD_BITS + lowest_bit_64(set->summary.items[group] & wanted);
    return NONE;
}

void bit_set_assign_run(BitSet *set, uint32_t first, uint32_t count, bool value)
{
    for (const uint32_t end = first + count; first < end;) {
        const uint32_t word = first / WORD_BITS, length = min_u32(end - first, WORD_BITS - first % WORD_BITS);
        const uint64_t run = UINT64_MAX >> (WORD_BITS - length) << first % WORD_BITS;
        uint64_t *bits = &set->words.items[word], *summary = &set->summary.items[word / WORD_BITS];
        *bits = value ? *bits | run : *bits & ~run;
        *summary = *bits ? *summary | bit_of(word) : *summary & ~bit_of(word);
        first += length;
    }
}

uint32_t bit_set_next_absent(const BitSet *set, uint32_t index)
{
    for (; index / WORD_BITS < set->words.count; index += WORD_BITS - index % WORD_BITS) {
        const uint64_t absent = ~set->words.items[index / WORD_BITS] >> index % WORD_BITS;
        if (absent)
            return index + lowest_bit_64(absent);
    }
    return index;
}
