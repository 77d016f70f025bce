// A fuzzer's input, read as a series of choices. Past its end every choice is 0.
#pragma once

#include <cairn/base.h>

typedef struct Script {
    const uint8_t *bytes;
    size_t left;
} Script;

// Takes one byte, so `limit` is 1 to 256.
static inline uint32_t choose(Script *script, uint32_t limit)
{
    if (!script->left)
        return 0;
    script->left--;
    return *script->bytes++ % limit;
}

// One of 17 values from -reach to reach. So few make ties, such as flush faces, likely.
static inline float choose_number(Script *script, float reach)
{
    return reach * ((float)((choose(script, 17) + 8) % 17) - 8) / 8;
}

static inline cairn_vec3 choose_vector(Script *script, float reach)
{
    const float x = choose_number(script, reach), y = choose_number(script, reach);
    return (cairn_vec3){x, y, choose_number(script, reach)};
}

static inline cairn_quat choose_rotation(Script *script)
{
    static const cairn_quat rotations[] = {{0, 0, 0, 1}, {0, 1, 0, 1}, {1, 0, 0, 1}, {0.1f, 0.5f, 0.2f, 0.9f}};
    return rotations[choose(script, sizeof rotations / sizeof *rotations)];
}
