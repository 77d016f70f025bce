// From a file's bytes to its JSON: the GLB wrapping, the limits on the text, and the parse.
#include "runtime/tools/gltf/document.h"

#include <inttypes.h>
#include <string.h>

static bool starts_with(Bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static Bytes slice(Bytes bytes, size_t start, size_t size)
{
    return (Bytes){bytes.data + start, size, NULL};
}

static bool unwrap_glb(Document *document, Bytes file, Bytes *text)
{
    Reader *reader = &document->reader;
    if (file.size < GLB_HEADER)
        return gltf_invalid(reader, NULL, NULL, "byte %zu: truncated within the GLB header", file.size);
    const uint32_t version = gltf_little_endian(file.data + 4, 4), length = gltf_little_endian(file.data + 8, 4);
    if (version != 2)
        return gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, NULL, NULL, "byte 4: GLB version %u; only 2 is read",
                         version);
    if (length > file.size)
        return gltf_invalid(reader, NULL, NULL, "byte %zu: truncated; the GLB header promises %u bytes", file.size,
                            length);
    *text = (Bytes){0};
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= length;) {
        const uint32_t size = gltf_little_endian(file.data + at, 4), type = gltf_little_endian(file.data + at + 4, 4);
        if (size > length - at - GLB_CHUNK_HEADER)
            return gltf_invalid(reader, NULL, NULL, "byte %zu: truncated; a chunk of %u bytes runs past the end", at,
                                size);
        if (type == GLB_JSON && !text->data)
            *text = slice(file, at + GLB_CHUNK_HEADER, size);
        if (type == GLB_BINARY && !document->chunk.data)
            document->chunk = slice(file, at + GLB_CHUNK_HEADER, size);
        at += GLB_CHUNK_HEADER + (size_t)size;
    }
    return text->data || gltf_invalid(reader, NULL, NULL, "byte %d: the GLB file has no JSON chunk", GLB_HEADER);
}

static bool is_padding(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == '\0';
}

// Drops a byte-order mark, and the padding that some writers make of zeros.
static Bytes trim(Bytes text)
{
    if (starts_with(text, "\xEF\xBB\xBF"))
        text = slice(text, 3, text.size - 3);
    while (text.size > 0 && is_padding(text.data[text.size - 1]))
        text.size--;
    return text;
}

static bool check_kind(Reader *reader, Bytes text)
{
    size_t first = 0;
    while (first < text.size && is_padding(text.data[first]))
        first++;
    if (first == text.size)
        return gltf_invalid(reader, NULL, NULL, "the file is empty");
    const bool wide = text.size > 1 && (text.data[0] ? text.data[0] == '{' && !text.data[1] : text.data[1] == '{');
    if (wide || starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        return gltf_invalid(reader, NULL, NULL, "the file is UTF-16; glTF must be saved as UTF-8");
    if (starts_with(text, "version https://git-lfs"))
        return gltf_invalid(reader, NULL, NULL, "the file is a Git LFS pointer; fetch it with `git lfs pull`");
    if (starts_with(text, "\x1F\x8B") || starts_with(text, "PK\3\4"))
        return gltf_invalid(reader, NULL, NULL, "the file is a compressed archive; unpack it first");
    return text.data[first] == '{' || gltf_invalid(reader, NULL, NULL, "not a glTF or GLB file");
}

static bool exceeds(Reader *reader, const char *what, uint64_t limit)
{
    return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL, "%s than the limit of %" PRIu64, what, limit);
}

static bool check_text_size(Document *document, uint64_t size)
{
    const uint64_t limit = document->def.limits.json_bytes;
    return size <= limit || exceeds(&document->reader, "the JSON has more bytes", limit);
}

bool gltf_check_head(Document *document, Bytes head, uint64_t file_size)
{
    if (!starts_with(head, "glTF")) {
        const Bytes text = trim(head);
        return (text.size == 0 || check_kind(&document->reader, text)) && check_text_size(document, file_size);
    }
    if (head.size < GLTF_HEAD || gltf_little_endian(head.data + GLB_HEADER + 4, 4) != GLB_JSON)
        return true; // the parse will say what is wrong
    const uint32_t stated = gltf_little_endian(head.data + GLB_HEADER, 4);
    return stated > file_size || check_text_size(document, stated);
}

// The place of the quote that ends the string which starts at `at`.
static size_t skip_string(Bytes text, size_t at)
{
    for (at++; at < text.size && text.data[at] != '"'; at++)
        at += text.data[at] == '\\';
    return at;
}

// A parsed value takes up to a hundred times the memory of its text, so the limits are checked on the text.
static bool check_limits(Reader *reader, const cairn_gltf_limits *limits, Bytes text)
{
    uint64_t values = 0, nodes = 1;
    int64_t depth = 0;
    bool in_nodes = false;
    for (size_t at = 0; at < text.size; at++) {
        const uint8_t byte = text.data[at];
        if (byte == '"') {
            if (depth == 1)
                in_nodes = starts_with(slice(text, at, text.size - at), "\"nodes\"");
            at = skip_string(text, at);
        } else if (byte == ']' || byte == '}') {
            depth--;
        } else if (byte == '[' || byte == '{' || byte == ',') {
            if (byte != ',' && ++depth > limits->json_depth)
                return exceeds(reader, "the JSON is nested deeper", limits->json_depth);
            if (byte == ',' && depth == 2 && in_nodes && ++nodes > limits->nodes)
                return exceeds(reader, "/nodes: there are more nodes", limits->nodes);
            if (++values > limits->json_values)
                return exceeds(reader, "the JSON has more values", limits->json_values);
        }
    }
    return true;
}

// All numbers are read as reals, so that 1.0 serves as an index and a huge integer in `extras` does no harm.
static bool parse_json(Reader *reader, Bytes text)
{
    json_error_t error;
    reader->root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (reader->root)
        return true;
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return gltf_out_of_memory(reader);
    const bool truncated = json_error_code(&error) == json_error_premature_end_of_input;
    return gltf_invalid(reader, NULL, NULL, "line %d, column %d: %s JSON: %s", error.line, error.column,
                        truncated ? "truncated" : "invalid", error.text);
}

static bool check_version(Reader *reader)
{
    if (!gltf_member(reader->root, "asset"))
        return gltf_invalid(reader, reader->root, "asset", "is missing, so this JSON is not glTF");
    const json_t *asset = gltf_object(reader, reader->root, "asset");
    const char *version = gltf_require(reader, asset, "version") ? gltf_string(reader, asset, "version") : NULL;
    if (version && strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, asset, "version", "glTF %.16s; only glTF 2 is read", version);
    const char *least = gltf_string(reader, asset, "minVersion");
    if (least && strcmp(least, "2.0") != 0 && strcmp(least, "2") != 0)
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, asset, "minVersion", "the file needs glTF %.16s; only 2.0 is read",
                  least);
    return !gltf_failed(reader);
}

bool gltf_parse(Document *document, Bytes file)
{
    Reader *reader = &document->reader;
    Bytes text = file;
    if (starts_with(file, "glTF") && !unwrap_glb(document, file, &text))
        return false;
    const size_t padded_size = text.size;
    text = trim(text);
    if (!check_kind(reader, text) || !check_text_size(document, padded_size) ||
        !check_limits(reader, &document->def.limits, text) || !parse_json(reader, text) || !check_version(reader))
        return false;
    document->buffer_count = (uint32_t)json_array_size(gltf_list(document, "buffers"));
    document->buffers = gltf_allocate(reader, document->buffer_count, sizeof *document->buffers);
    return !gltf_failed(reader);
}
