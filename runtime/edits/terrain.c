#include "runtime/edits/terrain.h"

#include "physics/simulation/reshape.h"

// What an edit really changes. A cell counts as the sample at its first corner.
typedef struct Difference {
    SampleRange range;     // `first_x` is NONE if there is none
    float lowest, highest; // m, of the new heights
    bool raises;
} Difference;

static const HeightField *field_of(const cairn_world *world, uint32_t body)
{
    return as_height_field(world->simulation.bodies.poses[body].geometry);
}

static size_t place_in(const cairn_region *region, uint32_t i, uint32_t k)
{
    return (size_t)(k - region->z) * region->count_x + (i - region->x);
}

static bool changes_place(const HeightField *field, const TerrainEdit *edit, uint32_t i, uint32_t k,
                          Difference *difference)
{
    const size_t at = place_in(&edit->region, i, k);
    if (edit->cells) {
        const uint16_t old = height_field_cell(field, i, k);
        difference->raises |= old == HOLE && edit->cells[at] != HOLE;
        return edit->cells[at] != old;
    }
    const float old = height_field_sample(field, i, k), height = edit->heights[at];
    difference->raises |= height > old;
    difference->lowest = min_float(difference->lowest, height != old ? height : HUGE_FLOAT);
    difference->highest = max_float(difference->highest, height != old ? height : -HUGE_FLOAT);
    return height != old;
}

static Difference difference_of(const HeightField *field, const TerrainEdit *edit)
{
    Difference difference = {{NONE, NONE, 0, 0}, HUGE_FLOAT, -HUGE_FLOAT, false};
    SampleRange *range = &difference.range;
    for (uint32_t k = edit->region.z; k < edit->region.z + edit->region.count_z; k++)
        for (uint32_t i = edit->region.x; i < edit->region.x + edit->region.count_x; i++)
            if (changes_place(field, edit, i, k, &difference))
                *range =
                    (SampleRange){min_u32(range->first_x, i), min_u32(range->first_z, k), max_u32(range->last_x, i), k};
    return difference;
}

// An edit that has yet to be written to its field.
typedef struct PendingEdit {
    const HeightField *field;
    const TerrainEdit *edit;
    SampleRange range; // of its difference
} PendingEdit;

static bool changes_ground_under(const void *context, Bounds box)
{
    const PendingEdit *pending = context;
    const SampleRange under = height_field_samples_under(pending->field, box), range = pending->range;
    Difference unused = {0};
    for (uint32_t k = max_u32(under.first_z, range.first_z); k <= min_u32(under.last_z, range.last_z); k++)
        for (uint32_t i = max_u32(under.first_x, range.first_x); i <= min_u32(under.last_x, range.last_x); i++)
            if (changes_place(pending->field, pending->edit, i, k, &unused))
                return true;
    return false;
}

bool plan_terrain_edit(cairn_world *world, const TerrainEdit *edit)
{
    const cairn_region *region = &edit->region;
    const uint32_t row_length = patches_per_row(field_of(world, edit->body));
    size_t new_patches = 0;
    for (uint32_t z = region->z / PATCH_SIDE; z * PATCH_SIDE < region->z + region->count_z; z++)
        for (uint32_t x = region->x / PATCH_SIDE; x * PATCH_SIDE < region->x + region->count_x; x++)
            new_patches += edits_find(&world->edits, edit->body, edit_key(EDIT_PATCH, z * row_length + x)) == NONE;
    edits_begin_plan(&world->edits);
    return riders_reserve(&world->edits.riders, &world->heap, &world->simulation.bodies) &&
           body_promise_copy(world, edit->body, &(EditHead){0}, new_patches);
}

// False if that leaves it as it was.
static bool overwrite_patch(HeightPatch *patch, uint32_t x, uint32_t z, const TerrainEdit *edit)
{
    const cairn_region *region = &edit->region;
    const uint32_t end_x = min_u32(PATCH_SIDE * (x + 1), region->x + region->count_x),
                   end_z = min_u32(PATCH_SIDE * (z + 1), region->z + region->count_z);
    bool changed = false;
    for (uint32_t k = max_u32(PATCH_SIDE * z, region->z); k < end_z; k++)
        for (uint32_t i = max_u32(PATCH_SIDE * x, region->x); i < end_x; i++) {
            const uint32_t at = k % PATCH_SIDE * PATCH_SIDE + i % PATCH_SIDE;
            const float height = edit->heights ? edit->heights[place_in(region, i, k)] : patch->heights[at];
            const uint16_t cell = edit->cells ? edit->cells[place_in(region, i, k)] : patch->cells[at];
            changed |= height != patch->heights[at] || cell != patch->cells[at];
            patch->heights[at] = height;
            patch->cells[at] = cell;
        }
    return changed;
}

static void edit_patch(Edits *edits, uint32_t head, uint32_t x, uint32_t z, const TerrainEdit *edit)
{
    HeightField *field = (HeightField *)edits->links.items[head].copy;
    const uint32_t key = edit_key(EDIT_PATCH, z * patches_per_row(field) + x),
                   slot = edits_find(edits, edit->body, key);
    HeightPatch patch = slot == NONE ? height_field_patch(field, x, z) : edits->records.items[slot].patch;
    if (!overwrite_patch(&patch, x, z, edit))
        return;
    write_edit(edits, slot == NONE ? edits_add(edits, edit->body, key) : slot)->patch = patch;
    height_field_set_patch(field, x, z, &patch);
    copy_written(edits, head, key);
}

void edit_terrain(cairn_world *world, const TerrainEdit *edit)
{
    Simulation *simulation = &world->simulation;
    const Difference difference = difference_of(field_of(world, edit->body), edit);
    const SampleRange range = difference.range;
    if (range.first_x == NONE)
        return;
    Bounds box = height_field_bounds_around(field_of(world, edit->body), range);
    box.lower.y = min_float(box.lower.y, difference.lowest);
    box.upper.y = max_float(box.upper.y, difference.highest);
    find_riders(simulation, &world->edits.riders, edit->body, difference.raises ? box : BOUNDS_EMPTY);

    const uint32_t head = body_open_copy(world, edit->body, &(EditHead){0});
    HeightField *field = (HeightField *)world->edits.links.items[head].copy;
    body_disturb_within(simulation, edit->body,
                        &(Reshaping){box, changes_ground_under, &(PendingEdit){field, edit, range}});
    for (uint32_t z = range.first_z / PATCH_SIDE; z <= range.last_z / PATCH_SIDE; z++)
        for (uint32_t x = range.first_x / PATCH_SIDE; x <= range.last_x / PATCH_SIDE; x++)
            edit_patch(&world->edits, head, x, z, edit);
    height_field_refit(field, range);
    body_copy_changed(simulation, edit->body, BOUNDS_EMPTY, meeting_traits(&field->geometry));
    lift_riders(simulation, &world->edits.riders, edit->body, box);
}
