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
