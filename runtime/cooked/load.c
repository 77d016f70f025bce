// Makes an asset from a cooked shape or structure. Any bytes may come here.
#include "physics/shapes/block_check.h"
#include "physics/shapes/hull/stored.h"
#include "runtime/api/shape_reader.h"
#include "runtime/cooked/bonds.h"
#include "runtime/cooked/format.h"
#include "runtime/world/surfaces.h"

typedef struct Loader {
    Heap *heap;
    Reader reader;
    size_t size;
    Loan *loan; // null unless blocks are used in place
    AssetArray assets;
} Loader;

typedef struct Content {
    Reader *reader;
    Loan *loan;
} Content;

static cairn_status check_block(const Call *call, const void *block, size_t size)
{
    BlockCheck check;
    if (!block_is_sound(block, size, &check))
        return call_fault(call, &check.fault);
    for (uint32_t i = 0; i < check.material_count; i++) {
        const cairn_material material = material_to_api(&check.materials[i]);
        cairn_status status;
        const char *error = material_error(&material, &status);
        if (error)
            return call_fail(call, status, "materials[%u].%s", i, error);
    }
    return CAIRN_OK;
}

static cairn_status make_block(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const Content *given = definition;
    const Reader bytes = read_slice(given->reader, given->reader->left);
    if (!bytes.left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "its block is empty");
    void *block = given->loan ? (void *)bytes.bytes : heap_allocate(heap, bytes.left);
    if (!block)
        return call_out_of_memory(call);
    if (!given->loan)
        memcpy(block, bytes.bytes, bytes.left);
    const cairn_status status = check_block(call, block, bytes.left);
    if (status == CAIRN_OK)
        *made = (MadeShape){.geometry = block, .has_hash = true, .loan = given->loan};
    else if (!given->loan)
        heap_release(heap, block, bytes.left);
    return status;
}

static cairn_status make_polyhedron(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    Fault fault;
    const BuildResult result = read_polyhedron(heap, ((const Content *)definition)->reader, &made->geometry, &fault);
    return result == BUILD_DEGENERATE ? call_fault(call, &fault) : CAIRN_OK;
}

static cairn_status read_content(const Call *call, Loader *loader, uint64_t encoding, Reader *content,
                                 cairn_asset **asset)
{
    if (encoding == COOKED_BLOCK || encoding == COOKED_POLYHEDRON)
        return build_asset(call, loader->heap, encoding == COOKED_BLOCK ? make_block : make_polyhedron,
                           &(Content){content, loader->loan}, asset, NULL);
    if (encoding != COOKED_DEFINITION)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "its encoding is unknown");
    ShapeReader in = {.reader = content,
                      .heap = loader->heap,
                      .call = call,
                      .earlier = loader->assets.items,
                      .earlier_count = loader->assets.count};
    const cairn_status status = read_shape_definition(&in);
    *asset = in.asset;
    return in.starved ? CAIRN_ERROR_OUT_OF_MEMORY : status;
}

static void skip_padding(Loader *loader, size_t alignment)
{
    read_slice(&loader->reader, padding_after(loader->size - loader->reader.left, alignment));
}

