// Who competes: each chosen engine at each thread count, and Cairn at each SIMD width.
#pragma once

#include "bench/compare/engine.h"

enum { MAX_ENTRANTS = 128, MAX_WORDS = 32, WORD_SIZE = 32 };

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
// for every engine of this build and the automatic width. With no peer to compare with, the scalar path joins in.
bool split_list(const char *list, Words *words);
bool lineup_choose(const char *engines, const char *threads, const char *widths, cairn_settings settings,
                   Lineup *lineup);

// Whether it has only the shapes that every peer's side builds: spheres, boxes, capsules, hulls and static meshes.
bool peers_can_hold(const Scene *scene);
