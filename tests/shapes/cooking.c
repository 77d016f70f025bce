// A cooked shape loads as the shape that it was, and nothing else that is passed for one does any harm.
#include "runtime/cooked/format.h"
#include "tests/fuzz/fuzz.h"
#include "tests/shapes/pantry.h"

#include <sys/mman.h>

#define MOST_CORNERS 30000

static Kit kit;

static cairn_asset *loaded(Bytes cooked, bool in_place)
{
    cairn_builder builder = cairn_builder_defaults();
    cairn_asset *asset;
    if (in_place ? cairn_asset_load_in_place(&builder, cooked.data, cooked.size, NULL, NULL, &asset)
                 : cairn_asset_load(&builder, cooked.data, cooked.size, &asset))
        fail_msg("%s", builder.error);
    return asset;
}

TEST(the_checksum_is_xxh64)
{
    static const char text[] = "Nobody inspects the spammish repetition";
    assert_int_equal(xxh64("", 0, 0), 0xEF46DB3751D8E999U);
    assert_int_equal(xxh64("abc", 3, 0), 0x44BC2CF5AD770999U);
    assert_int_equal(xxh64(text, sizeof text - 1, 0), 0xFBCEA83C8A378BF1U);
}

// Takes the reference. The result is the hash of a world in which things have fallen on the shape.
static uint64_t play_on(cairn_asset *asset)
{
    cairn_world *world = world_of(restless_def());
    add_static(world, give_asset(world, asset), 0, 0, 0);
    for (int i = 0; i < 4; i++)
        add(world, def_at(kit_shape(&kit, world, i), 0.2 + 1.5 * i * (i - 1), 2 + 1.5 * (i == 1), 0.1 + i * (i - 1)));
    run(world, 50);
    OK(cairn_world_validate(world));
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(a_loaded_shape_plays_and_cooks_as_the_built_one_does)
{
    for (int item = 0; item < PANTRY_ITEMS; item++) {
        const Bytes cooked = cooked_item(&kit, item);
        const uint64_t expected = play_on(pantry_asset(&kit, NULL, item));
        for (int in_place = 0; in_place < 2; in_place++) {
            cairn_asset *asset = loaded(cooked, in_place);
            const Bytes again = cooked_bytes(asset);
            assert_int_equal(again.size, cooked.size);
            assert_memory_equal(again.data, cooked.data, cooked.size);
            assert_int_equal(play_on(asset), expected);
            free(again.data);
        }
        free(cooked.data);
    }
}

TEST(a_worlds_shape_cooks_as_the_equal_asset_does_also_after_a_save)
{
    static unsigned char bytes[1 << 16];
    cairn_world *world = world_of(restless_def());
    for (int item = 0; item < PANTRY_ITEMS; item++) {
        const cairn_shape shape =
            item < KIT_KINDS ? kit_shape(&kit, world, item) : give_asset(world, pantry_asset(&kit, NULL, item));
        cairn_world *twin = reloaded(world);
        const Bytes cooked = cooked_item(&kit, item);
        size_t size;
        OK(cairn_shape_cook(twin, shape, bytes, sizeof bytes, &size));
        assert_int_equal(size, cooked.size);
        assert_memory_equal(bytes, cooked.data, size);
        free(cooked.data);
        cairn_world_destroy(twin);
    }
    cairn_world_destroy(world);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void *read_only(Bytes bytes)
{
    void *pages = mmap(NULL, bytes.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    memcpy(pages, bytes.data, bytes.size);
    assert_int_equal(mprotect(pages, bytes.size, PROT_READ), 0);
    return pages;
}

TEST(bytes_that_are_used_in_place_are_only_read_and_are_given_back_after_their_last_use)
{
    const Bytes cooked = cooked_item(&kit, PANTRY_ITEMS - 1);
    void *pages = read_only(cooked);
    int calls = 0;
    cairn_asset *asset;
    assert_int_equal(cairn_asset_load_in_place(NULL, pages, cooked.size - 1, count_call, &calls, &asset),
                     CAIRN_ERROR_BAD_DATA);
    OK(cairn_asset_load_in_place(NULL, pages, cooked.size, count_call, &calls, &asset));
    asset = scaled_asset(NULL, asset, (cairn_vec3){2, 2, 2});
    assert_int_equal(calls, 0);
    play_on(asset);
    assert_int_equal(calls, 1);
    munmap(pages, cooked.size);
    free(cooked.data);
}

static double height_under(const cairn_world *world, double x, double z)
{
    const cairn_query ray = cairn_query_ray((cairn_position){x, 50, z}, (cairn_vec3){0, -1, 0}, 100);
    cairn_hit hit;
    uint32_t count;
    OK(cairn_world_query(world, &ray, &hit, 1, &count));
    return count ? hit.point.y : -1000;
}

TEST(a_field_that_is_used_in_place_is_edited_and_instanced_without_a_write_to_it)
{
    const Bytes cooked = cooked_item(&kit, CAIRN_SHAPE_HEIGHT_FIELD), mapped = {read_only(cooked), cooked.size};
    cairn_world *world = world_of(restless_def());
    const cairn_shape field = give_asset(world, loaded(mapped, true));
    cairn_shape tall, patch;
    OK(cairn_shape_scaled(world, field, (cairn_vec3){1, 4, 1}, &tall));
    const cairn_part part = cairn_part_defaults(tall);
    OK(cairn_shape_compound(world, &part, 1, &patch));
    const cairn_body ground = add_static(world, field, 0, 0, 0), copy = add_static(world, tall, 20, 0, 0),
                     quilt = add_static(world, patch, 40, 0, 0);
    const cairn_region sample = {5, 5, 1, 1};
    OK(cairn_body_set_heights(world, ground, sample, &(float){3}));
    assert_int_equal(cairn_body_set_heights(world, copy, sample, &(float){3}), CAIRN_ERROR_INVALID);
    cairn_part added = part;
    added.position.x = 20;
    OK(cairn_shape_scaled(world, patch, (cairn_vec3){1, 2, 1}, &added.shape));
    OK(cairn_body_add_part(world, quilt, &added, NULL));
    OK(cairn_body_remove_part(world, quilt, 0));
    OK(cairn_shape_destroy(world, added.shape));

    cairn_world *worlds[] = {world, reloaded(world)};
    const double height = kit.heights[5 * KIT_SIDE + 5];
    for (int i = 0; i < 2; i++) {
        OK(cairn_world_validate(worlds[i]));
        assert_near(height_under(worlds[i], 5, 5), 3, 1e-4);
        assert_near(height_under(worlds[i], 25, 5), 4 * height, 1e-4);
        assert_below(height_under(worlds[i], 45, 5), -100);
        assert_near(height_under(worlds[i], 65, 5), 8 * height, 1e-4);
        cairn_world_destroy(worlds[i]);
    }
    munmap(mapped.data, mapped.size);
    free(cooked.data);
}

TEST(a_mesh_that_is_used_in_place_takes_next_to_no_memory)
{
    Miser miser;
    cairn_builder builder = builder_of(&miser);
    const Bytes cooked = cooked_item(&kit, CAIRN_SHAPE_MESH);
    cairn_asset *asset;
    OK(cairn_asset_load_in_place(&builder, cooked.data, cooked.size, NULL, NULL, &asset));
    assert_below((double)miser.heap.used, 200);
    cairn_asset_release(asset);
    free(cooked.data);
}

// Its numbers need three bytes, and its neighbours are far apart in its list.
TEST(a_large_shuffled_mesh_with_many_materials_loads)
{
    enum { COUNT = 70000, MATERIALS = 300 };
    static cairn_vec3 vertices[3 * COUNT];
    static uint32_t indices[3 * COUNT];
    static uint16_t numbers[COUNT];
    static cairn_material materials[MATERIALS];
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        const cairn_vec3 first = vertices[i - i % 3];
        vertices[i] = i % 3 ? (cairn_vec3){first.x + (float)(i % 3 - 1), 0, first.z + 1}
                            : (cairn_vec3){random_between(&seed, 0, 500), 0, random_between(&seed, 0, 500)};
        indices[i] = i;
        numbers[i / 3] = (uint16_t)(i % MATERIALS);
        materials[i % MATERIALS] = cairn_material_defaults();
    }
    cairn_mesh_def def = cairn_mesh_defaults(vertices, 3 * COUNT, indices, COUNT);
    def.materials = materials;
    def.material_count = MATERIALS;
    def.triangle_materials = numbers;
    cairn_asset *asset;
    OK(cairn_asset_mesh(NULL, &def, &asset));
    const Bytes cooked = cooked_bytes(asset);
    assert_int_equal(play_on(loaded(cooked, true)), play_on(asset));
    free(cooked.data);
}

static void assert_refused(const unsigned char *bytes, size_t size, cairn_status expected, const char *cause)
{
    cairn_builder builder = cairn_builder_defaults();
    cairn_asset *asset;
    const cairn_status status = cairn_asset_load(&builder, bytes, size, &asset);
    if (status != expected || asset || !strstr(builder.error, cause))
        fail_msg("expected \"%s\", but got %s: %s", cause, cairn_status_name(status), builder.error);
}

TEST(a_truncated_corrupt_or_newer_file_is_refused_by_name)
{
    const Bytes cooked = cooked_item(&kit, CAIRN_SHAPE_MESH);
    for (size_t at = 0; at < cooked.size; at++) {
        assert_refused(cooked.data, at, CAIRN_ERROR_BAD_DATA, "cut off");
        const bool in_version = at >= COOKED_MAGIC_BYTES && at < COOKED_MAGIC_BYTES + sizeof(uint32_t);
        cooked.data[at] ^= 4;
        assert_refused(cooked.data, cooked.size, in_version ? CAIRN_ERROR_UNSUPPORTED : CAIRN_ERROR_BAD_DATA,
                       in_version                 ? "version"
                       : at < COOKED_HEADER_BYTES ? "cooked shape"
                                                  : "checksum");
        cooked.data[at] ^= 4;
    }
    assert_refused((const unsigned char *)CAIRN_SAVE_MAGIC, 8, CAIRN_ERROR_BAD_DATA, "not a cooked shape");
    free(cooked.data);
}

// Most of what can go wrong is in the headers, at the start.
TEST(damage_behind_a_right_checksum_does_no_harm)
{
    static const uint32_t words[] = {0,      1,       3,          64,         65,         255,
                                     0xFFFF, 0x10000, 0x7FC00000, 0x7F800000, 0x49742400, UINT32_MAX};
    uint64_t seed = 5;
    for (int item = CAIRN_SHAPE_HULL; item < PANTRY_ITEMS; item++) {
        const Bytes cooked = cooked_item(&kit, item);
        for (int trial = 0; trial < 500 && item != CAIRN_SHAPE_PLANE; trial++) {
            const size_t span = trial % 2 || cooked.size < 800 ? cooked.size : 800,
                         at = (size_t)(random_bits(&seed) % (span / 4)) * 4;
            uint32_t old;
            memcpy(&old, cooked.data + at, sizeof old);
            const uint64_t bits = random_bits(&seed);
            const uint32_t word =
                bits & 1 ? old ^ 1U << (bits >> 8) % 32 : words[(bits >> 8) % (sizeof words / sizeof *words)];
            memcpy(cooked.data + at, &word, sizeof word);
            LLVMFuzzerTestOneInput(cooked.data, cooked.size);
            memcpy(cooked.data + at, &old, sizeof old);
        }
        free(cooked.data);
    }
}

TEST(a_load_that_runs_out_of_memory_keeps_none)
{
    const Bytes cooked = cooked_item(&kit, PANTRY_ITEMS - 1);
    for (int in_place = 0; in_place < 2; in_place++) {
        Miser miser;
        cairn_builder builder = builder_of(&miser);
        cairn_asset *asset = NULL;
        for (int64_t refused = 1; !asset; refused++) {
            assert_int_equal(miser.heap.used, 0);
            miser.countdown = refused;
            const cairn_status status =
                in_place ? cairn_asset_load_in_place(&builder, cooked.data, cooked.size, NULL, NULL, &asset)
                         : cairn_asset_load(&builder, cooked.data, cooked.size, &asset);
            assert_int_equal(status, asset ? CAIRN_OK : CAIRN_ERROR_OUT_OF_MEMORY);
        }
        cairn_asset_release(asset);
        assert_int_equal(miser.heap.used, 0);
    }
    free(cooked.data);
}

static Bytes read_fixture(uint32_t version, int item)
{
    static _Alignas(CAIRN_COOKED_ALIGNMENT) unsigned char bytes[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/version%u/%s.cooked", GOLDEN_DIR, version, pantry_names[item]);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const Bytes fixture = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return fixture;
}

// The equal hashes also show that a saved world which names a shape by its hash will find it.
TEST(the_files_of_every_version_load_as_the_shapes_that_they_were)
{
    static cairn_vec3 corners[2][MOST_CORNERS];
    for (uint32_t version = 1; version <= CAIRN_COOKED_VERSION; version++)
        for (int item = 0; item < PANTRY_ITEMS; item++) {
            cairn_world *world = world_of(restless_def());
            const cairn_shape old = give_asset(world, loaded(read_fixture(version, item), true));
            const cairn_shape fresh = give_asset(world, pantry_asset(&kit, NULL, item));
            assert_int_equal(info_of_shape(world, old).hash, info_of_shape(world, fresh).hash);
            uint32_t counts[2];
            OK(cairn_shape_get_triangles(world, old, corners[0], MOST_CORNERS, &counts[0]));
            OK(cairn_shape_get_triangles(world, fresh, corners[1], MOST_CORNERS, &counts[1]));
            assert_int_equal(counts[0], counts[1]);
            assert_memory_equal(corners[0], corners[1], counts[0] * sizeof(cairn_vec3));
            add_static(world, old, 0, 0, 0);
            const cairn_query ray = cairn_query_ray((cairn_position){0.05, 9, 0.1}, (cairn_vec3){0, -1, 0}, 20);
            const cairn_query inner = cairn_query_ray((cairn_position){5.2, 9, 5.1}, (cairn_vec3){0, -1, 0}, 20);
            cairn_hit hit;
            OK(cairn_world_query(world, &ray, &hit, 1, &counts[0]));
            OK(cairn_world_query(world, &inner, &hit, 1, &counts[1]));
            assert_true(counts[0] || counts[1]);
            cairn_world_destroy(world);
        }
}

int main(void)
{
    kit_fill(&kit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checksum_is_xxh64),
        cmocka_unit_test(a_loaded_shape_plays_and_cooks_as_the_built_one_does),
        cmocka_unit_test(a_worlds_shape_cooks_as_the_equal_asset_does_also_after_a_save),
        cmocka_unit_test(bytes_that_are_used_in_place_are_only_read_and_are_given_back_after_their_last_use),
        cmocka_unit_test(a_field_that_is_used_in_place_is_edited_and_instanced_without_a_write_to_it),
        cmocka_unit_test(a_mesh_that_is_used_in_place_takes_next_to_no_memory),
        cmocka_unit_test(a_large_shuffled_mesh_with_many_materials_loads),
        cmocka_unit_test(a_truncated_corrupt_or_newer_file_is_refused_by_name),
        cmocka_unit_test(damage_behind_a_right_checksum_does_no_harm),
        cmocka_unit_test(a_load_that_runs_out_of_memory_keeps_none),
        cmocka_unit_test(the_files_of_every_version_load_as_the_shapes_that_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
