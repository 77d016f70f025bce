// The calls that change what is in the sandbox. Each function changes the world by one call at most.
#include "tests/fuzz/sandbox.h"

#define MOST 64 // bodies, joints or structures

static cairn_body any_body(Sandbox *sandbox)
{
    cairn_body bodies[MOST];
    uint32_t count;
    assert_ok(sandbox->world, cairn_world_get_bodies(sandbox->world, bodies, MOST, &count));
    return count ? bodies[choose(&sandbox->script, count)] : (cairn_body){0, 0};
}

// It may be that of a body, such as one that a tile has brought.
static cairn_shape any_shape(Sandbox *sandbox)
{
    const uint32_t choice = choose(&sandbox->script, ASSET_COUNT + 2);
    if (choice < ASSET_COUNT)
        return sandbox->shapes[choice];
    cairn_body_info info = {0};
    cairn_body_get_info(sandbox->world, any_body(sandbox), &info);
    return info.shape;
}

static cairn_position any_place(Sandbox *sandbox)
{
    const cairn_vec3 at = choose_vector(&sandbox->script, 2);
    return (cairn_position){at.x, 1 + at.y / 2, at.z};
}

static uint32_t any_level_index(Sandbox *sandbox)
{
    return SANDBOX_LEVEL + choose(&sandbox->script, 12);
}

static cairn_status step(Sandbox *sandbox)
{
    return cairn_world_step(sandbox->world, (float)((choose(&sandbox->script, 5) + 1) % 5) / 60);
}

static cairn_status create_body(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    cairn_body_def def = cairn_body_defaults(any_shape(sandbox));
    const uint32_t role = choose(script, 8);
    def.type = role < 5 ? CAIRN_BODY_DYNAMIC : role == 5 ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_STATIC;
    def.position = any_place(sandbox);
    def.rotation = choose_rotation(script);
    def.flags = choose(script, 64) * CAIRN_BODY_SENSOR | (role == 7 ? CAIRN_BODY_LEVEL : 0);
    def.asleep = role == 4;
    def.index = role == 7 ? any_level_index(sandbox) : role == 3 ? choose(script, SANDBOX_LEVEL) : CAIRN_NONE;
    sandbox->level_changes += role == 7;
    return cairn_body_create(sandbox->world, &def, NULL);
}

static cairn_status change_body(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    cairn_world *world = sandbox->world;
    const cairn_body body = any_body(sandbox);
    const uint32_t number = choose(script, 256);
    switch (choose(script, 9)) {
    case 0:
        sandbox->level_changes += body.index >= SANDBOX_LEVEL;
        return cairn_body_destroy(world, body);
    case 1:
        return cairn_body_set_shape(world, body, any_shape(sandbox));
    case 2:
        return cairn_body_set_type(world, body, (cairn_body_type)(number % 3));
    case 3:
        return cairn_body_set_flags(world, body, 1U << number % 15, number >= 128);
    case 4:
        return cairn_body_set_filter(world, body, &(cairn_filter){1 + number % 2, number / 2, 0});
    case 5:
        return cairn_body_ignore(world, body, any_body(sandbox), number % 4);
    case 6:
        return cairn_body_set_asleep(world, body, number % 2);
    case 7:
        return cairn_body_set_material(world, body, &(cairn_material){.restitution = (float)number / 255});
    default:
        return cairn_body_set_mass_from_shape(world, body, 10 * (float)number);
    }
}

static cairn_status move_body(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    const cairn_body body = any_body(sandbox);
    const cairn_position place = any_place(sandbox);
    switch (choose(script, 3)) {
    case 0:
        return cairn_body_set_pose(sandbox->world, body, place, choose_rotation(script));
    case 1:
        return cairn_body_set_target(sandbox->world, body, place, choose_rotation(script));
    default:
        return cairn_body_apply_impulse_at(sandbox->world, body, choose_vector(script, 2e4f), place);
    }
}

