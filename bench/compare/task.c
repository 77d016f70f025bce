// The table of tasks, and the sets of them that have a name.
#include "bench/compare/task.h"
#include "runtime/tools/cli/complain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAME_SET "level,scrapyard,timber,drums,furniture,barge,hail,canal,scree,interior"
#define STACK_SET "village,pyramid,wall,wreck,spheres:3000,debris,net,ragdolls,wall:10"
#define QUERY_SET "rays,overlap-sphere,overlap-box"

static const struct {
    const char *name, *specs;
} sets[] = {
    {"game", GAME_SET}, {"stacks", STACK_SET}, {"queries", QUERY_SET}, {"all", GAME_SET "," STACK_SET "," QUERY_SET}};

typedef struct Recipe {
    const char *spec;
    uint32_t steps;
    Rules rules;
    bool rests;
    TaskKind kind;
    const char *scene; // that queries are made in; a SIZE replaces its own
    Probe probe;
} Recipe;

// A task takes the first entry that has its name, or its name and size. Any other scene takes the last.
static const Recipe recipes[] = {
    {"level", 300, .rules = {.sleep = true}},
    {"scrapyard", 300, .rules = {.sleep = true}},
    {"timber", 400, .rules = {.sleep = true}},
    {"drums", 400, .rules = {.sleep = true}},
    {"furniture", 400, .rules = {.sleep = true}},
    {"barge", 200, .rules = {.sleep = true}},
    {"hail", 100, .rules = {.sleep = true, .bullets = true}},
    {"canal", 300, .rules = {.sleep = true}},
    {"scree", 300, .rules = {.sleep = true}},
    {"interior", 300, .rules = {.sleep = true}},
    {"wall:10", 2000, .rests = true},
    {"wall", 200, .rules = {.stiff = true}, .rests = true},
    {"pyramid", 100, .rests = true},
    {"village", 100, .rests = true},
    {"city", 20, .rests = true},
    {"tower", 3600, .rules = {.stiff = true}, .rests = true},
    {"anvil", 3600, .rules = {.stiff = true}, .rests = true},
    {"chain", 600, .rules = {.stiff = true}},
    {"net", 200, .rules = {.stiff = true}},
    {"building", .steps = 600},
    {"welded", 30, .rules = {.stiff = true}, .rests = true},
    {"demolition", 600, .rules = {.sleep = true}},
    {"rays", 100, .kind = TASK_RAYS, .scene = "debris"},
    {"overlap-sphere", 10, .kind = TASK_OVERLAPS, .scene = "level:1500", .probe = {CAIRN_SHAPE_SPHERE, 1.5f}},
    {"overlap-box", 10, .kind = TASK_OVERLAPS, .scene = "level:1500", .probe = {CAIRN_SHAPE_BOX, 1}},
    {.steps = 300}};

static const Recipe *find_recipe(const char *spec)
{
    const Recipe *recipe = recipes;
    for (; recipe->spec; recipe++) {
        const size_t length = strlen(recipe->spec);
        if (strncmp(recipe->spec, spec, length) == 0 && (spec[length] == '\0' || spec[length] == ':'))
            break;
    }
    return recipe;
}

static const char *members_of(const char *name)
{
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        if (strcmp(sets[i].name, name) == 0)
            return sets[i].specs;
    return name;
}

bool tasks_choose(const char *list, Words *specs)
{
    Words names;
    if (!split_list(list, &names))
        return false;
    specs->count = 0;
    for (uint32_t i = 0; i < names.count; i++)
        if (!append_list(members_of(names.words[i]), specs))
            return false;
    for (uint32_t i = 0; i < specs->count; i++)
        if (!find_recipe(specs->words[i])->spec && !scene_find(specs->words[i]))
            return complain("%s: there is no built-in scene, query or set of this name", specs->words[i]);
    return true;
}

void tasks_print_help(void)
{
    puts("A TASK is a built-in scene or a query, as NAME[:SIZE], or one of these sets. The default is all.\n\n"
         "  game     " GAME_SET "\n  stacks   " STACK_SET "\n  queries  " QUERY_SET "\n  all      the three sets\n");
}

static void name_scene(const Recipe *recipe, const char *spec, char *name, size_t room)
{
    const char *size = strchr(spec, ':');
    if (recipe->scene && size)
        snprintf(name, room, "%s%s", scene_find(recipe->scene)->name, size);
    else
        snprintf(name, room, "%s", recipe->scene ? recipe->scene : spec);
}

bool task_prepare(const char *spec, uint32_t steps, Task *task)
{
    const Recipe *recipe = find_recipe(spec);
    *task = (Task){.spec = spec,
                   .kind = recipe->kind,
                   .rules = recipe->rules,
                   .steps = steps ? steps : recipe->steps,
                   .rests = recipe->rests,
                   .probe = recipe->probe};
    char scene[2 * WORD_SIZE], error[SCENE_ERROR_SIZE];
    name_scene(recipe, spec, scene, sizeof scene);
    if (!scene_build(scene, &task->scene, error))
        return complain("%s: %s", spec, error);
    if (task->scene.add_machinery)
        return complain("%s: other engines cannot be given its joints; time it with cairn run", spec);
    return task->kind == TASK_STEPS || prepare_queries(task) || complain("%s: cannot prepare the queries", spec);
}

void task_free(Task *task)
{
    free(task->rays);
    free(task->probe_poses);
    scene_free(&task->scene);
}
