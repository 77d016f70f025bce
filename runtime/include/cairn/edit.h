/* Edits in place, to the height field or the compound of one body. The body's shape stays as it is, for all others that
 * have it: the first edit gives the body a private copy, and later ones cost only what they change. Only what is near
 * an edit wakes, and only contacts that really begin or end send events. Checkpoints, saves and recordings hold the
 * edits. cairn_body_set_shape() drops them. base.h has the rules on threads. */
#ifndef CAIRN_EDIT_H
#define CAIRN_EDIT_H

#include <cairn/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Samples or cells of a height field, from (x, z) on. An array for it has `count_z` rows of `count_x` values. */
typedef struct cairn_region {
    uint32_t x, z;
    uint32_t count_x, count_z;
} cairn_region;

/* Heights are in m, in the body's axes: the definition's scale does not apply. Ground that rises moves the dynamic
 * bodies on it straight up, with what lies on them or is joined to them, and gives them no speed. */
CAIRN_API cairn_status cairn_body_set_heights(cairn_world *world, cairn_body body, cairn_region samples,
                                              const float *heights);
CAIRN_API cairn_status cairn_body_get_heights(const cairn_world *world, cairn_body body, cairn_region samples,
                                              float *heights);

/* Each cell is CAIRN_HOLE, or an index into the materials that the field was made with (0 if it has none). */
CAIRN_API cairn_status cairn_body_set_cells(cairn_world *world, cairn_body body, cairn_region cells,
                                            const uint16_t *materials);
CAIRN_API cairn_status cairn_body_get_cells(const cairn_world *world, cairn_body body, cairn_region cells,
                                            uint16_t *materials);

/* A part's id is the `part` of hits, contacts and queries, and never changes. The shape's own parts have their indices.
 * An added part gets a higher id, perhaps that of an added one that was removed. One that is a compound adds each of
 * its parts, with ids in a row. `id` may be null. No edit of parts changes the body's mass. */
CAIRN_API cairn_status cairn_body_add_part(cairn_world *world, cairn_body body, const cairn_part *part, uint32_t *id);

/* A body may lose all its parts. */
CAIRN_API cairn_status cairn_body_remove_part(cairn_world *world, cairn_body body, uint32_t id);

/* Puts it there at once, in the body's axes. */
CAIRN_API cairn_status cairn_body_move_part(cairn_world *world, cairn_body body, uint32_t id, cairn_vec3 position,
                                            cairn_quat rotation);

/* A part that is disabled keeps its id, but touches nothing, weighs nothing and is found by no query. */
CAIRN_API cairn_status cairn_body_enable_part(cairn_world *world, cairn_body body, uint32_t id, bool enabled);

/* A part as a body has it now. */
typedef struct cairn_part_info {
    cairn_shape shape;
    cairn_vec3 position;
    cairn_quat rotation;
    cairn_material material; /* its own, or else the body's */
    cairn_filter filter;     /* likewise */
    uint64_t user_data;
    float density; /* 0 if it has none of its own */
    bool sensor, enabled;
} cairn_part_info;

/* Reads one part of a body with a compound, edited or not. */
CAIRN_API cairn_status cairn_body_get_part(const cairn_world *world, cairn_body body, uint32_t id,
                                           cairn_part_info *info);

/* Lists the ids of all its parts, enabled or not, from the lowest up. */
CAIRN_API cairn_status cairn_body_get_parts(const cairn_world *world, cairn_body body, uint32_t *ids, uint32_t capacity,
                                            uint32_t *count);

/* As cairn_shape_get_triangles(), for the body's shape with its edits. */
CAIRN_API cairn_status cairn_body_get_triangles(const cairn_world *world, cairn_body body, cairn_vec3 *corners,
                                                uint32_t capacity, uint32_t *count);

/* Gives any body the mass, centre and inertia of its present shape, at this density (kg/m^3, 1e-6 to 1e12) but for
 * parts that have their own. Each point of it keeps its velocity. It takes time in proportion to the parts. */
CAIRN_API cairn_status cairn_body_set_mass_from_shape(cairn_world *world, cairn_body body, float density);

#ifdef __cplusplus
}
#endif
#endif
