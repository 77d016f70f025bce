// The best axis between a convex piece and an edge, one edge per lane. It is square to the edge, and lies on the arc
// from the normal of one of the edge's faces to that of the other, so the search is GJK in two dimensions.
#pragma once

#include "physics/collision/wide/convex_lanes.h"

#define MOST_ARC_PROBES 10 // each at least halves the arc
#define ARC_SINE 1e-3f     // how far a direction may lean out of its arc
#define MOST_ASKEW 0.1f    // of an overlap's depth: how far beside the edge a chord across a round side may end

// In the piece's axes. The three directions are unit, and square to each other.
typedef struct Arc {
    const Geometry *convex;
    Wide3 tail, along;
    Wide3 normal, outward; // the arc starts at the first, and turns toward the second
    Wide sine, cosine;     // of its angle
} Arc;

// A direction on the arc, and a point of the core as seen from the edge's tail.
typedef struct ArcProbe {
    Wide sine, cosine;
    Wide out, up, along;
} ArcProbe;

ALWAYS_INLINE Wide3 arc_direction(const Arc *arc, Wide sine, Wide cosine)
{
    return wide3_add_scaled(wide3_scale(arc->normal, cosine), arc->outward, sine);
}

ALWAYS_INLINE ArcProbe arc_probe_of(const Arc *arc, Wide sine, Wide cosine, Wide3 point)
{
    const Wide3 offset = wide3_sub(point, arc->tail);
    return (ArcProbe){sine, cosine, wide3_dot(arc->outward, offset), wide3_dot(arc->normal, offset),
                      wide3_dot(arc->along, offset)};
}

// With the core's lowest point for that direction.
ALWAYS_INLINE ArcProbe arc_probe(const Arc *arc, Wide sine, Wide cosine)
{
    return arc_probe_of(arc, sine, cosine, lowest_point(arc->convex, arc_direction(arc, sine, cosine)).point);
}

ALWAYS_INLINE Wide probe_gap(const ArcProbe *probe)
{
    return probe->sine * probe->out + probe->cosine * probe->up;
}

// Whether the gap grows as the direction turns further outward.
ALWAYS_INLINE Mask gap_grows(const ArcProbe *probe)
{
    return wide_less(probe->sine * probe->up, probe->cosine * probe->out);
}

// No direction has a wider gap than it leaves to the point that is lowest at the arc's start.
ALWAYS_INLINE Mask arc_may_gain(const Arc *arc, const ArcProbe *start)
{
    return gap_grows(start) | wide_less(start->up, arc->sine * start->out + arc->cosine * start->up);
}

ALWAYS_INLINE void replace_probe(ArcProbe *probe, Mask lanes, const ArcProbe *other)
{
    *probe = (ArcProbe){wide_select(lanes, other->sine, probe->sine), wide_select(lanes, other->cosine, probe->cosine),
                        wide_select(lanes, other->out, probe->out), wide_select(lanes, other->up, probe->up),
                        wide_select(lanes, other->along, probe->along)};
}

// The point of the chord between two probes that is nearest to the edge, and the direction in which it lies.
ALWAYS_INLINE ArcProbe nearest_on_chord(const ArcProbe *low, const ArcProbe *high)
{
    const Wide out = high->out - low->out, up = high->up - low->up;
    const Wide foot = -(low->out * out + low->up * up) * wide_inverse_or_zero(out * out + up * up);
    const Wide share = wide_clamp(foot, wide_splat(0), wide_splat(1));
    ArcProbe nearest = {up, -out, low->out + share * out, low->up + share * up,
                        low->along + share * (high->along - low->along)};
    const Mask at_end =
        ~(wide_positive(foot) & wide_less(foot, wide_splat(1))) & ~wide_less(probe_gap(&nearest), wide_splat(0));
    const Wide sine = wide_select(at_end, nearest.out, up), cosine = wide_select(at_end, nearest.up, -out);
    const Wide scale = wide_inverse_or_zero(wide_sqrt(sine * sine + cosine * cosine));
    nearest.sine = sine * scale;
    nearest.cosine = cosine * scale;
    return nearest;
}

ALWAYS_INLINE Mask lies_between(const ArcProbe *low, const ArcProbe *probe, const ArcProbe *high)
{
    const Wide from_low = probe->sine * low->cosine - probe->cosine * low->sine;
    const Wide to_high = high->sine * probe->cosine - high->cosine * probe->sine;
    const Wide ahead = probe->sine * (low->sine + high->sine) + probe->cosine * (low->cosine + high->cosine);
    return wide_less(wide_splat(-ARC_SINE), wide_min(from_low, to_high)) & wide_positive(ahead);
}

// Whether the edge lies under the chord, as seen along the chord's direction. If it lies off to one side, the search
// has only crept toward an end of the arc.
ALWAYS_INLINE Mask faces_edge(const ArcProbe *chord, Wide precision)
{
    return wide_less(wide_abs(chord->cosine * chord->out - chord->sine * chord->up),
                     precision + MOST_ASKEW * wide_abs(probe_gap(chord)));
}

// It ends in a step or two on a polyhedron. Returns the lanes whose last step faced the edge.
ALWAYS_INLINE Mask narrow_arc(const Arc *arc, Mask lanes, ArcProbe low, ArcProbe high, Wide precision, ArcProbe *best)
{
    Mask found = wide_splat_int(0);
    for (int round = 0; round < MOST_ARC_PROBES && mask_lanes(lanes); round++) {
        const ArcProbe chord = nearest_on_chord(&low, &high);
        lanes &= lies_between(&low, &chord, &high);
        const ArcProbe probe = arc_probe(arc, chord.sine, chord.cosine);
        replace_probe(best, lanes, &(ArcProbe){probe.sine, probe.cosine, probe.out, probe.up, chord.along});
        found = (found & ~lanes) | (lanes & faces_edge(&chord, precision));
        lanes &= wide_less(probe_gap(&probe) + precision, probe_gap(&chord));
        const Mask grows = gap_grows(&probe);
        replace_probe(&low, grows, &probe);
        replace_probe(&high, ~grows, &probe);
    }
    return found;
}

// Sets `best` to the best direction, and returns the lanes where that lies within the arc and not at an end. There
// `best->along` is the place at which the edge is touched. `precision` is in m. The slope of the gap points to the best
// direction only from within a right angle of it, so a wider arc is cut there; with `front_only` it ends there.
ALWAYS_INLINE Mask search_arc(const Arc *arc, Mask lanes, ArcProbe low, Wide precision, bool front_only, ArcProbe *best)
{
    const Mask is_wide = wide_less(arc->cosine, wide_splat(0));
    ArcProbe high = arc_probe(arc, wide_select(is_wide, wide_splat(1), arc->sine), wide_keep(~is_wide, arc->cosine));
    const Mask beyond = lanes & is_wide & gap_grows(&high) & wide_splat_int(front_only - 1);
    if (mask_lanes(beyond)) {
        const ArcProbe end = arc_probe(arc, arc->sine, arc->cosine);
        replace_probe(&low, beyond, &high);
        replace_probe(&high, beyond, &end);
    }
    const Mask falls = wide_less(probe_gap(&high), probe_gap(&low));
    *best = high;
    replace_probe(best, falls, &low);
    return narrow_arc(arc, lanes & ((falls & gap_grows(&low)) | ~gap_grows(&high)), low, high, precision, best);
}
