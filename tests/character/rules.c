#include "tests/character/rules.h"

#define MAX_HITS 64
#define VISIBLE 1e-4 // m: a smaller move is no shake

static cairn_vec3 way_between(cairn_position from, cairn_position to)
{
    return (cairn_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

static double dot(cairn_vec3 a, cairn_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static uint32_t ask(const Level *level, const cairn_character *character, cairn_query query, cairn_hit *hits)
{
    uint32_t count;
    query.ignored = &character->body;
    query.ignored_count = 1;
    query.flags |= CAIRN_QUERY_TRUNCATE;
    OK(cairn_world_query(level->world, &query, hits, MAX_HITS, &count));
    return count;
}

static bool is_platform(const Level *level, cairn_body body)
{
    for (int i = 0; i < level->platform_count; i++)
        if (level->platforms[i].body.index == body.index)
            return true;
    return false;
}

const char *check_outside(const Level *level, const cairn_character *character, cairn_position before)
{
    const cairn_vec3 at = world_to_level(level, character->position), a = level->lower, b = level->upper;
    if (at.x < a.x || at.y < a.y || at.z < a.z || at.x > b.x || at.z > b.z)
        return "it is beyond the level";
    if (character->crushed && !is_platform(level, character->crush.body))
        return "it is crushed by what does not move";
    cairn_hit hits[MAX_HITS];
    cairn_query overlap = cairn_query_overlap(character->shape, character->position, no_turn);
    overlap.flags = character->crushed ? CAIRN_QUERY_SKIP_KINEMATIC : 0;
    if (ask(level, character, overlap, hits) && hits[0].depth > 1e-3)
        return "it is inside the level";
    const cairn_vec3 way = way_between(before, character->position);
    cairn_query ray = cairn_query_ray(before, way, (float)length_of(way));
    ray.flags = CAIRN_QUERY_SKIP_KINEMATIC;
    return length_of(way) > 0 && ask(level, character, ray, hits) ? "it went through the level" : NULL;
}

// Whether two of the normals hold a ball between them, with a crease that is flat enough; or three make a pit.
static bool is_hollow(const cairn_hit *hits, uint32_t count, double least_y)
{
    // The sum of pushes along the normals that comes nearest to straight up, by coordinate descent.
    double push[MAX_HITS] = {0}, sum[3] = {0, 0, 0};
    for (uint32_t i = 0; i < 2000 * count; i++) {
        const cairn_vec3 n = hits[i % count].normal;
        const double change = fmax(n.y - (sum[0] * n.x + sum[1] * n.y + sum[2] * n.z), -push[i % count]);
        push[i % count] += change;
        sum[0] += change * n.x, sum[1] += change * n.y, sum[2] += change * n.z;
        if (sum[1] > 0 && sum[1] >= least_y * sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]))
            return true;
    }
    return false;
}

// On a step, the capsule has ground to stand on within a step above its sole, and within a step below.
static bool is_on_step(const Level *level, const cairn_character *character, double sole, double least_y)
{
    const double most = character->step_height + 0.06, tread = character->ground_point.y;
    if (tread > sole + most + 0.25 || tread < sole - 0.02)
        return false;
    cairn_hit hits[MAX_HITS];
    cairn_shape foot = ball_shape(level->world, 0.29f);
    bool found = false;
    for (int i = 0; i < 5400 && !found; i++) { // on a coarse spiral, then a fine one
        const double reach = i < 400 ? 0.04 * sqrt(i) : 0.011 * sqrt(i - 400), angle = 2.4 * i;
        const cairn_position from = {character->position.x + reach * cos(angle), sole + 0.32,
                                     character->position.z + reach * sin(angle)};
        const cairn_query drop =
            cairn_query_shape_cast(foot, from, no_turn, (cairn_vec3){0, -1, 0}, (float)most + 0.1f);
        if (!ask(level, character, drop, hits) || hits[0].started_inside)
            continue;
        cairn_query around =
            cairn_query_overlap(foot, (cairn_position){from.x, from.y - hits[0].distance, from.z}, no_turn);
        around.mode = CAIRN_QUERY_ALL;
        around.max_distance = 0.03f;
        found = hits[0].normal.y >= least_y || is_hollow(hits, ask(level, character, around, hits), least_y);
    }
    OK(cairn_shape_destroy(level->world, foot));
    return found;
}

const char *check_footing(const Level *level, const cairn_character *character)
{
    if (character->footing != CAIRN_FOOTING_GROUND || character->crushed)
        return NULL;
    const double least_y = cos(character->max_slope + 0.2 * DEGREES);
    if (character->ground_normal.y < least_y)
        return "its ground is too steep";
    cairn_hit hits[MAX_HITS];
    cairn_query around = cairn_query_overlap(character->shape, character->position, no_turn);
    around.mode = CAIRN_QUERY_ALL;
    around.max_distance = 1.6f * character->skin;
    const uint32_t count = ask(level, character, around, hits);
    if (!count)
        return "it stands on air";
    // Inner edges seem flatter than their slope, so a lone surface is judged by its nearest point.
    uint32_t surfaces = 1;
    for (uint32_t i = 1; i < count; i++) {
        bool hidden = false;
        for (uint32_t k = 0; k < surfaces; k++)
            hidden |= fabs(dot(way_between(hits[k].point, hits[i].point), hits[k].normal)) < 1e-4 &&
                      hits[i].distance > hits[k].distance + 1e-4;
        if (!hidden)
            hits[surfaces++] = hits[i];
    }
    for (uint32_t i = 0; i < surfaces; i++)
        if (hits[i].normal.y >= least_y)
            return NULL;
    cairn_shape_info shape;
    OK(cairn_shape_get_info(level->world, character->shape, &shape));
    return is_hollow(hits, surfaces, least_y) ||
                   is_on_step(level, character, character->position.y + shape.lower.y, least_y)
               ? NULL
               : "it stands on too steep a slope";
}

const char *check_steady(Tremor *tremor, const cairn_character *character, cairn_position before, float dt)
{
    const cairn_vec3 move = way_between(before, character->position);
    tremor->calm += dt;
    if (tremor->calm > 0.5)
        tremor->reversals = 0;
    if (length_of(move) < VISIBLE)
        return NULL;
    if (dot(move, tremor->last_move) < -0.7 * length_of(move) * length_of(tremor->last_move)) {
        tremor->reversals++;
        tremor->calm = 0;
    }
    tremor->last_move = move;
    return tremor->reversals >= 4 ? "it shakes" : NULL;
}
