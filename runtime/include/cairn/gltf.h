/* Loading glTF 2.0 files, with the physics of KHR_physics_rigid_bodies or OMI_physics_body or as plain levels, and
 * baking motion into a glTF animation. This is a library of its own, cairn::gltf, which needs Jansson and takes its
 * working memory from malloc(). Every `error` may be null.
 * Each object may be used by one thread at a time; base.h has the rules on threads for the world that a call takes or
 * follows. Failures are told in `error`, not by cairn_world_error(). */
#ifndef CAIRN_GLTF_H
#define CAIRN_GLTF_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why a call failed. */
typedef struct cairn_gltf_error {
    /* One line of printable UTF-8: the place, as a JSON pointer such as /nodes/12/rotation where there is one, the name
     * of the node that it concerns, and then the cause. */
    char message[512];
} cairn_gltf_error;

/* A file past one of these is refused with CAIRN_ERROR_OUT_OF_RANGE, before the work that it would take. */
typedef struct cairn_gltf_limits {
    uint64_t file_bytes;  /* the file, the buffers that are read and what meshopt unpacks, together. Default 2 GiB. */
    uint64_t json_bytes;  /* default 512 MiB */
    uint64_t json_values; /* default 32 million */
    uint32_t json_depth;  /* default 128 */
    uint32_t nodes;       /* default 2 million */
    uint32_t node_depth;  /* default 10,000 */
    /* Vertices and triangles of colliders, counted again for each different scale. Default 50 million. */
    uint64_t mesh_elements;
} cairn_gltf_limits;

/* How to load. */
typedef struct cairn_gltf_def {
    cairn_gltf_limits limits;
    float density;              /* kg/m^3 of a body that states no mass, 1e-6 to 1e12. Default 1000. */
    uint32_t max_hull_vertices; /* 4 to 255: a mesh's convex hull is simplified to this many. Default 128. */
    bool allow_outside_files;   /* follow absolute paths, and paths and links that leave the scene's folder */
    bool keep_source;           /* keep the document, its buffers and its images, which baking needs */

    /* Optional: takes the place of the file system for every URI but a data URI, remote ones included. `uri` is as the
     * file has it. The bytes must last until the next call or the end of the load. Returns false to refuse. */
    bool (*fetch)(void *context, const char *uri, const void **bytes, size_t *size);
    void *fetch_context;

    /* A file with no physics is not refused: each node that has a mesh becomes a static body with its triangles. */
    bool mesh_colliders;
} cairn_gltf_def;

/* Reads nothing outside the scene's folder, and keeps no source. */
CAIRN_API cairn_gltf_def cairn_gltf_defaults(void);

/* What a load created. */
typedef struct cairn_gltf cairn_gltf;

/* Adds the file's default scene to the world: all of it, or nothing. The content tells .gltf from .glb. A body has the
 * pose of its node, and bodies and joints have their node's index as user data. `def` may be null for the defaults, and
 * `gltf` may be null. Paths are UTF-8, on Windows too. */
CAIRN_API cairn_status cairn_gltf_load(cairn_world *world, const char *path, const cairn_gltf_def *def,
                                       cairn_gltf **gltf, cairn_gltf_error *error);

/* The same from memory. Other files are looked for in `folder`; if that is null, none is opened. */
CAIRN_API cairn_status cairn_gltf_load_memory(cairn_world *world, const void *bytes, size_t size, const char *folder,
                                              const cairn_gltf_def *def, cairn_gltf **gltf, cairn_gltf_error *error);

/* Frees the record, and leaves the world alone. Null is allowed. */
CAIRN_API void cairn_gltf_destroy(cairn_gltf *gltf);

/* A body, and the nodes that it was made from. */
typedef struct cairn_gltf_body {
    cairn_body body;
    uint32_t node;
    uint32_t part_count;        /* its colliders and triggers */
    const uint32_t *part_nodes; /* the node of each; if its shape is a compound, by part */
} cairn_gltf_body;

/* A joint, and the node that it was made from. */
typedef struct cairn_gltf_joint {
    cairn_joint joint;
    uint32_t node; /* a node that limits one axis twice has several joints */
} cairn_gltf_joint;

/* The arrays last as long as the record. */
typedef struct cairn_gltf_contents {
    const cairn_gltf_body *bodies;  /* by ascending node */
    const cairn_gltf_joint *joints; /* likewise */
    const cairn_shape *shapes;      /* a compound comes after its parts */
    uint32_t body_count, joint_count, shape_count, node_count;
    uint32_t animated_nodes; /* physics nodes that the file animates; playing that is up to the caller */
    uint32_t missing_images; /* with `keep_source`: images that could not be read, and that a bake goes without */
    uint32_t mesh_colliders; /* if the file has no physics: the static bodies that were made from its meshes */
    uint32_t skipped_meshes; /* and the nodes that were left out, because their meshes have no triangle with an area */
    const char *const *ignored_extensions; /* physics extensions of the file that had no effect */
    uint32_t ignored_extension_count;
} cairn_gltf_contents;

/* All zeros for null. */
CAIRN_API cairn_gltf_contents cairn_gltf_get_contents(const cairn_gltf *gltf);

/* The name of a node, or "". It lasts as long as the record. */
CAIRN_API const char *cairn_gltf_get_node_name(const cairn_gltf *gltf, uint32_t node);

/* Recorded motion. */
typedef struct cairn_gltf_bake cairn_gltf_bake;

/* Follows the bodies of `source`, which was loaded into `world` with `keep_source`; or, if that is null, all bodies
 * that the world has now, with plain meshes. A structure is followed chunk by chunk, so it may break. The world must
 * outlast the bake. */
CAIRN_API cairn_status cairn_gltf_bake_create(const cairn_world *world, const cairn_gltf *source,
                                              cairn_gltf_bake **bake, cairn_gltf_error *error);

/* Also follows these bodies, such as ones that were made after the load, with plain meshes. Only before the first
 * frame. */
CAIRN_API cairn_status cairn_gltf_bake_add_bodies(cairn_gltf_bake *bake, const cairn_body *bodies, uint32_t count,
                                                  cairn_gltf_error *error);

/* Records the present poses as the key frame for `time`: seconds from 0, and later than the last. A body that has been
 * destroyed stays where it was. */
CAIRN_API cairn_status cairn_gltf_bake_add_frame(cairn_gltf_bake *bake, float time, cairn_gltf_error *error);

/* Writes a self-contained .glb file, in pieces. `write` returns false to fail with CAIRN_ERROR_SYSTEM. */
CAIRN_API cairn_status cairn_gltf_bake_write(const cairn_gltf_bake *bake,
                                             bool (*write)(void *context, const void *bytes, size_t size),
                                             void *context, cairn_gltf_error *error);

/* Frees the bake. Null is allowed. */
CAIRN_API void cairn_gltf_bake_destroy(cairn_gltf_bake *bake);

#ifdef __cplusplus
}
#endif
#endif
