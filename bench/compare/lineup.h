// Who competes: each chosen engine at each thread count, and Cairn at each SIMD width.
#pragma once

#include "bench/compare/engine.h"

enum { MAX_ENTRANTS = 128, MAX_WORDS = 64, WORD_SIZE = 32 };

typedef struct Entrant {
    const Engine *engine;
    EngineSetup setup;
    char name[WORD_SIZE];
} Entrant;

typedef struct Lineup {
    Entrant entrants[MAX_ENTRANTS];
    uint32_t count;
} Lineup;

typedef struct Words {
    char words[MAX_WORDS][WORD_SIZE];
    uint32_t count;
} Words;

// These complain and return false on a wrong list. Lists are separated by commas; `engines` and `widths` may be null,
// for the engines of this build and the automatic width. Bullet joins in unasked only if it is the one peer, and the
// scalar path if there is none.
bool split_list(const char *list, Words *words);
bool append_list(const char *list, Words *words);
bool lineup_choose(const char *engines, const char *threads, const char *widths, cairn_settings settings,
                   Lineup *lineup);

// Whether it has only what every peer's side builds: no plane, no tapered shape and no dynamic mesh.
bool peers_can_hold(const Scene *scene);
