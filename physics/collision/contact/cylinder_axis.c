// The search of rim_search.h for one pair of pieces.
#include "physics/collision/contact/axis.h"
#include "physics/collision/rim_search.h"

static Spindle spindle_of(const Convex *convex)
{
    if (!convex->geometry)
        return (Spindle){.center = wide3_splat(convex->position), .axis = {0, 1, 0}, .rounding = convex->rounding};
    const Round *round = as_round(convex->geometry);
    return (Spindle){wide3_splat(convex->position),
                     wide3_splat(convex->axes.y),
                     round->half_height,
                     {round->bottom_radius - convex->rounding, round->top_radius - convex->rounding},
                     convex->rounding,
                     AS_MASK(convex->kind == CONVEX_CYLINDER)};
}

bool cylinder_round_axis(const Convex *cylinder, const Convex *round, Vec3 guess, float margin, Axis *axis)
{
    const Spindle a = spindle_of(cylinder), b = spindle_of(round);
    RimAxis found;
    const bool is_known = search_rims(&a, &b, pair_size(cylinder, round), wide3_splat(guess), margin, &found);
    *axis = (Axis){wide3_lane(&found.normal, 0), found.gap, NONE, NONE, wide3_lane(&found.point, 0), found.has_point};
    return is_known;
}
