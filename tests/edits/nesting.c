// Compounds of compounds, and what each part has of its own.
#include "tests/edits/kit.h"

static cairn_part part_of(const cairn_world *world, cairn_shape shape, uint32_t index)
{
    cairn_part part;
    OK(cairn_shape_get_part(world, shape, index, &part));
    return part;
}

TEST(inner_parts_are_numbered_in_place_and_inherit_what_they_do_not_set)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape cube = box_shape(world, 1, 1, 1);
    cairn_material ice = cairn_material_defaults(), wood = ice;
    ice.id = 1;
    wood.id = 2;
    cairn_part pair[2] = {part_at(cube, 1, 0, 0), part_at(cube, 3, 0, 0)};
    pair[1].material = &ice;
    pair[1].density = 900;
    pair[1].user_data = 7;
    cairn_part all[3] = {part_at(cube, -5, 0, 0), part_at(compound_of(world, pair, 2), 10, 0, 0),
                         part_at(cube, 20, 0, 0)};
    all[1].rotation = turn_about((cairn_vec3){0, 0, 1}, acos(0));
    all[1].material = &wood;
    all[1].density = 500;
    all[1].user_data = 8;
    const cairn_shape whole = compound_of(world, all, 3);
    OK(cairn_shape_destroy(world, all[1].shape));
    for (int round = 0; round < 2; round++, reload(world)) {
        const cairn_part first = part_of(world, whole, 1), second = part_of(world, whole, 2);
        assert_true(first.material->id == 2 && first.density == 500 && first.user_data == 8);
        assert_true(second.material->id == 1 && second.density == 900 && second.user_data == 7);
        assert_near(second.position.x, 10, 1e-5);
        assert_near(second.position.y, 3, 1e-5);
        assert_near(part_of(world, whole, 3).position.x, 20, 0);
    }
    cairn_world_destroy(world);
}

TEST(a_body_weighs_each_part_at_its_own_density)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape cube = box_shape(world, 1, 1, 1);
    cairn_part parts[2] = {part_at(cube, 0, 0, 0), part_at(cube, 4, 0, 0)};
    parts[1].density = 3000;
    cairn_body_def def = cairn_body_defaults(compound_of(world, parts, 2));
    cairn_body_info info;
    OK(cairn_body_get_info(world, add(world, def), &info));
    assert_near(info.mass.mass, 4000, 0.01);
    assert_near(info.mass.center.x, 3, 1e-5);
    assert_near(info.mass.inertia.y, 4000.0 / 6 + 1000 * 9 + 3000, 0.1);
    def.mass = 8;
    OK(cairn_body_get_info(world, add(world, def), &info));
    assert_near(info.mass.mass, 8, 0);
    assert_near(info.mass.center.x, 3, 1e-5);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inner_parts_are_numbered_in_place_and_inherit_what_they_do_not_set),
        cmocka_unit_test(a_body_weighs_each_part_at_its_own_density),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