static cairn_status read_cooked_record(const Call *call, Loader *loader)
{
    const uint32_t number = loader->assets.count;
    const uint64_t encoding = read_u64(&loader->reader), length = read_u64(&loader->reader);
    if (encoding == COOKED_BLOCK)
        skip_padding(loader, COOKED_BLOCK_ALIGNMENT);
    Reader content = read_slice(&loader->reader, length), ahead = content;
    skip_padding(loader, RECORD_ALIGNMENT);
    if (loader->reader.overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u runs past the end", number);
    const uint32_t kind = read_u32(&ahead);
    if (encoding == COOKED_DEFINITION && kind >= GEOMETRY_KIND_COUNT)
        return call_fail(call, CAIRN_ERROR_UNSUPPORTED, "shape %u is of kind %u, which this library does not have",
                         number, kind);

    cairn_builder notes = {0};
    cairn_asset *asset = NULL;
    const cairn_status status =
        read_content(&(Call){.item = NONE, .builder = &notes}, loader, encoding, &content, &asset);
    if (asset)
        ARRAY_PUSH(loader->assets, asset);
    if (status == CAIRN_ERROR_OUT_OF_MEMORY)
        return call_out_of_memory(call);
    if (content.overrun || (status == CAIRN_OK && content.left))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u does not end where its record does", number);
    return status == CAIRN_OK ? CAIRN_OK : call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u: %s", number, notes.error);
}

// Leaves the reader after the header.
static cairn_status read_header(const Call *call, Reader *reader, uint32_t *count)
{
    const Reader file = *reader;
    const size_t compared = file.left < COOKED_MAGIC_BYTES ? file.left : COOKED_MAGIC_BYTES;
    if (memcmp(file.bytes, CAIRN_COOKED_MAGIC, compared) != 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the data is not a cooked shape, or was converted as text");
    read_slice(reader, COOKED_MAGIC_BYTES);
    const uint32_t version = read_u32(reader);
    if (version > CAIRN_COOKED_VERSION)
        return call_fail(call, CAIRN_ERROR_UNSUPPORTED,
                         "the cooked shape is of version %u, and this library reads up to %u", version,
                         CAIRN_COOKED_VERSION);
    *count = read_u32(reader);
    const uint64_t size = read_u64(reader), sum = read_u64(reader);
    if (reader->overrun || size > file.left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the cooked shape is cut off after %.0f bytes", (double)file.left);
    if (size < file.left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the cooked shape has %.0f bytes, but the size is %.0f",
                         (double)size, (double)file.left);
    if (sum != cooked_checksum(file.bytes, file.left))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the cooked shape is corrupt: its checksum is wrong");
    if (!version || !*count || *count > reader->left / RECORD_HEADER_BYTES)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "its header gives version %u and %u shapes", version, *count);
    return CAIRN_OK;
}

static cairn_status read_cooked_records(const Call *call, Loader *loader)
{
    uint32_t count = 0;
    TRY(read_header(call, &loader->reader, &count));
    if (!ARRAY_RESERVE(loader->heap, loader->assets, count))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_cooked_record(call, loader));
        // Compounds are cooked flat. Nested ones would let a few bytes ask for millions of parts.
        if (i + 1 < count && geometry_has_parts(loader->assets.items[i]->geometry))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u is a compound, but not the last", i);
    }
    return CAIRN_OK;
}

static cairn_status check_end(const Call *call, Reader rest)
{
    if (!rest.left)
        return CAIRN_OK;
    return read_u64(&rest) == COOKED_BONDS
               ? call_fail(call, CAIRN_ERROR_BAD_DATA, "the data is a structure; cairn_structure_def_load reads it")
               : call_fail(call, CAIRN_ERROR_BAD_DATA, "there are bytes after the last shape");
}

// `structure` is null where a shape alone is expected.
static cairn_status load(const Call *call, Heap *heap, const void *data, size_t size, Loan *loan,
                         cairn_structure_def *structure, cairn_asset **asset)
{
    Loader loader = {.heap = heap, .reader = {data, size, false}, .size = size, .loan = loan};
    cairn_status status = read_cooked_records(call, &loader);
    if (status == CAIRN_OK)
        status = structure ? read_bonds_record(call, loader.reader, structure) : check_end(call, loader.reader);
    if (status == CAIRN_OK)
        *asset = asset_retain(loader.assets.items[loader.assets.count - 1]);
    assets_release(&loader.assets, heap);
    return status;
}

cairn_status cairn_asset_load(cairn_builder *builder, const void *data, size_t size, cairn_asset **asset)
{
    BEGIN_BUILDING(builder, __func__, asset);
    TRY(check_pointer(&call, "data", data));
    return load(&call, &heap, data, size, NULL, NULL, asset);
}

cairn_status cairn_asset_load_in_place(cairn_builder *builder, const void *data, size_t size, cairn_cooked_done *done,
                                       void *context, cairn_asset **asset)
{
    BEGIN_BUILDING(builder, __func__, asset);
    TRY(check_pointer(&call, "data", data));
    if ((uintptr_t)data % CAIRN_COOKED_ALIGNMENT)
        return call_fail(&call, CAIRN_ERROR_INVALID, "data is not aligned to %u bytes; cairn_asset_load takes any",
                         CAIRN_COOKED_ALIGNMENT);
    Loan *loan = heap_allocate(&heap, sizeof *loan);
    if (!loan)
        return call_out_of_memory(&call);
    *loan = (Loan){.references = 1, .context = context, .allocator = {heap.allocate, heap.release, heap.context}};
    const cairn_status status = load(&call, &heap, data, size, loan, NULL, asset);
    loan->done = status == CAIRN_OK ? done : NULL;
    loan_release(loan);
    return status;
}

cairn_status cairn_structure_def_load(cairn_builder *builder, const void *data, size_t size, cairn_structure_def *def,
                                      cairn_asset **asset)
{
    BEGIN_BUILDING(builder, __func__, asset);
    TRY(check_pointer(&call, "data", data));
    TRY(check_pointer(&call, "def", def));
    if ((uintptr_t)data % _Alignof(cairn_bond))
        return call_fail(&call, CAIRN_ERROR_INVALID, "data is not aligned to 4 bytes");
    cairn_structure_def loaded;
    TRY(load(&call, &heap, data, size, NULL, &loaded, asset));
    *def = loaded;
    return CAIRN_OK;
}
