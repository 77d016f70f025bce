#include "runtime/world/number_rules.h"

#include <math.h>

const char *broken_rule(const NumberRule *rules, size_t count, cairn_status *status)
{
    for (const NumberRule *rule = rules; rule < rules + count; rule++) {
        if (rule->value >= rule->low && rule->value <= rule->high)
            continue;
        *status = isfinite(rule->value) ? CAIRN_ERROR_OUT_OF_RANGE : CAIRN_ERROR_NOT_FINITE;
        return rule->words;
    }
    return NULL;
}
