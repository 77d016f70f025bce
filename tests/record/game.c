#include "tests/record/game.h"

#include "runtime/record/format.h"

#include <stdlib.h>

static uint32_t below(Game *game, uint32_t limit)
{
    return (uint32_t)(random_bits(&game->seed) % limit);
}

static cairn_vec3 any_vector(Game *game, float size)
{
    const float x = random_between(&game->seed, -size, size), y = random_between(&game->seed, -size, size);
    return (cairn_vec3){x, y, random_between(&game->seed, -size, size)};
}

static cairn_position any_place(Game *game)
{
    const cairn_vec3 v = any_vector(game, game->ground.reach);
    return (cairn_position){v.x, 2 + v.y / game->ground.reach, v.z};
}

static cairn_body any_body(Game *game)
{
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count;
    assert_ok(game->ground.world, cairn_world_get_bodies(game->ground.world, bodies, MAX_PLAYERS, &count));
    return bodies[2 + below(game, count - 2)]; // the first two are the level
}

static void edit_contact(void *context, cairn_contact_edit *contact)
{
    const uint32_t choice = (contact->a.index + contact->b.index + ((const Game *)context)->mood) % 5;
    contact->enabled = choice != 0 || contact->normal.y > 0.5f;
    contact->friction = choice == 1 ? 0.05f : contact->friction;
    contact->surface_velocity.x += choice == 2 ? contact->normal.y : 0;
}

static bool accept_body(void *context, cairn_body body, uint64_t user_data)
{
    (void)user_data;
    return body.index < 2 || (body.index + ((const Game *)context)->mood) % 3 != 0;
}

static void add_car(Game *game, cairn_vehicle *car)
{
    cairn_body_def def = cairn_body_defaults(game->ground.shapes[CAIRN_SHAPE_BOX]);
    const cairn_mass mass = {800, {0, -0.1f, 0}, {500, 600, 300}, {0, 0, 0, 1}};
    def.mass_properties = &mass;
    def.position = any_place(game);
    cairn_body chassis;
    assert_ok(game->ground.world, cairn_body_create(game->ground.world, &def, &chassis));
    *car = cairn_vehicle_defaults(chassis);
    for (; car->wheel_count < 4; car->wheel_count++)
        car->wheels[car->wheel_count] = cairn_wheel_defaults(
            game->wheel, (cairn_vec3){car->wheel_count & 1 ? 0.7f : -0.7f, -0.3f, car->wheel_count & 2 ? 1 : -1});
    car->differentials[car->differential_count++] = cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, 0, 1);
}

void game_create(Game *game, cairn_world_def def, uint32_t population, uint64_t seed)
{
    cairn_world *world = new_world(def);
    *game = (Game){.ground = playground_create(world, population), .seed = seed};
    assert_ok(world, cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &game->standing));
    assert_ok(world, cairn_shape_capsule(world, 0.2f, 0.3f, 0.3f, &game->crouching));
    assert_ok(world, cairn_shape_sphere(world, 0.3f, &game->wheel));
    assert_ok(world, cairn_shape_box(world, (cairn_vec3){2, 1, 2}, &game->pool));
    cairn_part chunks[3];
    for (int i = 0; i < 3; i++) {
        chunks[i] = cairn_part_defaults(game->wheel);
        chunks[i].position.x = 0.6f * (float)i;
    }
    assert_ok(world, cairn_shape_compound(world, chunks, 3, &game->chunks));
    assert_ok(world, cairn_world_set_contact_editor(world, edit_contact, game));
    for (int i = 0; i < WALKERS; i++) {
        game->walkers[i] = cairn_character_defaults(game->standing, any_place(game));
        game->walkers[i].accept = i ? accept_body : NULL;
        game->walkers[i].context = game;
    }
    for (int i = 0; i < CARS; i++)
        add_car(game, &game->cars[i]);
}

// The body may be of the wrong type for the call, which then fails, and must leave no mark on the recording.
static void push_body(Game *game)
{
    cairn_world *world = game->ground.world;
    const cairn_body body = any_body(game);
    const cairn_vec3 a = any_vector(game, 50), b = any_vector(game, 5);
    const cairn_position place = any_place(game);
    const cairn_water water = cairn_water_defaults(game->pool, place);
    switch (below(game, 9)) {
    case 0:
        cairn_body_apply_force(world, body, a, b);
        break;
    case 1:
        cairn_body_apply_force_at(world, body, a, place);
        break;
    case 2:
        cairn_body_apply_impulse(world, body, a, b);
        break;
    case 3:
        cairn_body_apply_impulse_at(world, body, b, place);
        break;
    case 4:
        cairn_body_set_gravity_factor(world, body, 1 + b.x / 10);
        break;
    case 5:
        cairn_body_set_damping(world, body, 5 + b.x, 5 + b.y);
        break;
    case 6:
        cairn_body_apply_buoyancy(world, body, &water, DT, NULL);
        break;
    default:
        cairn_body_set_flags(world, body, CAIRN_BODY_EDIT_CONTACTS, true);
    }
}

