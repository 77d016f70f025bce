// Baking through the API. bake-check.js gives the files to the Khronos validator and to three.js.
#include "tests/gltf/fixture.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Glb {
    char *bytes;
    size_t size;
    json_t *json;
    const char *binary;
} Glb;

static bool append(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static Glb write_glb(const cairn_gltf_bake *bake)
{
    Glb glb;
    FILE *stream = open_memstream(&glb.bytes, &glb.size);
    assert_int_equal(cairn_gltf_bake_write(bake, append, stream, NULL), CAIRN_OK);
    fclose(stream);
    uint32_t header[5];
    memcpy(header, glb.bytes, sizeof header);
    assert_int_equal(header[2], glb.size);
    glb.json = json_loadb(glb.bytes + 20, header[3], 0, NULL);
    assert_non_null(glb.json);
    glb.binary = glb.bytes + 28 + header[3];
    return glb;
}

static void free_glb(Glb glb)
{
    json_decref(glb.json);
    free(glb.bytes);
}

static json_t *item(const json_t *parent, const char *list, json_int_t index)
{
    return json_array_get(json_object_get(parent, list), (size_t)index);
}

static json_int_t integer(const json_t *parent, const char *key)
{
    return json_integer_value(json_object_get(parent, key));
}

// Of the first moving body.
static cairn_vec3 translation_at(const Glb *glb, json_int_t frame)
{
    const json_t *sampler = item(item(glb->json, "animations", 0), "samplers", 0);
    const json_t *accessor = item(glb->json, "accessors", integer(sampler, "output"));
    const json_t *view = item(glb->json, "bufferViews", integer(accessor, "bufferView"));
    assert_true(frame < integer(accessor, "count"));
    cairn_vec3 value;
    memcpy(&value, glb->binary + integer(view, "byteOffset") + integer(accessor, "byteOffset") + 12 * frame,
           sizeof value);
    return value;
}

static const Text drifting = {.shapes = CUBE,
                              .nodes = "{'translation':[0,5,0],'scale':[2,2,2],'children':[1]},{" PHYSICS(
                                  "'motion':{'gravityFactor':0,'linearVelocity':[6,0,0]}," COLLIDER(0)) "}"};

static Stage load_for_baking(Text text)
{
    Stage stage = stage_open();
    cairn_gltf_def def = cairn_gltf_defaults();
    def.keep_source = true;
    try_text(&stage, text, &def);
    assert_string_equal(stage.error.message, "");
    return stage;
}

TEST(keys_are_in_the_parents_space_and_a_destroyed_body_stays_put)
{
    Stage stage = load_for_baking(drifting);
    cairn_gltf_bake *bake;
    assert_int_equal(cairn_gltf_bake_create(stage.world, stage.gltf, &bake, NULL), CAIRN_OK);
    for (int frame = 0; frame < 40; frame++) {
        assert_int_equal(cairn_gltf_bake_add_frame(bake, (float)frame / 60, NULL), CAIRN_OK);
        if (frame == 10)
            free_glb(write_glb(bake)); // recording goes on after a write
        if (frame == 30)
            assert_int_equal(cairn_body_destroy(stage.world, body_of(&stage, 1)), CAIRN_OK);
        run_steps(&stage, 1);
    }
    const Glb glb = write_glb(bake);
    assert_int_equal(json_array_size(json_object_get(glb.json, "animations")), 1);
    for (int frame = 0; frame < 40; frame++)
        assert_xyz(translation_at(&glb, frame), 0.05 * fmin(frame, 30), 0, 0, 1e-5);
    free_glb(glb);
    cairn_gltf_bake_destroy(bake);
    stage_close(&stage);
}

TEST(a_baked_file_simulates_as_its_source_does)
{
    Stage source = stage_open(), again = stage_open();
    cairn_gltf_def def = cairn_gltf_defaults();
    def.keep_source = true;
    try_file(&source, SCENES_DIR "/workshop.gltf", &def);
    assert_string_equal(source.error.message, "");
    assert_int_equal(cairn_gltf_get_contents(source.gltf).missing_images, 1);
    cairn_gltf_bake *bake;
    assert_int_equal(cairn_gltf_bake_create(source.world, source.gltf, &bake, NULL), CAIRN_OK);
    const Glb glb = write_glb(bake);
    assert_int_equal(cairn_gltf_load_memory(again.world, glb.bytes, glb.size, NULL, NULL, &again.gltf, NULL), CAIRN_OK);
    run_steps(&source, 10);
    run_steps(&again, 10);
    const cairn_gltf_contents contents = cairn_gltf_get_contents(source.gltf);
    for (uint32_t i = 0; i < contents.body_count; i++) {
        const cairn_position expected = state_of(&source, contents.bodies[i].node).position;
        assert_xyz(state_of(&again, contents.bodies[i].node).position, expected.x, expected.y, expected.z, 1e-4);
    }
    assert_null(json_object_get(item(glb.json, "materials", 0), "normalTexture"));
    assert_non_null(json_object_get(item(glb.json, "materials", 0), "emissiveTexture"));
    free_glb(glb);
    cairn_gltf_bake_destroy(bake);
    stage_close(&source);
    stage_close(&again);
}

static bool refuse(void *context __attribute__((unused)), const void *bytes __attribute__((unused)), size_t size)
{
    return size < 16;
}

TEST(wrong_calls_are_named_errors)
{
    Stage stage = load_text(drifting);
    cairn_gltf_bake *bake;
    assert_int_equal(cairn_gltf_bake_create(stage.world, stage.gltf, &bake, &stage.error), CAIRN_ERROR_INVALID);
    assert_non_null(strstr(stage.error.message, "keep_source"));
    assert_int_equal(cairn_gltf_bake_create(NULL, NULL, &bake, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_bake_create(stage.world, NULL, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_bake_create(stage.world, NULL, &bake, NULL), CAIRN_OK);
    assert_int_equal(cairn_gltf_bake_add_frame(NULL, 0, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_bake_add_frame(bake, NAN, NULL), CAIRN_ERROR_NOT_FINITE);
    assert_int_equal(cairn_gltf_bake_add_frame(bake, -1, NULL), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_gltf_bake_add_frame(bake, 1, NULL), CAIRN_OK);
    assert_int_equal(cairn_gltf_bake_add_frame(bake, 1, NULL), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_gltf_bake_write(bake, NULL, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_gltf_bake_write(bake, refuse, NULL, NULL), CAIRN_ERROR_SYSTEM);
    cairn_gltf_bake_destroy(bake);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_in_the_parents_space_and_a_destroyed_body_stays_put),
        cmocka_unit_test(a_baked_file_simulates_as_its_source_does),
        cmocka_unit_test(wrong_calls_are_named_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
