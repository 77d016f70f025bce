// Moves four floats of each lane's record into four wide numbers, and back.
#pragma once

#include "physics/base/lanes.h"

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

// One record per lane.
typedef struct Records {
    char *at[LANES];
} Records;

// Lane i gets array[indices[i]], for elements of `stride` bytes.
ALWAYS_INLINE Records records_at(const void *array, size_t stride, const uint32_t *indices)
{
    Records records;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        records.at[lane] = (char *)array + stride * indices[lane];
    return records;
}

// The same, but with no work shared with an earlier call. That would hold a register for each lane in between.
ALWAYS_INLINE Records fresh_records_at(const void *array, size_t stride, const uint32_t *indices)
{
    FORGET(indices);
    return records_at(array, stride, indices);
}

#if LANES == 1

ALWAYS_INLINE Wide4 wide_load(const Records *records, size_t offset)
{
    Wide4 row;
    memcpy(&row, records->at[0] + offset, sizeof row);
    return row;
}

ALWAYS_INLINE void wide_store(const Records *records, size_t offset, Wide4 row)
{
    memcpy(records->at[0] + offset, &row, sizeof row);
}

ALWAYS_INLINE void wide_store_two(const Records *records, size_t offset, Wide x, Wide y)
{
    memcpy(records->at[0] + offset, (const Wide[]){x, y}, 2 * sizeof x);
}

#else

// The pattern (a, b | c, d) takes a and b from the first vector and c and d from the second, within every quad.
#define QUAD_PATTERN(first, a, b, c, d) (first) + (a), (first) + (b), LANES + (first) + (c), LANES + (first) + (d)
#if LANES == 4
#define EACH_QUAD(...) QUAD_PATTERN(0, __VA_ARGS__)
#elif LANES == 8
#define EACH_QUAD(...) QUAD_PATTERN(0, __VA_ARGS__), QUAD_PATTERN(4, __VA_ARGS__)
#else
#define EACH_QUAD(...)                                                                                                 \
    QUAD_PATTERN(0, __VA_ARGS__), QUAD_PATTERN(4, __VA_ARGS__), QUAD_PATTERN(8, __VA_ARGS__),                          \
        QUAD_PATTERN(12, __VA_ARGS__)
#endif

ALWAYS_INLINE Wide4 transpose_quads(Wide a, Wide b, Wide c, Wide d)
{
    const Wide ab_low = SHUFFLE(a, b, EACH_QUAD(0, 1, 0, 1));
    const Wide cd_low = SHUFFLE(c, d, EACH_QUAD(0, 1, 0, 1));
    const Wide ab_high = SHUFFLE(a, b, EACH_QUAD(2, 3, 2, 3));
    const Wide cd_high = SHUFFLE(c, d, EACH_QUAD(2, 3, 2, 3));
    return (Wide4){SHUFFLE(ab_low, cd_low, EACH_QUAD(0, 2, 0, 2)), SHUFFLE(ab_low, cd_low, EACH_QUAD(1, 3, 1, 3)),
                   SHUFFLE(ab_high, cd_high, EACH_QUAD(0, 2, 0, 2)), SHUFFLE(ab_high, cd_high, EACH_QUAD(1, 3, 1, 3))};
}

typedef float UnalignedQuad __attribute__((vector_size(16), may_alias, aligned(4)));

ALWAYS_INLINE UnalignedQuad *quad_of(const Records *records, int lane, size_t offset)
{
    return (UnalignedQuad *)(void *)(records->at[lane] + offset);
}

// The quads of lanes first, first + 4, and so on, side by side.
ALWAYS_INLINE Wide load_quads(const Records *records, int first, size_t offset)
{
#if defined(LANES_AVX2)
    return _mm256_set_m128(*quad_of(records, first + 4, offset), *quad_of(records, first, offset));
#elif defined(LANES_AVX512)
    Wide quads = _mm512_castps128_ps512(*quad_of(records, first, offset));
    quads = _mm512_insertf32x4(quads, *quad_of(records, first + 4, offset), 1);
    quads = _mm512_insertf32x4(quads, *quad_of(records, first + 8, offset), 2);
    return _mm512_insertf32x4(quads, *quad_of(records, first + 12, offset), 3);
#else
    Wide quads;
    for (int i = 0; i < LANES / 4; i++)
        ((Quad *)&quads)[i] = *quad_of(records, first + 4 * i, offset);
    return quads;
#endif
}

