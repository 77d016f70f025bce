#include "physics/collision/part_lists.h"

#include "physics/collision/contact/gather.h"
#include "physics/collision/contact/manifold.h"
#include "physics/shapes/compound.h"

#define AMPLE_PARTS 23 // listed pairs at which a run ends: the next test seldom overflows the room that is left

static bool has_few_parts(const Geometry *geometry)
{
    return geometry_has_parts(geometry) ? as_compound(geometry)->present_count <= FEW_PARTS
                                        : geometry_is_convex(geometry);
}

static bool suits_list(const Geometry *a, const Geometry *b)
{
    return (geometry_has_parts(a) || geometry_has_parts(b)) && has_few_parts(a) && has_few_parts(b) &&
           has_useful_box(a) && has_useful_box(b);
}

// It counts on where there is no room.
static void list_pair(void *context, const PartPair *pair)
{
    PartLists *lists = context;
    if (lists->count++ >= MOST_LISTED_PARTS)
        return;
    lists->pairs[lists->count - 1] = *pair;
    if (pair_class(pair->a.geometry, pair->b.geometry) == PAIR_BOXES)
        set_up_part_test(pair, &lists->boxes[lists->box_count++]);
}

static PartList list_of_test(const CollideKernels *kernels, const PairTest *test, PartLists *lists)
{
    const uint32_t first = lists->count, first_box = lists->box_count;
    const float others = kernels->visit_part_pairs(test, list_pair, lists);
    if (lists->count <= MOST_LISTED_PARTS)
        return (PartList){&lists->pairs[first], lists->count - first, others, &lists->boxes[first_box],
                          &lists->box_patches[first_box]};
    lists->count = first;
    lists->box_count = first_box;
    return (PartList){0};
}

uint32_t list_part_pairs(const CollideKernels *kernels, const PairTest *tests, uint32_t count, PartLists *lists)
{
    lists->count = lists->box_count = 0;
    uint32_t done = 0;
    for (; done < min_u32(count, MOST_LISTED_TESTS) && lists->count < AMPLE_PARTS; done++) {
        const PairTest *test = &tests[done];
        lists->of_test[done].pairs = NULL;
        if (suits_list(test->a.geometry, test->b.geometry))
            lists->of_test[done] = list_of_test(kernels, test, lists);
    }
    if (lists->box_count)
        kernels->collide[PAIR_BOXES](lists->boxes, lists->box_patches, lists->box_count);
    return done;
}

uint32_t collide_listed(PairTest *test, const PartList *list, Patch patches[MAX_PATCHES])
{
    if (!list->pairs)
        return collide(test, patches);
    test->pieces_tested = test->triangles_tested = 0;
    if (!list->count) {
        test->clearance = (Clearance){{0, 0, 0}, list->others};
        return 0;
    }
    const uint32_t count = gather_patches(test, list, patches);
    clear_spare_marks(patches, count);
    return count;
}
