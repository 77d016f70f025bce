/* A picture of the world as three arrays that any renderer can draw: shapes to instance, lines and points. Drawing
 * allocates nothing and changes nothing. The exact colours and marks may differ between releases. base.h has the
 * rules on threads. */
#ifndef CAIRN_DEBUG_H
#define CAIRN_DEBUG_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bits of cairn_debug_def.layers. */
enum {
    CAIRN_DEBUG_SHAPES = 1 << 0,     /* a shape for each body, or for each part of a compound */
    CAIRN_DEBUG_OUTLINES = 1 << 1,   /* the same as lines, for a renderer that draws nothing else */
    CAIRN_DEBUG_BOUNDS = 1 << 2,     /* the boxes that the broadphase holds, but for those without end */
    CAIRN_DEBUG_CONTACTS = 1 << 3,   /* a point for each contact point, and a line along each patch's normal */
    CAIRN_DEBUG_VELOCITIES = 1 << 4, /* a line from the centre of mass of each moving body */
    CAIRN_DEBUG_JOINTS = 1 << 5,     /* both frames, the arms to them, and the gap between them */
    CAIRN_DEBUG_CENTERS = 1 << 6,    /* the centre of mass and the axes of each body that is not static */
    CAIRN_DEBUG_GRAPH = 1 << 7,      /* a line for each contact and joint, in its graph colour */
    CAIRN_DEBUG_BONDS = 1 << 8       /* lines from chunks to their intact bonds, and a point for each anchor, by load */
};

/* What the colour of a body says. Static bodies are always grey. */
typedef enum cairn_debug_coloring {
    CAIRN_DEBUG_BY_BODY,   /* nothing: it only tells neighbours apart */
    CAIRN_DEBUG_BY_SLEEP,  /* orange while awake, blue while asleep; kinematic bodies are green */
    CAIRN_DEBUG_BY_ISLAND, /* cairn_debug_palette() of cairn_island.id */
    CAIRN_DEBUG_BY_GRAPH,  /* that of the highest graph colour among its constraints; contact points show their own */
    /* That of the worker which moved it in the last step. This is read from the trace, and is for `shapes` alone:
     * outlines, and bodies that no running trace saw move, are grey. */
    CAIRN_DEBUG_BY_WORKER,
    /* Each chunk of a structure, static or not, by its load: from blue through green to red, where it breaks. Other
     * bodies are grey. */
    CAIRN_DEBUG_BY_STRESS
} cairn_debug_coloring;

/* What to draw. */
typedef struct cairn_debug_def {
    uint32_t layers; /* default shapes */
    cairn_debug_coloring coloring;
    cairn_position origin; /* everything is drawn relative to this, so that floats do: put it near the camera */
    float range;           /* m: leave out what is farther from `origin` on any axis. Default 0, for no limit. */
    float mark_size;       /* m: the length of normals and axes. Default 0.25. */
    float velocity_time;   /* s: a velocity's line is the way covered in this time. Default 0.1. */
} cairn_debug_def;

/* All shapes, coloured by body. */
CAIRN_API cairn_debug_def cairn_debug_defaults(void);

/* In sRGB. Sensors alone are not opaque. */
typedef struct cairn_debug_color {
    uint8_t r, g, b, a;
} cairn_debug_color;

/* The colour that stands for an island, a graph colour or a worker. Any 32 numbers in a row have different ones. */
CAIRN_API cairn_debug_color cairn_debug_palette(uint32_t number);

/* Get the triangles of `shape` once, with cairn_shape_get_triangles(), and draw them turned, then moved. */
typedef struct cairn_debug_shape {
    cairn_vec3 position;
    cairn_quat rotation;
    cairn_debug_color color;
    cairn_shape shape; /* never a compound */
    cairn_body body;
} cairn_debug_shape;

/* Like all places here, its ends are in m from cairn_debug_def.origin. */
typedef struct cairn_debug_line {
    cairn_vec3 from, to;
    cairn_debug_color color;
} cairn_debug_line;

/* A dot, of whatever size suits the renderer. */
typedef struct cairn_debug_point {
    cairn_vec3 position;
    cairn_debug_color color;
} cairn_debug_point;

/* The caller's arrays. One whose capacity is 0 may be null. */
typedef struct cairn_debug_drawing {
    cairn_debug_shape *shapes; /* by body index, then by part */
    cairn_debug_line *lines;
    cairn_debug_point *points;
    uint32_t shape_capacity, line_capacity, point_capacity;
    uint32_t shape_count, line_count, point_count;
} cairn_debug_drawing;

/* Fills the arrays and sets the three counts. Disabled bodies are left out. With too little room it fails with
 * CAIRN_ERROR_TOO_SMALL, but still writes what fits, and the counts say what the whole takes. */
CAIRN_API cairn_status cairn_world_debug_draw(const cairn_world *world, const cairn_debug_def *def,
                                              cairn_debug_drawing *drawing);

#ifdef __cplusplus
}
#endif
#endif
