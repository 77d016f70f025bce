// Taking, thinning and restoring checkpoints.
#include "runtime/tools/viewer/history.h"

#include <stdlib.h>
#include <string.h>

static Frame take_out(History *history, uint32_t index)
{
    const Frame frame = history->frames[index];
    history->count--;
    history->bytes -= frame.size;
    memmove(&history->frames[index], &history->frames[index + 1], (history->count - index) * sizeof frame);
    return frame;
}

// The frame whose loss leaves the smallest gap for its age. The first and the last stay while there are others.
static uint32_t least_missed(const History *history, uint64_t now)
{
    const Frame *frames = history->frames;
    uint32_t best = history->count - 1;
    double smallest = 1e300;
    for (uint32_t i = 1; i + 1 < history->count; i++) {
        const double gap = (double)(frames[i + 1].step - frames[i - 1].step) / (double)(now - frames[i].step);
        if (gap < smallest) {
            smallest = gap;
            best = i;
        }
    }
    return best;
}

// A buffer that has been given up is used again if it fits, since only what differs from it is then copied.
static void *make_room(History *history, size_t size, uint64_t now)
{
    void *buffer = NULL;
    while (history->count == HISTORY_FRAMES || history->bytes + size > history->budget) {
        const Frame old = take_out(history, least_missed(history, now));
        if (!buffer && old.size == size)
            buffer = old.checkpoint;
        else
            free(old.checkpoint);
    }
    return buffer ? buffer : calloc(1, size);
}

void history_record(History *history, cairn_world *world, const Player *player, cairn_joint drag)
{
    cairn_stats stats = {0};
    cairn_world_get_stats(world, &stats);
    while (history->count && history->frames[history->count - 1].step >= stats.steps)
        free(take_out(history, history->count - 1).checkpoint);

    size_t size = 0;
    cairn_world_checkpoint(world, NULL, 0, &size);
    void *buffer = size && size <= history->budget / 3 ? make_room(history, size, stats.steps) : NULL;
    if (!buffer || cairn_world_update_checkpoint(world, buffer, size, &size) != CAIRN_OK) {
        free(buffer);
        history_clear(history);
        return;
    }
    history->present = history->count++;
    history->frames[history->present] = (Frame){buffer, size, stats.steps, *player, drag};
    history->bytes += size;
}

cairn_status history_restore(History *history, uint32_t frame, cairn_world *world, Player *player)
{
    const Frame *past = &history->frames[frame];
    const cairn_status status = cairn_world_restore(world, past->checkpoint, past->size);
    if (status != CAIRN_OK)
        return status;
    history->present = frame;
    *player = past->player;
    return cairn_joint_exists(world, past->drag) ? cairn_joint_destroy(world, past->drag) : CAIRN_OK;
}

void history_clear(History *history)
{
    while (history->count)
        free(take_out(history, history->count - 1).checkpoint);
    history->present = 0;
}
