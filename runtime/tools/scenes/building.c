// An office block: a frame of reinforced concrete, with walls of masonry under its windows. Each kind of member is cut
// into chunks a few times only, so a building of any size has the same few hundred shapes.
#include "runtime/tools/scenes/builder.h"
#include "runtime/tools/scenes/vectors.h"

#include <stdlib.h>

// All in m.
#define COLUMN 0.6f // wide, and so are the beams
#define SPAN 4.2f   // between two columns
#define BAY (SPAN + COLUMN)
#define SLAB 0.3f     // thick
#define HEADROOM 3.0f // from a floor to the slab above
#define SILL 1.0f     // high
#define WALL 0.25f    // thick
#define PIER 0.6f     // wide, between two windows

#define COLUMN_BLOCKS 4
#define PIER_BLOCKS 2
#define VARIANTS 3
#define MAX_MEMBER_CHUNKS 40

static const cairn_quat along_x = {0, 0, 0, 1}, along_z = {0, 0.70710678f, 0, 0.70710678f};

typedef struct Member {
    ScenePart chunks[VARIANTS][MAX_MEMBER_CHUNKS];
    uint32_t counts[VARIANTS];
} Member;

typedef struct Site {
    SceneBuilder *builder;
    uint32_t bays_x, bays_z;
    Member panel, beam, sill;
    uint32_t column_block, column_head, pier_block;
    ScenePart *parts;
    uint32_t part_count;
} Site;

static uint32_t copy_hull(SceneBuilder *builder, const cairn_fracture_contents *cut, uint32_t chunk)
{
    uint32_t first = UINT32_MAX, end = 0;
    for (const cairn_fracture_face *face = cut->faces; face < cut->faces + cut->face_count; face++)
        if (face->chunk == chunk) {
            first = min_u32(first, face->first_corner);
            end = face->first_corner + face->corner_count;
        }
    cairn_vec3 *points = builder_array(builder, end - first, sizeof *points);
    uint32_t count = 0;
    for (const cairn_vec3 *corner = &cut->corners[first]; points && corner < &cut->corners[end]; corner++) {
        uint32_t same = 0;
        while (same < count && !vec_is_zero(vec_sub(to_vec(points[same]), to_vec(*corner))))
            same++;
        points[same] = *corner;
        count += same == count;
    }
    return builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_HULL, .vertices = points, .vertex_count = count});
}

static void cut_member(SceneBuilder *builder, cairn_world *workshop, Vec3 size, uint32_t chunks, Member *member)
{
    cairn_shape box = {0, 0};
    cairn_shape_box(workshop, from_vec(vec_scale(size, 0.5f)), &box);
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        const cairn_fracture_def def = cairn_fracture_defaults(box, chunks, variant);
        cairn_fracture *fracture;
        builder->out_of_memory |= cairn_fracture_create(workshop, &def, &fracture) != CAIRN_OK;
        const cairn_fracture_contents cut = cairn_fracture_get_contents(fracture);
        for (uint32_t i = 0; i < cut.chunk_count; i++)
            member->chunks[variant][i] = (ScenePart){copy_hull(builder, &cut, i), cut.chunks[i].position, along_x};
        member->counts[variant] = cut.chunk_count;
        cairn_fracture_destroy(fracture);
    }
}

static void make_shapes(Site *site)
{
    SceneBuilder *builder = site->builder;
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *workshop;
    cairn_world_create(&def, &workshop);
    cut_member(builder, workshop, (Vec3){SPAN, SLAB, SPAN}, MAX_MEMBER_CHUNKS, &site->panel);
    cut_member(builder, workshop, (Vec3){SPAN, SLAB, COLUMN}, 5, &site->beam);
    cut_member(builder, workshop, (Vec3){SPAN, SILL, WALL}, 15, &site->sill);
    cairn_world_destroy(workshop);
    site->column_block = builder_box(builder, COLUMN, HEADROOM / COLUMN_BLOCKS, COLUMN);
    site->column_head = builder_box(builder, COLUMN, SLAB, COLUMN);
    site->pier_block = builder_box(builder, PIER, (HEADROOM - SILL) / PIER_BLOCKS, WALL);
}

// `x` and `z` count bays from the corner.
static Vec3 place(const Site *site, float x, float height, float z)
{
    return (Vec3){BAY * (x - 0.5f * (float)site->bays_x), height, BAY * (z - 0.5f * (float)site->bays_z)};
}

static void add_block(Site *site, uint32_t shape, Vec3 at, cairn_quat turn)
{
    site->parts[site->part_count++] = (ScenePart){shape, from_vec(at), turn};
}

static void add_member(Site *site, const Member *member, Vec3 at, cairn_quat turn)
{
    const uint32_t variant = (uint32_t)builder_random(site->builder, 0, VARIANTS);
    for (uint32_t i = 0; i < member->counts[variant]; i++) {
        const ScenePart *chunk = &member->chunks[variant][i];
        add_block(site, chunk->shape, vec_add(at, quat_rotate(to_quat(turn), to_vec(chunk->position))), turn);
    }
}

