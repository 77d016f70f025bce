// Bonds a building's chunks, and blows its ground floor. The charges are marked on the building itself and timed by the
// world's count of steps, so a world that is saved or rewound before the blast still has it to come.
#include "runtime/tools/scenes/structure.h"

#include <stdlib.h>

#define CHARGED_ID 0x54534C42U // the material id of a structure with charges in it: "BLST"
#define BLAST_STEP 60
#define BLAST_HEIGHT 3.01f   // m: the bonds below this break
#define LOWEST_CHARGE 1.0    // m
#define HIGHEST_CHARGE 2.0   // m
#define BLAST_RADIUS 3.0f    // m that each charge pushes
#define BLAST_IMPULSE 1.2e3f // N s
#define BLAST_SPEED 4.0f     // m/s at most
#define BLAST_HITS 512
#define HINGE_DEPTH 0.5 // m from the middle of the columns on the -X side. They are spared, so it leans as it falls.

#define BONDS_PER_CHUNK 8

enum { CONCRETE, MASONRY };

static cairn_status find_bonds(const Scene *scene, cairn_world *world, const cairn_shape *shapes, cairn_bond *bonds,
                               uint32_t *count)
{
    const SceneShape *compound = &scene->shapes[scene->structure.shape];
    cairn_part *chunks = calloc(compound->part_count, sizeof *chunks);
    if (!chunks)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < compound->part_count; i++) {
        chunks[i] = cairn_part_defaults(shapes[compound->parts[i].shape]);
        chunks[i].position = compound->parts[i].position;
        chunks[i].rotation = compound->parts[i].rotation;
    }
    cairn_part ground = cairn_part_defaults(shapes[scene->bodies[0].shape]);
    ground.position.y = (float)scene->bodies[0].pose.position.y;
    cairn_bond_search search = cairn_bond_search_defaults(chunks, compound->part_count);
    search.supports = &ground;
    search.support_count = 1;
    const cairn_status status = cairn_bonds_find(world, &search, bonds, BONDS_PER_CHUNK * compound->part_count, count);
    free(chunks);
    return status;
}

static cairn_status create(const Scene *scene, cairn_world *world, cairn_structure_def def, cairn_bond *bonds)
{
    const SceneStructure *source = &scene->structure;
    for (uint32_t i = 0; i < def.bond_count; i++) {
        const uint32_t last = bonds[i].b == CAIRN_NONE ? bonds[i].a : bonds[i].b;
        bonds[i].material = last >= source->concrete_chunks ? MASONRY : CONCRETE;
    }
    // Steel gives the concrete its strength in tension, and makes it yield for a while under a blow.
    const cairn_bond_material materials[] = {
        [CONCRETE] = {1.5e7f, 3e7f, 1e7f, 3e10f}, [MASONRY] = {1.5e6f, 1e7f, 1.5e6f, 3e9f}};
    def.materials = materials;
    def.material_count = 2;
    def.impact_time = 0.015f;
    def.density = SCENE_CONCRETE;
    def.material.id = source->charged ? CHARGED_ID : 0;
    def.user_data = scene->body_count;
    return cairn_structure_create(world, &def, NULL);
}

cairn_status add_structure(const Scene *scene, cairn_world *world, const cairn_shape *shapes, uint32_t flags)
{
    const uint32_t shape = scene->structure.shape;
    cairn_bond *bonds = calloc(BONDS_PER_CHUNK * (size_t)scene->shapes[shape].part_count, sizeof *bonds);
    cairn_structure_def def = cairn_structure_defaults(shapes[shape], bonds, 0);
    def.flags = flags;
    cairn_status status = bonds ? find_bonds(scene, world, shapes, bonds, &def.bond_count) : CAIRN_ERROR_OUT_OF_MEMORY;
    if (status == CAIRN_OK)
        status = create(scene, world, def, bonds);
    free(bonds);
    return status;
}

static cairn_status break_low_bonds(cairn_world *world, cairn_structure structure, uint32_t bond_count, double hinge)
{
    uint32_t *low = calloc(bond_count, sizeof *low), count = 0;
    cairn_status status = low ? CAIRN_OK : CAIRN_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < bond_count && status == CAIRN_OK; i++) {
        cairn_bond_state bond = {0};
        status = cairn_structure_get_bonds(world, structure, i, 1, &bond);
        if (bond.position.y < BLAST_HEIGHT && bond.position.x > hinge)
            low[count++] = i;
    }
    if (status == CAIRN_OK)
        status = cairn_structure_damage_bonds(world, structure, low, count, 1);
    free(low);
    return status;
}

// A block with a charge in it turns to dust. The charge is on the side toward the middle, so what is near flies
// outward.
static cairn_status set_off(cairn_world *world, const cairn_chunk_state *block)
{
    const cairn_position at = block->pose.position;
    const cairn_position center = {at.x - (at.x > 0 ? 0.7 : -0.7), at.y, at.z - (at.z > 0 ? 0.9 : -0.9)};
    cairn_explosion explosion = cairn_explosion_defaults(center, BLAST_RADIUS, BLAST_IMPULSE);
    explosion.max_speed = BLAST_SPEED;
    cairn_hit hits[BLAST_HITS];
    uint32_t count;
    const cairn_status status = cairn_body_destroy(world, block->body);
    return status == CAIRN_OK ? cairn_world_explode(world, &explosion, hits, BLAST_HITS, &count) : status;
}

// The charges are in the blocks of the columns and the piers, which are the only boxes, at about eye level.
static cairn_status blow_ground_floor(cairn_world *world, cairn_structure structure, const cairn_structure_info *info)
{
    cairn_chunk_state corner = {0};
    cairn_structure_get_chunks(world, structure, 0, 1, &corner);
    const double hinge = corner.pose.position.x + HINGE_DEPTH;
    cairn_status status = break_low_bonds(world, structure, info->bond_count, hinge);
    for (uint32_t i = 0; i < info->chunk_count && status == CAIRN_OK; i++) {
        cairn_chunk_state chunk = {0};
        cairn_shape_info shape = {0};
        status = cairn_structure_get_chunks(world, structure, i, 1, &chunk);
        const cairn_position at = chunk.pose.position;
        if (status != CAIRN_OK || !chunk.body.stamp || at.x < hinge || at.y < LOWEST_CHARGE || at.y > HIGHEST_CHARGE)
            continue;
        status = cairn_shape_get_info(world, chunk.shape, &shape);
        if (status == CAIRN_OK && shape.kind == CAIRN_SHAPE_BOX)
            status = set_off(world, &chunk);
    }
    return status;
}

static bool is_charged(const cairn_world *world, cairn_structure structure)
{
    cairn_chunk_state chunk;
    cairn_body_info body;
    return cairn_structure_get_chunks(world, structure, 0, 1, &chunk) == CAIRN_OK &&
           cairn_body_exists(world, chunk.body) && cairn_body_get_info(world, chunk.body, &body) == CAIRN_OK &&
           body.material.id == CHARGED_ID;
}

cairn_status scene_before_step(cairn_world *world)
{
    cairn_structure structure;
    uint32_t count = 0;
    cairn_world_get_structures(world, &structure, 1, &count);
    if (count != 1 || !is_charged(world, structure))
        return CAIRN_OK;
    cairn_stats stats;
    cairn_structure_info info;
    cairn_status status = cairn_world_get_stats(world, &stats);
    if (status != CAIRN_OK || stats.steps + 1 != BLAST_STEP)
        return status;
    status = cairn_structure_get_info(world, structure, &info);
    return status == CAIRN_OK ? blow_ground_floor(world, structure, &info) : status;
}
