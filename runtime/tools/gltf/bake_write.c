// Writes a bake as a GLB file. The animation's data follows the scene's: the times, then each track's translations and
// rotations.
#include "runtime/tools/gltf/bake.h"
#include "runtime/tools/gltf/plain_locale.h"

#include <stdlib.h>
#include <string.h>

typedef struct Sink {
    Reader *reader;
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
} Sink;

static void emit(const Sink *sink, const void *bytes, size_t size)
{
    if (size > 0 && !gltf_failed(sink->reader) && !sink->write(sink->context, bytes, size))
        gltf_fail(sink->reader, CAIRN_ERROR_SYSTEM, NULL, NULL, "the write failed");
}

static void emit_word(const Sink *sink, uint32_t word)
{
    const uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
    emit(sink, bytes, sizeof bytes);
}

static size_t animation_size(const cairn_gltf_bake *bake)
{
    return bake->track_count ? bake->frame_count * (sizeof(float) + bake->track_count * sizeof(Key)) : 0;
}

static json_t *new_accessor(const cairn_gltf_bake *bake, uint32_t view, size_t offset, const char *type)
{
    return json_pack("{sI sI si ss sI}", "bufferView", (json_int_t)view, "byteOffset", (json_int_t)offset,
                     "componentType", COMPONENT_FLOAT, "type", type, "count", (json_int_t)bake->frame_count);
}

// It comes first, where players look for the one to play.
static void add_animation(Reader *reader, const cairn_gltf_bake *bake, json_t *root)
{
    static const struct {
        const char *path, *type;
        size_t size;
    } channels[] = {{"translation", "VEC3", sizeof(cairn_vec3)}, {"rotation", "VEC4", sizeof(cairn_quat)}};

    const uint32_t view = gltf_add_view(reader, root, bake->binary_size, animation_size(bake));
    json_t *times = new_accessor(bake, view, 0, "SCALAR"), *animation = json_pack("{ss}", "name", "Simulation");
    gltf_put(reader, times, "min", json_pack("[f]", (double)bake->times[0]));
    gltf_put(reader, times, "max", json_pack("[f]", (double)bake->times[bake->frame_count - 1]));
    const json_int_t input = gltf_push(reader, root, "accessors", times);
    size_t offset = bake->frame_count * sizeof(float);
    for (size_t i = 0; i < 2 * (size_t)bake->track_count; i++) {
        const json_int_t node = bake->tracks[i / 2].node;
        const json_int_t output =
            gltf_push(reader, root, "accessors", new_accessor(bake, view, offset, channels[i % 2].type));
        const json_int_t sampler =
            gltf_push(reader, animation, "samplers", json_pack("{sI sI}", "input", input, "output", output));
        json_t *target = json_pack("{sI ss}", "node", node, "path", channels[i % 2].path);
        gltf_push(reader, animation, "channels", json_pack("{sI so}", "sampler", sampler, "target", target));
        offset += bake->frame_count * channels[i % 2].size;
    }
    json_t *animations = json_pack("[o]", animation);
    json_array_extend(animations, gltf_member(root, "animations"));
    gltf_put(reader, root, "animations", animations);
}

// Works on copies of what it changes, so that the bake can go on recording.
static char *compose_json(Reader *reader, const cairn_gltf_bake *bake)
{
    static const char *const changed[] = {"accessors", "bufferViews", "buffers"};
    json_t *root = json_copy(bake->json);
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++)
        if (gltf_member(root, changed[i]))
            gltf_put(reader, root, changed[i], json_copy(gltf_member(root, changed[i])));
    if (animation_size(bake) > 0)
        add_animation(reader, bake, root);
    const json_int_t size = (json_int_t)bake->binary_size + (json_int_t)animation_size(bake);
    if (size == 0)
        json_object_del(root, "buffers");
    else if (json_array_set_new(gltf_member(root, "buffers"), 0, json_pack("{sI}", "byteLength", size)) != 0)
        gltf_out_of_memory(reader);

    const HostLocale locale = plain_locale_enter();
    const size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    char *text = gltf_allocate(reader, length + 4, 1);
    if (text && (length == 0 || json_dumpb(root, text, length, JSON_COMPACT) != length))
        gltf_out_of_memory(reader);
    plain_locale_leave(locale);
    for (size_t i = length; text && i % 4 != 0; i++)
        text[i] = ' ';
    json_decref(root);
    return text;
}

static void emit_animation(const Sink *sink, const cairn_gltf_bake *bake)
{
    const size_t frames = bake->frame_count;
    uint8_t *bytes = gltf_allocate(sink->reader, frames, sizeof(Key));
    for (size_t frame = 0; bytes && frame < frames; frame++)
        gltf_store_float(bytes + 4 * frame, bake->times[frame]);
    emit(sink, bytes, 4 * frames);
    for (uint32_t track = 0; track < bake->track_count && !gltf_failed(sink->reader); track++) {
        for (size_t frame = 0; frame < frames; frame++) {
            float key[7];
            memcpy(key, &bake->keys[frame * bake->track_count + track], sizeof key);
            for (size_t i = 0; i < 7; i++)
                gltf_store_float(bytes + 4 * (i < 3 ? 3 * frame + i : 3 * frames + 4 * frame + i - 3), key[i]);
        }
        emit(sink, bytes, frames * sizeof(Key));
    }
    free(bytes);
}

static void emit_file(const Sink *sink, const cairn_gltf_bake *bake, const char *text)
{
    const uint64_t length = strlen(text), binary = (uint64_t)bake->binary_size + animation_size(bake);
    const uint64_t total = GLB_HEADER + GLB_CHUNK_HEADER + length + (binary ? GLB_CHUNK_HEADER + binary : 0);
    if (total > UINT32_MAX)
        gltf_fail(sink->reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL,
                  "the file would be past the 4 GiB that GLB allows");
    emit_word(sink, GLB_MAGIC);
    emit_word(sink, 2);
    emit_word(sink, (uint32_t)total);
    emit_word(sink, (uint32_t)length);
    emit_word(sink, GLB_JSON);
    emit(sink, text, (size_t)length);
    if (binary == 0)
        return;
    emit_word(sink, (uint32_t)binary);
    emit_word(sink, GLB_BINARY);
    emit(sink, bake->binary, bake->binary_size);
    if (animation_size(bake) > 0)
        emit_animation(sink, bake);
}

cairn_status cairn_gltf_bake_write(const cairn_gltf_bake *bake,
                                   bool (*write)(void *context, const void *bytes, size_t size), void *context,
                                   cairn_gltf_error *error)
{
    Reader reader = {0};
    if (!bake || !write) {
        gltf_fail(&reader, CAIRN_ERROR_NULL, NULL, NULL, "the %s is null", bake ? "write function" : "bake");
        return gltf_outcome(&reader, error);
    }
    char *text = compose_json(&reader, bake);
    if (!gltf_failed(&reader))
        emit_file(&(Sink){&reader, write, context}, bake, text);
    free(text);
    return gltf_outcome(&reader, error);
}