static cairn_status join_bodies(Sandbox *sandbox)
{
    cairn_world *world = sandbox->world;
    const cairn_body a = any_body(sandbox), b = any_body(sandbox);
    const cairn_position at = any_place(sandbox), above = {at.x, 4, at.z};
    cairn_joint_def hinge;
    cairn_coupling_def pulley;
    if (choose(&sandbox->script, 4) == 3) {
        const cairn_status status = cairn_coupling_def_pulley(world, a, b, at, at, above, above, 1, &pulley);
        return status ? status : cairn_coupling_create(world, &pulley, NULL);
    }
    const cairn_status status = cairn_joint_def_hinge(world, a, b, at, (cairn_vec3){0, 0, 1}, &hinge);
    hinge.break_force = choose(&sandbox->script, 2) ? 1e4f : 1e7f;
    return status ? status : cairn_joint_create(world, &hinge, NULL);
}

static cairn_status replace_shape(Sandbox *sandbox)
{
    const uint32_t slot = choose(&sandbox->script, ASSET_COUNT);
    cairn_shape *shape = &sandbox->shapes[slot];
    switch (choose(&sandbox->script, 4)) {
    case 0:
        return cairn_shape_from_asset(sandbox->world, sandbox->assets[slot], shape);
    case 1:
        return cairn_shape_destroy(sandbox->world, any_shape(sandbox));
    case 2:
        return cairn_shape_scaled(sandbox->world, any_shape(sandbox), (cairn_vec3){-1, 1, 1}, shape);
    default: {
        const cairn_part part = cairn_part_defaults(any_shape(sandbox));
        return cairn_shape_compound(sandbox->world, &part, 1, shape);
    }
    }
}

static cairn_status stream(Sandbox *sandbox)
{
    const cairn_tile *tile = sandbox->tiles[choose(&sandbox->script, SANDBOX_TILES)];
    const uint32_t first = SANDBOX_LEVEL + 3 * choose(&sandbox->script, 3);
    sandbox->level_changes++;
    switch (choose(&sandbox->script, 8)) {
    case 0:
        return cairn_world_stage_tile(sandbox->world, tile, first);
    case 1:
        return cairn_world_reserve_level(sandbox->world, first, 3);
    case 2:
        return cairn_world_forget_edits(sandbox->world, first, 3);
    case 3:
    case 4:
        return cairn_world_remove_tile(sandbox->world, first, 3);
    default:
        return cairn_world_add_tile(sandbox->world, tile, first, NULL);
    }
}

static cairn_status edit_terrain(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    const cairn_body body = any_body(sandbox);
    const uint32_t x = choose(script, 5), z = choose(script, 5), choice = choose(script, 6);
    const float height = choose_number(script, 1);
    const uint16_t cell = choice == 2 ? CAIRN_HOLE : (uint16_t)choice;
    if (choice < 3)
        return cairn_body_set_cells(sandbox->world, body, (cairn_region){x, z, 1, 1}, &cell);
    return cairn_body_set_heights(sandbox->world, body, (cairn_region){x, z, 2, 2},
                                  (const float[]){height, height, 0, height});
}

static cairn_status edit_parts(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    const cairn_body body = any_body(sandbox);
    const uint32_t id = choose(script, 6), choice = choose(script, 5);
    if (choice < 2)
        return cairn_body_enable_part(sandbox->world, body, id, choice);
    if (choice == 2)
        return cairn_body_remove_part(sandbox->world, body, id);
    cairn_part part = cairn_part_defaults(any_shape(sandbox));
    part.position = choose_vector(script, 1);
    part.sensor = id == 5;
    return choice == 3 ? cairn_body_add_part(sandbox->world, body, &part, NULL)
                       : cairn_body_move_part(sandbox->world, body, id, part.position, choose_rotation(script));
}

cairn_structure_def sandbox_beam(const Sandbox *sandbox)
{
    static const cairn_bond bonds[] = {{0, 1, {0.5f, 0, 0}, {1, 0, 0}, 1, 0, {0, 0, 0}},
                                       {1, 2, {1.5f, 0, 0}, {1, 0, 0}, 1, 0, {0, 0, 0}},
                                       {0, CAIRN_NONE, {0, -0.5f, 0}, {0, -1, 0}, 1, 0, {0, 0, 0}}};
    return cairn_structure_defaults(sandbox->shapes[ASSET_BEAM], bonds, 3);
}

