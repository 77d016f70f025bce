// Every public function, with every fault that its arguments can have. A new function fails the last test until it has
// a line here.
#include "tests/bad_input/spoil.h"

#include <string.h>

#define INVALID CAIRN_ERROR_INVALID
#define LIST(items) NEEDED(items), OR(ROOM, CAIRN_ERROR_TOO_SMALL, 0), NEEDED(&out.count)
#define BUFFER NEEDED(out.bytes), OR(BYTES, CAIRN_ERROR_TOO_SMALL, 100), NEEDED(&out.size)

static const cairn_vec3 up = {0, 1, 0};
static const cairn_position place = {0, 1, 0};

// For a call that has no world to leave a message in.
#define SILENT_TRIAL(function, ...)                                                                                    \
    for (trial_begin(#function); trial_goes_on();)                                                                     \
    trial_expect_no_message(), trial_judge(function(__VA_ARGS__))

static cairn_body dynamic_body(void)
{
    return OR(body(the.sleeper), INVALID, the.platform);
}

static cairn_body moving_body(void)
{
    return OR(body(the.sleeper), INVALID, the.ground);
}

static const cairn_capacity *capacity(void)
{
    static cairn_capacity room;
    room =
        (cairn_capacity){OR(20, CAIRN_ERROR_OUT_OF_MEMORY, UINT32_MAX), OR(20, CAIRN_ERROR_OUT_OF_MEMORY, UINT32_MAX),
                         OR(20, CAIRN_ERROR_OUT_OF_MEMORY, UINT32_MAX), OR(20, CAIRN_ERROR_OUT_OF_MEMORY, UINT32_MAX)};
    return NEEDED(&room);
}

TEST(calls_on_worlds_refuse_every_fault)
{
    cairn_world *made = NULL;
    SILENT_TRIAL(cairn_world_create, world_def(), NEEDED(&made));
    cairn_world_destroy(made);
    TRIAL(cairn_world_get_settings, world(), NEEDED(&out.settings));
    TRIAL(cairn_world_set_settings, world(), settings());
    TRIAL(cairn_world_step, world(), number(DT));
    TRIAL(cairn_world_get_hash, world(), NEEDED(&out.hash));
    TRIAL(cairn_world_get_bodies, world(), LIST(out.bodies));
    TRIAL(cairn_world_get_stats, world(), NEEDED(&out.stats));
    TRIAL(cairn_world_get_islands, world(), LIST(out.islands));
    TRIAL(cairn_body_get_island, world(), moving_body(), NEEDED(out.islands));
    TRIAL(cairn_world_get_memory, world(), NEEDED(&out.memory));
    TRIAL(cairn_world_set_memory_budget, world(), SIZE_MAX);
    TRIAL(cairn_world_reserve, world(), capacity());
    const char *const name = "debris";
    TRIAL(cairn_world_name_categories, world(), 2, NEEDED(name));
    TRIAL(cairn_world_get_categories, world(), NEEDED(name), NEEDED(&out.hash));
}

static cairn_world *stepping_world(void)
{
    cairn_world *chosen = world_any_time();
    if (chosen && !trial_spoils(INVALID, "no step was begun"))
        OK(cairn_world_begin_step(chosen, DT));
    return chosen;
}

TEST(calls_on_jobs_refuse_every_fault)
{
    cairn_pool *pool = NULL;
    SILENT_TRIAL(cairn_pool_create, COUNT(1), NEEDED(&pool));
    cairn_pool_destroy(pool);
    TRIAL(cairn_world_begin_step, world(), number(DT));
    TRIAL(cairn_world_help_step, world_any_time());
    TRIAL(cairn_world_is_step_done, world_any_time(), NEEDED(&out.done));
    TRIAL(cairn_world_finish_step, stepping_world());
}

TEST(calls_on_shapes_refuse_every_fault)
{
    TRIAL(cairn_shape_sphere, world(), number(1), NEEDED(&out.shape));
    TRIAL(cairn_shape_box, world(), vector((cairn_vec3){1, 1, 1}), NEEDED(&out.shape));
    TRIAL(cairn_shape_capsule, world(), number(1), number(1), number(1), NEEDED(&out.shape));
    TRIAL(cairn_shape_cylinder, world(), number(1), number(1), number(1), NEEDED(&out.shape));
    TRIAL(cairn_shape_plane, world(), NEEDED(&out.shape));
    TRIAL(cairn_shape_hull, world(), hull_def(), NEEDED(&out.shape));
    TRIAL(cairn_shape_mesh, world(), mesh_def(), NEEDED(&out.shape));
    TRIAL(cairn_shape_height_field, world(), height_field_def(), NEEDED(&out.shape));
    TRIAL(cairn_shape_compound, world(), two_parts(), COUNT(2), NEEDED(&out.shape));
    TRIAL(cairn_shape_destroy, world(), OR(shape(the.unused_shape), CAIRN_ERROR_IN_USE, the.box));
    TRIAL(cairn_shape_get_info, world(), shape(the.box), NEEDED(&out.shape_info));
    TRIAL(cairn_shape_get_part, world(), OR(shape(the.compound), INVALID, the.box), COUNT(0), NEEDED(&out.part));
    TRIAL(cairn_shape_get_triangles, world(), shape(the.box), LIST(out.corners));
}

static void release_nothing(void *context, void *memory, size_t size)
{
    (void)context, (void)memory, (void)size;
}

static cairn_builder *builder(void)
{
    static cairn_builder own;
    own = cairn_builder_defaults();
    own.allocator.release = OR(NULL, CAIRN_ERROR_NULL, release_nothing);
    return &own;
}

// What it makes is released at once.
#define ASSET_TRIAL(function, ...)                                                                                     \
    for (trial_begin(#function); trial_goes_on(); cairn_asset_release(made), made = NULL)                              \
    trial_expect_no_message(), trial_judge(function(__VA_ARGS__, NEEDED(&made)))

TEST(calls_on_assets_refuse_every_fault)
{
    cairn_asset *made = NULL, *ball;
    OK(cairn_asset_sphere(NULL, 1, &ball));
    ASSET_TRIAL(cairn_asset_sphere, builder(), number(1));
    ASSET_TRIAL(cairn_asset_box, builder(), vector((cairn_vec3){1, 1, 1}));
    ASSET_TRIAL(cairn_asset_capsule, builder(), number(1), number(1), number(1));
    ASSET_TRIAL(cairn_asset_cylinder, builder(), number(1), number(1), number(1));
    ASSET_TRIAL(cairn_asset_plane, builder());
    ASSET_TRIAL(cairn_asset_hull, builder(), hull_def());
    ASSET_TRIAL(cairn_asset_mesh, builder(), mesh_def());
    ASSET_TRIAL(cairn_asset_height_field, builder(), height_field_def());
    cairn_part part = cairn_part_defaults((cairn_shape){0, 0});
    cairn_asset *child;
    ASSET_TRIAL(cairn_asset_compound, builder(), (part.position = vector(up), NEEDED(&part)), COUNT(1),
                (child = NEEDED(ball), NEEDED(&child)));
    ASSET_TRIAL(cairn_asset_scaled, builder(), NEEDED(ball), vector((cairn_vec3){1, 2, -1}));
    static _Alignas(CAIRN_COOKED_ALIGNMENT) char cooked[64];
    size_t size;
    OK(cairn_asset_cook(NULL, ball, cooked, sizeof cooked, &size));
    SILENT_TRIAL(cairn_asset_cook, builder(), NEEDED(ball), NEEDED(out.bytes), OR(BYTES, CAIRN_ERROR_TOO_SMALL, 10),
                 NEEDED(&out.size));
    ASSET_TRIAL(cairn_asset_load, builder(), NEEDED(cooked), OR(size, CAIRN_ERROR_BAD_DATA, size - 1));
    ASSET_TRIAL(cairn_asset_load_in_place, builder(), OR(NEEDED(cooked), INVALID, cooked + 1),
                OR(size, CAIRN_ERROR_BAD_DATA, size - 1), NULL, NULL);
    TRIAL(cairn_shape_cook, world(), shape(the.compound), BUFFER);
    TRIAL(cairn_shape_scaled, world(), shape(the.compound), vector((cairn_vec3){1, 2, -1}), NEEDED(&out.shape));
    SILENT_TRIAL(cairn_asset_get_info, NEEDED(ball), NEEDED(&out.shape_info));
    TRIAL(cairn_shape_from_asset, world(), NEEDED(ball), NEEDED(&out.shape));
    cairn_asset_release(ball);
}

static const cairn_body *two_bodies(void)
{
    static cairn_body pair[2];
    pair[0] = the.cube;
    pair[1] = OR(body(the.sleeper), INVALID, the.cube);
    return NEEDED(pair);
}

TEST(calls_on_bodies_refuse_every_fault)
{
    const cairn_filter filter = cairn_filter_defaults();
    TRIAL(cairn_body_create, world(), body_def(), out.bodies);
    TRIAL(cairn_body_destroy, world(), body(the.cube));
    TRIAL(cairn_bodies_create, world(), two_body_defs(), COUNT(2), out.bodies);
    TRIAL(cairn_bodies_destroy, world(), two_bodies(), 2);
    TRIAL(cairn_body_get_state, world(), body(the.cube), NEEDED(&out.body_state));
    TRIAL(cairn_body_get_info, world(), body(the.cube), NEEDED(&out.body_info));
    TRIAL(cairn_body_set_type, world(), body(the.sleeper), ENUM(cairn_body_type, CAIRN_BODY_STATIC));
    TRIAL(cairn_body_set_shape, world(), body(the.sleeper), optional_shape(the.ball));
    TRIAL(cairn_body_set_mass, world(), body(the.sleeper), mass());
    TRIAL(cairn_body_set_material, world(), body(the.sleeper), material());
    TRIAL(cairn_body_set_filter, world(), body(the.sleeper), NEEDED(&filter));
    TRIAL(cairn_body_set_gravity_factor, world(), body(the.sleeper), number(2));
    TRIAL(cairn_body_set_damping, world(), body(the.sleeper), number(1), number(1));
    TRIAL(cairn_body_set_user_data, world(), body(the.sleeper), UINT64_MAX);
    TRIAL(cairn_body_set_flags, world(), body(the.sleeper), FLAGS(CAIRN_BODY_BULLET), true);
    TRIAL(cairn_body_set_asleep, world(), moving_body(), false);
    TRIAL(cairn_body_ignore, world(), body(the.cube), OR(body(the.sleeper), INVALID, the.cube), true);
}

#define TERRAIN OR(body(the.terrain), INVALID, the.wall)
#define WALL OR(body(the.wall), INVALID, the.terrain)
#define PART_ID OR(COUNT(0), CAIRN_ERROR_OUT_OF_RANGE, 1)

static cairn_region region(void)
{
    return (cairn_region){OR(COUNT(1), CAIRN_ERROR_OUT_OF_RANGE, 3), COUNT(1), COUNT(1), COUNT(1)};
}

static const cairn_part *one_part(void)
{
    const cairn_part *parts = two_parts();
    return parts ? parts + 1 : NULL;
}

TEST(edits_refuse_every_fault)
{
    TRIAL(cairn_body_set_heights, world(), TERRAIN, region(), NEEDED(&(float){number(1)}));
    TRIAL(cairn_body_get_heights, world(), TERRAIN, region(), NEEDED(out.heights));
    TRIAL(cairn_body_set_cells, world(), TERRAIN, region(),
          NEEDED(&(uint16_t){OR(CAIRN_HOLE, CAIRN_ERROR_OUT_OF_RANGE, 1)}));
    TRIAL(cairn_body_get_cells, world(), TERRAIN, region(), NEEDED(out.cells));
    TRIAL(cairn_body_add_part, world(), WALL, one_part(), &out.count);
    TRIAL(cairn_body_remove_part, world(), WALL, PART_ID);
    TRIAL(cairn_body_move_part, world(), WALL, PART_ID, vector(up), rotation(no_turn));
    TRIAL(cairn_body_enable_part, world(), WALL, PART_ID, false);
    TRIAL(cairn_body_get_part, world(), WALL, PART_ID, NEEDED(&out.part_info));
    TRIAL(cairn_body_get_parts, world(), WALL, LIST(out.ids));
    TRIAL(cairn_body_get_triangles, world(), body(the.wall), LIST(out.corners));
    TRIAL(cairn_body_set_mass_from_shape, world(), body(the.sleeper), number(500));
}

// Within the range of an impulse, but it would make a body too fast.
static cairn_vec3 impulse(void)
{
    return OR(vector(up), CAIRN_ERROR_OUT_OF_RANGE, ((cairn_vec3){1e9f, 0, 0}));
}

TEST(calls_on_motion_refuse_every_fault)
{
    TRIAL(cairn_body_set_pose, world(), body(the.sleeper), position(place), rotation(no_turn));
    TRIAL(cairn_body_set_target, world(), OR(body(the.platform), INVALID, the.cube), position(place),
          rotation(no_turn));
    TRIAL(cairn_body_set_velocity, world(), moving_body(), vector(up), vector(up));
    TRIAL(cairn_body_apply_force, world(), dynamic_body(), vector(up), vector(up));
    TRIAL(cairn_body_apply_force_at, world(), dynamic_body(), vector(up), position(place));
    TRIAL(cairn_body_apply_impulse, world(), dynamic_body(), impulse(), impulse());
    TRIAL(cairn_body_apply_impulse_at, world(), dynamic_body(), impulse(), position(place));
}

#define TWO_ENDS optional_body(the.cube), OR(optional_body(the.sleeper), INVALID, the.cube)

TEST(calls_on_joints_refuse_every_fault)
{
    TRIAL(cairn_joint_def_ball, world(), TWO_ENDS, position(place), direction(up), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_def_hinge, world(), TWO_ENDS, position(place), direction(up), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_def_slider, world(), TWO_ENDS, position(place), direction(up), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_def_fixed, world(), TWO_ENDS, position(place), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_def_distance, world(), TWO_ENDS, position(place), position(place), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_def_drag, world(), body(the.cube), position(place), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_create, world(), joint_def(), out.joints);
    TRIAL(cairn_joint_destroy, world(), joint(the.joint));
    TRIAL(cairn_joint_get_def, world(), joint(the.joint), NEEDED(&out.joint_def));
    TRIAL(cairn_joint_set_def, world(), joint(the.joint), joint_def());
    TRIAL(cairn_joint_set_target, world(), joint(the.joint), position(place));
    TRIAL(cairn_joint_get_state, world(), joint(the.joint), NEEDED(&out.joint_state));
    TRIAL(cairn_world_get_joints, world(), LIST(out.joints));
}

static cairn_joint second_hinge(void)
{
    return OR(OR(joint(the.mount), INVALID, the.joint), INVALID, the.gear);
}

static const cairn_fracture_def *fracture_def(void)
{
    static cairn_fracture_def def;
    static cairn_vec3 sites[2];
    def = cairn_fracture_defaults(OR(shape(the.box), INVALID, the.ball), COUNT(2), 0);
    def.relaxations = COUNT(1);
    def.grain = vector(def.grain);
    sites[1] = vector((cairn_vec3){0, 0.1f, 0});
    def.sites = sites;
    return NEEDED(&def);
}

static const cairn_bond_search *bond_search(void)
{
    static cairn_bond_search search;
    static cairn_part parts[2];
    parts[0] = cairn_part_defaults(OR(shape(the.box), INVALID, the.compound));
    parts[1] = cairn_part_defaults(shape(the.box));
    for (int i = 0; i < 2; i++) {
        parts[i].position = vector((cairn_vec3){0, 0.25f * (float)i, 0});
        parts[i].rotation = rotation(no_turn);
    }
    search = cairn_bond_search_defaults(NEEDED(parts), 1);
    search.chunk_count = COUNT(1);
    search.supports = NEEDED(&parts[1]);
    search.support_count = COUNT(1);
    search.gap = number(search.gap);
    return NEEDED(&search);
}

TEST(calls_that_prepare_structures_refuse_every_fault)
{
    cairn_fracture *made = NULL;
    TRIAL(cairn_fracture_create, world(), fracture_def(), NEEDED(&made));
    cairn_fracture_destroy(made);
    TRIAL(cairn_bonds_find, world(), bond_search(), LIST(out.bonds));
}

TEST(calls_on_ragdolls_refuse_every_fault)
{
    TRIAL(cairn_ragdoll_create, world(), two_bones(), COUNT(2), NEEDED(out.limbs));
    TRIAL(cairn_ragdoll_destroy, world(), two_limbs(false), COUNT(2));
    TRIAL(cairn_ragdoll_set_pose, world(), two_limbs(true), COUNT(2), two_poses(),
          ((const cairn_pose[]){{place, no_turn}, {position(place), no_turn}}), number(1));
    TRIAL(cairn_ragdoll_drive, world(), two_limbs(true), COUNT(2), two_poses(), ((const float[]){1, number(1)}),
          number(1));
    TRIAL(cairn_ragdoll_get_pose, world(), two_limbs(false), COUNT(2), NEEDED(out.poses));
}

TEST(calls_on_machines_refuse_every_fault)
{
    TRIAL(cairn_coupling_def_gear, world(), joint(the.joint), second_hinge(), number(2), NEEDED(&out.coupling_def));
    TRIAL(cairn_coupling_def_rack, world(), joint(the.joint), second_hinge(), number(2), NEEDED(&out.coupling_def));
    TRIAL(cairn_coupling_def_pulley, world(), TWO_ENDS, position(place), position(place), position(place),
          position(place), number(2), NEEDED(&out.coupling_def));
    TRIAL(cairn_coupling_create, world(), coupling_def(), out.joints);
    TRIAL(cairn_coupling_get_def, world(), OR(joint(the.gear), INVALID, the.rail), NEEDED(&out.coupling_def));
    TRIAL(cairn_coupling_set_def, world(), OR(joint(the.gear), INVALID, the.rail), coupling_def());
    TRIAL(cairn_path_joint_create, world(), path_joint_def(), rail_path(), out.joints);
    TRIAL(cairn_path_joint_get_def, world(), OR(joint(the.rail), INVALID, the.gear), NEEDED(&out.path_joint_def));
    TRIAL(cairn_path_joint_set_def, world(), OR(joint(the.rail), INVALID, the.gear), path_joint_def());
    TRIAL(cairn_path_joint_get_length, world(), OR(joint(the.rail), INVALID, the.gear), NEEDED(&out.volume));
    TRIAL(cairn_path_joint_get_pose, world(), OR(joint(the.rail), INVALID, the.gear), number(1), NEEDED(&out.pose));
}

static size_t cook_one_chunk(void *buffer, size_t size)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *workshop;
    cairn_part chunk = cairn_part_defaults((cairn_shape){0, 0});
    cairn_structure_def def = cairn_structure_defaults(chunk.shape, NULL, 0);
    OK(cairn_world_create(&world_def, &workshop));
    OK(cairn_shape_sphere(workshop, 1, &chunk.shape));
    OK(cairn_shape_compound(workshop, &chunk, 1, &def.shape));
    OK(cairn_structure_cook(workshop, &def, buffer, size, &size));
    cairn_world_destroy(workshop);
    return size;
}

TEST(calls_on_structures_refuse_every_fault)
{
    TRIAL(cairn_structure_create, world(), structure_def(), &out.structure);
    TRIAL(cairn_structure_cook, world(), structure_def(), BUFFER);
    static _Alignas(cairn_bond) char cooked[4096];
    const size_t size = cook_one_chunk(cooked, sizeof cooked);
    cairn_asset *made = NULL;
    cairn_structure_def def;
    ASSET_TRIAL(cairn_structure_def_load, builder(), OR(NEEDED(cooked), INVALID, cooked + 1),
                OR(size, CAIRN_ERROR_BAD_DATA, size - 1), NEEDED(&def));
    TRIAL(cairn_structure_destroy, world(), structure(the.structure));
    TRIAL(cairn_world_get_structures, world(), LIST(&out.structure));
    TRIAL(cairn_structure_damage_bonds, world(), structure(the.structure), NEEDED(((const uint32_t[]){COUNT(0)})), 1,
          number(1));
    TRIAL(cairn_world_damage, world(), position(place), number(200), number(1), number(1));
    TRIAL(cairn_structure_get_info, world(), structure(the.structure), NEEDED(&out.structure_info));
    TRIAL(cairn_structure_get_chunks, world(), structure(the.structure), COUNT(0), COUNT(1), NEEDED(&out.chunk));
    TRIAL(cairn_structure_get_bonds, world(), structure(the.structure), COUNT(0), COUNT(1), NEEDED(&out.bond));
    TRIAL(cairn_structure_get_pieces, world(), structure(the.structure), LIST(out.bodies));
    TRIAL(cairn_body_get_structure, world(), body(the.cube), NEEDED(&out.structure));
    TRIAL(cairn_body_get_chunks, world(), body(the.piece), LIST(out.ids));
    TRIAL(cairn_world_get_structure_events, world(), NEEDED(&out.structure_events));
}

TEST(calls_on_events_refuse_every_fault)
{
    TRIAL(cairn_world_get_moves, world(), NEEDED(out.moves), ROOM, NEEDED(&out.count)); // a restored world has none
    TRIAL(cairn_world_get_events, world(), NEEDED(&out.events));
    TRIAL(cairn_body_get_contacts, world(), body(the.ground), LIST(out.contacts));
    TRIAL(cairn_world_get_contacts, world(), LIST(out.contacts));
    TRIAL(cairn_world_set_contact_editor, world(), NULL, NULL);
}

TEST(calls_on_queries_refuse_every_fault)
{
    TRIAL(cairn_world_query, world(), query(cairn_query_ray(place, up, 9)), LIST(out.hits));
    trial_note("cairn_query_ray");
    TRIAL(cairn_world_query, world(), query(cairn_query_shape_cast(the.ball, place, no_turn, up, 9)), LIST(out.hits));
    trial_note("cairn_query_shape_cast");
    TRIAL(cairn_world_query, world(), query(cairn_query_overlap(the.ball, place, no_turn)), LIST(out.hits));
    trial_note("cairn_query_overlap");
    TRIAL(cairn_world_query, world(), query(cairn_query_closest_point(place, 9)), LIST(out.hits));
    trial_note("cairn_query_closest_point");
    TRIAL(cairn_world_query_batch, world(), query(cairn_query_shape_cast(the.ball, place, no_turn, up, 9)), 1,
          LIST(out.hits));
}

TEST(calls_on_gameplay_refuse_every_fault)
{
    TRIAL(cairn_character_move, world(), character(), vector(up), number(1), number(DT));
    TRIAL(cairn_characters_move, world(), character(), character_input(), 1, number(DT));
    TRIAL(cairn_character_teleport, world(), character_settings(), position(place));
    TRIAL(cairn_character_set_shape, world(), character(), OR(shape(the.ball), CAIRN_ERROR_INVALID, the.box),
          NEEDED(&out.done));
    TRIAL(cairn_vehicle_update, world(), vehicle(), number(DT));
    TRIAL(cairn_vehicles_update, world(), vehicle(), 1, number(DT));
    TRIAL(cairn_vehicle_get_wheel_pose, world(), vehicle(), COUNT(0), NEEDED(&out.pose));
    TRIAL(cairn_world_explode, world(), explosion(), LIST(out.hits));
    TRIAL(cairn_world_apply_buoyancy, world(), water(shape(the.box)), number(DT), LIST(out.hits));
    TRIAL(cairn_body_apply_buoyancy, world(), dynamic_body(), water(optional_shape(the.box)), number(DT), &out.volume);
}

static size_t cut_short(size_t size)
{
    return OR(size, CAIRN_ERROR_BAD_DATA, size / 2);
}

static cairn_world *retaining_world(void)
{
    cairn_world_release_checkpoint(the.world, the.checkpoint, the.checkpoint_size); // from the turn before
    if (!trial_spoils(INVALID, "it is not retained"))
        OK(cairn_world_retain_checkpoint(the.world, the.checkpoint, the.checkpoint_size));
    return world();
}

static uint32_t level_index(void)
{
    return OR(OR(100, CAIRN_ERROR_OUT_OF_RANGE, 1U << 24), CAIRN_ERROR_OUT_OF_RANGE, 0);
}

static const cairn_body_def *tile_def(void)
{
    static cairn_body_def def;
    def = cairn_body_defaults(the.box);
    def.type = OR(CAIRN_BODY_STATIC, INVALID, CAIRN_BODY_KINEMATIC);
    def.position = position(place);
    def.rotation = rotation(no_turn);
    return NEEDED(&def);
}

TEST(calls_on_tiles_refuse_every_fault)
{
    cairn_asset *none = NULL;
    cairn_tile *tile = NULL;
    SILENT_TRIAL(cairn_tile_create, builder(), tile_def(), COUNT(1), NEEDED(&none), NEEDED(&tile));
    TRIAL(cairn_world_add_tile, world(), NEEDED(tile),
          OR(OR(100, CAIRN_ERROR_OUT_OF_RANGE, 1U << 24), CAIRN_ERROR_IN_USE, 0), &out.count);
    cairn_world *streamed = world_of(cairn_world_defaults());
    OK(cairn_world_reserve_level(streamed, 100, 1));
    SILENT_TRIAL(cairn_world_stage_tile, NEEDED(streamed), NEEDED(tile), level_index());
    cairn_world_destroy(streamed);
    TRIAL(cairn_world_remove_tile, world(), level_index(), OR(1, CAIRN_ERROR_OUT_OF_RANGE, UINT32_MAX));
    TRIAL(cairn_world_forget_edits, world(), level_index(), OR(1, CAIRN_ERROR_OUT_OF_RANGE, UINT32_MAX));
    TRIAL(cairn_world_reserve_level, world(), level_index(), OR(1, CAIRN_ERROR_OUT_OF_RANGE, UINT32_MAX));
    TRIAL(cairn_world_save_without_level, world(), BUFFER);
    TRIAL(cairn_world_get_body, world(), OR(0, CAIRN_ERROR_OUT_OF_RANGE, UINT32_MAX), NEEDED(out.bodies));
    cairn_tile_destroy(tile);
    trial_note("cairn_tile_destroy");
}

static const cairn_query *primitive_query(cairn_query good)
{
    static cairn_query q;
    q = good;
    q.primitive.kind = OR(q.primitive.kind, CAIRN_ERROR_OUT_OF_RANGE, (cairn_primitive_kind)1000);
    q.shape = OR(q.shape, INVALID, the.ball);
    if (good.primitive.kind == CAIRN_PRIMITIVE_BOX)
        q.primitive.half_extents = vector(q.primitive.half_extents);
    else
        q.primitive.radius = number(q.primitive.radius);
    if (good.primitive.kind == CAIRN_PRIMITIVE_CAPSULE)
        q.primitive.half_height = number(q.primitive.half_height);
    return &q;
}

static const cairn_world *viewed_world(void)
{
    cairn_world *chosen = world_any_time();
    if (chosen)
        OK(cairn_world_publish_view(chosen));
    return chosen;
}

// It stays the latest, and so need not be held.
static const cairn_view *view(void)
{
    cairn_view *latest = NULL;
    cairn_world *chosen = world_any_time();
    if (chosen) {
        OK(cairn_world_publish_view(chosen));
        OK(cairn_world_acquire_view(chosen, &latest));
    }
    cairn_view_release(latest);
    return latest;
}

TEST(calls_on_views_and_primitives_refuse_every_fault)
{
    const cairn_primitive ball = cairn_primitive_sphere(1), pill = cairn_primitive_capsule(1, 1),
                          box = cairn_primitive_box((cairn_vec3){1, 1, 1});
    TRIAL(cairn_world_query, world(), primitive_query(cairn_query_primitive_overlap(ball, place, no_turn)),
          LIST(out.hits));
    TRIAL(cairn_world_query, world(), primitive_query(cairn_query_primitive_overlap(box, place, no_turn)),
          LIST(out.hits));
    TRIAL(cairn_world_query, world(), primitive_query(cairn_query_primitive_cast(pill, place, no_turn, up, 9)),
          LIST(out.hits));
    cairn_view *held = NULL;
    TRIAL(cairn_world_publish_view, world());
    TRIAL(cairn_world_acquire_view, viewed_world(), NEEDED(&held));
    TRIAL(cairn_view_query, view(), query(cairn_query_overlap(the.ball, place, no_turn)), LIST(out.hits));
    assert_int_equal(cairn_view_get_steps(NULL), 0);
    const char *const checked[] = {"cairn_primitive_sphere",        "cairn_primitive_capsule",    "cairn_primitive_box",
                                   "cairn_query_primitive_overlap", "cairn_query_primitive_cast", "cairn_view_release",
                                   "cairn_view_get_steps"};
    for (size_t i = 0; i < sizeof checked / sizeof *checked; i++)
        trial_note(checked[i]);
}

TEST(calls_on_frames_and_states_refuse_every_fault)
{
    SILENT_TRIAL(cairn_clock_advance, frame_clock(), number(DT), NEEDED(&out.count));
    TRIAL(cairn_body_get_blended_pose, world(), body(the.cube), number(0.5f), NEEDED(&out.pose));
    TRIAL(cairn_world_publish_snapshot, world());
    TRIAL(cairn_world_acquire_snapshot, world_any_time(), NEEDED(&out.snapshot));
    TRIAL(cairn_world_checkpoint, world(), BUFFER);
    TRIAL(cairn_world_update_checkpoint, world(), BUFFER);
    TRIAL(cairn_world_get_missing_bodies, world(), OR(NEEDED(the.checkpoint), CAIRN_ERROR_BAD_DATA, the.saved),
          the.checkpoint_size, NEEDED(out.bodies), ROOM, NEEDED(&out.count));
    TRIAL(cairn_world_retain_checkpoint, world(), OR(NEEDED(the.checkpoint), CAIRN_ERROR_BAD_DATA, the.saved),
          the.checkpoint_size);
    TRIAL(cairn_world_release_checkpoint, retaining_world(),
          OR(NEEDED(the.checkpoint), CAIRN_ERROR_BAD_DATA, the.saved), the.checkpoint_size);
    TRIAL(cairn_world_restore, world(), OR(NEEDED(the.checkpoint), CAIRN_ERROR_BAD_DATA, the.saved),
          cut_short(the.checkpoint_size));
    TRIAL(cairn_world_save, world(), BUFFER);
    TRIAL(cairn_world_load, world(), OR(NEEDED(the.saved), CAIRN_ERROR_BAD_DATA, the.checkpoint),
          cut_short(the.saved_size));
    TRIAL(cairn_world_validate, world());
}

static bool take_bytes(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static bool refuse_bytes(void *context, const void *bytes, size_t size)
{
    return !take_bytes(context, bytes, size);
}

#define WRITER OR(NEEDED(take_bytes), CAIRN_ERROR_SYSTEM, refuse_bytes), NULL

static void end_zone(void *context, uint64_t token)
{
    (void)context, (void)token;
}

static cairn_debug_drawing *drawing(void)
{
    static cairn_debug_drawing arrays;
    arrays = (cairn_debug_drawing){.shapes = NEEDED(out.debug_shapes),
                                   .shape_capacity = ROOM,
                                   .line_capacity = OR(0, CAIRN_ERROR_NULL, ROOM),
                                   .point_capacity = OR(0, CAIRN_ERROR_NULL, ROOM)};
    return NEEDED(&arrays);
}

TEST(calls_on_traces_and_drawings_refuse_every_fault)
{
    const cairn_zone_hooks half_of_the_hooks = {.end = end_zone};
    TRIAL(cairn_trace_start, world(), trace_def());
    TRIAL(cairn_trace_clear, world());
    TRIAL(cairn_trace_stop, world());
    TRIAL(cairn_trace_get_info, world(), NEEDED(&out.trace_info));
    TRIAL(cairn_trace_get_events, world(), LIST(out.trace_events));
    TRIAL(cairn_trace_write_json, world(), ENUM(cairn_trace_detail, CAIRN_TRACE_FULL), WRITER);
    TRIAL(cairn_profile_start, world());
    TRIAL(cairn_profile_stop, world());
    TRIAL(cairn_profile_get, world(), NEEDED(&out.profile));
    TRIAL(cairn_world_set_zone_hooks, world(), OR(NULL, CAIRN_ERROR_NULL, &half_of_the_hooks));
    TRIAL(cairn_world_debug_draw, world(), debug_def(), drawing());
}

static cairn_gltf_bake *bake_of_an_idle_world(void)
{
    if (trial_spoils(CAIRN_ERROR_BUSY, "a step is running"))
        OK(cairn_world_begin_step(the.world, 0));
    return NEEDED(the.bake);
}

// Replaces `*bake` with one that has no frame yet.
static cairn_gltf_bake *unused_bake(cairn_gltf_bake **bake)
{
    cairn_gltf_bake_destroy(*bake);
    OK(cairn_gltf_bake_create(the.world, NULL, bake, NULL));
    return OR(NEEDED(*bake), INVALID, the.bake);
}

static const cairn_body *one_body(void)
{
    static cairn_body one;
    one = body(the.cube);
    return NEEDED(&one);
}

TEST(calls_on_gltf_refuse_every_fault)
{
    static const char text[] = "{\"asset\":{\"version\":\"2.0\"},"
                               "\"nodes\":[{\"extensions\":{\"KHR_physics_rigid_bodies\":{\"motion\":{}}}}]}";
    TRIAL(cairn_gltf_load, world(), OR(NEEDED(SCENE_FILE), CAIRN_ERROR_SYSTEM, SCENE_FILE ".missing"), gltf_def(), NULL,
          &gltf_error);
    TRIAL(cairn_gltf_load_memory, world(), NEEDED(text), cut_short(sizeof text - 1), NULL, gltf_def(), NULL,
          &gltf_error);
    cairn_gltf_bake *bake = NULL;
    TRIAL(cairn_gltf_bake_create, world(), NULL, NEEDED(&bake), &gltf_error);
    TRIAL(cairn_gltf_bake_add_bodies, unused_bake(&bake), one_body(), 1, &gltf_error);
    cairn_gltf_bake_destroy(bake);
    TRIAL(cairn_gltf_bake_add_frame, bake_of_an_idle_world(), any_amount(1), &gltf_error);
    TRIAL(cairn_gltf_bake_write, NEEDED(the.bake), WRITER, &gltf_error);
}

static const cairn_record_def *record_def(void)
{
    static cairn_record_def def;
    def = cairn_record_defaults();
    def.write = OR(NEEDED(take_bytes), CAIRN_ERROR_SYSTEM, refuse_bytes);
    def.keyframe_steps = OR(10, CAIRN_ERROR_OUT_OF_RANGE, 0);
    def.keep_seconds = number(0);
    def.spike_ms = OR(number(0), INVALID, 5);
    def.max_queries = OR(4, CAIRN_ERROR_OUT_OF_RANGE, 1000001);
    return NEEDED(&def);
}

static const char *recorded_text(void)
{
    static char too_long[CAIRN_MAX_RECORDED_TEXT + 2];
    memset(too_long, 'x', sizeof too_long - 1);
    return OR(NEEDED(too_long + 1), CAIRN_ERROR_OUT_OF_RANGE, too_long);
}

static cairn_world *world_with_a_black_box(void)
{
    cairn_record_def def = cairn_record_defaults();
    def.keep_seconds = 1;
    def.keep_bytes = BYTES;
    OK(cairn_record_stop(the.world));
    if (!trial_spoils(INVALID, "no black box"))
        OK(cairn_record_start(the.world, &def));
    return the.world;
}

static struct {
    size_t size;
    char bytes[BYTES];
} recording;

static bool keep_bytes(void *context, const void *bytes, size_t size)
{
    (void)context;
    memcpy(recording.bytes + recording.size, bytes, size);
    recording.size += size;
    return true;
}

// A replay replaces what is in its world, so each has a world of its own.
static void try_replays(cairn_world *worlds[2])
{
    cairn_replay *a, *b, *opened = NULL;
    OK(cairn_replay_open(worlds[0], recording.bytes, recording.size, &a));
    OK(cairn_replay_open(worlds[1], recording.bytes, recording.size, &b));
    TRIAL(cairn_replay_open, world(), NEEDED(recording.bytes), OR(recording.size, CAIRN_ERROR_BAD_DATA, 100),
          NEEDED(&opened));
    cairn_replay_destroy(opened);
    SILENT_TRIAL(cairn_replay_make_calls, NEEDED(a));
    SILENT_TRIAL(cairn_replay_step, NEEDED(a));
    SILENT_TRIAL(cairn_replay_seek, NEEDED(a), COUNT(1));
    SILENT_TRIAL(cairn_replay_get_info, NEEDED(a), NEEDED(&out.replay_info));
    SILENT_TRIAL(cairn_replay_get_step, NEEDED(a), OR(COUNT(1), CAIRN_ERROR_OUT_OF_RANGE, 0),
                 NEEDED(&out.recorded_step));
    static cairn_recorded_call calls[8];
    static cairn_recorded_query queries[8];
    SILENT_TRIAL(cairn_replay_get_calls, NEEDED(a), OR(COUNT(1), CAIRN_ERROR_OUT_OF_RANGE, 0), (cairn_body){0},
                 NEEDED(calls), 8, NEEDED(&out.count));
    SILENT_TRIAL(cairn_replay_get_queries, NEEDED(a), OR(COUNT(1), CAIRN_ERROR_OUT_OF_RANGE, 0), NEEDED(queries), 8,
                 NEEDED(&out.count));
    SILENT_TRIAL(cairn_replay_compare, NEEDED(a), OR(NEEDED(b), INVALID, a), NEEDED(&out.difference));
    cairn_replay_destroy(a);
    cairn_replay_destroy(b);
}

TEST(calls_on_recordings_refuse_every_fault)
{
    TRIAL(cairn_record_start, world(), record_def());
    TRIAL(cairn_record_stop, world());
    TRIAL(cairn_record_mark, world(), recorded_text());
    TRIAL(cairn_record_name_body, world(), body(the.cube), recorded_text());
    TRIAL(cairn_record_write_black_box, world_with_a_black_box(), WRITER);
    TRIAL(cairn_record_get_info, world(), NEEDED(&out.record_info));

    cairn_world *worlds[2] = {world_of(cairn_world_defaults()), world_of(cairn_world_defaults())};
    cairn_record_def def = cairn_record_defaults();
    def.write = keep_bytes;
    OK(cairn_record_start(worlds[0], &def));
    run(worlds[0], 2);
    OK(cairn_record_stop(worlds[0]));
    try_replays(worlds);
    cairn_world_destroy(worlds[0]);
    cairn_world_destroy(worlds[1]);
}

// Checks a fact about a call that returns no status.
#define HOLDS(function, rest) (trial_note(#function), assert_true(function rest))
#define SURVIVES(function, ...) (trial_note(#function), function(__VA_ARGS__))

TEST(calls_without_a_status_give_a_harmless_answer)
{
    HOLDS(cairn_fracture_get_contents, (NULL).chunk_count == 0);
    SURVIVES(cairn_fracture_destroy, NULL);
    SURVIVES(cairn_asset_retain, NULL);
    SURVIVES(cairn_asset_release, NULL);
    cairn_world_def def = cairn_world_defaults();
    def.settings.gravity.y = NAN;
    const cairn_snapshot_body falling = {.pose = {place, no_turn}, .move = {0, -1, 0}};
    HOLDS(cairn_version, () == CAIRN_VERSION);
    HOLDS(cairn_core_count, () > 0);
    HOLDS(cairn_status_name, ((cairn_status)1000)[0]);
    HOLDS(cairn_shape_kind_name, ((cairn_shape_kind)1000) == NULL);
    HOLDS(cairn_simd_name, ((cairn_simd)1000) == NULL);
    HOLDS(cairn_simd_available, ((cairn_simd)1000) == false);
    HOLDS(cairn_world_def_error, (NULL) && strstr(cairn_world_def_error(&def), "gravity"));
    HOLDS(cairn_world_error, (NULL)[0]);
    HOLDS(cairn_pool_scheduler, (NULL).request == NULL);
    HOLDS(cairn_debug_palette, (UINT32_MAX).a == 255);
    HOLDS(cairn_snapshot_blend, (NULL, 0).rotation.w == 1);
    HOLDS(cairn_snapshot_blend, (&falling, NAN).position.y == 1);
    HOLDS(cairn_snapshot_blend, (&falling, -INFINITY).position.y == 2);
    HOLDS(cairn_gltf_get_contents, (NULL).body_count == 0);
    HOLDS(cairn_gltf_get_node_name, (NULL, UINT32_MAX)[0] == 0);
    HOLDS(cairn_replay_get_body_name, (NULL, (cairn_body){0, 0})[0] == 0);
    SURVIVES(cairn_replay_destroy, NULL);
    SURVIVES(cairn_world_destroy, NULL);
    SURVIVES(cairn_pool_destroy, NULL);
    SURVIVES(cairn_gltf_destroy, NULL);
    SURVIVES(cairn_gltf_bake_destroy, NULL);
}

// The answer "no" stands in for the status that the fault would get.
static cairn_status status_of(bool exists, const cairn_world *asked)
{
    return exists ? CAIRN_OK : asked ? CAIRN_ERROR_BAD_HANDLE : CAIRN_ERROR_NULL;
}

TEST(bad_handles_do_not_exist)
{
    for (trial_begin("cairn_body_exists"); trial_goes_on();) {
        const cairn_world *asked = world_any_time();
        trial_expect_no_message();
        trial_judge(status_of(cairn_body_exists(asked, body(the.cube)), asked));
    }
    for (trial_begin("cairn_joint_exists"); trial_goes_on();) {
        const cairn_world *asked = world_any_time();
        trial_expect_no_message();
        trial_judge(status_of(cairn_joint_exists(asked, joint(the.joint)), asked));
    }
}

TEST(every_public_function_has_been_tried)
{
    assert_every_function_was_tried();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_on_worlds_refuse_every_fault),
        cmocka_unit_test(calls_on_jobs_refuse_every_fault),
        cmocka_unit_test(calls_on_shapes_refuse_every_fault),
        cmocka_unit_test(calls_on_assets_refuse_every_fault),
        cmocka_unit_test(calls_on_bodies_refuse_every_fault),
        cmocka_unit_test(edits_refuse_every_fault),
        cmocka_unit_test(calls_on_motion_refuse_every_fault),
        cmocka_unit_test(calls_on_joints_refuse_every_fault),
        cmocka_unit_test(calls_that_prepare_structures_refuse_every_fault),
        cmocka_unit_test(calls_on_ragdolls_refuse_every_fault),
        cmocka_unit_test(calls_on_machines_refuse_every_fault),
        cmocka_unit_test(calls_on_structures_refuse_every_fault),
        cmocka_unit_test(calls_on_events_refuse_every_fault),
        cmocka_unit_test(calls_on_queries_refuse_every_fault),
        cmocka_unit_test(calls_on_gameplay_refuse_every_fault),
        cmocka_unit_test(calls_on_tiles_refuse_every_fault),
        cmocka_unit_test(calls_on_views_and_primitives_refuse_every_fault),
        cmocka_unit_test(calls_on_frames_and_states_refuse_every_fault),
        cmocka_unit_test(calls_on_traces_and_drawings_refuse_every_fault),
        cmocka_unit_test(calls_on_gltf_refuse_every_fault),
        cmocka_unit_test(calls_on_recordings_refuse_every_fault),
        cmocka_unit_test(calls_without_a_status_give_a_harmless_answer),
        cmocka_unit_test(bad_handles_do_not_exist),
        cmocka_unit_test(every_public_function_has_been_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
