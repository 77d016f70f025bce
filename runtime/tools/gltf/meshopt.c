// Buffer views under meshopt compression. Each is decoded once, when it is first needed.
#include "runtime/tools/gltf/document.h"

const json_t *gltf_meshopt_extension(const json_t *owner)
{
    const json_t *extensions = gltf_member(owner, "extensions");
    const json_t *first = gltf_member(extensions, "EXT_meshopt_compression");
    return first ? first : gltf_member(extensions, "KHR_meshopt_compression");
}

#ifdef CAIRN_WITH_MESHOPT

#include <meshoptimizer.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { UNFILTERED, OCTAHEDRAL, QUATERNION, EXPONENTIAL };

typedef struct Stream {
    uint32_t mode, filter, count, stride;
} Stream;

// The decoder asserts these.
static bool stride_suits(Stream stream)
{
    if (stream.mode != ATTRIBUTES)
        return stream.filter == UNFILTERED && (stream.stride == 2 || stream.stride == 4);
    if (stream.filter == OCTAHEDRAL || stream.filter == QUATERNION)
        return stream.stride == 8 || (stream.stride == 4 && stream.filter == OCTAHEDRAL);
    return stream.stride > 0 && stream.stride <= 256 && stream.stride % 4 == 0;
}

static Stream read_stream(Reader *reader, const json_t *json)
{
    gltf_require(reader, json, "mode");
    gltf_require(reader, json, "count");
    gltf_require(reader, json, "byteStride");
    Stream stream = {.mode = gltf_choice(reader, json, "mode", "ATTRIBUTES|TRIANGLES|INDICES")};
    stream.filter = gltf_choice(reader, json, "filter", "NONE|OCTAHEDRAL|QUATERNION|EXPONENTIAL");
    stream.filter = stream.filter == NONE ? UNFILTERED : stream.filter;
    stream.count = gltf_whole(reader, json, "count", 0);
    stream.stride = gltf_whole(reader, json, "byteStride", 0);
    if (!stride_suits(stream))
        gltf_invalid(reader, json, "byteStride", "%u does not suit the mode and the filter", stream.stride);
    if (stream.mode == TRIANGLES && stream.count % 3 != 0)
        gltf_invalid(reader, json, "count", "%u corners do not make whole triangles", stream.count);
    return stream;
}

// Returns meshoptimizer's code: 0, -1 for a header that it does not know, and less for corrupt data.
static int decode(Stream stream, Bytes packed, uint8_t *plain)
{
    if (stream.mode == TRIANGLES)
        return meshopt_decodeIndexBuffer(plain, stream.count, stream.stride, packed.data, packed.size);
    if (stream.mode == INDICES)
        return meshopt_decodeIndexSequence(plain, stream.count, stream.stride, packed.data, packed.size);
    const int code = meshopt_decodeVertexBuffer(plain, stream.count, stream.stride, packed.data, packed.size);
    if (stream.filter == OCTAHEDRAL)
        meshopt_decodeFilterOct(plain, stream.count, stream.stride);
    else if (stream.filter == QUATERNION)
        meshopt_decodeFilterQuat(plain, stream.count, stream.stride);
    else if (stream.filter == EXPONENTIAL)
        meshopt_decodeFilterExp(plain, stream.count, stream.stride);
    return code;
}

// A stream's first byte has its kind in the upper half and its version in the lower.
static bool refuse_stream(Reader *reader, const json_t *json, Stream stream, Bytes packed)
{
    static const uint8_t kinds[] = {[ATTRIBUTES] = 0xA, [TRIANGLES] = 0xE, [INDICES] = 0xD};
    const bool known_kind = packed.size > 0 && packed.data[0] >> 4 == kinds[stream.mode];
    const int version = known_kind ? packed.data[0] & 15 : 0;
    if (version <= (stream.mode != ATTRIBUTES || MESHOPTIMIZER_VERSION >= 230))
        return gltf_invalid(reader, json, NULL, "the meshopt data is corrupt or truncated");
    return gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, json, NULL,
                     "the meshopt data is of version %d, which meshoptimizer %d.%d does not read; export it with "
                     "EXT_meshopt_compression, or build Cairn with a later meshoptimizer",
                     version, MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

bool gltf_decode_meshopt(Document *document, const json_t *view, Bytes *bytes)
{
    Reader *reader = &document->reader;
    const json_t *json = gltf_meshopt_extension(view);
    const Stream stream = read_stream(reader, json);
    Bytes packed;
    if (gltf_failed(reader) || !gltf_read_range(document, json, &packed) ||
        !gltf_count_bytes(document, (uint64_t)stream.count * stream.stride, NULL))
        return false;
    uint8_t *plain = gltf_allocate(reader, stream.count, stream.stride);
    *bytes = (Bytes){plain, (size_t)stream.count * stream.stride, plain};
    return plain && (decode(stream, packed, plain) == 0 || refuse_stream(reader, json, stream, packed));
}

#else

// The file may have plain data beside the compressed.
bool gltf_decode_meshopt(Document *document, const json_t *view, Bytes *bytes)
{
    Reader *reader = &document->reader;
    if (gltf_is_placeholder(document, gltf_whole(reader, view, "buffer", NONE)))
        return gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, gltf_meshopt_extension(view), NULL,
                         "a collider needs this geometry, and meshopt compression is not in this build; install "
                         "meshoptimizer (libmeshoptimizer-dev) and build again, or export it uncompressed");
    return gltf_read_range(document, view, bytes);
}

#endif
