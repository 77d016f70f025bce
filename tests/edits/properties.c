// Random edits, with rollbacks and loads among them, against a plain model from which the shape is built afresh.
#include "tests/edits/kit.h"

#include <string.h>

#define SIDE_X 23
#define SIDE_Z 17
#define MOST_PARTS 400
#define MOST_HITS 512
#define CHECKPOINTS 4

typedef struct Model {
    float heights[SIDE_X * SIDE_Z];
    uint16_t cells[(SIDE_X - 1) * (SIDE_Z - 1)];
    cairn_part parts[MOST_PARTS];
    bool exists[MOST_PARTS], enabled[MOST_PARTS];
} Model;

typedef struct Play {
    cairn_world *world;
    cairn_shape shapes[3], field, compound;
    cairn_body terrain, wall;
    cairn_material materials[3];
    uint32_t material_count;
    uint64_t seed;
    Model model;
} Play;

static uint32_t below(Play *play, uint32_t limit)
{
    return (uint32_t)(random_bits(&play->seed) % limit);
}

static cairn_vec3 any_vector(Play *play, float size)
{
    const float x = random_between(&play->seed, -size, size), y = random_between(&play->seed, -size, size);
    return (cairn_vec3){x, y, random_between(&play->seed, -size, size)};
}

// Some share a centre, which their ids must then tell apart.
static cairn_part any_part(Play *play)
{
    cairn_part part = cairn_part_defaults(play->shapes[below(play, 3)]);
    part.position = below(play, 8) ? any_vector(play, 6) : (cairn_vec3){1, 1, 1};
    part.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, random_between(&play->seed, 0, 6));
    part.material = below(play, 2) ? &play->materials[below(play, 3)] : NULL;
    part.sensor = !below(play, 10);
    part.density = 300.0f * (float)below(play, 3);
    part.user_data = random_bits(&play->seed);
    return part;
}

static cairn_shape field_of(const Play *play, const Model *model)
{
    cairn_height_field_def def = cairn_height_field_defaults(model->heights, SIDE_X, SIDE_Z);
    def.scale = (cairn_vec3){0.5f, 1, 0.75f};
    def.materials = play->material_count ? play->materials : NULL;
    def.material_count = play->material_count;
    def.cell_materials = model->cells;
    cairn_shape shape;
    OK(cairn_shape_height_field(play->world, &def, &shape));
    return shape;
}

static cairn_body add_in_category(cairn_world *world, cairn_shape shape, uint64_t category)
{
    cairn_body_def def = def_at(shape, 0, 0, 0);
    def.type = CAIRN_BODY_STATIC;
    def.filter.category = category;
    return add(world, def);
}

static void begin_play(Play *play, uint64_t seed)
{
    *play = (Play){.world = world_of(cairn_world_defaults()), .seed = seed, .material_count = seed % 4};
    play->shapes[0] = box_shape(play->world, 1, 0.5f, 2);
    play->shapes[1] = ball_shape(play->world, 0.6f);
    OK(cairn_shape_capsule(play->world, 0.5f, 0.2f, 0.2f, &play->shapes[2]));
    for (uint32_t i = 0; i < 3; i++) {
        play->materials[i] = cairn_material_defaults();
        play->materials[i].id = i + 1;
    }
    const uint32_t count = seed % 2 ? 3 : 70;
    for (uint32_t i = 0; i < count; i++) {
        play->model.parts[i] = any_part(play);
        play->model.exists[i] = play->model.enabled[i] = true;
    }
    play->terrain = add_in_category(play->world, play->field = field_of(play, &play->model), 1);
    play->wall = add_in_category(play->world, play->compound = compound_of(play->world, play->model.parts, count), 2);
    for (int i = 0; i < 8; i++)
        add(play->world, def_at(play->shapes[i % 3], 1 + i, 2 + i % 3, 2 + i % 4));
}

static void edit_terrain(Play *play)
{
    const bool of_cells = below(play, 2);
    const uint32_t side_x = SIDE_X - of_cells, side_z = SIDE_Z - of_cells, x = below(play, side_x),
                   z = below(play, side_z);
    cairn_region region = {x, z, below(play, side_x - x + 1), 0};
    region.count_z = below(play, side_z - z + 1);
    float heights[SIDE_X * SIDE_Z];
    uint16_t cells[SIDE_X * SIDE_Z];
    for (uint32_t i = 0; i < region.count_x * region.count_z; i++) {
        const uint32_t at = (z + i / region.count_x) * side_x + x + i % region.count_x;
        if (of_cells)
            play->model.cells[at] = cells[i] =
                below(play, 9) ? (uint16_t)below(play, play->material_count + !play->material_count) : CAIRN_HOLE;
        else
            play->model.heights[at] = heights[i] = random_between(&play->seed, -1, 1);
    }
    OK(of_cells ? cairn_body_set_cells(play->world, play->terrain, region, cells)
                : cairn_body_set_heights(play->world, play->terrain, region, heights));
}

