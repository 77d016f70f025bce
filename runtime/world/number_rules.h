// Ranges of numbers, for checks that have no world to leave a message in.
#pragma once

#include <cairn/base.h>

typedef struct NumberRule {
    float value, low, high;
    const char *words;
} NumberRule;

// The words of the first rule that its value breaks, with the status; null if all hold.
const char *broken_rule(const NumberRule *rules, size_t count, cairn_status *status);
