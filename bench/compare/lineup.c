// Reads the lists of engines, thread counts and widths, and pairs them up.
#include "bench/compare/lineup.h"
#include "runtime/tools/cli/complain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Engine *const known_engines[] = {
    &own_engine,
#ifdef WITH_BOX3D
    &box3d_engine,
#endif
#ifdef WITH_JOLT
    &jolt_engine,
#endif
#ifdef WITH_PHYSX
    &physx_engine,
#endif
#ifdef WITH_BULLET
    &bullet_engine,
#endif
};

enum { ENGINE_COUNT = sizeof known_engines / sizeof *known_engines };

bool append_list(const char *list, Words *words)
{
    for (const char *word = list;; word++) {
        const size_t length = strcspn(word, ",");
        if (length == 0 || length >= WORD_SIZE || words->count == MAX_WORDS)
            return complain("\"%s\" is not a list of up to %d names with commas between", list, MAX_WORDS);
        snprintf(words->words[words->count++], WORD_SIZE, "%.*s", (int)length, word);
        word += length;
        if (!*word)
            return true;
    }
}

bool split_list(const char *list, Words *words)
{
    words->count = 0;
    return append_list(list, words);
}

static bool choose_engines(const char *list, bool chosen[ENGINE_COUNT])
{
    Words names = {0};
    if (list && !split_list(list, &names))
        return false;
    for (size_t k = 0; k < ENGINE_COUNT; k++)
        chosen[k] = !list && (k < 2 || strcmp(known_engines[k]->name, "bullet") != 0); // slow, so the last resort
    for (uint32_t i = 0; i < names.count; i++) {
        size_t k = 0;
        while (k < ENGINE_COUNT && strcmp(names.words[i], known_engines[k]->name) != 0)
            k++;
        if (k == ENGINE_COUNT)
            return complain("--engines: this build has no \"%s\"; see docs/benchmarks.md", names.words[i]);
        chosen[k] = true;
    }
    return true;
}

// One bit for each cairn_simd.
static bool choose_widths(const char *list, uint32_t *chosen)
{
    Words names;
    if (!split_list(list, &names))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        const bool all = strcmp(names.words[i], "all") == 0;
        uint32_t found = 0;
        for (cairn_simd simd = CAIRN_SIMD_AUTO; cairn_simd_name(simd); simd++)
            if (all ? simd != CAIRN_SIMD_AUTO : strcmp(names.words[i], cairn_simd_name(simd)) == 0)
                found |= (uint32_t)cairn_simd_available(simd) << simd;
        if (!found)
            return complain("--simd: this CPU or build has no \"%s\"", names.words[i]);
        *chosen |= found;
    }
    return true;
}

static bool enter(Lineup *lineup, const Engine *engine, EngineSetup setup, cairn_simd simd)
{
    if (setup.threads > engine->max_threads)
        return true;
    if (lineup->count == MAX_ENTRANTS)
        return complain("more than %d combinations of engine, threads and width", MAX_ENTRANTS);
    Entrant *entrant = &lineup->entrants[lineup->count++];
    *entrant = (Entrant){engine, setup, ""};
    entrant->setup.settings.simd = simd;
    if (simd == CAIRN_SIMD_AUTO)
        snprintf(entrant->name, WORD_SIZE, "%s", engine->name);
    else
        snprintf(entrant->name, WORD_SIZE, "%s/%s", engine->name, cairn_simd_name(simd));
    return true;
}

static bool enter_all(Lineup *lineup, const bool engines[ENGINE_COUNT], uint32_t widths, EngineSetup setup)
{
    for (size_t k = 0; k < ENGINE_COUNT; k++) {
        const uint32_t own_widths = known_engines[k] == &own_engine ? widths : 1U << CAIRN_SIMD_AUTO;
        for (cairn_simd simd = CAIRN_SIMD_AUTO; engines[k] && cairn_simd_name(simd); simd++)
            if (own_widths >> simd & 1 && !enter(lineup, known_engines[k], setup, simd))
                return false;
    }
    return true;
}

bool lineup_choose(const char *engines, const char *threads, const char *widths, cairn_settings settings,
                   Lineup *lineup)
{
    bool chosen_engines[ENGINE_COUNT];
    uint32_t chosen_widths = 0;
    Words counts;
    const char *usual_widths = ENGINE_COUNT == 1 && !engines ? "auto,scalar" : "auto";
    if (!choose_engines(engines, chosen_engines) || !choose_widths(widths ? widths : usual_widths, &chosen_widths) ||
        !split_list(threads, &counts))
        return false;
    lineup->count = 0;
    for (uint32_t i = 0; i < counts.count; i++) {
        char *end;
        const long count = strtol(counts.words[i], &end, 10);
        if (*end || count < 1 || count > (long)own_engine.max_threads)
            return complain("--threads: \"%s\" is not from 1 to %u", counts.words[i], own_engine.max_threads);
        if (!enter_all(lineup, chosen_engines, chosen_widths,
                       (EngineSetup){.threads = (uint32_t)count, .settings = settings}))
            return false;
    }
    return lineup->count > 0 || complain("none of these engines runs on that many threads");
}

bool peers_can_hold(const Scene *scene)
{
    if (scene->structure.concrete_chunks)
        return false;
    for (const SceneShape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++)
        if (shape->kind == CAIRN_SHAPE_PLANE || shape->bottom_radius != shape->top_radius)
            return false;
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (scene->shapes[body->shape].kind == CAIRN_SHAPE_MESH && body->mass > 0)
            return false;
    return true;
}
