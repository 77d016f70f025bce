#include "tests/gltf/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

char *compose(Text text)
{
    char *json = NULL;
    assert_true(asprintf(&json,
                         "{'asset':{%s},'extensions':{'KHR_implicit_shapes':{'shapes':[%s]},"
                         "'KHR_physics_rigid_bodies':{%s}%s%s},'nodes':[%s]%s%s}",
                         text.asset ? text.asset : "'version':'2.0'", or_empty(text.shapes), or_empty(text.physics),
                         text.extensions ? "," : "", or_empty(text.extensions), or_empty(text.nodes),
                         text.rest ? "," : "", or_empty(text.rest)) > 0);
    for (char *c = json; (c = strchr(c, '\''));)
        *c = '"';
    return json;
}

Stage stage_open(void)
{
    Stage stage = {0};
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    assert_int_equal(cairn_world_create(&def, &stage.world), CAIRN_OK);
    return stage;
}

void stage_close(Stage *stage)
{
    cairn_gltf_destroy(stage->gltf);
    cairn_world_destroy(stage->world);
}

static bool fetch(void *context, const char *uri, const void **bytes, size_t *size)
{
    const Text *text = context;
    *bytes = text->data;
    *size = text->data_size;
    return strcmp(uri, "missing") != 0;
}

void try_text(Stage *stage, Text text, const cairn_gltf_def *def)
{
    cairn_gltf_def own = def ? *def : cairn_gltf_defaults();
    if (text.data) {
        own.fetch = fetch;
        own.fetch_context = &text;
    }
    char *json = compose(text);
    cairn_gltf_destroy(stage->gltf);
    stage->status = cairn_gltf_load_memory(stage->world, json, strlen(json), NULL, &own, &stage->gltf, &stage->error);
    free(json);
}

void try_file(Stage *stage, const char *path, const cairn_gltf_def *def)
{
    cairn_gltf_destroy(stage->gltf);
    stage->status = cairn_gltf_load(stage->world, path, def, &stage->gltf, &stage->error);
}

Stage load_text(Text text)
{
    Stage stage = stage_open();
    try_text(&stage, text, NULL);
    assert_string_equal(stage.error.message, "");
    assert_int_equal(stage.status, CAIRN_OK);
    return stage;
}

Stage load_file(const char *path)
{
    Stage stage = stage_open();
    try_file(&stage, path, NULL);
    assert_string_equal(stage.error.message, "");
    assert_int_equal(stage.status, CAIRN_OK);
    return stage;
}

void assert_refused(const Stage *stage, cairn_status status, const char *place, const char *cause)
{
    const char *message = stage->error.message;
    if (stage->status != status || !strstr(message, place) || !strstr(message, cause))
        fail_msg("expected %s at \"%s\" with \"%s\", but got %s: %s", cairn_status_name(status), place, cause,
                 cairn_status_name(stage->status), message);
    assert_null(stage->gltf);
    assert_null(strchr(message, '\n'));
}

void run_steps(const Stage *stage, int steps)
{
    for (int i = 0; i < steps; i++)
        assert_int_equal(cairn_world_step(stage->world, 1.0f / 60), CAIRN_OK);
}

uint64_t world_hash(const Stage *stage)
{
    uint64_t hash = 0;
    assert_int_equal(cairn_world_get_hash(stage->world, &hash), CAIRN_OK);
    return hash;
}

cairn_body body_of(const Stage *stage, uint32_t node)
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage->gltf);
    for (uint32_t i = 0; i < contents.body_count; i++)
        if (contents.bodies[i].node == node)
            return contents.bodies[i].body;
    fail_msg("node %u is no body", node);
    return (cairn_body){0};
}

cairn_body_state state_of(const Stage *stage, uint32_t node)
{
    cairn_body_state state;
    assert_int_equal(cairn_body_get_state(stage->world, body_of(stage, node), &state), CAIRN_OK);
    return state;
}

cairn_body_info info_of(const Stage *stage, uint32_t node)
{
    cairn_body_info info;
    assert_int_equal(cairn_body_get_info(stage->world, body_of(stage, node), &info), CAIRN_OK);
    return info;
}

cairn_shape_info shape_of(const Stage *stage, uint32_t node)
{
    cairn_shape_info info;
    assert_int_equal(cairn_shape_get_info(stage->world, info_of(stage, node).shape, &info), CAIRN_OK);
    return info;
}

cairn_joint_state joint_state_of(const Stage *stage, uint32_t node)
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage->gltf);
    cairn_joint joint = {0};
    for (uint32_t i = 0; i < contents.joint_count; i++)
        if (contents.joints[i].node == node)
            joint = contents.joints[i].joint;
    cairn_joint_state state;
    assert_int_equal(cairn_joint_get_state(stage->world, joint, &state), CAIRN_OK);
    return state;
}

uint32_t count_events(const Stage *stage, cairn_event_kind kind, uint32_t node)
{
    cairn_events events;
    assert_int_equal(cairn_world_get_events(stage->world, &events), CAIRN_OK);
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.event_count; i++)
        count += events.events[i].kind == kind && events.events[i].user_data_a == node;
    return count;
}

cairn_vec3 rotated(cairn_quat q, cairn_vec3 v)
{
    const cairn_vec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z), 2 * (q.x * v.y - q.y * v.x)};
    return (cairn_vec3){v.x + q.w * t.x + q.y * t.z - q.z * t.y, v.y + q.w * t.y + q.z * t.x - q.x * t.z,
                        v.z + q.w * t.z + q.x * t.y - q.y * t.x};
}

double length_of(cairn_vec3 v)
{
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}
