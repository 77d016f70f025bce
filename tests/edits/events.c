// Contacts and sensor overlaps outlast the changes that leave them true, and events name the right part.
#include "tests/edits/kit.h"

static cairn_shape zone_shape(cairn_world *world, float half, bool mesh)
{
    static const uint32_t indices[36] = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                                         0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1};
    if (!mesh)
        return box_shape(world, 2 * half, 2, 2 * half);
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (cairn_vec3){i & 1 ? half : -half, i & 2 ? 1 : -1, i & 4 ? half : -half};
    const cairn_mesh_def def = cairn_mesh_defaults(corners, 8, indices, 12);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}

enum {
    GROWS,
    VISITOR_RESHAPED,
    REFILTERED,
    VISITOR_DRIVEN,
    RETYPED,
    NUDGED,
    SHRINKS_AWAY,
    MOVES_AWAY,
    DISABLED,
    CHANGES
};

typedef struct Visit {
    cairn_world *world;
    cairn_body sensor, visitor;
    cairn_body_type type;
    bool mesh;
} Visit;

static cairn_status change_visit(const Visit *visit, int change, bool undo)
{
    cairn_world *world = visit->world;
    switch (change) {
    case GROWS:
    case SHRINKS_AWAY:
        return cairn_body_set_shape(world, visit->sensor,
                                    zone_shape(world,
                                               undo              ? 2
                                               : change == GROWS ? 3
                                                                 : 0.3f,
                                               visit->mesh));
    case VISITOR_RESHAPED:
        return cairn_body_set_shape(world, visit->visitor,
                                    undo ? box_shape(world, 0.6f, 0.6f, 0.6f) : ball_shape(world, 0.3f));
    case REFILTERED:
        return cairn_body_set_filter(world, visit->sensor, &(cairn_filter){undo ? 1 : 3, UINT64_MAX, 0});
    case VISITOR_DRIVEN:
        return cairn_body_set_type(world, visit->visitor, undo ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_KINEMATIC);
    case RETYPED:
        return cairn_body_set_type(world, visit->sensor, undo ? visit->type : (cairn_body_type)!visit->type);
    case DISABLED:
        return cairn_body_set_flags(world, visit->sensor, CAIRN_BODY_DISABLED, !undo);
    default:
        return cairn_body_set_pose(world, visit->sensor,
                                   (cairn_position){undo               ? 0
                                                    : change == NUDGED ? 0.5
                                                                       : -1.35,
                                                    1.2, 0},
                                   no_turn);
    }
}

static void try_change(cairn_body_type type, bool mesh, int wait, int change)
{
    Visit visit = {.world = floored(cairn_world_defaults()), .type = type, .mesh = mesh};
    cairn_body_def def = def_at(zone_shape(visit.world, 2, mesh), 0, 1.2, 0);
    def.type = type;
    def.flags = CAIRN_BODY_SENSOR;
    visit.sensor = add(visit.world, def);
    visit.visitor = add(visit.world, def_at(box_shape(visit.world, 0.6f, 0.6f, 0.6f), 1, 0.3, 0));
    assert_int_equal(watch(visit.world, wait).all, 1);
    for (int undo = 0; undo < 2; undo++) {
        OK(change_visit(&visit, change, undo));
        const EventCounts counts = watch(visit.world, wait);
        assert_int_equal(counts.of[CAIRN_EVENT_SENSOR_ENTER], change >= SHRINKS_AWAY && undo);
        assert_int_equal(counts.of[CAIRN_EVENT_SENSOR_LEAVE], change >= SHRINKS_AWAY && !undo);
    }
    cairn_world_destroy(visit.world);
}

TEST(a_visitor_leaves_a_sensor_only_when_a_change_parts_them)
{
    for (int variant = 0; variant < 8; variant++)
        for (int change = 0; change < CHANGES; change++)
            try_change((cairn_body_type)(variant & 1), variant & 2, variant & 4 ? 90 : 5, change);
}

static cairn_event only_event(cairn_world *world)
{
    cairn_events events;
    assert_int_equal(watch(world, 1).all, 1);
    OK(cairn_world_get_events(world, &events));
    return events.events[0];
}

TEST(a_contact_outlasts_new_shapes_and_types_and_ends_as_it_began)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body table = add(world, def_at(box_shape(world, 3, 1, 3), 0, 0.5, 0));
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 1.5, 0);
    def.flags = CAIRN_BODY_CONTACT_EVENTS;
    const cairn_body cup = add(world, def);
    const cairn_event begin = only_event(world);
    const cairn_shape shapes[] = {ball_shape(world, 0.5f),
                                  compound_of(world, (cairn_part[]){part_at(def.shape, 0, 0, 0)}, 1), def.shape};
    for (int i = 0; i < 3; i++) {
        OK(cairn_body_set_shape(world, cup, shapes[i]));
        assert_int_equal(watch(world, 60).all, 0);
        OK(cairn_body_set_type(world, table, (cairn_body_type)i));
        assert_int_equal(watch(world, 60).all, 0);
    }
    OK(cairn_body_set_type(world, cup, CAIRN_BODY_STATIC));
    assert_int_equal(watch(world, 60).all, 0);
    reload(world);
    OK(cairn_body_set_shape(world, cup, ball_shape(world, 0.1f)));
    const cairn_event end = only_event(world);
    assert_true(end.kind == CAIRN_EVENT_CONTACT_END && end.a.index == begin.a.index && end.b.index == begin.b.index);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_visitor_leaves_a_sensor_only_when_a_change_parts_them),
        cmocka_unit_test(a_contact_outlasts_new_shapes_and_types_and_ends_as_it_began),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
