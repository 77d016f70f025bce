// A set of indices, a bit each. A second level marks the words that hold any, so a sparse set is quick to walk.
#pragma once

#include "physics/base/heap.h"

#define WORD_BITS 64

typedef struct BitSet {
    KeyArray words;
    KeyArray summary; // follows from `words`
} BitSet;

// Room for indices below `size`.
bool bit_set_reserve(BitSet *set, Heap *heap, size_t size);
void bit_set_release(BitSet *set, Heap *heap);

// Lets it hold the indices below `size`, for which there must be room.
void bit_set_extend(BitSet *set, uint32_t size);

// Makes the summary anew, after the words were replaced. There must be room.
void bit_set_summarize(BitSet *set);

// Adds or removes `count` indices in a row.
void bit_set_assign_run(BitSet *set, uint32_t first, uint32_t count, bool value);

// The lowest index from this one on that is not in the set.
uint32_t bit_set_next_absent(const BitSet *set, uint32_t index);

// The first word from this one on that holds any index, or NONE.
uint32_t bit_set_next_word(const BitSet *set, uint32_t word);

ALWAYS_INLINE uint64_t bit_of(uint32_t index)
{
    return (uint64_t)1 << index % WORD_BITS;
}

// Takes the lowest bit out of a word that is not zero.
ALWAYS_INLINE uint32_t take_bit(uint64_t *word)
{
    const uint32_t bit = lowest_bit_64(*word);
    *word &= *word - 1;
    return bit;
}

ALWAYS_INLINE bool bit_set_has(const BitSet *set, uint32_t index)
{
    return set->words.items[index / WORD_BITS] & bit_of(index);
}

ALWAYS_INLINE void bit_set_add(BitSet *set, uint32_t index)
{
    set->words.items[index / WORD_BITS] |= bit_of(index);
    set->summary.items[index / WORD_BITS / WORD_BITS] |= bit_of(index / WORD_BITS);
}

ALWAYS_INLINE void bit_set_remove(BitSet *set, uint32_t index)
{
    if (!(set->words.items[index / WORD_BITS] &= ~bit_of(index)))
        set->summary.items[index / WORD_BITS / WORD_BITS] &= ~bit_of(index / WORD_BITS);
}

// The lowest index in the set from this one on, or NONE.
ALWAYS_INLINE uint32_t bit_set_next(const BitSet *set, uint32_t index)
{
    uint32_t word = index / WORD_BITS;
    const uint64_t rest = word < set->words.count ? set->words.items[word] >> index % WORD_BITS : 0;
    if (rest)
        return index + lowest_bit_64(rest);
    word = bit_set_next_word(set, word + 1);
    return word == NONE ? NONE : word * WORD_BITS + lowest_bit_64(set->words.items[word]);
}
