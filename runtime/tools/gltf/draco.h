// What the loader needs of Draco, whose own interface is C++. Only a build with CAIRN_WITH_DRACO has these functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

enum { DRACO_CAUSE_SIZE = 128 };

// Null on failure, with the reason in `cause`.
DracoMesh *gltf_draco_decode(const uint8_t *bytes, size_t size, char cause[DRACO_CAUSE_SIZE]);
void gltf_draco_free(DracoMesh *mesh);

uint32_t gltf_draco_vertex_count(const DracoMesh *mesh);
uint32_t gltf_draco_triangle_count(const DracoMesh *mesh);

// Writes three for each triangle.
void gltf_draco_indices(const DracoMesh *mesh, double *indices);

// Writes `width` numbers for each vertex. False if the mesh has no attribute of that id and width.
bool gltf_draco_attribute(DracoMesh *mesh, uint32_t id, uint32_t width, bool normalized, double *values);

#ifdef __cplusplus
}
#endif
