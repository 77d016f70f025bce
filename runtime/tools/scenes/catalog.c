// The list of scenes, and the reading of "NAME[:SIZE]".
#include "runtime/tools/scenes/builder.h"

#include <stdio.h>
#include <string.h>

// The largest sizes keep a scene on its ground, or to a few million bodies.
static const SceneKind kinds[] = {
    {"pyramid", 30, 200, "a square pyramid of cubes, SIZE layers high", lay_out_pyramid},
    {"wall", 100, 800, "a triangular wall, SIZE cubes at its base", lay_out_wall},
    {"village", 14, 200, "SIZE x SIZE separate walls of 55 cubes", lay_out_village},
    {"city", 16, 100, "SIZE x SIZE pyramids of 385 cubes", lay_out_city},
    {"wreck", 25, 200, "a pyramid of SIZE layers, hit by a 3,000 kg ball at 40 m/s", lay_out_wreck},
    {"spheres", 10000, 4000000, "SIZE spheres falling into a bin", lay_out_spheres},
    {"debris", 5000, 250000, "SIZE rocks, boxes, capsules and spheres falling into a mesh bowl", lay_out_debris},
    {"net", 100, 1500, "a net of SIZE x SIZE jointed spheres that swings down from one edge", lay_out_net},
    {"tower", 30, 100000, "one column of SIZE cubes, each off centre by up to 1 cm", lay_out_tower},
    {"anvil", 1000, 1000000000, "a cube of SIZE kg on a column of three 1 kg cubes", lay_out_anvil},
    {"chain", 100, 1000000000, "a ball of SIZE kg swinging on twenty 1 kg links", lay_out_chain},
    {"ragdolls", 500, 200000, "SIZE ragdolls of 11 bodies and 10 joints, falling into a heap", lay_out_ragdolls},
    {"shapes", 200, 20000, "SIZE bodies of every shape, falling onto a height field and a plane", lay_out_shapes},
    {"level", 600, 20000, "SIZE boxes, rocks, tables, capsules and drums tossed onto hills", lay_out_level},
    {"scrapyard", 100, 5000, "SIZE car-sized boxes and 6 m poles tossed onto hills", lay_out_scrapyard},
    {"timber", 36, 200, "SIZE trunks of 30 m and 15 parts, toppling onto hills", lay_out_timber},
    {"drums", 800, 100000, "SIZE cylinders poured into a bin", lay_out_drums},
    {"furniture", 400, 100000, "SIZE tables of five boxes poured into a bin", lay_out_furniture},
    {"barge", 24, 500, "SIZE x SIZE stacks of two boxes on one sliding slab", lay_out_barge},
    {"hail", 3000, 50000, "SIZE bodies bouncing at 200 m/s in a closed room; make them bullets", lay_out_hail},
    {"canal", 400, 20000, "SIZE props tossed into a channel of long, thin triangles", lay_out_canal},
    {"scree", 400, 20000, "SIZE rocks, slabs and logs tumbling down a rough height field", lay_out_scree},
    {"interior", 600, 100000, "SIZE chairs, crates, books and cans thrown about in rooms", lay_out_interior},
    {"machines", 1, 40, "SIZE sets of a gear train, a crane and a cart on a looping rail", lay_out_machines},
    {"building", 10, 24, "a breakable building of SIZE storeys: 3 have 1,200 chunks, 10 have 10,000", lay_out_building},
    {"demolition", 10, 24, "the same building, whose ground floor is blown at step 60", lay_out_demolition},
    {"welded", 10, 24, "the same building, as a body for each chunk and a joint for each bond", lay_out_welded},
    {0}};

const SceneKind *scene_kinds(void)
{
    return kinds;
}

const SceneKind *scene_find(const char *spec)
{
    const size_t length = strcspn(spec, ":");
    for (const SceneKind *kind = kinds; kind->name; kind++)
        if (strlen(kind->name) == length && memcmp(kind->name, spec, length) == 0)
            return kind;
    return NULL;
}

// Zero for anything but a whole number from 1 to `max`.
static uint32_t read_size(const char *text, uint32_t max)
{
    uint64_t size = 0;
    for (; *text >= '0' && *text <= '9' && size <= max; text++)
        size = 10 * size + (uint64_t)(*text - '0');
    return *text || size > max ? 0 : (uint32_t)size;
}

bool scene_build(const char *spec, Scene *scene, char error[SCENE_ERROR_SIZE])
{
    *scene = (Scene){0};
    const SceneKind *kind = scene_find(spec);
    if (!kind) {
        snprintf(error, SCENE_ERROR_SIZE, "there is no built-in scene of this name");
        return false;
    }
    const char *colon = strchr(spec, ':');
    const uint32_t size = colon ? read_size(colon + 1, kind->max_size) : kind->default_size;
    if (size == 0) {
        snprintf(error, SCENE_ERROR_SIZE, "the size must be a whole number from 1 to %u", (unsigned)kind->max_size);
        return false;
    }
    SceneBuilder builder = {.scene = {.low = {-INFINITY, -2, -INFINITY}, .high = {INFINITY, INFINITY, INFINITY}},
                            .seed = 0x9E3779B97F4A7C15U};
    kind->lay_out(&builder, size);
    *scene = builder.scene;
    if (builder.out_of_memory) {
        scene_free(scene);
        snprintf(error, SCENE_ERROR_SIZE, "out of memory");
    }
    return !builder.out_of_memory;
}
