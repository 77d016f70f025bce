// The lengths by which collision detection works. Each is a share of a body's size, so scenes behave alike at any
// scale.
#pragma once

#include "physics/base/scalar.h"

// Points this near become contacts, however slowly they approach.
#define CONTACT_MARGIN 0.04f

// A manifold is kept, without a new test, until its bodies have shifted this far against each other. It is below the
// margin, so no point that was left out can have come to touch. The idea is Erin Catto's contact recycling.
#define RECYCLE_DRIFT 0.03f

// Contacts are made this far ahead of a moving body, at most. Anything faster is left to the sweep.
#define LOOK_AHEAD 1.0f

// Farther for a body with joints: the sweep would put it back alone, and tear them open.
#define LOOK_AHEAD_JOINED 4.0f

// rad: the same for turning. No sweep stops a kinematic body, so it looks farther.
#define TURN_AHEAD 0.25f
#define DRIVEN_TURN_AHEAD 1.0f

// Past this cosine between the old normal and the new, the old forces would do more harm than good.
#define SAME_CONTACT 0.7f

// Overlap below this is not worth a pass to push it out.
#define PUSH_THRESHOLD 0.002f

// A fat box has this much room on every side, and reaches this many steps ahead.
#define FAT_MARGIN 0.08f
#define FAT_STEPS 5.0f
#define FAT_SIZE_LIMIT 2.0f // m: larger bodies get no more room, since they move no faster

#define SMALLEST_MARGIN 0.003f // m
#define MAX_POSITION 1e7       // m
#define MAX_SPEED 1e5f         // m/s or rad/s

// Small bodies need a wider share, because gravity moves them 3 mm in a step whatever their size.
static inline float contact_margin(float size)
{
    return max_float(CONTACT_MARGIN * size, min_float(SMALLEST_MARGIN, 0.5f * size));
}

// The width of a body, as far as its sag is judged against it. Large bodies get no more than a metre's allowance, and
// small ones a little more than their share.
static inline float sag_length(float size)
{
    return sqrtf(min_float(2 * size, 1));
}

// Collision

// Share of the smaller piece's size by which an axis must be better to displace a face, or the axis of the last test.
// More keeps normals steady; less finds the true depth.
#define AXIS_BIAS 0.002f

// Share of the smaller piece's size. Up to this depth, an axis that is best among its neighbours is taken for the best
// of all. More saves searches; less pushes deep bodies out the shortest way.
#define SHALLOW 0.03f

// Vertices times vertices of two hulls. Beyond this, GJK is faster than trying every face and edge.
#define MAX_SAT_WORK 1600

// Normals within this cosine (3 degrees) count as one. A wider angle gives fewer patches, and flattens curved ground.
#define MERGE_COSINE 0.9986f

// Share of the size by which a point must widen a patch. More gives fewer points; less holds narrow bodies upright.
#define PATCH_SLIVER 0.003f

// rad. A patch is kept while its body tilts by about this, so it needs the points that so small a tilt brings to touch.
// Without them a finely faceted body sinks a little at each roll, is pushed out again, and never comes to rest.
#define NEAR_TILT 0.02f

// Share of the size. A hull's vertices up to this far behind its leading one may fill free places in a patch. More
// stops rocking sooner, and gives the solver more points.
#define SPARE_REACH 0.06f

// Share of the size. Two lines touch for as long as they are this near sideways. More keeps logs from see-sawing on
// one point; less lets them roll off each other.
#define SIDE_BY_SIDE 0.02f

// Share of the size by which one open mesh may be in another and still be pushed out. More recovers from deeper
// overlap, and mistakes a neighbour's far side for contact.
#define OPEN_OVERLAP 0.05f

// Iterations of conservative advancement, for a fast body and for a query. Fewer are cheaper, and stop short of a
// surface that is met at a shallow angle.
#define MAX_SWEEP_ADVANCES 96
#define MAX_CAST_ADVANCES 40

// Share of the allowed depth within which a sweep has arrived. More takes fewer iterations, and stops bodies earlier.
#define SWEEP_TOLERANCE 0.25f

// Allowed depths. A face that is no deeper than this in a body that moves along it is a floor, not a step. More lets
// fast bodies cross rougher seams, and lower kerbs. Hulls with more faces than the second number are not searched.
#define GRAZE_DEPTHS 3.0f
#define MAX_GRAZED_FACES 64

// Share of its box's diagonal. An open mesh weighs as plates this thick.
#define SHELL_SHARE 0.01

// Share of the volume by which a closed mesh may miss the divergence theorem. More forgives wider cracks, and takes
// more open meshes for solids.
#define LEAK_SHARE 0.01
