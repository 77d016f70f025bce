#include "runtime/record/recording.h"

#include <stdlib.h>

static cairn_status read_preamble(const Call *call, Reader *file)
{
    const size_t name = RECORD_MAGIC_BYTES - 2; // the magic ends in CR LF, which a conversion of line ends spoils
    if (memcmp(file->bytes, CAIRN_RECORD_MAGIC, file->left < RECORD_MAGIC_BYTES ? file->left : RECORD_MAGIC_BYTES) != 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "%s",
                         file->left > name && memcmp(file->bytes, CAIRN_RECORD_MAGIC, name) == 0
                             ? "the file's line ends have been converted: it was written, read or copied as text"
                             : "this is not a recording");
    read_slice(file, RECORD_MAGIC_BYTES);
    const uint32_t version = read_u32(file);
    if (file->overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the recording is cut short before its starting state");
    if (!version || version > CAIRN_RECORD_VERSION)
        return call_fail(call, version ? CAIRN_ERROR_UNSUPPORTED : CAIRN_ERROR_BAD_DATA,
                         "the recording has version %u, and this library reads up to %u", version,
                         CAIRN_RECORD_VERSION);
    return CAIRN_OK;
}

// A crash may leave a file longer than what reached the disk, with zeros for the rest.
static size_t size_without_zeros(const unsigned char *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return size;
}

// Copies the content of each whole block.
static cairn_status join_blocks(const Call *call, Reader file, Recording *recording)
{
    const size_t whole = file.left, zeros = whole - size_without_zeros(file.bytes, whole);
    while (file.left >= BLOCK_HEAD_BYTES) {
        const size_t offset = RECORD_PREAMBLE_BYTES + whole - file.left;
        const uint32_t size = read_u32(&file), complement = read_u32(&file);
        const uint64_t sum = read_u64(&file);
        const bool is_framed = size == ~complement;
        const Reader content = read_slice(&file, is_framed ? size : 0);
        if (content.overrun)
            break;
        if (!is_framed || hash_bytes(content.bytes, content.left) != sum) {
            if (file.left && file.left < zeros)
                break;
            return call_fail(call, CAIRN_ERROR_BAD_DATA,
                             "the recording is corrupt: the block at byte %.0f has a wrong checksum", (double)offset);
        }
        memcpy(recording->bytes + recording->size, content.bytes, content.left);
        recording->size += content.left;
    }
    return CAIRN_OK;
}

typedef struct Indexer {
    const Call *call;
    Heap *heap;
    Recording *recording;
    Reader rest;       // the entries after the present one
    RecordedStep next; // as far as the entries since the last step tell of it
} Indexer;

#define APPEND(indexer, array, item)                                                                                   \
    (ARRAY_RESERVE((indexer)->heap, array, (size_t)(array).count + 1) ? (ARRAY_PUSH(array, item), CAIRN_OK)            \
                                                                      : replay_out_of_memory((indexer)->call))

static cairn_status malformed(const Indexer *indexer, const char *what)
{
    return call_fail(indexer->call, CAIRN_ERROR_BAD_DATA, "%s after step %u is malformed", what,
                     indexer->recording->steps.count);
}

static cairn_status index_form(Indexer *indexer, Reader content)
{
    SavedForm saved;
    if (!read_form(content, &saved))
        return malformed(indexer, "a form");
    return APPEND(indexer, indexer->recording->forms, saved);
}

static cairn_status index_call(Indexer *indexer, Reader content)
{
    read_u8(&content);
    const uint32_t index = read_u32(&content);
    if (index >= indexer->recording->forms.count)
        return malformed(indexer, "a call");
    const SavedForm *saved = &indexer->recording->forms.items[index];
    if (!saved->form)
        return call_fail(indexer->call, CAIRN_ERROR_UNSUPPORTED,
                         "the recording calls \"%.*s\", which this library does not have", saved->name.length,
                         saved->name.text);
    SavedArguments found;
    indexer->next.figures.calls++;
    return find_arguments(content, saved, &found) ? CAIRN_OK : malformed(indexer, "a call");
}

static cairn_status index_query_fields(Indexer *indexer, Reader content)
{
    FieldList *fields = &indexer->recording->query_fields;
    return !fields->stride && read_field_list(&content, fields) ? CAIRN_OK : malformed(indexer, "the form of queries");
}

static cairn_status index_queries(Indexer *indexer, Reader content)
{
    const uint32_t stride = indexer->recording->query_fields.stride;
    indexer->next.figures.lost_queries += read_u32(&content);
    if (content.overrun || !stride || content.left % stride)
        return malformed(indexer, "a list of queries");
    indexer->next.figures.queries += (uint32_t)(content.left / stride);
    return CAIRN_OK;
}

static cairn_status index_step(Indexer *indexer, Reader content)
{
    RecordedStep step = indexer->next;
    step.rest = indexer->rest;
    step.flags = read_u8(&content);
    step.figures.dt = read_float(&content);
    step.figures.ms = read_float(&content);
    step.hash = read_u64(&content);
    if (content.overrun || !indexer->recording->keyframes.count || !isfinite(step.figures.dt + step.figures.ms))
        return malformed(indexer, "the step");
    indexer->next = (RecordedStep){.steps_before = steps_after(&step), .calls = indexer->rest};
    return APPEND(indexer, indexer->recording->steps, step);
}

static cairn_status index_keyframe(Indexer *indexer, Reader content)
{
    Recording *recording = indexer->recording;
    const uint32_t kind = read_u8(&content);
    const uint64_t steps = read_u64(&content);
    if (content.overrun || kind > KEYFRAME_RESTORE)
        return malformed(indexer, "the keyframe");
    const bool is_first = !recording->keyframes.count; // a black box may start with one of any kind
    const Keyframe keyframe = {recording->steps.count, is_first ? KEYFRAME_REGULAR : kind, content, indexer->rest};
    RecordedStep *next = &indexer->next;
    if (is_first)
        recording->steps_before = steps;
    if (is_first || keyframe.kind == KEYFRAME_RESTORE)
        next->calls = indexer->rest;
    next->figures.calls += is_jump(keyframe.kind);
    next->follows_restore |= keyframe.kind == KEYFRAME_RESTORE;
    next->follows_load |= keyframe.kind == KEYFRAME_JUMP && steps != next->steps_before;
    next->steps_before = steps;
    return APPEND(indexer, recording->keyframes, keyframe);
}

static cairn_status index_shape(Indexer *indexer, Reader content)
{
    Recording *recording = indexer->recording;
    const uint32_t id = read_u32(&content), count = recording->shapes.count;
    if (content.overrun || (count && id <= recording->shapes.items[count - 1].id))
        return malformed(indexer, "a shape");
    return APPEND(indexer, recording->shapes, ((StoredShape){id, content}));
}

static cairn_status index_text(Indexer *indexer, RecordEntry entry)
{
    Recording *recording = indexer->recording;
    cairn_body body = {0, 0};
    if (entry.kind == ENTRY_NAME)
        read_numbers(&entry.content, &body, sizeof(uint32_t), 2);
    const char *text = (const char *)entry.content.bytes;
    if (entry.content.overrun || !entry.content.left || text[entry.content.left - 1])
        return malformed(indexer, "a name or a marker");
    if (entry.kind == ENTRY_NAME)
        return APPEND(indexer, recording->names, ((RecordedName){body, text}));
    return APPEND(indexer, recording->markers, ((cairn_marker){text, recording->steps.count + 1}));
}

static cairn_status index_entry(Indexer *indexer, RecordEntry entry)
{
    if (entry.content.overrun || indexer->recording->has_end)
        return malformed(indexer, "an entry");
    switch (entry.kind) {
    case ENTRY_REVISION:
        indexer->recording->revision = read_u64(&entry.content);
        return CAIRN_OK;
    case ENTRY_FORM:
        return index_form(indexer, entry.content);
    case ENTRY_SHAPE:
        return index_shape(indexer, entry.content);
    case ENTRY_KEYFRAME:
        return index_keyframe(indexer, entry.content);
    case ENTRY_CALL:
        return index_call(indexer, entry.content);
    case ENTRY_NEW_SHAPE:
        indexer->next.figures.calls++;
        return recording_shape(indexer->recording, read_u32(&entry.content)) && !entry.content.overrun
                   ? CAIRN_OK
                   : malformed(indexer, "a new shape");
    case ENTRY_STEP:
        return index_step(indexer, entry.content);
    case ENTRY_ANSWERS:
        return entry.content.left % sizeof(Answer) ? malformed(indexer, "a list of answers") : CAIRN_OK;
    case ENTRY_MARKER:
    case ENTRY_NAME:
        return index_text(indexer, entry);
    case ENTRY_QUERY_FIELDS:
        return index_query_fields(indexer, entry.content);
    case ENTRY_QUERIES:
        return index_queries(indexer, entry.content);
    case ENTRY_END:
        indexer->recording->has_end = true;
        return CAIRN_OK;
    default:
        return call_fail(indexer->call, CAIRN_ERROR_UNSUPPORTED,
                         "the recording has an entry of kind %u, which this library does not have", entry.kind);
    }
}

// Goes back from the last step. A restore leads to the latest step that ended with its count, and never past a load.
static void mark_undone_steps(Recording *recording)
{
    const RecordedStep *restored = NULL; // the step whose forerunner is being looked for
    for (uint32_t i = recording->steps.count; i--;) {
        RecordedStep *step = &recording->steps.items[i];
        step->is_undone = restored && steps_after(step) != restored->steps_before;
        if (!step->is_undone)
            restored = step->follows_restore ? step : NULL;
        if (step->follows_load)
            restored = NULL;
    }
}

cairn_status recording_read(const Call *call, Heap *heap, const void *data, size_t size, Recording *recording)
{
    Reader file = {data, size, false};
    TRY(read_preamble(call, &file));
    recording->bytes = heap_allocate(heap, size);
    recording->capacity = size;
    if (!recording->bytes)
        return replay_out_of_memory(call);
    TRY(join_blocks(call, file, recording));

    Indexer indexer = {call, heap, recording, .rest = {recording->bytes, recording->size, false}};
    while (indexer.rest.left)
        TRY(index_entry(&indexer, read_entry(&indexer.rest)));
    mark_undone_steps(recording);
    return recording->keyframes.count
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_BAD_DATA, "the recording is cut short before its starting state");
}