// A column, and the beams and the panel that go from its head toward +X and +Z.
static void add_frame(Site *site, uint32_t i, uint32_t k, float floor)
{
    const float x = (float)i, z = (float)k, slab = floor + HEADROOM + SLAB / 2;
    for (int block = 0; block < COLUMN_BLOCKS; block++)
        add_block(site, site->column_block, place(site, x, floor + ((float)block + 0.5f) * HEADROOM / COLUMN_BLOCKS, z),
                  along_x);
    add_block(site, site->column_head, place(site, x, slab, z), along_x);
    if (i < site->bays_x)
        add_member(site, &site->beam, place(site, x + 0.5f, slab, z), along_x);
    if (k < site->bays_z)
        add_member(site, &site->beam, place(site, x, slab, z + 0.5f), along_z);
    if (i < site->bays_x && k < site->bays_z)
        add_member(site, &site->panel, place(site, x + 0.5f, slab, z + 0.5f), along_x);
}

// The wall of one bay, with two piers between its three windows.
static void add_wall(Site *site, Vec3 foot, cairn_quat turn)
{
    add_member(site, &site->sill, vec_add(foot, (Vec3){0, SILL / 2, 0}), turn);
    for (int side = -1; side <= 1; side += 2)
        for (int block = 0; block < PIER_BLOCKS; block++) {
            const float height = SILL + ((float)block + 0.5f) * (HEADROOM - SILL) / PIER_BLOCKS;
            const Vec3 offset = {(float)side * (SPAN + PIER) / 6, height, 0};
            add_block(site, site->pier_block, vec_add(foot, quat_rotate(to_quat(turn), offset)), turn);
        }
}

static void add_walls(Site *site, float floor)
{
    for (uint32_t far = 0; far < 2; far++) {
        for (uint32_t i = 0; i < site->bays_x; i++)
            add_wall(site, place(site, (float)i + 0.5f, floor, (float)(far * site->bays_z)), along_x);
        for (uint32_t k = 0; k < site->bays_z; k++)
            add_wall(site, place(site, (float)(far * site->bays_x), floor, (float)k + 0.5f), along_z);
    }
}

// It grows wider as it grows taller: 10 storeys have 10,000 chunks, and 19 nearly 100,000.
void lay_out_building(SceneBuilder *builder, uint32_t storeys)
{
    builder_ground(builder);
    Site site = {.builder = builder, .bays_x = 2 + storeys * storeys / 40, .bays_z = 2 + storeys * storeys / 64};
    make_shapes(&site);
    const uint32_t columns = (site.bays_x + 1) * (site.bays_z + 1);
    site.parts = builder_array(builder, (size_t)storeys * columns * 2 * MAX_MEMBER_CHUNKS, sizeof *site.parts);
    if (builder->out_of_memory) {
        free(site.parts);
        return;
    }
    for (uint32_t storey = 0; storey < storeys; storey++)
        for (uint32_t column = 0; column < columns; column++)
            add_frame(&site, column % (site.bays_x + 1), column / (site.bays_x + 1), (float)storey * (HEADROOM + SLAB));
    const uint32_t concrete_chunks = site.part_count;
    for (uint32_t storey = 0; storey < storeys; storey++)
        add_walls(&site, (float)storey * (HEADROOM + SLAB));
    const SceneShape compound = {.kind = CAIRN_SHAPE_COMPOUND, .parts = site.parts, .part_count = site.part_count};
    builder->scene.structure = (SceneStructure){builder_shape(builder, compound), concrete_chunks, false};
}

void lay_out_demolition(SceneBuilder *builder, uint32_t storeys)
{
    lay_out_building(builder, storeys);
    builder->scene.structure.charged = true;
}

static void weld(SceneBuilder *builder, cairn_world *world, cairn_structure structure)
{
    cairn_structure_info info = {0};
    cairn_structure_get_info(world, structure, &info);
    for (uint32_t i = 0; i < info.chunk_count; i++) {
        const ScenePart part = builder->scene.shapes[builder->scene.structure.shape].parts[i];
        cairn_chunk_state chunk = {0};
        cairn_shape_info shape = {0};
        cairn_structure_get_chunks(world, structure, i, 1, &chunk);
        cairn_shape_get_info(world, chunk.shape, &shape);
        builder_body(builder, part.shape, chunk.pose.position, SCENE_CONCRETE * shape.unit_mass.mass)->pose =
            chunk.pose;
    }
    for (uint32_t i = 0; i < info.bond_count; i++) {
        cairn_bond_state bond = {0};
        cairn_structure_get_bonds(world, structure, i, 1, &bond);
        // Body 0 is the ground.
        builder_joint(builder, (SceneJoint){.kind = SCENE_JOINT_WELD,
                                            .body_a = bond.a + 1,
                                            .body_b = bond.b == CAIRN_NONE ? 0 : bond.b + 1,
                                            .pivot = bond.position,
                                            .axis = bond.normal});
    }
}

// The building is put into a world of its own, which finds the bonds and the masses.
void lay_out_welded(SceneBuilder *builder, uint32_t storeys)
{
    lay_out_building(builder, storeys);
    if (builder->out_of_memory)
        return;
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    cairn_structure structure;
    uint32_t count;
    builder->out_of_memory = cairn_world_create(&def, &world) != CAIRN_OK ||
                             scene_add_to_world(&builder->scene, world, 0, NULL) != CAIRN_OK ||
                             cairn_world_get_structures(world, &structure, 1, &count) != CAIRN_OK;
    if (builder->out_of_memory) {
        cairn_world_destroy(world);
        return;
    }
    weld(builder, world, structure);
    cairn_world_destroy(world);
    free(builder->scene.shapes[--builder->scene.shape_count].parts); // the compound, which came last
    builder->scene.structure = (SceneStructure){0};
}
