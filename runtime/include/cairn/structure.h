/* Bonds, which hold the convex chunks of a structure together. */
#ifndef CAIRN_STRUCTURE_H
#define CAIRN_STRUCTURE_H

#include <cairn/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A face that joins two chunks, in the structure's axes. It bends and twists like a rectangle of its area. */
typedef struct cairn_bond {
    uint32_t a, b;       /* indices of chunks. With a `b` of CAIRN_NONE, it anchors `a` to the world. */
    cairn_vec3 position; /* the face's centroid */
    cairn_vec3 normal;   /* from a to b; any length but 0 */
    float area;          /* m^2, 1e-10 to 1e12 */
    uint32_t material;   /* the index of what it is made of */
    /* One side of the rectangle, with its length in m. With zeros, it has the proportions of the chunks. */
    cairn_vec3 side;
} cairn_bond;

#ifdef __cplusplus
}
#endif
#endif