static cairn_status create_structure(Sandbox *sandbox)
{
    Script *script = &sandbox->script;
    const float strength = choose(script, 2) ? 1e5f : 1e7f;
    const cairn_bond_material material = {strength, strength, strength, 1e9f};
    cairn_structure_def def = sandbox_beam(sandbox);
    def.bond_count -= choose(script, 3);
    def.materials = &material;
    def.material_count = 1;
    def.position = any_place(sandbox);
    def.flags = choose(script, 8) * CAIRN_BODY_CONTACT_EVENTS;
    return cairn_structure_create(sandbox->world, &def, NULL);
}

static cairn_status damage(Sandbox *sandbox)
{
    cairn_world *world = sandbox->world;
    cairn_structure structure = {0};
    cairn_body_get_structure(world, any_body(sandbox), &structure);
    const uint32_t bond = choose(&sandbox->script, 3);
    switch (choose(&sandbox->script, 4)) {
    case 0:
        return cairn_structure_damage_bonds(world, structure, &bond, 1, 1);
    case 1:
        return cairn_structure_destroy(world, structure);
    case 2:
        return cairn_world_damage(world, any_place(sandbox), 2, 2, 0);
    default: {
        cairn_hit hits[MOST];
        const cairn_explosion explosion = cairn_explosion_defaults(any_place(sandbox), 3, 5000);
        return cairn_world_explode(world, &explosion, hits, MOST, &(uint32_t){0});
    }
    }
}

static cairn_status move_character(Sandbox *sandbox)
{
    cairn_character *character = &sandbox->character;
    const uint32_t choice = choose(&sandbox->script, 8);
    if (choice == 5)
        return cairn_character_teleport(sandbox->world, character, any_place(sandbox));
    if (choice == 6)
        return cairn_character_set_shape(sandbox->world, character, any_shape(sandbox), &(bool){false});
    if (choice == 7)
        character->body = choose(&sandbox->script, 4) ? any_body(sandbox) : (cairn_body){0, 0};
    return cairn_character_move(sandbox->world, character, choose_vector(&sandbox->script, 20), (float)choice, DT);
}

static cairn_status drive(Sandbox *sandbox)
{
    cairn_vehicle *vehicle = &sandbox->vehicle;
    if (!vehicle->wheel_count || choose(&sandbox->script, 4) == 3) {
        *vehicle = cairn_vehicle_defaults(any_body(sandbox));
        const cairn_shape wheel = any_shape(sandbox);
        vehicle->wheels[vehicle->wheel_count++] = cairn_wheel_defaults(wheel, (cairn_vec3){-0.6f, -0.3f, 0});
        vehicle->wheels[vehicle->wheel_count++] = cairn_wheel_defaults(wheel, (cairn_vec3){0.6f, -0.3f, 0});
        vehicle->differentials[vehicle->differential_count++] =
            cairn_differential_defaults((cairn_differential_kind)choose(&sandbox->script, 3), 0, 1);
    }
    vehicle->throttle = (float)choose(&sandbox->script, 2);
    vehicle->brake = (float)choose(&sandbox->script, 2);
    return cairn_vehicle_update(sandbox->world, vehicle, DT);
}

static cairn_status float_bodies(Sandbox *sandbox)
{
    cairn_hit hits[MOST];
    const cairn_shape shape = any_shape(sandbox);
    const cairn_water water = cairn_water_defaults(shape, any_place(sandbox));
    return cairn_world_apply_buoyancy(sandbox->world, &water, DT, hits, MOST, &(uint32_t){0});
}

cairn_status sandbox_change(Sandbox *sandbox)
{
    static cairn_status (*const changes[])(Sandbox *) = {
        step,      step,           step,   create_body,  create_body,  change_body,
        move_body, join_bodies,    stream, edit_terrain, edit_parts,   create_structure,
        damage,    move_character, drive,  float_bodies, replace_shape};
    return changes[choose(&sandbox->script, sizeof changes / sizeof *changes)](sandbox);
}
