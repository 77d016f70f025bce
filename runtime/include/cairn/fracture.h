/* Making the chunks and bonds of a structure: by cutting a shape into pieces, or by finding where chunks touch. Both
 * give the same bits on every platform. Their memory comes from the world's allocator, outside its budget. base.h has
 * the rules on threads. */
#ifndef CAIRN_FRACTURE_H
#define CAIRN_FRACTURE_H

#include <cairn/structure.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How to cut a shape into Voronoi cells. Each site gets the part of the shape that is nearer to it than to any other.
 */
typedef struct cairn_fracture_def {
    cairn_shape shape;   /* a box or a hull */
    uint32_t site_count; /* 1 to 1,048,576 */
    uint64_t seed;       /* scatters the sites through the shape */
    /* 0 to 16; default 1. So many times, each scattered site moves to the middle of its cell. That makes the chunks
     * more alike in size, and each time costs about a third of the whole. */
    uint32_t relaxations;
    const cairn_vec3 *sites; /* optional, in the shape's axes and in place of scattered ones; they may lie outside it */
    cairn_vec3 grain; /* 0.01 to 100; default 1. Chunks are this much longer along each axis, as splinters are. */
} cairn_fracture_def;

/* Chunks of much the same size, from scattered sites. */
CAIRN_API cairn_fracture_def cairn_fracture_defaults(cairn_shape shape, uint32_t site_count, uint64_t seed);

/* A shape that has been cut. */
typedef struct cairn_fracture cairn_fracture;

/* Cuts the shape, and makes a hull in the world for each chunk. A site whose cell would be empty, or too thin for a
 * hull, gets no chunk and leaves its part to its neighbours. If no chunk is left, it fails with CAIRN_ERROR_DEGENERATE.
 */
CAIRN_API cairn_status cairn_fracture_create(cairn_world *world, const cairn_fracture_def *def,
                                             cairn_fracture **fracture);

/* Frees its arrays, and leaves the hulls in the world. Null is allowed, and so is a world that was destroyed first. */
CAIRN_API void cairn_fracture_destroy(cairn_fracture *fracture);

/* A convex polygon of a chunk's hull, to draw. */
typedef struct cairn_fracture_face {
    uint32_t chunk;
    uint32_t neighbor; /* the chunk beyond a face that the cut has made; CAIRN_NONE on the shape's own surface */
    cairn_vec3 normal; /* unit, out of the chunk */
    uint32_t first_corner, corner_count; /* in cairn_fracture_contents.corners, anticlockwise from outside */
} cairn_fracture_face;

/* The arrays last as long as the fracture. A compound of the chunks, with the bonds, makes a structure. */
typedef struct cairn_fracture_contents {
    const cairn_part *chunks;         /* unturned, each with its origin at its centroid */
    const uint32_t *sites;            /* the index of each chunk's */
    const cairn_bond *bonds;          /* of material 0, one for each face that two chunks share */
    const cairn_fracture_face *faces; /* chunk after chunk */
    const cairn_vec3 *corners;        /* in their chunk's axes; add its position for the shape's, as to map a texture */
    uint32_t chunk_count, bond_count, face_count, corner_count;
} cairn_fracture_contents;

/* All zeros for null. */
CAIRN_API cairn_fracture_contents cairn_fracture_get_contents(const cairn_fracture *fracture);

/* What to find bonds among. Two flat faces touch where they look at each other, within 5 degrees, across no more than
 * `gap`. A curved surface touches with all of itself that is within `gap`. An edge or a corner makes no bond. */
typedef struct cairn_bond_search {
    const cairn_part *chunks; /* convex. Here and in `supports`, only the shape, position and rotation are read. */
    uint32_t chunk_count;     /* up to 1,048,576 */
    /* Optional: the ground, or whatever else holds the structure up, in its axes. They may be shapes of any kind.
     * A chunk is anchored where it touches one, or enters it. */
    const cairn_part *supports;
    uint32_t support_count;
    float gap; /* m, 0 to 1000; default 0.001. Raise it to the thickness of mortar. */
} cairn_bond_search;

/* Points at the array, and has no supports. */
CAIRN_API cairn_bond_search cairn_bond_search_defaults(const cairn_part *chunks, uint32_t chunk_count);

/* Lists one bond of material 0 for each pair of chunks that touch, by `a` and then `b`, and after those the anchors.
 * Asking for the count takes as long as the list does; room for eight bonds to a chunk is nearly always enough. With
 * too little, it still writes those that fit. */
CAIRN_API cairn_status cairn_bonds_find(cairn_world *world, const cairn_bond_search *search, cairn_bond *bonds,
                                        uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
