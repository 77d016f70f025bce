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
    char **ignored; // names of extensions
    uint32_t body_count, joint_count, shape_count, node_count, ignored_count;
    uint32_t animated_nodes, missing_images, mesh_colliders, skipped_meshes;
    char *names;          // each ends in a zero
    size_t *name_offsets; // by node
    Document source;      // all zeros without `keep_source`
};

// One family of physics extensions, Khronos's or OMI's, with its lists in the root. They have one model and mostly the
// same keys, so one reader serves both, and asks `omi` where they differ.
typedef struct Family {
    bool omi;
    const json_t *shapes, *materials, *filters, *joint_kinds;
    struct KnownFilter *known_filters;
} Family;

// What the index of a geometry counts.
typedef enum Source {
    SOURCE_SHAPE,
    SOURCE_MESH,
    SOURCE_NODE, // with its descendants
    SOURCE_NODE_ALONE,
    SOURCE_OMI_SHAPE
} Source;

// Colliders with equal keys share one shape. Compared and hashed as bytes, so it has no padding.
typedef struct GeometryKey {
    uint32_t source, index, convex;
    float stretch[9];
} GeometryKey;

typedef struct Geometry {
    GeometryKey key;
    const json_t *json, *node; // its first use, for messages
    cairn_shape shape;         // null for a level's mesh that has no area
} Geometry;

// A collider or a trigger.
typedef struct Piece {
    uint32_t node, geometry;
    uint32_t next; // of the same body, or NONE
    bool trigger;
    bool upended; // its shape has a top and a bottom, which the half turn in its scale exchanges
    cairn_material material;
    cairn_filter filter;
} Piece;

// What the physics extension makes of a node. NONE stands for no node.
typedef struct Role {
    const json_t *motion, *collider, *trigger, *joint; // null outside the scene
    Family *family, *joint_family;
    bool mesh_collides;   // it has a mesh, in a file with no physics
    uint32_t mover;       // the closest node at or above it that has a motion, or that groups static colliders
    uint32_t anchor;      // what a joint's frame here is fixed to: `mover`, or else the closest static collider
    uint32_t area;        // the closest trigger at or above it that groups all those below
    uint32_t volume;      // the node whose compound trigger its own is a part of
    uint32_t first_piece; // of the body that this node is
    cairn_body body;
} Role;

typedef struct Load {
    Document *document;
    Reader *reader;
    cairn_world *world;
    cairn_gltf *result;
    Family khr, omi;
    bool meshes_collide; // the file has no physics
    Role *roles;         // by node
    Piece *pieces;
    Geometry *geometries;
    uint32_t piece_count, geometry_count;
    uint32_t *geometry_table; // open addressing; a geometry's index plus one
    uint32_t table_mask;
    uint64_t new_categories; // the filter bits that this load has named
} Load;

static inline Matrix gltf_key_stretch(const GeometryKey *key)
{
    const float *s = key->stretch;
    return (Matrix){{s[0], s[1], s[2]}, {s[3], s[4], s[5]}, {s[6], s[7], s[8]}};
}

// Null for a geometry that is made of meshes.
static inline const json_t *gltf_implicit_shape(const Load *load, const GeometryKey *key)
{
    if (key->source != SOURCE_SHAPE && key->source != SOURCE_OMI_SHAPE)
        return NULL;
    return json_array_get(key->source == SOURCE_SHAPE ? load->khr.shapes : load->omi.shapes, key->index);
}

static inline bool gltf_has_physics(const Role *role)
{
    return role->motion || role->collider || role->trigger || role->joint;
}

// OMI writes -1 for no index.
static inline bool gltf_has_index(const Family *family, const json_t *parent, const char *key)
{
    const json_t *value = gltf_member(parent, key);
    return value && !(family->omi && json_real_value(value) == -1);
}

// Whether the node's collider or trigger has no shape of its own, and only gathers those of its descendants.
static inline bool gltf_is_group(const Role *role, const json_t *piece)
{
    if (role->family->omi)
        return piece && !gltf_has_index(role->family, piece, "shape");
    return piece == role->trigger && gltf_member(piece, "nodes");
}

// revisions.c and animations.c
bool gltf_check_revisions(Load *load);
bool gltf_count_animated(Load *load);

// roles.c
bool gltf_assign_roles(Load *load);

// pieces.c
bool gltf_plan_pieces(Load *load);

// surfaces.c
cairn_material gltf_read_material(Load *load, const Family *family, const json_t *collider);
cairn_filter gltf_read_filter(Load *load, Family *family, const json_t *collider);

// implicit_shapes.c and shapes.c
const json_t *gltf_shape_sizes(Reader *reader, const json_t *shape);
bool gltf_has_top_and_bottom(Reader *reader, const json_t *shape);
bool gltf_create_implicit_shape(Load *load, Geometry *geometry);
bool gltf_create_shapes(Load *load);

// bodies.c and joints.c
bool gltf_create_bodies(Load *load);
bool gltf_create_joints(Load *load);
