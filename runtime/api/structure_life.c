// Creating, listing and destroying structures.
#include "physics/base/sort.h"
#include "physics/structures/bond_law.h"
#include "runtime/api/body_def.h"
#include "runtime/api/body_life.h"
#include "runtime/api/command.h"
#include "runtime/api/indices.h"
#include "runtime/api/structure_checks.h"
#include "runtime/structures/split.h"
#include "runtime/world/convert.h"

cairn_bond_material cairn_bond_material_defaults(void)
{
    return (cairn_bond_material){.tension = 3e6f, .compression = 3e7f, .shear = 4e6f, .stiffness = 3e10f};
}

cairn_structure_def cairn_structure_defaults(cairn_shape shape, const cairn_bond *bonds, uint32_t bond_count)
{
    return (cairn_structure_def){.shape = shape,
                                 .density = 2400,
                                 .bonds = bonds,
                                 .bond_count = bond_count,
                                 .rotation = {0, 0, 0, 1},
                                 .impact_time = 0.005f,
                                 .material = cairn_material_defaults(),
                                 .filter = cairn_filter_defaults()};
}

typedef struct Creation {
    const cairn_structure_def *def;
    cairn_structure *structure; // may be null
    uint32_t chunk_count, first_chunk, first_bond;
} Creation;

static cairn_status check_creation(Call *call, const void *arguments)
{
    TRY(check_room_for_bodies(call, 1));
    return check_structure_def(call, ((const Creation *)arguments)->def);
}

// The first gap among the live structures' runs of bonds, or of chunks, that holds `count`. `keys` is scratch.
static uint32_t find_gap(const Structures *structures, bool of_bonds, uint32_t count, uint64_t *keys)
{
    uint32_t runs = 0, end = 0;
    for (uint32_t id = 0; id < structures->slots.count; id++) {
        const Structure *structure = &structures->slots.items[id];
        if (structure_is_live(structures, id))
            keys[runs++] = of_bonds ? (uint64_t)structure->first_bond << 32 | structure->bond_count
                                    : (uint64_t)structure->first_chunk << 32 | structure->chunk_count;
    }
    if (runs)
        sort_keys(keys, keys + runs, runs);
    for (uint32_t i = 0; i < runs && (uint32_t)(keys[i] >> 32) < end + count; i++)
        end = max_u32(end, (uint32_t)(keys[i] >> 32) + (uint32_t)keys[i]);
    return end;
}

static cairn_status prepare_structure(const Call *call, cairn_world *world, void *arguments)
{
    Creation *creation = arguments;
    Structures *structures = &world->structures;
    Simulation *simulation = &world->simulation;
    Heap *heap = &world->heap;
    const uint32_t chunks = as_compound(geometry_of_shape(world, creation->def->shape))->part_count;
    const uint32_t bonds = creation->def->bond_count;
    TRY(check_chunk_overlaps(call, heap, geometry_of_shape(world, creation->def->shape)));
    if (!ARRAY_RESERVE(heap, world->step.keys, 2 * (size_t)structures->live))
        return call_out_of_memory(call);
    creation->chunk_count = chunks;
    creation->first_chunk = find_gap(structures, false, chunks, world->step.keys.items);
    creation->first_bond = find_gap(structures, true, bonds, world->step.keys.items);
    if (creation->first_chunk + chunks > MAX_CHUNKS || creation->first_bond + bonds > MAX_BONDS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u chunks and %u bonds", MAX_CHUNKS,
                         MAX_BONDS);
    const bool has_room = ARRAY_RESERVE(heap, structures->slots, structures->live + 1) &&
                          ARRAY_RESERVE(heap, structures->chunks, creation->first_chunk + chunks) &&
                          ARRAY_RESERVE(heap, structures->bonds, creation->first_bond + bonds) &&
                          ARRAY_RESERVE(heap, world->breakage.fragments.chunks, chunks) &&
                          simulation_reserve_bodies(simulation, heap, simulation->bodies.live + 1) &&
                          structures_reserve_pieces(structures, heap, simulation->bodies.slots + 1);
    return has_room ? CAIRN_OK : call_out_of_memory(call);
}

static uint32_t take_slot(cairn_world *world, const Creation *creation)
{
    Structures *structures = &world->structures;
    const cairn_structure_def *def = creation->def;
    uint32_t id = 0;
    while (structure_is_live(structures, id))
        id++;
    const uint32_t generation = id < structures->slots.count ? structures->slots.items[id].generation + 1 : 1;
    structures->slots.count = max_u32(structures->slots.count, id + 1);
    structures->chunks.count = max_u32(structures->chunks.count, creation->first_chunk + creation->chunk_count);
    structures->bonds.count = max_u32(structures->bonds.count, creation->first_bond + def->bond_count);
    structures->live++;
    Structure *structure = write_structure(structures, id);
    *structure = (Structure){.generation = generation,
                             .shape = def->shape.index,
                             .first_chunk = creation->first_chunk,
                             .chunk_count = creation->chunk_count,
                             .first_bond = creation->first_bond,
                             .bond_count = def->bond_count,
                             .density = def->density,
                             .impact_time = def->impact_time,
                             .user_data = def->user_data,
                             .geometry_room = 0};
    structure->geometry = geometry_of_shape(world, def->shape);
    shape_table_retain(&world->shapes, def->shape.index);
    return id;
}

