// A binary heap of hits, and heapsort.
#include "runtime/query/ranking.h"

// Puts `hit` in the place of the top.
static void replace_top(cairn_hit *hits, uint32_t count, const cairn_hit *hit)
{
    uint32_t at = 0;
    while (at < count / 2) {
        uint32_t child = 2 * at + 1;
        child += child + 1 < count && hit_precedes(&hits[child], &hits[child + 1]);
        if (!hit_precedes(hit, &hits[child]))
            break;
        hits[at] = hits[child];
        at = child;
    }
    hits[at] = *hit;
}

void ranking_offer(Ranking *ranking, const cairn_hit *hit)
{
    cairn_hit *hits = ranking->hits;
    if (ranking->kept < ranking->capacity) {
        uint32_t at = ranking->kept++;
        for (; at > 0 && hit_precedes(&hits[(at - 1) / 2], hit); at = (at - 1) / 2)
            hits[at] = hits[(at - 1) / 2];
        hits[at] = *hit;
    } else if (ranking->kept && hit_precedes(hit, &hits[0])) {
        replace_top(hits, ranking->kept, hit);
    }
}

void ranking_sort(const Ranking *ranking)
{
    for (uint32_t count = ranking->kept; count > 1; count--) {
        const cairn_hit last = ranking->hits[count - 1];
        ranking->hits[count - 1] = ranking->hits[0];
        replace_top(ranking->hits, count - 1, &last);
    }
}