// `index` is a constant. The intrinsic extracts straight to memory, where GCC's shuffle would permute first.
ALWAYS_INLINE Quad nth_quad(Wide quads, int index)
{
#if LANES == 4
    (void)index;
    return quads;
#elif defined(LANES_AVX2)
    return index ? _mm256_extractf128_ps(quads, 1) : _mm256_castps256_ps128(quads);
#elif LANES == 8
    return index ? SHUFFLE(quads, quads, 4, 5, 6, 7) : SHUFFLE(quads, quads, 0, 1, 2, 3);
#else
    return index == 0   ? SHUFFLE(quads, quads, 0, 1, 2, 3)
           : index == 1 ? SHUFFLE(quads, quads, 4, 5, 6, 7)
           : index == 2 ? SHUFFLE(quads, quads, 8, 9, 10, 11)
                        : SHUFFLE(quads, quads, 12, 13, 14, 15);
#endif
}

ALWAYS_INLINE void store_quads(const Records *records, int first, size_t offset, Wide quads)
{
    UNROLLED
    for (int i = 0; i < LANES / 4; i++)
        *quad_of(records, first + 4 * i, offset) = nth_quad(quads, i);
}

ALWAYS_INLINE Wide4 wide_load(const Records *records, size_t offset)
{
    return transpose_quads(load_quads(records, 0, offset), load_quads(records, 1, offset),
                           load_quads(records, 2, offset), load_quads(records, 3, offset));
}

ALWAYS_INLINE void wide_store(const Records *records, size_t offset, Wide4 row)
{
    const Wide4 quads = transpose_quads(row.x, row.y, row.z, row.w);
    store_quads(records, 0, offset, quads.x);
    store_quads(records, 1, offset, quads.y);
    store_quads(records, 2, offset, quads.z);
    store_quads(records, 3, offset, quads.w);
}

// Lanes `first` and `first + 1` of every quad of x and y, in turns.
#define QUAD_ZIP(quad, first)                                                                                          \
    (quad) + (first), LANES + (quad) + (first), (quad) + (first) + 1, LANES + (quad) + (first) + 1
#if LANES == 4
#define ZIP(first) QUAD_ZIP(0, first)
#elif LANES == 8
#define ZIP(first) QUAD_ZIP(0, first), QUAD_ZIP(4, first)
#else
#define ZIP(first) QUAD_ZIP(0, first), QUAD_ZIP(4, first), QUAD_ZIP(8, first), QUAD_ZIP(12, first)
#endif

// A double only carries the bits of two floats: half a register can be stored as one, without a shuffle.
ALWAYS_INLINE void store_halves(const Records *records, int first, size_t offset, Quad quad)
{
    typedef double Halves __attribute__((vector_size(16)));
    typedef double Half __attribute__((may_alias, aligned(4)));
    *(Half *)(void *)(records->at[first] + offset) = ((Halves)quad)[0];
    *(Half *)(void *)(records->at[first + 1] + offset) = ((Halves)quad)[1];
}

ALWAYS_INLINE void store_zipped(const Records *records, int first, size_t offset, Wide zipped)
{
    UNROLLED
    for (int i = 0; i < LANES / 4; i++)
        store_halves(records, first + 4 * i, offset, nth_quad(zipped, i));
}

// Stores two numbers, and leaves the rest of the quad alone.
ALWAYS_INLINE void wide_store_two(const Records *records, size_t offset, Wide x, Wide y)
{
    store_zipped(records, 0, offset, SHUFFLE(x, y, ZIP(0)));
    store_zipped(records, 2, offset, SHUFFLE(x, y, ZIP(2)));
}

#endif

ALWAYS_INLINE Records quads_as_records(const void *quads)
{
    Records records;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        records.at[lane] = (char *)quads + lane * sizeof(Quad);
    return records;
}

// Gives each lane a quad of its four numbers, and back.
ALWAYS_INLINE void wide_store_quads(Quad quads[LANES], Wide4 row)
{
    const Records records = quads_as_records(quads);
    wide_store(&records, 0, row);
}

ALWAYS_INLINE Wide4 wide_load_quads(const Quad quads[LANES])
{
    const Records records = quads_as_records(quads);
    return wide_load(&records, 0);
}
