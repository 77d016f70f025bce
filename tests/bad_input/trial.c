#include "tests/bad_input/trial.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#define UNWRITTEN 0x5A
#define TWIN_STEPS 3
#define MAX_FUNCTIONS 1000

Scene the;
Results out;
cairn_gltf_error gltf_error;

static struct {
    const char *function, *fault; // the fault is null while none has been dealt in this call
    cairn_status expected;
    uint32_t turn, offered;
    bool has_message, over;
    uint64_t twin_hash; // of an untouched world, TWIN_STEPS later
} trial;

static struct {
    const char *name;
    bool tried;
} seen[MAX_FUNCTIONS];
static uint32_t seen_count;

static void add_shapes(cairn_world *world)
{
    the.box = box_shape(world, 1, 1, 1);
    the.ball = ball_shape(world, 0.4f);
    the.unused_shape = ball_shape(world, 1);
    const cairn_part part = cairn_part_defaults(the.box);
    OK(cairn_shape_compound(world, &part, 1, &the.compound));
}

static void add_bodies(cairn_world *world)
{
    the.ground = add(world, floor_def(world));
    cairn_body_def def = def_at(the.box, -9, 3, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    the.platform = add(world, def);
    def = def_at(the.box, 5, 0.5, 0);
    def.asleep = true;
    the.sleeper = add(world, def);
    for (int i = 0; i < 6; i++)
        the.cube = add(world, def_at(the.box, 0.1 * i, 0.5 + 1.01 * i, 0));
    const cairn_joint_def joint = cairn_joint_defaults((cairn_body){0, 0}, the.cube);
    OK(cairn_joint_create(world, &joint, &the.joint));
}

static void add_editable_bodies(cairn_world *world)
{
    const cairn_height_field_def field = cairn_height_field_defaults((const float[9]){0}, 3, 3);
    cairn_body_def def = def_at(the.compound, 0, 50, 100);
    def.type = CAIRN_BODY_STATIC;
    the.wall = add(world, def);
    OK(cairn_shape_height_field(world, &field, &def.shape));
    the.terrain = add(world, def);
}

static void add_machines(cairn_world *world)
{
    static const cairn_vec3 points[] = {{-9, 0, 0}, {9, 0, 0}};
    const cairn_path_joint_def rail = cairn_path_joint_defaults(the.ground, the.platform);
    OK(cairn_path_joint_create(world, &rail, &(cairn_spline){.points = points, .point_count = 2}, &the.rail));
    const cairn_coupling_def gear = {
        .body_b = the.platform, .frame_a = rail.frame_a, .frame_b = rail.frame_b, .ratio = 1};
    OK(cairn_coupling_create(world, &gear, &the.gear));
    const cairn_joint_def mount = cairn_joint_defaults(the.ground, the.platform);
    OK(cairn_joint_create(world, &mount, &the.mount));
}

static void add_structures(cairn_world *world)
{
    const cairn_bond anchor = {0, CAIRN_NONE, {0, -0.5f, 0}, {0, -1, 0}, 1, 0, {0, 0, 0}};
    cairn_structure_def def = cairn_structure_defaults(the.compound, &anchor, 1);
    def.position.z = -100;
    OK(cairn_structure_create(world, &def, &the.stale_structure));
    OK(cairn_structure_destroy(world, the.stale_structure));
    OK(cairn_structure_create(world, &def, &the.structure));
    OK(cairn_structure_get_pieces(world, the.structure, &the.piece, 1, &(uint32_t){0}));
}

// The slot of each stale handle has a new owner, so only the stamp tells them apart.
static void add_stale_handles(cairn_world *world)
{
    const cairn_joint_def joint = cairn_joint_defaults(the.platform, the.cube);
    OK(cairn_joint_create(world, &joint, &the.stale_joint));
    OK(cairn_joint_destroy(world, the.stale_joint));
    OK(cairn_joint_create(world, &joint, NULL));
    the.stale_body = add(world, def_at(the.ball, 9, 9, 9));
    OK(cairn_body_destroy(world, the.stale_body));
    add(world, def_at(the.ball, 9, 9, 9));
    the.stale_shape = ball_shape(world, 1);
    OK(cairn_shape_destroy(world, the.stale_shape));
    ball_shape(world, 1);
}

// Leaves the new world's handles in `the`.
static cairn_world *furnished_world(void)
{
    cairn_world *world = world_of(cairn_world_defaults());
    add_shapes(world);
    add_bodies(world);
    add_editable_bodies(world);
    add_machines(world);
    add_structures(world);
    add_stale_handles(world);
    run(world, 3);
    cairn_trace_def trace = cairn_trace_defaults();
    trace.max_events = trace.max_worker_events = ROOM;
    OK(cairn_trace_start(world, &trace));
    run(world, 1);
    OK(cairn_world_step(world, 0)); // as the fault of a busy world will
    return world;
}

static void see(const char *function, bool tried)
{
    assert_true(seen_count < MAX_FUNCTIONS);
    seen[seen_count].name = function;
    seen[seen_count++].tried = tried;
}

void trial_note(const char *function)
{
    see(function, false);
}

void trial_begin(const char *function)
{
    see(function, true);
    trial.function = function;
    trial.turn = 0;
    trial.over = false;
    cairn_world *twin = furnished_world();
    run(twin, TWIN_STEPS);
    trial.twin_hash = hash_of(twin);
    cairn_world_destroy(twin);
    the.foreign_shape = the.box;
    the.foreign_body = the.cube;
    the.foreign_joint = the.joint;
    the.foreign_structure = the.structure;
    the.world = furnished_world();
    OK(cairn_profile_start(the.world));
    OK(cairn_gltf_bake_create(the.world, NULL, &the.bake, NULL));
    OK(cairn_gltf_bake_add_frame(the.bake, 0, NULL));
    OK(cairn_world_checkpoint(the.world, the.checkpoint, BYTES, &the.checkpoint_size));
    OK(cairn_world_save(the.world, the.saved, BYTES, &the.saved_size));
    memset(&out, UNWRITTEN, sizeof out);
}

// Or else the message of the last fault would pass for that of the next.
static void leave_another_message(void)
{
    if (strcmp(trial.function, "cairn_world_get_hash") == 0)
        cairn_world_get_stats(the.world, NULL);
    else
        cairn_world_get_hash(the.world, NULL);
    gltf_error.message[0] = 0;
}

bool trial_goes_on(void)
{
    trial.fault = NULL;
    trial.offered = 0;
    trial.has_message = true;
    leave_another_message();
    if (!trial.over)
        return true;
    cairn_gltf_bake_destroy(the.bake);
    cairn_world_destroy(the.world);
    return false;
}

bool trial_spoils(cairn_status expected, const char *fault)
{
    if (trial.offered++ != trial.turn)
        return false;
    trial.expected = expected;
    trial.fault = fault;
    return true;
}

void trial_expect_no_message(void)
{
    trial.has_message = false;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *message(void)
{
    return starts_with(trial.function, "cairn_gltf_") ? gltf_error.message : cairn_world_error(the.world);
}

static bool has_right_message(void)
{
    if (starts_with(trial.function, "cairn_gltf_"))
        return message()[0];
    return !trial.has_message || (starts_with(message(), trial.function) && message()[strlen(trial.function)] == ':');
}

static bool wrote_no_result(void)
{
    const unsigned char *bytes = (const unsigned char *)&out;
    return bytes[0] == UNWRITTEN && memcmp(bytes, bytes + 1, sizeof out - 1) == 0;
}

// The one result of a call that lacks room. It is wiped, so that any other shows.
static bool told_the_room_needed(void)
{
    const bool told = out.count < ROOM ? out.count > 0 : out.size > 0 && out.size < BYTES;
    memset(&out.count, UNWRITTEN, sizeof out.count);
    memset(&out.size, UNWRITTEN, sizeof out.size);
    return told;
}

static bool world_is_as_it_was(void)
{
    static char now[BYTES];
    size_t size;
    OK(cairn_world_save(the.world, now, BYTES, &size));
    return size == the.saved_size && memcmp(now, the.saved, size) == 0;
}

static void require(bool holds, cairn_status status, const char *failing)
{
    if (!holds)
        fail_msg("%s, fault %u (%s): %s. It gave %s, \"%s\"", trial.function, trial.turn,
                 trial.fault ? trial.fault : "none", failing, cairn_status_name(status), message());
}

// The world is put back afterwards, for the next fault.
static bool steps_like_its_twin(void)
{
    run(the.world, TWIN_STEPS);
    const bool alike = hash_of(the.world) == trial.twin_hash;
    OK(cairn_world_restore(the.world, the.checkpoint, the.checkpoint_size));
    return alike;
}

void trial_judge(cairn_status status)
{
    if (!trial.fault) {
        require(status == CAIRN_OK, status, "good arguments are refused");
        require(trial.turn > 0, status, "no argument can be spoiled");
        trial.over = true;
        return;
    }
    require(status == trial.expected, status, cairn_status_name(trial.expected));
    require(has_right_message(), status, "the message is not its own");
    if (status == CAIRN_ERROR_TOO_SMALL)
        require(told_the_room_needed(), status, "the room that it needs was not told");
    require(wrote_no_result(), status, "a result was written");
    if (status == CAIRN_ERROR_BUSY)
        OK(cairn_world_finish_step(the.world));
    require(world_is_as_it_was(), status, "the world has changed");
    require(steps_like_its_twin(), status, "the next steps have changed");
    trial.turn++;
}

static bool was_seen(const char *function, bool returns_status)
{
    for (uint32_t i = 0; i < seen_count; i++)
        if (strcmp(seen[i].name, function) == 0 && (seen[i].tried || !returns_status))
            return true;
    return false;
}

// Adds to `*declared`, and returns how many of those are untried. Defaults take no argument that they would look at.
static uint32_t count_untried(const char *header, uint32_t *declared)
{
    FILE *file = fopen(header, "r");
    assert_non_null(file);
    uint32_t untried = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (!starts_with(line, "CAIRN_API "))
            continue;
        line[strcspn(line, "(")] = 0;
        const char *name = strrchr(line, ' ') + 1;
        name += *name == '*';
        ++*declared;
        if (was_seen(name, starts_with(line, "CAIRN_API cairn_status ")) || strstr(name, "_defaults"))
            continue;
        print_error("%s is never tried with bad input\n", name);
        untried++;
    }
    (void)fclose(file);
    return untried;
}

void assert_every_function_was_tried(void)
{
    glob_t headers;
    assert_int_equal(glob(HEADERS, 0, NULL, &headers), 0);
    uint32_t declared = 0, untried = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++)
        untried += count_untried(headers.gl_pathv[i], &declared);
    globfree(&headers);
    assert_true(declared > 100);
    assert_int_equal(untried, 0);
}