static void make_passing_things(Game *game)
{
    cairn_world *world = game->ground.world;
    cairn_shape part, whole;
    assert_ok(world, cairn_shape_box(world, (cairn_vec3){0.2f, 0.1f + 0.01f * (float)below(game, 30), 0.3f}, &part));
    cairn_part parts[2] = {cairn_part_defaults(part), cairn_part_defaults(game->wheel)};
    parts[1].position = any_vector(game, 0.5f);
    parts[1].rotation = (cairn_quat){0.3f, 0.1f * (float)below(game, 9), 0.2f, 0.9f};
    assert_ok(world, cairn_shape_compound(world, parts, 2, &whole));
    cairn_body_def defs[3] = {cairn_body_defaults(whole), cairn_body_defaults(whole), cairn_body_defaults(whole)};
    for (int i = 0; i < 3; i++)
        defs[i].position = any_place(game);
    cairn_body bodies[3];
    assert_ok(world, cairn_bodies_create(world, defs, 3, bodies));
    const uint32_t count = 2 + below(game, 2);
    assert_ok(world, cairn_bodies_destroy(world, bodies, count));
    if (count == 3) {
        assert_ok(world, cairn_shape_destroy(world, whole));
        assert_ok(world, cairn_shape_destroy(world, part));
    }
}

static void drag_body(Game *game)
{
    cairn_world *world = game->ground.world;
    const cairn_body body = any_body(game);
    cairn_joint_def def;
    cairn_joint joint;
    if (cairn_joint_def_drag(world, body, any_place(game), &def) != CAIRN_OK)
        return;
    assert_ok(world, cairn_joint_create(world, &def, &joint));
    assert_ok(world, cairn_joint_set_target(world, joint, any_place(game)));
}

static void change_world(Game *game)
{
    static cairn_hit hits[MAX_PLAYERS];
    cairn_world *world = game->ground.world;
    const cairn_position place = any_place(game);
    const cairn_explosion explosion = cairn_explosion_defaults(place, 3, 100);
    const cairn_water water = cairn_water_defaults(game->pool, place);
    cairn_settings settings;
    uint32_t count;
    switch (below(game, 12)) {
    case 0:
        assert_ok(world, cairn_world_explode(world, &explosion, hits, MAX_PLAYERS, &count));
        break;
    case 1:
        assert_ok(world, cairn_world_apply_buoyancy(world, &water, DT, hits, MAX_PLAYERS, &count));
        break;
    case 2:
        assert_ok(world, cairn_world_get_settings(world, &settings));
        settings.gravity.x = random_between(&game->seed, -1, 1);
        assert_ok(world, cairn_world_set_settings(world, &settings));
        break;
    case 3:
        assert_ok(world, cairn_world_set_contact_editor(world, below(game, 4) ? edit_contact : NULL, game));
        break;
    case 4:
        make_passing_things(game);
        break;
    case 5:
        drag_body(game);
        break;
    default:
        game->mood++;
    }
}

static void move_walkers(Game *game)
{
    cairn_world *world = game->ground.world;
    cairn_character_input inputs[WALKERS];
    for (int i = 0; i < WALKERS; i++)
        inputs[i] = (cairn_character_input){any_vector(game, 6), 0};
    cairn_character *one = &game->walkers[below(game, WALKERS)];
    const uint32_t choice = below(game, 10);
    bool changed;
    if (choice == 0)
        assert_ok(world, cairn_character_teleport(world, one, any_place(game)));
    else if (choice == 1)
        assert_ok(world,
                  cairn_character_set_shape(world, one, below(game, 2) ? game->standing : game->crouching, &changed));
    else if (choice < 5)
        assert_ok(world, cairn_character_move(world, one, inputs[0].walk, (float)below(game, 2), DT));
    else
        assert_ok(world, cairn_characters_move(world, game->walkers, inputs, WALKERS, DT));
}

// Random play may have destroyed or disabled a chassis.
static void drive_cars(Game *game)
{
    cairn_world *world = game->ground.world;
    cairn_vehicle *one = &game->cars[below(game, CARS)];
    one->throttle = random_between(&game->seed, 0, 1);
    if ((below(game, 2) ? cairn_vehicle_update(world, one, DT) : cairn_vehicles_update(world, game->cars, CARS, DT)) !=
        CAIRN_OK)
        add_car(game, one);
}

