/* Shapes, materials and collision filters. A shape is immutable, belongs to one world, and serves any number of its
 * bodies; asset.h makes them apart from worlds. Lengths are in m: radii and half extents run from 5e-5 to 1e6, and
 * points lie within 1e6 of the shape's origin. Round shapes stand along Y, centred on their origin. base.h has the
 * rules on threads. */
#ifndef CAIRN_SHAPE_H
#define CAIRN_SHAPE_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How two surfaces' values become one. Where they disagree, the mode earlier in this list wins, as in glTF. */
typedef enum cairn_combine {
    CAIRN_COMBINE_AVERAGE,
    CAIRN_COMBINE_MINIMUM,
    CAIRN_COMBINE_MAXIMUM,
    CAIRN_COMBINE_MULTIPLY,
    CAIRN_COMBINE_DEFAULT /* yields to any other mode; two of these average */
} cairn_combine;

/* How a surface grips and bounces. */
typedef struct cairn_material {
    float friction;              /* Coulomb coefficient while sliding, 0 to 1e6. Default 0.6. */
    float static_friction;       /* The same at rest. Default 0; a value below `friction` means `friction`. */
    float restitution;           /* 0 to 1: the share of the approach speed that comes back. Default 0. */
    float rolling_resistance;    /* m: resisting torque per newton of load. The larger of the two counts. Default 0. */
    cairn_vec3 surface_velocity; /* m/s in the body's axes, for conveyors */
    cairn_combine friction_combine, restitution_combine; /* default CAIRN_COMBINE_DEFAULT */
    uint32_t id;                                         /* the caller's own, given back by queries and hits */
} cairn_material;

/* Two things collide when each one's category shares a bit with the other's mask. An equal, non-zero group overrides
 * that: they always collide if it is positive, and never if it is negative. */
typedef struct cairn_filter {
    uint64_t category; /* default 1 */
    uint64_t mask;     /* default all ones */
    int32_t group;
} cairn_filter;

/* What a body has unless it is given another. */
CAIRN_API cairn_material cairn_material_defaults(void);
CAIRN_API cairn_filter cairn_filter_defaults(void);

/* A world can name the bits of categories and masks, so that all who load things into it agree on them: the glTF loader
 * names the bit that it gives to each collision system. A bit has one name, which is "" until it is given another.
 * Saved worlds hold the names, and a restore leaves them alone. The second call finds the bits that have a name. */
CAIRN_API cairn_status cairn_world_name_categories(cairn_world *world, uint64_t mask, const char *name);
CAIRN_API cairn_status cairn_world_get_categories(const cairn_world *world, const char *name, uint64_t *mask);

/* Each call that makes a shape sets `*shape`, which lasts until it or the world is destroyed. */
CAIRN_API cairn_status cairn_shape_sphere(cairn_world *world, float radius, cairn_shape *shape);
CAIRN_API cairn_status cairn_shape_box(cairn_world *world, cairn_vec3 half_extents, cairn_shape *shape);

/* The hull of two spheres at y = -half_height and y = half_height. One radius may be 0, and so may `half_height`. */
CAIRN_API cairn_status cairn_shape_capsule(cairn_world *world, float half_height, float bottom_radius, float top_radius,
                                           cairn_shape *shape);

/* The hull of two discs at y = -half_height and y = half_height. One radius may be 0, which gives a cone. */
CAIRN_API cairn_status cairn_shape_cylinder(cairn_world *world, float half_height, float bottom_radius,
                                            float top_radius, cairn_shape *shape);

/* Everything below y = 0, without bounds. Not for dynamic bodies. */
CAIRN_API cairn_status cairn_shape_plane(cairn_world *world, cairn_shape *shape);

/* The convex hull of some points. */
typedef struct cairn_hull_def {
    const cairn_vec3 *points; /* any cloud; copied */
    uint32_t point_count;
    uint32_t max_vertices; /* 4 to 255: the hull is simplified to this many. Default 64. */
    cairn_vec3 scale;      /* default 1; may be negative */
} cairn_hull_def;

/* Points at the array, which must last until the shape is made. */
CAIRN_API cairn_hull_def cairn_hull_defaults(const cairn_vec3 *points, uint32_t point_count);

/* Points that span no volume give CAIRN_ERROR_DEGENERATE. */
CAIRN_API cairn_status cairn_shape_hull(cairn_world *world, const cairn_hull_def *def, cairn_shape *shape);

/* Triangles, open or closed, for bodies of any type. Equal vertices are welded. All arrays are copied. */
typedef struct cairn_mesh_def {
    const cairn_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* three to a triangle, anticlockwise from the front */
    uint32_t triangle_count;
    const cairn_material *materials; /* optional; without them the body's material holds */
    uint32_t material_count;
    const uint16_t *triangle_materials; /* optional: one index into `materials` per triangle */
    cairn_vec3 scale;                   /* default 1; may be negative */
    bool one_sided;                     /* bodies pass through from behind */
} cairn_mesh_def;

/* Points at the arrays, which must last until the shape is made. */
CAIRN_API cairn_mesh_def cairn_mesh_defaults(const cairn_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                                             uint32_t triangle_count);

/* Triangles with no area are left out, and counted in cairn_shape_info.degenerate_triangles. */
CAIRN_API cairn_status cairn_shape_mesh(cairn_world *world, const cairn_mesh_def *def, cairn_shape *shape);

#define CAIRN_HOLE 0xFFFFU /* a cell of a height field that has no triangles */

