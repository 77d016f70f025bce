#include "tests/structures/model.h"

#include <stdlib.h>
#include <string.h>

// Arrays double whenever their count reaches a power of two.
static void *with_room(void *items, uint32_t count, size_t size)
{
    void *grown = count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * size);
    assert_non_null(grown);
    return grown;
}

Model model_of(cairn_world *world)
{
    const cairn_bond_material unbreakable = {1e15f, 1e15f, 1e15f, 3e10f};
    return (Model){.world = world,
                   .materials = {unbreakable, unbreakable},
                   .def = cairn_structure_defaults((cairn_shape){0, 0}, NULL, 0)};
}

static bool is_same(cairn_vec3 a, cairn_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

uint32_t model_box(Model *model, cairn_vec3 center, cairn_vec3 size)
{
    const uint32_t index = model->chunk_count++;
    model->parts = with_room(model->parts, index, sizeof *model->parts);
    model->sizes = with_room(model->sizes, index, sizeof *model->sizes);
    const bool repeats = index && is_same(model->sizes[index - 1], size);
    model->parts[index] =
        cairn_part_defaults(repeats ? model->parts[index - 1].shape : box_shape(model->world, size.x, size.y, size.z));
    model->parts[index].position = center;
    model->sizes[index] = size;
    return index;
}

static cairn_bond *add_bond(Model *model, cairn_bond bond)
{
    model->bonds = with_room(model->bonds, model->bond_count, sizeof bond);
    model->bonds[model->bond_count] = bond;
    return &model->bonds[model->bond_count++];
}

static float along(cairn_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

cairn_bond *model_bond(Model *model, uint32_t a, uint32_t b)
{
    float middle[3], normal[3] = {0}, area = 1;
    for (int i = 0; i < 3; i++) {
        const float at_a = along(model->parts[a].position, i), half_a = along(model->sizes[a], i) / 2;
        const float at_b = along(model->parts[b].position, i), half_b = along(model->sizes[b], i) / 2;
        const float low = fmaxf(at_a - half_a, at_b - half_b), high = fminf(at_a + half_a, at_b + half_b);
        middle[i] = (low + high) / 2;
        if (high - low < 0.01f * fminf(half_a, half_b))
            normal[i] = at_b - at_a;
        else
            area *= high - low;
    }
    return add_bond(model, (cairn_bond){.a = a,
                                        .b = b,
                                        .position = {middle[0], middle[1], middle[2]},
                                        .normal = {normal[0], normal[1], normal[2]},
                                        .area = area});
}

cairn_bond *model_anchor(Model *model, uint32_t chunk, cairn_vec3 axis)
{
    const cairn_vec3 at = model->parts[chunk].position, size = model->sizes[chunk];
    const float depth = fabsf(axis.x * size.x + axis.y * size.y + axis.z * size.z);
    const cairn_vec3 face = {at.x + axis.x * depth / 2, at.y + axis.y * depth / 2, at.z + axis.z * depth / 2};
    return add_bond(model, (cairn_bond){chunk, CAIRN_NONE, face, axis, size.x * size.y * size.z / depth, 0, no_vector});
}

uint32_t model_block(Model *model, cairn_vec3 corner, cairn_vec3 size, uint32_t nx, uint32_t ny, uint32_t nz)
{
    const uint32_t first = model->chunk_count;
    for (uint32_t i = 0; i < nx * ny * nz; i++) {
        const uint32_t x = i % nx, y = i / nx % ny, z = i / (nx * ny);
        const cairn_vec3 center = {corner.x + ((float)x + 0.5f) * size.x, corner.y + ((float)y + 0.5f) * size.y,
                                   corner.z + ((float)z + 0.5f) * size.z};
        const uint32_t chunk = model_box(model, center, size);
        if (x)
            model_bond(model, chunk - 1, chunk);
        if (y)
            model_bond(model, chunk - nx, chunk);
        if (z)
            model_bond(model, chunk - nx * ny, chunk);
    }
    return first;
}

void model_building(Model *model, uint32_t bays, uint32_t storeys, bool anchored)
{
    const uint32_t side = 4 * bays + 1, rows = bays + 1;
    for (uint32_t storey = 0, below = 0; storey < storeys; storey++) {
        const uint32_t columns = model->chunk_count;
        const float floor = 3 * (float)storey;
        for (uint32_t i = 0; i < rows * rows; i++) {
            const uint32_t x = 4 * (i % rows), z = 4 * (i / rows);
            const uint32_t foot = model_block(model, (cairn_vec3){(float)x + 0.25f, floor, (float)z + 0.25f},
                                              (cairn_vec3){0.5f, 0.9f, 0.5f}, 1, 3, 1);
            if (storey)
                model_bond(model, below + z * side + x, foot);
            else if (anchored)
                model_anchor(model, foot, (cairn_vec3){0, -1, 0});
        }
        below = model_block(model, (cairn_vec3){0, floor + 2.7f, 0}, (cairn_vec3){1, 0.3f, 1}, side, 1, side);
        for (uint32_t i = 0; i < rows * rows; i++)
            model_bond(model, columns + 3 * i + 2, below + 4 * (i / rows) * side + 4 * (i % rows));
    }
}

cairn_structure model_build(Model *model)
{
    cairn_structure_def *def = &model->def;
    OK(cairn_shape_compound(model->world, model->parts, model->chunk_count, &def->shape));
    def->bonds = model->bonds;
    def->bond_count = model->bond_count;
    def->materials = model->materials;
    def->material_count = 2;
    cairn_structure structure;
    OK(cairn_structure_create(model->world, def, &structure));
    free(model->parts);
    free(model->sizes);
    free(model->bonds);
    return structure;
}

cairn_structure_info info_of(const cairn_world *world, cairn_structure structure)
{
    cairn_structure_info info;
    OK(cairn_structure_get_info(world, structure, &info));
    return info;
}

cairn_bond_state bond_of(const cairn_world *world, cairn_structure structure, uint32_t bond)
{
    cairn_bond_state state;
    OK(cairn_structure_get_bonds(world, structure, bond, 1, &state));
    return state;
}

cairn_chunk_state chunk_of(const cairn_world *world, cairn_structure structure, uint32_t chunk)
{
    cairn_chunk_state state;
    OK(cairn_structure_get_chunks(world, structure, chunk, 1, &state));
    return state;
}

cairn_structure_events breaks_of(const cairn_world *world)
{
    cairn_structure_events events;
    OK(cairn_world_get_structure_events(world, &events));
    return events;
}

void settle(cairn_world *world, cairn_structure structure)
{
    int steps = 0;
    do
        run(world, 1);
    while (!info_of(world, structure).settled && ++steps < 300);
    assert_true(info_of(world, structure).settled);
}