static Bond bond_from_api(const Fabric *fabric, const cairn_bond *given, cairn_bond_material material)
{
    Bond bond = {.chunks = {given->a, given->b},
                 .position = vec_from_api(given->position),
                 .normal = direction_from_api(given->normal),
                 .tension = material.tension,
                 .compression = material.compression,
                 .shear = material.shear,
                 .modulus = material.stiffness,
                 .health = 1};
    const Vec3 side = vec_from_api(given->side);
    if (vec_is_zero(side)) {
        bond_take_section(fabric, &bond, given->area);
        return bond;
    }
    const Vec3 along = direction_from_api(given->side);
    bond.tangent = vec_normalize_or(vec_add_scaled(along, bond.normal, -vec_dot(along, bond.normal)), along);
    bond.width = vec_length(side);
    bond.height = given->area / bond.width;
    return bond;
}

static uint32_t create_body(cairn_world *world, const cairn_structure_def *def, MassData mass)
{
    cairn_body_def body = cairn_body_defaults(def->shape);
    for (uint32_t i = 0; i < def->bond_count; i++)
        body.type = def->bonds[i].b == CAIRN_NONE ? CAIRN_BODY_STATIC : body.type;
    body.position = def->position;
    body.rotation = def->rotation;
    body.material = def->material;
    body.filter = def->filter;
    body.flags = def->flags;
    body.user_data = def->user_data;
    BodySetup setup = body_setup_of(world, &body);
    setup.mass = bounded_mass(mass);
    shape_table_retain(&world->shapes, def->shape.index);
    return body_create(&world->simulation, &setup);
}

static void create_structure(cairn_world *world, void *arguments)
{
    const Creation *creation = arguments;
    const cairn_structure_def *def = creation->def;
    const uint32_t id = take_slot(world, creation);
    const Fabric fabric = fabric_of(&world->structures, id);
    uint32_t *chunks = world->breakage.fragments.chunks.items;
    for (uint32_t i = 0; i < creation->chunk_count; i++) {
        *write_chunk(&fabric, i) = (Chunk){.body = NONE, .next = NONE};
        chunks[i] = i;
    }
    for (uint32_t i = 0; i < def->bond_count; i++)
        *write_bond(&fabric, i) = bond_from_api(&fabric, &def->bonds[i],
                                                def->material_count ? def->materials[def->bonds[i].material]
                                                                    : cairn_bond_material_defaults());
    fabric_derive(&fabric, id);
    const uint32_t body = create_body(world, def, mass_of_chunks(&fabric, chunks, creation->chunk_count));
    form_piece(&world->structures, &world->simulation.bodies, id, body, chunks, creation->chunk_count, PIECE_CRACKED);
    if (creation->structure)
        *creation->structure = structure_handle(world, id);
}

cairn_status cairn_structure_create(cairn_world *world, const cairn_structure_def *def, cairn_structure *structure)
{
    static const Command command = {.check = check_creation, .prepare = prepare_structure, .apply = create_structure};
    return submit_call(world, CALL_WITH(def), &command, &(Creation){.def = def, .structure = structure});
}

static cairn_status check_destruction(Call *call, const void *structure)
{
    return check_structure(call, *(const cairn_structure *)structure);
}

static void destroy_structure(cairn_world *world, void *handle)
{
    const uint32_t id = ((const cairn_structure *)handle)->index;
    const Fabric fabric = fabric_to_read(&world->structures, id);
    for (uint32_t chunk = 0; chunk < fabric.structure->chunk_count; chunk++)
        if (fabric.chunks[chunk].body != NONE)
            world_destroy_body(world, fabric.chunks[chunk].body);
    shape_table_let_go(&world->shapes, &world->heap, fabric.structure->shape);
    *write_structure(&world->structures, id) =
        (Structure){.generation = fabric.structure->generation + 1, .shape = NONE, .geometry_room = 0};
    world->structures.live--;
}

cairn_status cairn_structure_destroy(cairn_world *world, cairn_structure structure)
{
    static const Command command = {.check = check_destruction, .apply = destroy_structure};
    return submit_call(world, CALL_WITH(&structure), &command, &structure);
}

cairn_status cairn_world_get_structures(const cairn_world *world, cairn_structure *structures, uint32_t capacity,
                                        uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_list(&call, structures, capacity, world->structures.live, count));
    for (uint32_t id = 0; id < world->structures.slots.count; id++)
        if (structure_is_live(&world->structures, id))
            *structures++ = structure_handle(world, id);
    return CAIRN_OK;
}
