// Draco's encoder, for a test in C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PlainMesh {
    const float *positions;
    const uint32_t *indices;
    uint32_t corner_count;
} PlainMesh;

// The stream's attributes: positions; then bones 0 and 1 for every vertex, and weights of 51 and 204, all as bytes.
enum { POSITION_ID, JOINTS_ID, WEIGHTS_ID };

// Returns the size, or 0 on failure.
size_t encode_with_draco(PlainMesh mesh, bool edgebreaker, uint8_t *bytes, size_t room);

#ifdef __cplusplus
}
#endif
