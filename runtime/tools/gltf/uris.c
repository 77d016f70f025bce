// From a URI to its bytes: a data URI, a path as exporters write them, or the caller's `fetch`.
#include "runtime/tools/gltf/document.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// -1 for any other character.
static int hex_digit(uint8_t c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

// Takes the URL-safe alphabet too.
static int base64_digit(uint8_t c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

// In place; returns the new size. A percent sign that starts no escape stands for itself.
static size_t percent_decode(uint8_t *text)
{
    size_t size = 0;
    for (const uint8_t *c = text; *c; size++) {
        const bool escape = c[0] == '%' && hex_digit(c[1]) >= 0 && hex_digit(c[2]) >= 0;
        text[size] = escape ? (uint8_t)(16 * hex_digit(c[1]) + hex_digit(c[2])) : *c;
        c += escape ? 3 : 1;
    }
    text[size] = '\0';
    return size;
}

static bool base64_decode(Reader *reader, const json_t *owner, Bytes *bytes)
{
    uint32_t bits = 0, bit_count = 0;
    size_t size = 0;
    for (size_t i = 0; i < bytes->size; i++) {
        const uint8_t c = bytes->owned[i];
        const int digit = base64_digit(c);
        if (digit < 0 && c != '=' && c != ' ' && c != '\r' && c != '\n')
            return gltf_invalid(reader, owner, "uri", "character %zu of the data is not base64", i);
        if (digit < 0)
            continue;
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->owned[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    bytes->size = size;
    return true;
}

bool gltf_copy_bytes(Reader *reader, const void *data, size_t size, Bytes *bytes)
{
    uint8_t *copy = gltf_allocate(reader, size + 1, 1);
    if (copy && size > 0)
        memcpy(copy, data, size);
    *bytes = (Bytes){copy, size, copy};
    return copy;
}

static bool read_data_uri(Reader *reader, const json_t *owner, const char *uri, Bytes *bytes)
{
    const char *comma = strchr(uri, ',');
    if (!comma)
        return gltf_invalid(reader, owner, "uri", "the data URI has no comma");
    if (!gltf_copy_bytes(reader, comma + 1, strlen(comma + 1), bytes))
        return false;
    bytes->size = percent_decode(bytes->owned);
    const bool base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return !base64 || base64_decode(reader, owner, bytes);
}

static bool fetch_uri(Document *document, const json_t *owner, const char *uri, Bytes *bytes)
{
    const void *data = NULL;
    size_t size = 0;
    if (!document->def.fetch(document->def.fetch_context, uri, &data, &size) || (!data && size > 0))
        return gltf_fail(&document->reader, CAIRN_ERROR_SYSTEM, owner, "uri", "cannot fetch %.300s", uri);
    return gltf_count_bytes(document, size, owner) && gltf_copy_bytes(&document->reader, data, size, bytes);
}

// One letter before the colon is a drive, not a scheme.
static bool is_remote(const char *name)
{
    const size_t scheme = strspn(name, LETTERS "0123456789+-.");
    return (scheme > 1 && name[scheme] == ':') || (name[0] == '/' && name[1] == '/');
}

static bool read_path(Document *document, const json_t *owner, const char *uri, bool decode, uint64_t wanted,
                      Bytes *bytes)
{
    Reader *reader = &document->reader;
    if (strncasecmp(uri, "file:///", 8) == 0)
        uri += uri[8] && uri[9] == ':' ? 8 : 7;
    Bytes copy;
    if (!gltf_copy_bytes(reader, uri, strlen(uri), &copy))
        return false;
    char *name = (char *)copy.owned;
    const size_t length = decode ? percent_decode(copy.owned) : copy.size;
    for (char *c = name; (c = strchr(c, '\\'));)
        *c = '/';
    if (length == 0 || strlen(name) != length)
        gltf_invalid(reader, owner, "uri", "is not a file name");
    else if (is_remote(name))
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, owner, "uri", "%.300s is remote; put the file beside the scene",
                  uri);
    else
        gltf_read_named_file(document, name, wanted, owner, bytes);
    free(name);
    return !gltf_failed(reader);
}

// Some exporters do not escape names, so one that is not found decoded is tried as it stands.
static bool read_file_uri(Document *document, const json_t *owner, const char *uri, uint64_t wanted, Bytes *bytes)
{
    const Reader before = document->reader;
    if (read_path(document, owner, uri, true, wanted, bytes))
        return true;
    const Reader decoded = document->reader;
    if (decoded.status != CAIRN_ERROR_SYSTEM || bytes->owned || !strchr(uri, '%'))
        return false;
    document->reader = before;
    if (!read_path(document, owner, uri, false, wanted, bytes))
        document->reader = decoded;
    return !gltf_failed(&document->reader);
}

bool gltf_read_uri(Document *document, const json_t *owner, uint64_t wanted, Bytes *bytes)
{
    Reader *reader = &document->reader;
    const char *uri = gltf_require(reader, owner, "uri") ? gltf_string(reader, owner, "uri") : NULL;
    if (gltf_failed(reader))
        return false;
    if (strncasecmp(uri, "data:", 5) == 0)
        return read_data_uri(reader, owner, uri, bytes);
    return document->def.fetch ? fetch_uri(document, owner, uri, bytes)
                               : read_file_uri(document, owner, uri, wanted, bytes);
}
