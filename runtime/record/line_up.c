#include "runtime/record/line_up.h"

#define LONGEST_TRIAL 4096 // steps: more than a minute's pause, and it bounds the time of the search

uint32_t next_standing_step(const Recording *recording, uint32_t step)
{
    while (step < recording->steps.count && recording->steps.items[step].is_undone)
        step++;
    return step + 1;
}

// The step may be one past the last.
static uint64_t steps_before(const Recording *recording, uint32_t step)
{
    if (step <= recording->steps.count)
        return recording->steps.items[step - 1].steps_before;
    return step > 1 ? steps_after(&recording->steps.items[step - 2]) : recording->steps_before;
}

static uint32_t count_agreeing_steps(const Recording *a, uint32_t step_a, const Recording *b, uint32_t step_b)
{
    uint32_t count = 0;
    for (; count < LONGEST_TRIAL && step_a <= a->steps.count && step_b <= b->steps.count; count++) {
        const RecordedStep *in_a = &a->steps.items[step_a - 1], *in_b = &b->steps.items[step_b - 1];
        if (in_a->hash != in_b->hash || in_a->figures.dt != in_b->figures.dt)
            break;
        step_a = next_standing_step(a, step_a);
        step_b = next_standing_step(b, step_b);
    }
    return count;
}

// A world's count of steps repeats in a pause and after a load. Of the places where one recording has the count at
// which the other begins, this takes the one from which they agree for longest.
bool line_up(const Recording *a, const Recording *b, uint32_t firsts[2])
{
    int64_t longest = -1;
    for (int side = 0; side < 2; side++) {
        const Recording *earlier = side ? b : a, *later = side ? a : b;
        const uint32_t start = next_standing_step(later, 0);
        for (uint32_t step = 0; step <= earlier->steps.count;) {
            step = next_standing_step(earlier, step);
            if (steps_before(earlier, step) != steps_before(later, start))
                continue;
            const uint32_t agreeing = count_agreeing_steps(earlier, step, later, start);
            if (agreeing <= longest)
                continue;
            longest = agreeing;
            firsts[side] = step;
            firsts[!side] = start;
        }
    }
    return longest >= 0;
}