static void edit_wall(Play *play)
{
    Model *model = &play->model;
    const cairn_part part = any_part(play);
    uint32_t ids[MOST_PARTS], count;
    OK(cairn_body_get_parts(play->world, play->wall, ids, MOST_PARTS, &count));
    const uint32_t choice = count ? below(play, 4) : 0;
    uint32_t id = count ? ids[below(play, count)] : 0;
    if (choice == 0) {
        OK(cairn_body_add_part(play->world, play->wall, &part, &id));
        assert_true(id < MOST_PARTS && !model->exists[id]);
        model->parts[id] = part;
        model->exists[id] = model->enabled[id] = true;
    } else if (choice == 1) {
        OK(cairn_body_remove_part(play->world, play->wall, id));
        model->exists[id] = model->enabled[id] = false;
    } else if (choice == 2) {
        OK(cairn_body_move_part(play->world, play->wall, id, part.position, part.rotation));
        model->parts[id].position = part.position;
        model->parts[id].rotation = part.rotation;
    } else {
        model->enabled[id] = below(play, 2);
        OK(cairn_body_enable_part(play->world, play->wall, id, model->enabled[id]));
    }
}

static uint32_t ask(const Play *play, cairn_query query, uint64_t mask, cairn_hit *hits)
{
    query.mode = CAIRN_QUERY_ALL;
    query.flags = CAIRN_QUERY_SENSORS | CAIRN_QUERY_SKIP_DYNAMIC;
    query.filter.mask = mask;
    return hits_of(play->world, query, hits, MOST_HITS);
}

// The body in the second category is built from the model; `ids` has the id of each of its parts.
static void compare_queries(Play *play, uint64_t edited, uint64_t built, const uint32_t *ids)
{
    static cairn_hit ours[MOST_HITS], theirs[MOST_HITS];
    for (int i = 0; i < 12; i++) {
        const cairn_vec3 at = any_vector(play, 7), direction = any_vector(play, 1);
        const cairn_position from = {at.x + (ids ? 0 : 5), at.y / (ids ? 1 : 4), at.z + (ids ? 0 : 6)};
        const cairn_query query = i % 3 == 0   ? cairn_query_ray(from, direction, 30)
                                  : i % 3 == 1 ? cairn_query_overlap(play->shapes[0], from, no_turn)
                                               : cairn_query_shape_cast(play->shapes[1], from, no_turn, direction, 3);
        const uint32_t count = ask(play, query, edited, ours);
        assert_int_equal(ask(play, query, built, theirs), count);
        for (const cairn_hit *hit = theirs; hit < theirs + count; hit++) {
            const cairn_hit *same = ours;
            while (same < ours + count && !(same->triangle == hit->triangle && (!ids || same->part == ids[hit->part])))
                same++;
            assert_true(same < ours + count && same->material.id == hit->material.id);
            assert_near(same->distance, hit->distance, 1e-4);
        }
    }
}

static void compare_terrain(Play *play)
{
    const cairn_shape shape = field_of(play, &play->model);
    const cairn_body twin = add_in_category(play->world, shape, 4);
    compare_queries(play, 1, 4, NULL);
    static cairn_vec3 corners[2][6 * SIDE_X * SIDE_Z];
    uint32_t counts[2];
    OK(cairn_body_get_triangles(play->world, play->terrain, corners[0], 6 * SIDE_X * SIDE_Z, &counts[0]));
    OK(cairn_shape_get_triangles(play->world, shape, corners[1], 6 * SIDE_X * SIDE_Z, &counts[1]));
    assert_int_equal(counts[0], counts[1]);
    assert_memory_equal(corners[0], corners[1], counts[0] * sizeof(cairn_vec3));
    Model read;
    OK(cairn_body_get_heights(play->world, play->terrain, (cairn_region){0, 0, SIDE_X, SIDE_Z}, read.heights));
    OK(cairn_body_get_cells(play->world, play->terrain, (cairn_region){0, 0, SIDE_X - 1, SIDE_Z - 1}, read.cells));
    assert_memory_equal(read.heights, play->model.heights, sizeof read.heights);
    assert_memory_equal(read.cells, play->model.cells, sizeof read.cells);
    OK(cairn_body_destroy(play->world, twin));
    OK(cairn_shape_destroy(play->world, shape));
}

static cairn_mass mass_at_density(cairn_world *world, cairn_body body)
{
    cairn_body_info info;
    OK(cairn_body_set_mass_from_shape(world, body, 700));
    OK(cairn_body_get_info(world, body, &info));
    return info.mass;
}

