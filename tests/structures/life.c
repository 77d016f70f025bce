// Structures among the rest of a world: events, queries, joints, destroying, drawing and bad input.
#include "tests/structures/model.h"

#include <string.h>

// Six cubes of 1 m along X from the origin, anchored at that end by bond 5. Bond i is at x = i + 1.
static cairn_structure row_in(cairn_world *world)
{
    Model model = model_of(world);
    model.def.user_data = 77;
    model_block(&model, (cairn_vec3){0, -0.5f, -0.5f}, (cairn_vec3){1, 1, 1}, 6, 1, 1);
    model_anchor(&model, 0, (cairn_vec3){-1, 0, 0});
    return model_build(&model);
}

static void cut(cairn_world *world, cairn_structure structure, uint32_t bond)
{
    OK(cairn_structure_damage_bonds(world, structure, &bond, 1, 1));
}

static cairn_body_info body_info(const cairn_world *world, cairn_body body)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    return info;
}

TEST(events_tell_of_each_bond_and_each_piece_once)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_structure row = row_in(world);
    const cairn_body whole = chunk_of(world, row, 0).body;
    run(world, 1);
    assert_true(!breaks_of(world).bond_count && !breaks_of(world).piece_count);
    OK(cairn_structure_damage_bonds(world, row, (const uint32_t[]){3, 3}, 2, 1));
    cut(world, row, 3);
    assert_int_equal(breaks_of(world).bond_count, 0);
    run(world, 1);
    const cairn_structure_events events = breaks_of(world);
    assert_true(events.bond_count == 1 && events.bonds[0].bond == 3 && events.bonds[0].load == 0);
    assert_near(events.bonds[0].position.x, 4, 1e-5);
    assert_true(events.piece_count == 1 && events.pieces[0].parent.index == whole.index);
    assert_true(events.pieces[0].chunk_count == 2 && events.chunks[0] == 4 && events.chunks[1] == 5);
    const cairn_body_info info = body_info(world, events.pieces[0].body);
    assert_true(info.type == CAIRN_BODY_DYNAMIC && info.user_data == 77);
    assert_near(info.mass.mass, 2 * CONCRETE, 0.01);
    assert_int_equal(body_info(world, whole).type, CAIRN_BODY_STATIC);

    cut(world, row, 5);
    assert_true(events.bonds[0].bond == 3 && events.chunks[1] == 5);
    run(world, 1);
    assert_true(breaks_of(world).piece_count == 1 && breaks_of(world).pieces[0].body.index == whole.index);
    assert_int_equal(body_info(world, whole).type, CAIRN_BODY_DYNAMIC);
    run(world, 1);
    assert_true(!breaks_of(world).bond_count && !breaks_of(world).piece_count);
    cairn_world_destroy(world);
}

TEST(damage_fades_from_the_centre_to_the_edge)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_structure row = row_in(world);
    OK(cairn_world_damage(world, (cairn_position){3, 0, 0}, 2.5f, 1.2f, 0.2f));
    const double healths[] = {0.6, 0.2, 0, 0.2, 0.6, 1};
    for (uint32_t i = 0; i < 6; i++)
        assert_near(bond_of(world, row, i).health, healths[i], 1e-5);
    assert_int_equal(info_of(world, row).piece_count, 2);
    cairn_world_destroy(world);
}

TEST(chunks_that_nothing_joins_part_in_the_first_step)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){1, 1, 1}, 3, 1, 1);
    model_anchor(&model, model_box(&model, (cairn_vec3){9, 0, 0}, (cairn_vec3){1, 1, 1}), (cairn_vec3){0, -1, 0});
    const cairn_structure apart = model_build(&model);
    run(world, 30);
    assert_int_equal(info_of(world, apart).piece_count, 2);
    assert_below(chunk_of(world, apart, 0).pose.position.y, -0.5);
    assert_near(chunk_of(world, apart, 3).pose.position.y, 0, 1e-6);
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

static cairn_hit hit_from_above(const cairn_world *world, double x)
{
    const cairn_query ray = cairn_query_ray((cairn_position){x, 5, 0}, (cairn_vec3){0, -1, 0}, 10);
    cairn_hit hit = {0};
    uint32_t count;
    OK(cairn_world_query(world, &ray, &hit, 1, &count));
    return hit;
}

