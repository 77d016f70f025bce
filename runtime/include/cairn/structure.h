/* Breakable structures: convex chunks held together by bonds, which bear load and break. Each connected piece is one
 * ordinary body, static while a bond anchors it to the world. base.h has the rules on threads. */
#ifndef CAIRN_STRUCTURE_H
#define CAIRN_STRUCTURE_H

#include <cairn/asset.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle, like those of base.h. */
typedef struct cairn_structure {
    uint32_t index, stamp;
} cairn_structure;

/* What a bond is made of. All are in Pa, from 1e-3 to 1e18. */
typedef struct cairn_bond_material {
    float tension, compression, shear; /* the stresses at which it breaks; defaults 3e6, 3e7 and 4e6 */
    float stiffness; /* Young's modulus; default 3e10. Nothing bends: it decides how bonds share a load. */
} cairn_bond_material;

/* Concrete. */
CAIRN_API cairn_bond_material cairn_bond_material_defaults(void);

/* A face that joins two chunks, in the structure's axes. It bends and twists like a rectangle of its area. */
typedef struct cairn_bond {
    uint32_t a, b;       /* indices of chunks. With a `b` of CAIRN_NONE, it anchors `a` to the world. */
    cairn_vec3 position; /* the face's centroid */
    cairn_vec3 normal;   /* from a to b; any length but 0 */
    float area;          /* m^2, 1e-10 to 1e12 */
    uint32_t material;   /* an index into cairn_structure_def.materials */
    /* One side of the rectangle, with its length in m. With zeros, it has the proportions of the chunks. */
    cairn_vec3 side;
} cairn_bond;

/* What a structure is created with. The arrays are copied, and chunks and bonds keep their indices for good. */
typedef struct cairn_structure_def {
    cairn_shape shape; /* a compound of convex, solid parts, which are the chunks; structures may share it */
    float density;     /* kg/m^3 of the parts that have none of their own, 1e-6 to 1e12; default 2400 */
    const cairn_bond *bonds;
    uint32_t bond_count;
    const cairn_bond_material *materials; /* optional; without them, material 0 is concrete */
    uint32_t material_count;
    cairn_position position;
    cairn_quat rotation;
    /* s, 1e-5 to 1; default 0.005. A blow's force is its impulse over this time, so less makes it more brittle. */
    float impact_time;
    /* For the bodies of its pieces, as in cairn_body_def. A new piece takes them from the one that it leaves. */
    cairn_material material;
    cairn_filter filter;
    uint32_t flags;
    uint64_t user_data;
} cairn_structure_def;

/* Points at the array, which must last until the structure is made. */
CAIRN_API cairn_structure_def cairn_structure_defaults(cairn_shape shape, const cairn_bond *bonds, uint32_t bond_count);

/* Adds a structure at rest, as one body. What is not connected parts in the first step. `structure` may be null. */
CAIRN_API cairn_status cairn_structure_create(cairn_world *world, const cairn_structure_def *def,
                                              cairn_structure *structure);

/* Writes a definition's chunks, bonds, materials, density and impact time as a cooked structure, which saves cutting
 * and finding bonds in the game. It lasts like a cooked shape, and the buffer follows the same rules (asset.h). */
CAIRN_API cairn_status cairn_structure_cook(cairn_world *world, const cairn_structure_def *def, void *buffer,
                                            size_t capacity, size_t *size);

/* Reads one, on any thread, from any bytes that are aligned to 4. `asset` gets the compound of its chunks: set
 * `def->shape` from it with cairn_shape_from_asset(). What was not cooked has its default. The arrays of `def` point
 * into `data`, which must last until the structure is made. */
CAIRN_API cairn_status cairn_structure_def_load(cairn_builder *builder, const void *data, size_t size,
                                                cairn_structure_def *def, cairn_asset **asset);

/* Destroys the bodies of all its pieces too. To clear away one piece, destroy its body. */
CAIRN_API cairn_status cairn_structure_destroy(cairn_world *world, cairn_structure structure);

/* Lists the structures by index. */
CAIRN_API cairn_status cairn_world_get_structures(const cairn_world *world, cairn_structure *structures,
                                                  uint32_t capacity, uint32_t *count);

/* Takes `damage`, 0 or more, off the health of each of these bonds. Health starts at 1 and scales a bond's strengths;
 * at 0 the bond breaks. What comes loose is a body when the call returns. */
CAIRN_API cairn_status cairn_structure_damage_bonds(cairn_world *world, cairn_structure structure,
                                                    const uint32_t *bonds, uint32_t count, float damage);

