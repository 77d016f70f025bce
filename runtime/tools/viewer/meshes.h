// Each shape's triangles on the GPU, made when the shape is first drawn.
#pragma once

#include <cairn/cairn.h>
#include <epoxy/gl.h>

typedef struct Vertex {
    cairn_vec3 position, normal;
    cairn_vec3 edges; // barycentric, but 1 throughout for an edge that is no crease
} Vertex;

typedef struct Mesh {
    uint32_t stamp; // of its shape; 0 while there is none
    GLuint buffer;
    GLsizei vertex_count;
    bool is_closed; // so its back faces are never seen
    bool is_round;  // so it needs a pattern to show that it turns
    bool is_ground; // wide; smaller scenery is tinted to stand out from it
    bool is_wall;   // a tall, thin box, which hides much
} Mesh;

typedef struct Meshes {
    Mesh *items; // by shape index
    uint32_t count;
} Meshes;

// The pointer lasts until the next call.
const Mesh *meshes_get(Meshes *meshes, const cairn_world *world, cairn_shape shape);
void meshes_clear(Meshes *meshes);