TEST(queries_name_the_piece_and_the_chunk)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure row = row_in(world);
    cut(world, row, 2);
    cut(world, row, 3);
    for (uint32_t i = 0; i < 6; i++) {
        const cairn_hit hit = hit_from_above(world, i + 0.5);
        cairn_structure owner;
        uint32_t chunks[6], count;
        assert_int_equal(hit.body.index, chunk_of(world, row, i).body.index);
        OK(cairn_body_get_structure(world, hit.body, &owner));
        OK(cairn_body_get_chunks(world, hit.body, chunks, 6, &count));
        assert_true(owner.stamp == row.stamp && count == (i < 3 ? 3 : i == 3 ? 1 : 2));
        assert_int_equal(count == 1 ? chunks[0] : hit.part, i);
    }
    OK(cairn_body_destroy(world, chunk_of(world, row, 4).body));
    assert_true(!hit_from_above(world, 4.5).body.stamp && !chunk_of(world, row, 5).body.stamp);
    assert_true(info_of(world, row).piece_count == 2 && info_of(world, row).broken_bonds == 3);
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

TEST(a_joint_goes_with_its_chunk)
{
    for (uint32_t bond = 0; bond < 5; bond++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure row = row_in(world);
        const cairn_body lamp = add_cube(world, 5.5, -3, 0);
        cairn_joint_def def;
        cairn_joint joint;
        OK(cairn_joint_def_ball(world, chunk_of(world, row, 0).body, lamp, (cairn_position){5.5, -0.5, 0},
                                (cairn_vec3){0, 1, 0}, &def));
        OK(cairn_joint_create(world, &def, &joint));
        for (uint32_t next = bond; next < 5; next++) {
            cairn_joint_state measured;
            cut(world, row, next);
            run(world, 1);
            OK(cairn_joint_get_def(world, joint, &def));
            OK(cairn_joint_get_state(world, joint, &measured));
            assert_int_equal(def.body_a.index, chunk_of(world, row, 5).body.index);
            assert_below(distance_between(measured.frame_a.position, (cairn_position){5.5, -0.5, 0}), 1e-3);
            OK(cairn_world_validate(world));
        }
        cairn_world_destroy(world);
    }
}

TEST(a_force_on_a_piece_is_shared_by_its_fragments)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure row = row_in(world);
    cut(world, row, 5);
    OK(cairn_body_apply_force(world, chunk_of(world, row, 0).body, (cairn_vec3){0, 6 * 60 * (float)CONCRETE, 0},
                              no_vector));
    cut(world, row, 3);
    run(world, 1);
    assert_near(state_of(world, chunk_of(world, row, 0).body).velocity.y, 1, 1e-3);
    assert_near(state_of(world, chunk_of(world, row, 5).body).velocity.y, 1, 1e-3);
    cairn_world_destroy(world);
}

static cairn_memory memory_of(const cairn_world *world)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    return memory;
}

TEST(structures_that_come_and_go_use_the_same_room_again)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_shape shape = info_of(world, row_in(world)).shape;
    const cairn_bond bond = {0, 1, {1, 0, 0}, {1, 0, 0}, 1, 0, no_vector};
    cairn_structure ring[3] = {{0, 0}};
    size_t used = 0;
    for (uint32_t i = 0; i < 60; i++) {
        cairn_structure_def def = cairn_structure_defaults(shape, &bond, i % 2);
        def.position.z = 5 + 5 * (i % 3);
        if (i >= 3)
            OK(cairn_structure_destroy(world, ring[i % 3]));
        OK(cairn_structure_create(world, &def, &ring[i % 3]));
        run(world, 1);
        OK(cairn_world_validate(world));
        used = i == 20 ? memory_of(world).used_bytes : used;
    }
    assert_int_equal(memory_of(world).used_bytes, used);
    assert_int_equal(cairn_shape_destroy(world, shape), CAIRN_ERROR_IN_USE);
    cairn_world_destroy(world);
}

static uint32_t jobs_named(cairn_world *world, const char *name, int steps)
{
    const cairn_trace_def def = cairn_trace_defaults();
    static cairn_trace_event events[8192];
    uint32_t count, named = 0;
    OK(cairn_trace_start(world, &def));
    run(world, steps);
    OK(cairn_trace_get_events(world, events, 8192, &count));
    for (uint32_t i = 0; i < count; i++)
        named += strcmp(events[i].name, name) == 0;
    OK(cairn_trace_stop(world));
    return named;
}

