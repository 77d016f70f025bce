// The narrowphase's entry: two convex geometries are tested here, and all others piece by piece.
#include "physics/collision/collide.h"

#include "physics/collision/contact/gather.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/one_pair.h"

// An axis along which two surface points are as far apart as the whole pieces are cannot be bettered, so the last
// test's axis often needs no search.
static float touch_convex(PairTest *test, const Convex *a, const Convex *b, Axis *axis, Patch *patch)
{
    if (convex_cached_axis(a, b, test->cache, axis)) {
        if (axis->gap > test->margin)
            return HUGE_FLOAT;
        const float size = pair_size(a, b);
        if (axis->gap > -SHALLOW * size) {
            const float least = clip_pieces(a, b, axis, patch);
            if (least <= axis->gap + AXIS_BIAS * size)
                return least;
        }
    }
    *axis = convex_axis(a, b, test->margin, &test->cache);
    return axis->gap > test->margin ? HUGE_FLOAT : touch_pieces(a, b, axis, patch);
}

static uint32_t collide_convex(PairTest *test, Patch *patch)
{
    const Convex a = convex_of(test->a.geometry, test->a.pose), b = convex_of(test->b.geometry, test->b.pose);
    Axis axis;
    const float least = touch_convex(test, &a, &b, &axis, patch);
    test->clearance = (Clearance){axis.normal, axis.gap};
    patch->feature_a = patch->feature_b = (Feature){NONE, NONE};
    return least <= test->margin;
}

void collide_one_pair(PairTest *test, Patch *patch)
{
    if (collide_convex(test, patch))
        clear_spare_marks(patch, 1);
    else
        patch->count = 0;
}

void widen_patch(const PairTest *test, Patch *patch)
{
    const Convex a = convex_of(test->a.geometry, test->a.pose), b = convex_of(test->b.geometry, test->b.pose);
    Axis axis = {patch->normal, patch->separations[0], NONE, NONE, patch->points[0], true};
    if (a.kind == CONVEX_HULL && b.kind == CONVEX_HULL)
        hulls_prefer_face(&a, &b, &axis);
    clip_pieces(&a, &b, &axis, patch);
    clear_spare_marks(patch, 1);
}

uint32_t collide(PairTest *test, Patch patches[MAX_PATCHES])
{
    const Geometry *a = test->a.geometry, *b = test->b.geometry;
    const bool is_simple =
        geometry_is_one_piece(a) && geometry_is_one_piece(b) && (geometry_is_convex(a) || geometry_is_convex(b));
    test->pieces_tested = is_simple;
    test->triangles_tested = 0;
    const uint32_t count = is_simple ? collide_convex(test, patches) : gather_patches(test, NULL, patches);
    clear_spare_marks(patches, count);
    return count;
}