/* Sample (i, k) stands at scale * (i, heights[k * count_x + i], k). Cell c = k * (count_x - 1) + i holds triangles 2c
 * and 2c + 1. Not for dynamic bodies. */
typedef struct cairn_height_field_def {
    const float *heights;
    uint32_t count_x, count_z;       /* 2 to 65,536 each */
    cairn_vec3 scale;                /* positive; default 1 */
    const cairn_material *materials; /* optional; without them the body's material holds */
    uint32_t material_count;
    const uint16_t *cell_materials; /* optional: per cell, CAIRN_HOLE or an index into `materials` (0 if none) */
} cairn_height_field_def;

/* Points at the array, which must last until the shape is made. */
CAIRN_API cairn_height_field_def cairn_height_field_defaults(const float *heights, uint32_t count_x, uint32_t count_z);

/* Copies all arrays. */
CAIRN_API cairn_status cairn_shape_height_field(cairn_world *world, const cairn_height_field_def *def,
                                                cairn_shape *shape);

/* A shape, placed in a compound's axes. */
typedef struct cairn_part {
    cairn_shape shape;
    cairn_vec3 position;
    cairn_quat rotation;
    const cairn_material *material; /* copied; null for the body's */
    const cairn_filter *filter;     /* copied; null for the body's */
    bool sensor;                    /* reports overlaps; has no mass and no contacts */
    float density;                  /* kg/m^3, 1e-6 to 1e12; the default, 0, takes the body's */
    uint64_t user_data;             /* the caller's own */
} cairn_part;

/* A part at the compound's origin. */
CAIRN_API cairn_part cairn_part_defaults(cairn_shape shape);

/* One shape from 1 to 1,048,576 parts, which keep their order. A part that is a compound stands for all of its own
 * parts, which are numbered in its place. They take from it the material, filter, density and user data that they do
 * not set. */
CAIRN_API cairn_status cairn_shape_compound(cairn_world *world, const cairn_part *parts, uint32_t part_count,
                                            cairn_shape *shape);

/* The source, stretched along its own axes by 1e-4 to 1e4 each; a negative scale mirrors it and keeps its front. A
 * hull, mesh or height field gives an instance, which shares its data, and a compound one of scaled parts. Other kinds
 * stay what they are, but a sphere, capsule or cylinder that would not be round becomes a hull. */
CAIRN_API cairn_status cairn_shape_scaled(cairn_world *world, cairn_shape source, cairn_vec3 scale, cairn_shape *shape);

/* Fails with CAIRN_ERROR_IN_USE while a body, a compound or an instance has the shape. Destroying the world frees all
 * shapes. */
CAIRN_API cairn_status cairn_shape_destroy(cairn_world *world, cairn_shape shape);

/* Which call made a shape. */
typedef enum cairn_shape_kind {
    CAIRN_SHAPE_SPHERE,
    CAIRN_SHAPE_CAPSULE,
    CAIRN_SHAPE_BOX,
    CAIRN_SHAPE_CYLINDER,
    CAIRN_SHAPE_HULL,
    CAIRN_SHAPE_PLANE,
    CAIRN_SHAPE_MESH,
    CAIRN_SHAPE_HEIGHT_FIELD,
    CAIRN_SHAPE_COMPOUND,
    CAIRN_SHAPE_INSTANCE /* see cairn_shape_scaled() */
} cairn_shape_kind;

/* "sphere", "height field" and so on; null for a value that is none of these. */
CAIRN_API const char *cairn_shape_kind_name(cairn_shape_kind kind);

/* Mass and how it is spread. A mass or a moment of 0 means infinite: nothing can push the body, or turn it about
 * that axis. */
typedef struct cairn_mass {
    float mass;              /* kg: 0, or 1e-9 to 1e15 */
    cairn_vec3 center;       /* m, in the body's axes */
    cairn_vec3 inertia;      /* kg m^2: the principal moments about `center` */
    cairn_quat inertia_axes; /* turns the principal axes into the body's; {0, 0, 0, 1} if they are the same */
} cairn_mass;

/* What can be read back of a shape. Fields that do not apply to its kind are 0. */
typedef struct cairn_shape_info {
    cairn_shape_kind kind;
    cairn_vec3 lower, upper;                      /* bounds in its own axes */
    float half_height, bottom_radius, top_radius; /* of a sphere, capsule or cylinder */
    cairn_mass unit_mass;                         /* at 1 kg/m^3, so its `mass` is the volume */
    uint32_t vertex_count, triangle_count;        /* of a hull, mesh or height field */
    uint32_t degenerate_triangles;
    uint32_t part_count;
    uint64_t hash; /* of its content, and never 0: equal shapes have the same in every world and on every platform */
} cairn_shape_info;

/* Reads it, in constant time. */
CAIRN_API cairn_status cairn_shape_get_info(const cairn_world *world, cairn_shape shape, cairn_shape_info *info);

/* A compound's part. Its pointers last as long as the compound. */
CAIRN_API cairn_status cairn_shape_get_part(const cairn_world *world, cairn_shape compound, uint32_t index,
                                            cairn_part *part);

/* Lists the surface as triangles to draw, three corners each, anticlockwise from outside; round shapes are approximated
 * and a plane is cut to a square. `capacity` and `count` are in corners. */
CAIRN_API cairn_status cairn_shape_get_triangles(const cairn_world *world, cairn_shape shape, cairn_vec3 *corners,
                                                 uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
