#include "physics/constraints/types.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/file.h"

// FNV-1a.
static void mix_number(uint64_t *hash, uint32_t number)
{
    *hash = (*hash ^ number) * 0x100000001B3U;
}

static void mix_text(uint64_t *hash, const char *text)
{
    do
        mix_number(hash, (unsigned char)*text);
    while (*text++);
}

// Offsets differ between platforms, and are not in the file.
static void mix_layout(uint64_t *hash, const Layout *layout)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->role == ROLE_UNSAVED)
            continue;
        mix_text(hash, field->name);
        mix_number(hash, field_length(field) << 8 | (uint32_t)field->type << 4 | (uint32_t)field->role);
        if (field->inner)
            mix_layout(hash, field->inner);
    }
}

uint64_t simulation_revision(void)
{
    uint64_t hash = 0xCBF29CE484222325U;
    mix_text(&hash, RESULTS_DIGEST); // from cmake/CairnLibrary.cmake
    mix_layout(&hash, &world_layout);
    mix_layout(&hash, &level_tie_layout);
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++) {
        mix_text(&hash, table->name);
        mix_layout(&hash, table->layout);
    }
    for (uint32_t id = CONSTRAINT_CONTACT + 1; id < CONSTRAINT_TYPES; id++) {
        const ConstraintType *type = constraint_types[id];
        mix_text(&hash, type->name);
        mix_layout(&hash, type->definition);
        mix_layout(&hash, type->core);
        mix_layout(&hash, type->rig);
    }
    return hash;
}
