// One load: the physics of a document on its way into a world. It first plans, which checks the colliders and the
// limits, and then creates shapes, bodies and joints, noting each so that a failure can take them out again.
#pragma once

#include "runtime/tools/gltf/document.h"

#include <cairn/cairn.h>

struct cairn_gltf {
    cairn_gltf_body *bodies;
    cairn_gltf_joint *joints;
    cairn_shape *shapes;
    uint32_t *part_nodes;
    uint32_t body_count, joint_count, shape_count, node_count, animated_nodes, missing_images;
    char *names;          // each ends in a zero
    size_t *name_offsets; // by node
    Document source;      // all zeros without `keep_source`
};

typedef enum Source { SOURCE_SHAPE, SOURCE_MESH, SOURCE_NODE } Source;

// Colliders with equal keys share one shape. Compared and hashed as bytes, so it has no padding.
typedef struct GeometryKey {
    uint32_t source, index, convex;
    float stretch[9];
} GeometryKey;

typedef struct Geometry {
    GeometryKey key;
    const json_t *json; // its first use, for messages
    cairn_shape shape;
} Geometry;

// A collider or a trigger.
typedef struct Piece {
    uint32_t node, geometry;
    uint32_t next; // of the same body, or NONE
    bool trigger;
    cairn_material material;
    cairn_filter filter;
} Piece;

// What the physics extension makes of a node. NONE stands for no node.
typedef struct Role {
    const json_t *motion, *collider, *trigger, *joint; // null outside the scene
    uint32_t mover;                                    // the closest node at or above it that has a motion
    uint32_t anchor;      // what a joint's frame here is fixed to: `mover`, or else the closest static collider
    uint32_t volume;      // the node whose compound trigger its own is a part of
    uint32_t first_piece; // of the body that this node is
    cairn_body body;
} Role;

typedef struct Load {
    Document *document;
    Reader *reader;
    cairn_world *world;
    cairn_gltf *result;
    const json_t *implicit_shapes, *materials, *filters, *joint_kinds; // the root's lists
    Role *roles;                                                       // by node
    Piece *pieces;
    Geometry *geometries;
    uint32_t piece_count, geometry_count;
    uint32_t *geometry_table; // open addressing; a geometry's index plus one
    uint32_t table_mask;
    struct KnownFilter *known_filters;
    json_t *system_bits; // collision system name to bit
} Load;

static inline Matrix gltf_key_stretch(const GeometryKey *key)
{
    const float *s = key->stretch;
    return (Matrix){{s[0], s[1], s[2]}, {s[3], s[4], s[5]}, {s[6], s[7], s[8]}};
}

// roles.c
bool gltf_assign_roles(Load *load);

// pieces.c
bool gltf_plan_pieces(Load *load);

// surfaces.c
cairn_material gltf_read_material(Load *load, const json_t *collider);
cairn_filter gltf_read_filter(Load *load, const json_t *collider);

// implicit_shapes.c and shapes.c
bool gltf_create_implicit_shape(Load *load, Geometry *geometry);
bool gltf_create_shapes(Load *load);

// bodies.c and joints.c
bool gltf_create_bodies(Load *load);
bool gltf_create_joints(Load *load);