/* The same for the bonds of all structures whose centroids lie within `radius` m of a point. The damage falls evenly
 * from `damage` at the centre to `edge_damage` at the radius. It pushes nothing: follow it with an explosion for that.
 */
CAIRN_API cairn_status cairn_world_damage(cairn_world *world, cairn_position center, float radius, float damage,
                                          float edge_damage);

/* A structure as a whole. */
typedef struct cairn_structure_info {
    cairn_shape shape;
    uint32_t chunk_count, bond_count;
    uint32_t broken_bonds; /* with those of pieces that were destroyed */
    uint32_t piece_count;
    bool settled; /* the stresses of all its pieces answer to their present loads */
    uint64_t user_data;
} cairn_structure_info;

/* Reads it. */
CAIRN_API cairn_status cairn_structure_get_info(const cairn_world *world, cairn_structure structure,
                                                cairn_structure_info *info);

/* Where a chunk is now. */
typedef struct cairn_chunk_state {
    cairn_body body; /* of its piece; null once that was destroyed */
    cairn_shape shape;
    cairn_pose pose; /* of its shape, in the world */
    /* The same in the body's axes. They change only with an event for its piece. */
    cairn_vec3 local_position;
    cairn_quat local_rotation;
    float load; /* the largest cairn_bond_state.load of its bonds */
} cairn_chunk_state;

/* Reads `count` chunks, from the index `first` on. */
CAIRN_API cairn_status cairn_structure_get_chunks(const cairn_world *world, cairn_structure structure, uint32_t first,
                                                  uint32_t count, cairn_chunk_state *chunks);

/* What a bond bears, as of the last stress solve of its piece. A broken one bears nothing. */
typedef struct cairn_bond_state {
    uint32_t a, b;
    cairn_position position;           /* in the world, on chunk `a` */
    cairn_vec3 normal;                 /* in world axes */
    cairn_vec3 force, torque;          /* N and N m on `a`, in world axes, about `position` */
    float tension, compression, shear; /* Pa: the most of each anywhere on the face */
    float load;                        /* the largest of those as a share of its strength; it breaks above 1 */
    float health;                      /* 0 once it is broken */
} cairn_bond_state;

/* Reads `count` bonds, from the index `first` on. */
CAIRN_API cairn_status cairn_structure_get_bonds(const cairn_world *world, cairn_structure structure, uint32_t first,
                                                 uint32_t count, cairn_bond_state *bonds);

/* Lists the bodies of its pieces. */
CAIRN_API cairn_status cairn_structure_get_pieces(const cairn_world *world, cairn_structure structure,
                                                  cairn_body *bodies, uint32_t capacity, uint32_t *count);

/* The structure that a body is a piece of, which is null for any other body. */
CAIRN_API cairn_status cairn_body_get_structure(const cairn_world *world, cairn_body body, cairn_structure *structure);

/* Lists the chunks of a piece. A piece of several has the structure's axes, and the `part` that a query or a contact
 * names is the chunk's index. A piece of one is a plain body, with that chunk's shape and axes. */
CAIRN_API cairn_status cairn_body_get_chunks(const cairn_world *world, cairn_body body, uint32_t *chunks,
                                             uint32_t capacity, uint32_t *count);

/* A bond has broken. */
typedef struct cairn_bond_event {
    cairn_structure structure;
    uint32_t bond;
    float load;              /* that broke it; 0 if damage did */
    cairn_position position; /* where it was then */
} cairn_bond_event;

/* Chunks have come loose from `parent`, and are now `body`. The two are the same where what was left of a piece has
 * lost its last anchor, or is a single chunk. */
typedef struct cairn_piece_event {
    cairn_structure structure;
    cairn_body body, parent;
    uint32_t first_chunk, chunk_count; /* in cairn_structure_events.chunks */
} cairn_piece_event;

/* Three arrays, which are the world's. */
typedef struct cairn_structure_events {
    const cairn_bond_event *bonds;
    uint32_t bond_count;
    const cairn_piece_event *pieces;
    uint32_t piece_count;
    const uint32_t *chunks;
    uint32_t chunk_count;
} cairn_structure_events;

/* What broke in the last step, led by what calls before it broke. Bonds break as a step ends, and their pieces part as
 * the next begins. The rules of cairn_world_get_events() hold. */
CAIRN_API cairn_status cairn_world_get_structure_events(const cairn_world *world, cairn_structure_events *events);

#ifdef __cplusplus
}
#endif
#endif
