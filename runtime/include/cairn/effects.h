/* Explosions and water. The calls that look for bodies list them in `hits`, one for each, as cairn_world_query() does.
 * With too little room they fail with CAIRN_ERROR_TOO_SMALL, set `*count` to what it takes, and push nothing.
 * base.h has the rules on threads. */
#ifndef CAIRN_EFFECTS_H
#define CAIRN_EFFECTS_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A blow that spreads from a point. */
typedef struct cairn_explosion {
    cairn_position center;
    float radius;    /* m, above 0 */
    float impulse;   /* N s on a body at the centre; a negative one pulls */
    float falloff;   /* 0 to 1: the share of it that is lost, evenly, by `radius`. Default 1. */
    float max_speed; /* m/s, up to 1e4: the most that the point which is hit gains. Default 100. */
    bool shielded;   /* static and kinematic bodies shield the points behind them */
    cairn_filter filter;
} cairn_explosion;

/* One that fades to nothing at its radius, and that nothing shields from. */
CAIRN_API cairn_explosion cairn_explosion_defaults(cairn_position center, float radius, float impulse);

/* Pushes each dynamic body within the radius, at its nearest point, away from the centre. On a piece of a
 * structure, the chunks share that impulse and it loads their bonds. So it does on an anchored piece, which is not
 * listed. */
CAIRN_API cairn_status cairn_world_explode(cairn_world *world, const cairn_explosion *explosion, cairn_hit *hits,
                                           uint32_t capacity, uint32_t *count);

/* The surface is the plane across the top of the shape, along its own Y. With a null shape it goes through `position`.
 */
typedef struct cairn_water {
    cairn_shape shape;
    cairn_position position;
    cairn_quat rotation;
    float density;      /* kg/m^3; default 1000 */
    float linear_drag;  /* 1/s, for a body that weighs as much as the water it displaces. Default 1. */
    float angular_drag; /* likewise; default 1 */
    cairn_vec3 flow;    /* m/s in world axes */
    cairn_filter filter;
} cairn_water;

/* Still, fresh water, with its surface level. */
CAIRN_API cairn_water cairn_water_defaults(cairn_shape shape, cairn_position position);

/* Call either once before each step, with the same `dt` (0, or 1e-6 to 1 s). They apply buoyancy and drag for what lies
 * under the surface: the first to every dynamic body that overlaps the water's shape, the second to one dynamic body
 * wherever it is. `volume` is optional, and gets the m^3 displaced. Bodies that settle in still water fall
 * asleep, and wake when it changes or is no longer applied. */
CAIRN_API cairn_status cairn_world_apply_buoyancy(cairn_world *world, const cairn_water *water, float dt,
                                                  cairn_hit *hits, uint32_t capacity, uint32_t *count);
CAIRN_API cairn_status cairn_body_apply_buoyancy(cairn_world *world, cairn_body body, const cairn_water *water,
                                                 float dt, float *volume);

#ifdef __cplusplus
}
#endif
#endif