void recording_release(Recording *recording, Heap *heap)
{
    heap_release(heap, recording->bytes, recording->capacity);
    ARRAY_RELEASE(heap, recording->forms);
    ARRAY_RELEASE(heap, recording->steps);
    ARRAY_RELEASE(heap, recording->keyframes);
    ARRAY_RELEASE(heap, recording->shapes);
    ARRAY_RELEASE(heap, recording->markers);
    ARRAY_RELEASE(heap, recording->names);
}

static int compare_id(const void *id, const void *shape)
{
    const uint32_t wanted = *(const uint32_t *)id, own = ((const StoredShape *)shape)->id;
    return (wanted > own) - (wanted < own);
}

const Reader *recording_shape(const Recording *recording, uint32_t id)
{
    if (!recording->shapes.count)
        return NULL;
    const StoredShape *shape =
        bsearch(&id, recording->shapes.items, recording->shapes.count, sizeof *shape, compare_id);
    return shape ? &shape->definition : NULL;
}

const Keyframe *recording_keyframe_for(const Recording *recording, uint32_t step)
{
    uint32_t low = 0;
    for (uint32_t high = recording->keyframes.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        const Keyframe *keyframe = &recording->keyframes.items[middle];
        if (keyframe->step < step || (keyframe->step == step && !is_jump(keyframe->kind)))
            low = middle;
        else
            high = middle;
    }
    return &recording->keyframes.items[low];
}