TEST(steady_loads_take_no_solve_and_no_memory)
{
    for (int anchored = 0; anchored < 2; anchored++) {
        cairn_world *world = floored(restless_def());
        Model model = model_of(world);
        model_building(&model, 2, 3, anchored);
        model_build(&model);
        cairn_body_def crate = def_at(box_shape(world, 1, 1, 1), 2, 9.5, 2);
        crate.mass = 300;
        add(world, crate);
        assert_above(jobs_named(world, "solve stresses", 5), 1);
        run(world, 200);
        const uint64_t allocations = memory_of(world).allocations;
        run(world, 30);
        assert_int_equal(memory_of(world).allocations, allocations);
        assert_int_equal(jobs_named(world, "solve stresses", 40), 0);
        cairn_world_destroy(world);
    }
}

TEST(drawing_shows_bonds_and_colours_chunks_by_load)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model.materials[0].tension = (float)(3 * CONCRETE * G * 36 / 0.95);
    model_block(&model, no_vector, (cairn_vec3){1, 1, 1}, 6, 1, 1);
    model_anchor(&model, 0, (cairn_vec3){-1, 0, 0});
    settle(world, model_build(&model));
    cairn_debug_shape shapes[6];
    cairn_debug_line lines[11];
    cairn_debug_point anchor;
    cairn_debug_drawing drawing = {shapes, lines, &anchor, 6, 11, 1, 0, 0, 0};
    cairn_debug_def def = cairn_debug_defaults();
    def.layers |= CAIRN_DEBUG_BONDS;
    def.coloring = CAIRN_DEBUG_BY_STRESS;
    OK(cairn_world_debug_draw(world, &def, &drawing));
    assert_true(drawing.line_count == 11 && drawing.point_count == 1);
    assert_true(shapes[0].color.r > 2 * shapes[0].color.b && shapes[5].color.b > 2 * shapes[5].color.r);
    cairn_world_destroy(world);
}

static void assert_refused(cairn_world *world, cairn_shape shape, cairn_bond bond, cairn_status status,
                           const char *words)
{
    const cairn_bond bonds[2] = {{0, 1, {1, 0, 0}, {1, 0, 0}, 1, 0, no_vector}, bond};
    const cairn_structure_def def = cairn_structure_defaults(shape, bonds, 2);
    assert_int_equal(cairn_structure_create(world, &def, NULL), status);
    assert_non_null(strstr(cairn_world_error(world), words));
}

TEST(bad_input_is_named)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_structure row = row_in(world);
    const cairn_shape shape = info_of(world, row).shape;
    const cairn_vec3 x = {1, 0, 0};
    assert_refused(world, shape, (cairn_bond){0, 6, x, x, 1, 0, no_vector}, CAIRN_ERROR_OUT_OF_RANGE,
                   "item 1: the bond names chunk 6");
    assert_refused(world, shape, (cairn_bond){2, 2, x, x, 1, 0, no_vector}, CAIRN_ERROR_INVALID, "itself");
    assert_refused(world, shape, (cairn_bond){0, 1, x, x, 0, 0, no_vector}, CAIRN_ERROR_OUT_OF_RANGE, "area");
    assert_refused(world, shape, (cairn_bond){0, 1, x, x, 1, 1, no_vector}, CAIRN_ERROR_OUT_OF_RANGE, "material 1");
    assert_refused(world, shape, (cairn_bond){0, 1, x, x, 1, 0, x}, CAIRN_ERROR_INVALID, "side");
    assert_refused(world, ball_shape(world, 1), (cairn_bond){0, 1, x, x, 1, 0, no_vector}, CAIRN_ERROR_INVALID,
                   "compound");

    const cairn_body piece = chunk_of(world, row, 0).body;
    const cairn_mass mass = body_info(world, piece).mass;
    assert_int_equal(cairn_body_set_type(world, piece, CAIRN_BODY_DYNAMIC), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_body_set_shape(world, piece, shape), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_body_set_mass(world, piece, &mass), CAIRN_ERROR_INVALID);
    assert_non_null(strstr(cairn_world_error(world), "piece of a structure"));
    assert_int_equal(stats_of(world).bodies, 1);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_tell_of_each_bond_and_each_piece_once),
        cmocka_unit_test(damage_fades_from_the_centre_to_the_edge),
        cmocka_unit_test(chunks_that_nothing_joins_part_in_the_first_step),
        cmocka_unit_test(queries_name_the_piece_and_the_chunk),
        cmocka_unit_test(a_joint_goes_with_its_chunk),
        cmocka_unit_test(a_force_on_a_piece_is_shared_by_its_fragments),
        cmocka_unit_test(structures_that_come_and_go_use_the_same_room_again),
        cmocka_unit_test(steady_loads_take_no_solve_and_no_memory),
        cmocka_unit_test(drawing_shows_bonds_and_colours_chunks_by_load),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
