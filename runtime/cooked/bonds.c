#include "runtime/cooked/bonds.h"

#include "runtime/cooked/format.h"

#define BOND_WORDS 13
#define MATERIAL_WORDS 4
#define LEADING_WORDS 4

// The arrays are used where they lie, so a change of these structs is a new version of the format.
_Static_assert(sizeof(cairn_bond) == BOND_WORDS * sizeof(uint32_t), "a cooked bond");
_Static_assert(sizeof(cairn_bond_material) == MATERIAL_WORDS * sizeof(uint32_t), "a cooked bond material");

static uint64_t content_bytes(const cairn_structure_def *def)
{
    return sizeof(uint32_t) *
           (LEADING_WORDS + MATERIAL_WORDS * (uint64_t)def->material_count + BOND_WORDS * (uint64_t)def->bond_count);
}

void write_bonds_record(Writer *writer, const cairn_structure_def *def)
{
    write_u64(writer, COOKED_BONDS);
    write_u64(writer, content_bytes(def));
    write_floats(writer, &def->density, 1);
    write_floats(writer, &def->impact_time, 1);
    write_u32(writer, def->material_count);
    write_u32(writer, def->bond_count);
    for (uint32_t i = 0; i < def->material_count; i++)
        write_numbers(writer, &def->materials[i], sizeof(uint32_t), MATERIAL_WORDS);
    for (uint32_t i = 0; i < def->bond_count; i++)
        write_numbers(writer, &def->bonds[i], sizeof(uint32_t), BOND_WORDS);
    while (writer->size % RECORD_ALIGNMENT)
        write_u32(writer, 0);
}

cairn_status read_bonds_record(const Call *call, Reader reader, cairn_structure_def *def)
{
    if (!reader.left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the data is a shape with no bonds; cairn_asset_load reads it");
    const uint64_t encoding = read_u64(&reader), length = read_u64(&reader), room = reader.left;
    *def = cairn_structure_defaults((cairn_shape){0, 0}, NULL, 0);
    def->density = read_float(&reader);
    def->impact_time = read_float(&reader);
    def->material_count = read_u32(&reader);
    def->bond_count = read_u32(&reader);
    if (reader.overrun || encoding != COOKED_BONDS || length != content_bytes(def) ||
        room != length + padding_after(length, RECORD_ALIGNMENT))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "what follows the last shape is no whole record of bonds");
    const void *materials = read_slice(&reader, def->material_count * (uint64_t)sizeof *def->materials).bytes;
    const void *bonds = reader.bytes;
    def->materials = def->material_count ? materials : NULL;
    def->bonds = def->bond_count ? bonds : NULL;
    return CAIRN_OK;
}
