#include "physics/narrowphase/pair_log.h"

uint32_t pair_log_share(const PairLog *log, uint64_t start, uint32_t tests)
{
    const uint64_t ns = (log->clock() - start) / tests;
    return ns < UINT32_MAX ? (uint32_t)ns : UINT32_MAX - 1;
}

// Keeps at most half, and all that are at least twice as dear as the median.
static void drop_cheaper_half(PairLog *log)
{
    while (log->count > PAIR_LOG_SIZE / 2) {
        log->least_ns = log->least_ns < UINT32_MAX / 2 ? log->least_ns + log->least_ns / 2 + 32 : UINT32_MAX;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < log->count; i++) {
            log->samples[kept] = log->samples[i];
            kept += log->samples[i].ns >= log->least_ns;
        }
        log->count = kept;
    }
}

// The samples stay in order, the dearest first.
static void keep_dearest(PairLog *log, PairSample sample)
{
    log->count += log->count < log->wanted;
    uint32_t place = log->count - 1;
    for (; place > 0 && log->samples[place - 1].ns < sample.ns; place--)
        log->samples[place] = log->samples[place - 1];
    log->samples[place] = sample;
    if (log->count == log->wanted)
        log->least_ns = log->samples[log->count - 1].ns + 1;
}

void pair_log_add(PairLog *log, PairSample sample)
{
    if (log->count == PAIR_LOG_SIZE)
        drop_cheaper_half(log);
    if (sample.ns < log->least_ns)
        return;
    if (log->wanted)
        keep_dearest(log, sample);
    else
        log->samples[log->count++] = sample;
}
