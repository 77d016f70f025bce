// Names come from files and from the command line, so they may hold anything. These keep them plain text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Whether a terminal or an XML reader would act on the character, or refuse it, instead of showing it.
static inline bool is_unprintable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool breaks_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    const bool no_character = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return control || breaks_or_reorders || no_character;
}

// The length of the character at `text` if it is printable, well-formed UTF-8, or else 0.
static inline size_t printable_length(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return !is_unprintable(bytes[0]);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code < smallest[length] || is_unprintable(code) ? 0 : length;
}

// Replaces every other byte with a question mark.
static inline void make_printable(char *text)
{
    while (*text) {
        const size_t length = printable_length(text);
        if (!length)
            *text = '?';
        text += length ? length : 1;
    }
}
