// The names of the bits of collision filters. No step reads them.
#include "physics/base/hash.h"
#include "runtime/api/command.h"

#include <string.h>

static uint64_t hash_of_name(const char *name)
{
    return *name ? xxh64(name, strlen(name), 0) | 1 : 0;
}

cairn_status cairn_world_get_categories(const cairn_world *world, const char *name, uint64_t *mask)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "name", name));
    TRY(check_pointer(&call, "mask", mask));
    const uint64_t hash = hash_of_name(name);
    *mask = 0;
    for (uint32_t bit = 0; bit < CATEGORY_BITS; bit++)
        *mask |= (uint64_t)(world->category_names[bit] == hash) << bit;
    return CAIRN_OK;
}

typedef struct Naming {
    uint64_t mask;
    const char *name;
} Naming;

static cairn_status check_naming(Call *call, const void *naming)
{
    return check_pointer(call, "name", ((const Naming *)naming)->name);
}

static void apply_naming(cairn_world *world, void *arguments)
{
    const Naming *naming = arguments;
    const uint64_t hash = hash_of_name(naming->name);
    for (uint32_t bit = 0; bit < CATEGORY_BITS; bit++)
        if (naming->mask >> bit & 1)
            world->category_names[bit] = hash;
}

cairn_status cairn_world_name_categories(cairn_world *world, uint64_t mask, const char *name)
{
    static const Command command = {
        .check = check_naming, .apply = apply_naming, .keeps_progress = true, .is_unrecorded = true};
    return submit(world, __func__, &command, &(Naming){mask, name});
}