static void compare_wall(Play *play)
{
    cairn_part parts[MOST_PARTS];
    uint32_t ids[MOST_PARTS], count = 0;
    for (uint32_t id = 0; id < MOST_PARTS; id++) {
        const cairn_part *part = &play->model.parts[id];
        cairn_part_info info;
        assert_int_equal(cairn_body_get_part(play->world, play->wall, id, &info) == CAIRN_OK, play->model.exists[id]);
        assert_true(!play->model.exists[id] ||
                    (info.enabled == play->model.enabled[id] && info.user_data == part->user_data &&
                     info.shape.index == part->shape.index && info.position.x == part->position.x));
        ids[count] = id;
        parts[count] = *part;
        count += play->model.enabled[id];
    }
    if (!count)
        return;
    const cairn_shape shape = compound_of(play->world, parts, count);
    const cairn_body twin = add_in_category(play->world, shape, 8);
    compare_queries(play, 2, 8, ids);
    const cairn_mass ours = mass_at_density(play->world, play->wall), theirs = mass_at_density(play->world, twin);
    const double moments = theirs.inertia.x + theirs.inertia.y + theirs.inertia.z;
    assert_near(ours.mass, theirs.mass, 1e-5 * theirs.mass);
    assert_near(ours.center.y, theirs.center.y, 1e-4);
    assert_near(ours.inertia.x + ours.inertia.y + ours.inertia.z, moments, 1e-4 * moments);
    OK(cairn_body_destroy(play->world, twin));
    OK(cairn_shape_destroy(play->world, shape));
}

static void play_frames(Play *play, int frames)
{
    while (frames--) {
        for (uint32_t edits = below(play, 5); edits; edits--)
            (below(play, 3) ? edit_wall : edit_terrain)(play);
        run(play->world, 1);
    }
}

TEST(an_edited_shape_answers_like_one_built_afresh_through_rollbacks_and_loads)
{
    static Play play;
    static Model models[CHECKPOINTS];
    for (uint64_t seed = 0; seed < 8; seed++) {
        begin_play(&play, seed);
        Checkpoint checkpoints[CHECKPOINTS] = {{0}};
        bool taken[CHECKPOINTS] = {false};
        for (int round = 0; round < 60; round++) {
            const uint32_t slot = below(&play, CHECKPOINTS), choice = round ? below(&play, 20) : 1;
            if (choice == 0) {
                reload(play.world);
                memset(taken, 0, sizeof taken);
            } else if (choice < 10 || !taken[slot]) {
                take_checkpoint(play.world, &checkpoints[slot]);
                models[slot] = play.model;
                taken[slot] = true;
            } else {
                const uint64_t before = allocations_of(play.world);
                OK(cairn_world_restore(play.world, checkpoints[slot].bytes, checkpoints[slot].size));
                assert_int_equal(allocations_of(play.world), before);
                play.model = models[slot];
            }
            OK(cairn_world_validate(play.world));
            compare_terrain(&play);
            compare_wall(&play);
            play_frames(&play, 3);
        }
        for (int i = 0; i < CHECKPOINTS; i++)
            free(checkpoints[i].bytes);
        cairn_world_destroy(play.world);
    }
}

// The copy is reached by another history each time: by undoing, and by building from the records.
TEST(motion_goes_on_bit_for_bit_after_a_rollback_or_a_load)
{
    static Play play, then;
    for (uint64_t seed = 0; seed < 8; seed++) {
        begin_play(&play, seed);
        play_frames(&play, (int)seed * 8);
        Checkpoint checkpoint = {0};
        take_checkpoint(play.world, &checkpoint);
        then = play;
        play_frames(&play, 60);
        const uint64_t hash = hash_of(play.world);
        for (int loads = 0; loads < 2; loads++) {
            OK(cairn_world_restore(play.world, checkpoint.bytes, checkpoint.size));
            if (loads)
                reload(play.world);
            play = then;
            play_frames(&play, 60);
            assert_int_equal(hash_of(play.world), hash);
        }
        free(checkpoint.bytes);
        cairn_world_destroy(play.world);
    }
}

TEST(an_edit_leaves_the_shape_and_its_other_bodies_alone)
{
    static Play play;
    begin_play(&play, 2);
    const Model untouched = play.model;
    const cairn_body terrain = add_in_category(play.world, play.field, 16),
                     wall = add_in_category(play.world, play.compound, 32);
    play_frames(&play, 40);
    OK(cairn_body_destroy(play.world, play.terrain));
    OK(cairn_body_destroy(play.world, play.wall));
    OK(cairn_body_set_filter(play.world, play.terrain = terrain, &(cairn_filter){1, UINT64_MAX, 0}));
    OK(cairn_body_set_filter(play.world, play.wall = wall, &(cairn_filter){2, UINT64_MAX, 0}));
    play.model = untouched;
    compare_terrain(&play);
    compare_wall(&play);
    OK(cairn_world_validate(play.world));
    cairn_world_destroy(play.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_shape_answers_like_one_built_afresh_through_rollbacks_and_loads),
        cmocka_unit_test(motion_goes_on_bit_for_bit_after_a_rollback_or_a_load),
        cmocka_unit_test(an_edit_leaves_the_shape_and_its_other_bodies_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
