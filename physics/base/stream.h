// Little-endian numbers to and from a buffer. Neither side ever goes past its end.
#pragma once

#include "physics/base/scalar.h"

// Past its capacity a writer only counts.
typedef struct Writer {
    unsigned char *bytes;
    size_t capacity;
    uint64_t size;
} Writer;

// Once it has run out, a reader gives zeros.
typedef struct Reader {
    const unsigned char *bytes;
    size_t left;
    bool overrun;
} Reader;

// `count` numbers of 1, 2, 4 or 8 bytes each. Floats count as the integers that have their bits.
void write_numbers(Writer *writer, const void *numbers, size_t width, size_t count);
void read_numbers(Reader *reader, void *numbers, size_t width, size_t count);

static inline void write_u32(Writer *writer, uint32_t value)
{
    write_numbers(writer, &value, sizeof value, 1);
}

static inline uint32_t read_u32(Reader *reader)
{
    uint32_t value;
    read_numbers(reader, &value, sizeof value, 1);
    return value;
}

static inline void write_u64(Writer *writer, uint64_t value)
{
    write_numbers(writer, &value, sizeof value, 1);
}

static inline uint64_t read_u64(Reader *reader)
{
    uint64_t value;
    read_numbers(reader, &value, sizeof value, 1);
    return value;
}

static inline void write_floats(Writer *writer, const void *floats, size_t count)
{
    write_numbers(writer, floats, sizeof(float), count);
}

static inline float read_float(Reader *reader)
{
    float value;
    read_numbers(reader, &value, sizeof value, 1);
    return value;
}

// Whether `count` items of `size` bytes are left. Ask before setting memory aside for them.
bool reader_holds(Reader *reader, uint64_t count, size_t size);

// Passes over `size` bytes, and returns a reader of just those.
Reader read_slice(Reader *reader, uint64_t size);

// Text within a reader's bytes. It has no terminator.
typedef struct Name {
    const char *text;
    uint8_t length;
} Name;

// A byte of length, then that many of text.
void write_name(Writer *writer, const char *name);
Name read_name(Reader *reader);
bool name_is(Name name, const char *text);

// The CRC-32 of zlib and PNG.
uint32_t checksum(const unsigned char *bytes, size_t size);
