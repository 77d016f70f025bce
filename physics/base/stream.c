#include "physics/base/stream.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Numbers are copied as they are; a big-endian CPU must reverse each one's bytes here and in write_record()."
#endif

void write_numbers(Writer *writer, const void *numbers, size_t width, size_t count)
{
    if (count && writer->size + width * count <= writer->capacity)
        memcpy(writer->bytes + writer->size, numbers, width * count);
    writer->size += width * count;
}

bool reader_holds(Reader *reader, uint64_t count, size_t size)
{
    reader->overrun |= count > UINT32_MAX || count * size > reader->left;
    return !reader->overrun;
}

void read_numbers(Reader *reader, void *numbers, size_t width, size_t count)
{
    if (!count)
        return;
    if (!reader_holds(reader, count, width)) {
        memset(numbers, 0, width * count);
        return;
    }
    memcpy(numbers, reader->bytes, width * count);
    reader->bytes += width * count;
    reader->left -= width * count;
}

void write_name(Writer *writer, const char *name)
{
    const uint8_t length = (uint8_t)strlen(name);
    write_numbers(writer, &length, 1, 1);
    write_numbers(writer, name, 1, length);
}

Reader read_slice(Reader *reader, uint64_t size)
{
    reader->overrun |= size > reader->left;
    const Reader slice = {reader->bytes, reader->overrun ? 0 : (size_t)size, reader->overrun};
    reader->bytes += slice.left;
    reader->left -= slice.left;
    return slice;
}

Name read_name(Reader *reader)
{
    uint8_t length;
    read_numbers(reader, &length, 1, 1);
    const Reader text = read_slice(reader, length);
    return (Name){(const char *)text.bytes, (uint8_t)text.left};
}

bool name_is(Name name, const char *text)
{
    return name.length == strlen(text) && memcmp(name.text, text, name.length) == 0;
}

// Four bytes at a time: tables[k] advances a byte's remainder by k more bytes.
uint32_t checksum(const unsigned char *bytes, size_t size)
{
    uint32_t tables[4][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 32; bit++) {
            remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320U : 0);
            tables[bit / 8][byte] = remainder;
        }
    }
    uint32_t crc = UINT32_MAX;
    for (; size >= 4; size -= 4, bytes += 4)
        crc = tables[3][(crc ^ bytes[0]) & 255] ^ tables[2][(crc >> 8 ^ bytes[1]) & 255] ^
              tables[1][(crc >> 16 ^ bytes[2]) & 255] ^ tables[0][crc >> 24 ^ bytes[3]];
    for (; size; size--, bytes++)
        crc = crc >> 8 ^ tables[0][(crc ^ *bytes) & 255];
    return ~crc;
}