static void lay_track(Game *game)
{
    const cairn_vec3 points[] = {{0, 1, 0}, {1, 1, 0}, {2, 1, random_between(&game->seed, 0.5f, 1)}};
    const cairn_vec3 ups[] = {{0, 1, 0}, {0, 1, 0.2f}, {0.1f, 1, 0}};
    cairn_path_joint_def def = cairn_path_joint_defaults((cairn_body){0, 0}, any_body(game));
    def.break_force = def.break_torque = 1e4f;
    cairn_path_joint_create(game->ground.world, &def, &(cairn_spline){points, 3, ups, false}, NULL);
}

static void tune_machines(Game *game)
{
    cairn_world *world = game->ground.world;
    if (!below(game, 40))
        lay_track(game);
    cairn_joint joints[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_get_joints(world, joints, MAX_PLAYERS, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_coupling_def coupling;
        cairn_path_joint_def path;
        if (cairn_coupling_get_def(world, joints[i], &coupling) == CAIRN_OK) {
            coupling.ratio = random_between(&game->seed, 0.4f, 0.6f);
            assert_ok(world, cairn_coupling_set_def(world, joints[i], &coupling));
        } else if (cairn_path_joint_get_def(world, joints[i], &path) == CAIRN_OK) {
            path.friction = random_between(&game->seed, 0, 100);
            assert_ok(world, cairn_path_joint_set_def(world, joints[i], &path));
        }
    }
}

// Random play may have taken a limb or a joint away. The rest then makes way for a new ragdoll.
static void animate_ragdoll(Game *game)
{
    cairn_world *world = game->ground.world;
    const cairn_position root = any_place(game);
    cairn_bone bones[BONES];
    cairn_pose poses[BONES], earlier[BONES];
    float strengths[BONES];
    for (uint32_t i = 0; i < BONES; i++) {
        bones[i] = cairn_bone_defaults(i ? i - 1 : CAIRN_NONE, game->wheel);
        bones[i].pose.position = (cairn_position){root.x, root.y + 0.7 * i, root.z};
        poses[i] = earlier[i] = bones[i].pose;
        poses[i].rotation.x = random_between(&game->seed, -0.1f, 0.1f);
        strengths[i] = random_between(&game->seed, 0, 0.3f);
    }
    const uint32_t choice = below(game, 12);
    const cairn_status status =
        choice == 0  ? cairn_ragdoll_destroy(world, game->limbs, BONES)
        : choice < 4 ? cairn_ragdoll_set_pose(world, game->limbs, BONES, poses, choice % 2 ? earlier : NULL, DT)
                     : cairn_ragdoll_drive(world, game->limbs, BONES, poses, choice % 2 ? strengths : NULL, DT);
    if (status == CAIRN_OK)
        return;
    for (uint32_t i = 0; i < BONES; i++)
        cairn_body_destroy(world, game->limbs[i].body);
    assert_ok(world, cairn_ragdoll_create(world, bones, BONES, game->limbs));
}

static void look_around(Game *game)
{
    const cairn_position place = any_place(game);
    const cairn_query query = cairn_query_ray(place, any_vector(game, 1), 10);
    cairn_hit hit;
    uint32_t count;
    assert_ok(game->ground.world, cairn_world_query(game->ground.world, &query, &hit, 1, &count));
}

// It lasts for one step, because the playground's edits are not all allowed on its pieces.
static void break_structure(Game *game)
{
    cairn_world *world = game->ground.world;
    const cairn_vec3 x = {1, 0, 0};
    const cairn_bond bonds[] = {{0, 1, {0.3f, 0, 0}, x, 0.01f, 0, {0, 0, 0}},
                                {1, 2, {0.9f, 0, 0}, x, 0.01f, 0, {0, 0, 0}},
                                {2, CAIRN_NONE, x, x, 0.01f, 0, {0, 0, 0}}};
    const cairn_bond_material material = {random_between(&game->seed, 1e6f, 2e7f), 1e8f, 1e8f, 1e9f};
    cairn_structure_def def = cairn_structure_defaults(game->chunks, bonds, 3);
    cairn_structure structure;
    def.materials = &material;
    def.material_count = below(game, 2);
    def.position = any_place(game);
    assert_ok(world, cairn_structure_create(world, &def, &structure));
    assert_ok(world, cairn_structure_damage_bonds(world, structure, (const uint32_t[]){below(game, 3), 1}, 2, 0.5f));
    assert_ok(world, cairn_world_damage(world, def.position, 1, 1, 0));
}

// It is gone again before the playground can pick one of its bodies.
static void pass_tile(Game *game)
{
    cairn_world *world = game->ground.world;
    if (below(game, 20))
        return;
    cairn_body_def defs[2] = {cairn_body_defaults(game->wheel), cairn_body_defaults(game->wheel)};
    cairn_asset *assets[2] = {NULL, NULL};
    cairn_tile *tile;
    for (int i = 0; i < 2; i++) {
        defs[i].type = CAIRN_BODY_STATIC;
        defs[i].position = any_place(game);
    }
    assert_int_equal(cairn_asset_sphere(NULL, 1, assets), CAIRN_OK);
    assert_int_equal(cairn_tile_create(NULL, defs, 2, assets, &tile), CAIRN_OK);
    uint32_t first;
    cairn_body body;
    assert_ok(world, cairn_world_reserve_level(world, MAX_PLAYERS, 2));
    assert_ok(world, cairn_world_add_tile(world, tile, CAIRN_NONE, &first));
    assert_ok(world, cairn_world_get_body(world, first, &body));
    assert_ok(world, cairn_body_set_pose(world, body, any_place(game), defs[0].rotation));
    push_body(game);
    assert_ok(world, cairn_world_remove_tile(world, first, 2));
    assert_ok(world, cairn_world_forget_edits(world, first, 2));
    cairn_tile_destroy(tile);
    cairn_asset_release(assets[0]);
}

void game_make_calls(Game *game)
{
    cairn_structure old;
    uint32_t count;
    if (cairn_world_get_structures(game->ground.world, &old, 1, &count) == CAIRN_OK && count)
        assert_ok(game->ground.world, cairn_structure_destroy(game->ground.world, old));
    playground_edit(&game->ground, random_bits(&game->seed), 3);
    look_around(game);
    push_body(game);
    change_world(game);
    pass_tile(game);
    tune_machines(game);
    animate_ragdoll(game);
    move_walkers(game);
    drive_cars(game);
    if (!below(game, 5))
        break_structure(game);
}

void game_play(Game *game)
{
    cairn_world *world = game->ground.world;
    game_make_calls(game);
    if (below(game, 4)) {
        assert_ok(world, cairn_world_step(world, DT));
    } else {
        assert_ok(world, cairn_world_begin_step(world, DT));
        assert_ok(world, cairn_world_finish_step(world));
    }
}

bool tape_write(void *context, const void *bytes, size_t size)
{
    Tape *tape = context;
    if (tape->limit && tape->size + size > tape->limit)
        return false;
    if (tape->size + size > tape->capacity) {
        tape->capacity = 2 * (tape->size + size);
        unsigned char *grown = realloc(tape->bytes, tape->capacity);
        assert_non_null(grown);
        tape->bytes = grown;
    }
    memcpy(tape->bytes + tape->size, bytes, size);
    tape->size += size;
    return true;
}

cairn_record_def record_to(Tape *tape, uint32_t keyframe_steps)
{
    cairn_record_def def = cairn_record_defaults();
    def.write = tape_write;
    def.context = tape;
    def.keyframe_steps = keyframe_steps;
    return def;
}

Tape record_game(uint32_t population, uint64_t seed, uint32_t steps, uint32_t keyframe_steps)
{
    Game game;
    game_create(&game, tagged_defaults(), population, seed);
    cairn_world *world = game.ground.world;
    Tape tape = {0};
    cairn_record_def def = record_to(&tape, keyframe_steps);
    def.max_queries = 4;
    assert_ok(world, cairn_record_start(world, &def));
    assert_ok(world, cairn_record_name_body(world, game.cars[0].body, "car"));
    assert_ok(world, cairn_record_mark(world, "start"));
    for (uint32_t step = 0; step < steps; step++)
        game_play(&game);
    assert_ok(world, cairn_record_stop(world));
    cairn_world_destroy(world);
    return tape;
}

Player player_open(const Tape *tape, cairn_world_def def)
{
    Player player = {.world = new_world(def)};
    assert_ok(player.world, cairn_replay_open(player.world, tape->bytes, tape->size, &player.replay));
    return player;
}

cairn_replay_info player_info(Player player)
{
    cairn_replay_info info;
    assert_ok(player.world, cairn_replay_get_info(player.replay, &info));
    return info;
}

void player_close(Player player)
{
    cairn_world_destroy(player.world);
    cairn_replay_destroy(player.replay);
}

void player_finish(Player player)
{
    while (player_info(player).step < player_info(player).steps)
        assert_ok(player.world, cairn_replay_step(player.replay));
    assert_int_equal(player_info(player).first_different_step, 0);
}

void reseal(unsigned char *bytes, size_t size)
{
    for (size_t at = RECORD_PREAMBLE_BYTES; at + BLOCK_HEAD_BYTES <= size;) {
        const size_t content = read_u32(&(Reader){bytes + at, BLOCK_HEAD_BYTES, false});
        if (content > size - at - BLOCK_HEAD_BYTES)
            return;
        seal_block(bytes + at, BLOCK_HEAD_BYTES + content);
        at += BLOCK_HEAD_BYTES + content;
    }
}
