// Lays out the playgrounds, and turns keys into walking and driving.
#include "runtime/tools/viewer/playground.h"
#include "runtime/tools/scenes/scene.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/camera.h"

#include <string.h>

#define WALK_SPEED 4.5f // m/s
#define JUMP_SPEED 5.0f // m/s
#define ROLLING 1.0f    // m/s: faster than this, the key for the other way brakes first
#define STEER_RATE 8.0f // 1/s at which the wheels follow the keys
#define TURN_GRIP 9.0f  // m/s^2 sideways: the lock is cut to what asks for no more
#define WHEELBASE 2.6f  // m

// Keeps the first failure, so that a layout reads as a list.
typedef struct Site {
    cairn_world *world;
    cairn_status status;
} Site;

static void note(Site *site, cairn_status status)
{
    if (site->status == CAIRN_OK)
        site->status = status;
}

static cairn_shape box(Site *site, float x, float y, float z)
{
    cairn_shape shape = {0};
    note(site, cairn_shape_box(site->world, (cairn_vec3){x / 2, y / 2, z / 2}, &shape));
    return shape;
}

// A mass of 0 makes it static. A positive `slope`, in degrees, raises its -Z end.
static cairn_body place(Site *site, cairn_shape shape, cairn_position position, float mass, float slope)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = mass > 0 ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
    def.position = position;
    def.rotation = (cairn_quat){sinf(slope * DEGREE / 2), 0, 0, cosf(slope * DEGREE / 2)};
    def.mass = mass;
    cairn_body body = {0};
    note(site, cairn_body_create(site->world, &def, &body));
    return body;
}

static void place_ground(Site *site)
{
    cairn_shape plane = {0};
    note(site, cairn_shape_plane(site->world, &plane));
    place(site, plane, (cairn_position){0}, 0, 0);
}

static void place_crates(Site *site, float size, int base, double x, double z)
{
    const cairn_shape crate = box(site, size, size, size);
    for (int row = 0; row < base; row++)
        for (int i = 0; i < base - row; i++) {
            const double along = 1.05 * size * (i - (base - row - 1) / 2.0);
            place(site, crate, (cairn_position){x + along, size * (row + 0.5), z}, 8, 0);
        }
}

static void place_seesaw(Site *site, cairn_position pivot)
{
    const cairn_body plank = place(site, box(site, 1.4f, 0.12f, 6), pivot, 60, 11);
    const cairn_body trestle =
        place(site, box(site, 1, (float)pivot.y, 0.2f), (cairn_position){pivot.x, pivot.y / 2, pivot.z}, 0, 0);
    cairn_joint_def hinge = cairn_joint_defaults(trestle, plank);
    note(site, cairn_joint_def_hinge(site->world, trestle, plank, pivot, (cairn_vec3){1, 0, 0}, &hinge));
    note(site, cairn_joint_create(site->world, &hinge, NULL));
}

static void place_turntable(Site *site, cairn_position position)
{
    cairn_shape disc = {0};
    note(site, cairn_shape_cylinder(site->world, 0.1f, 2, 2, &disc));
    const cairn_body table = place(site, disc, position, 1, 0);
    note(site, cairn_body_set_type(site->world, table, CAIRN_BODY_KINEMATIC));
    note(site, cairn_body_set_velocity(site->world, table, (cairn_vec3){0}, (cairn_vec3){0, 0.7f, 0}));
    place(site, box(site, 0.6f, 0.6f, 0.6f), moved_by(position, (Vec3){1.2f, 0.4f, 0}), 8, 0);
}

static const cairn_position character_start = {0, 0.9, 0};

static cairn_status lay_out_course(cairn_world *world, Player *player)
{
    Site site = {world, CAIRN_OK};
    place_ground(&site);
    for (int i = 0; i < 8; i++)
        place(&site, box(&site, 3, 0.25f, 6 - 0.4f * (float)i), (cairn_position){0, 0.125 + 0.25 * i, -6 - 0.2 * i}, 0,
              0);
    place(&site, box(&site, 3, 2, 5), (cairn_position){0, 1, -13}, 0, 0);
    place_crates(&site, 0.7f, 4, -4.5, -3);
    place(&site, box(&site, 3, 0.2f, 6), (cairn_position){-5, 1.1, -9}, 0, 25);
    place(&site, box(&site, 3, 0.2f, 4), (cairn_position){-9, 1.6, -9}, 0, 58);
    place_seesaw(&site, (cairn_position){4, 0.65, -6});
    place_turntable(&site, (cairn_position){5.5, 0.15, 0.5});

    for (int side = -1; side <= 1; side += 2) // a tunnel to crouch through
        place(&site, box(&site, 0.2f, 1.3f, 2), (cairn_position){-5 + side, 0.65, 2}, 0, 0);
    place(&site, box(&site, 2.2f, 0.2f, 2), (cairn_position){-5, 1.4, 2}, 0, 0);

    note(&site, cairn_shape_capsule(world, 0.55f, 0.33f, 0.33f, &player->standing));
    note(&site, cairn_shape_capsule(world, 0.2f, 0.33f, 0.33f, &player->crouching));
    player->kind = PLAYER_CHARACTER;
    player->character = cairn_character_defaults(player->standing, character_start);
    player->character.body = place(&site, player->standing, character_start, 80, 0);
    note(&site, cairn_body_set_type(world, player->character.body, CAIRN_BODY_KINEMATIC));
    return site.status;
}

// It faces -Z. Wheels 0 and 1 are at the front.
static cairn_vehicle place_car(Site *site)
{
    cairn_part parts[2] = {cairn_part_defaults(box(site, 1.7f, 0.45f, 4)),
                           cairn_part_defaults(box(site, 1.4f, 0.45f, 1.7f))};
    parts[1].position = (cairn_vec3){0, 0.45f, 0.35f};
    cairn_shape hull = {0}, tyre = {0};
    note(site, cairn_shape_compound(site->world, parts, 2, &hull));
    note(site, cairn_shape_cylinder(site->world, 0.13f, 0.38f, 0.38f, &tyre));
    cairn_vehicle car = cairn_vehicle_defaults(place(site, hull, (cairn_position){0, 0.65, 0}, 1200, 0));
    car.forward = (cairn_vec3){0, 0, -1};
    for (int i = 0; i < 4; i++) {
        const cairn_vec3 mount = {i % 2 ? -0.95f : 0.95f, 0, i < 2 ? -WHEELBASE / 2 : WHEELBASE / 2};
        cairn_wheel wheel = cairn_wheel_defaults(tyre, mount);
        wheel.sliding_grip = 0.85f;
        wheel.cornering_stiffness = i < 2 ? 12 : 18;
        wheel.pedal_torque = i < 2 ? 1250 : 550;
        car.wheels[car.wheel_count++] = wheel;
    }
    for (uint32_t left = 0; left < 4; left += 2) {
        car.differentials[car.differential_count++] =
            cairn_differential_defaults(CAIRN_DIFFERENTIAL_LIMITED_SLIP, left, left + 1);
        car.anti_roll_bars[car.anti_roll_bar_count++] = (cairn_anti_roll_bar){{left, left + 1}, 10000};
    }
    car.differentials[car.differential_count++] = cairn_differential_defaults(
        CAIRN_DIFFERENTIAL_LIMITED_SLIP, CAIRN_TO_DIFFERENTIAL(0), CAIRN_TO_DIFFERENTIAL(1));
    for (uint32_t i = 0; i < car.engine.point_count; i++)
        car.engine.points[i].torque *= 1.8f;
    car.clutch.max_torque *= 1.8f;
    car.air_drag = 0.4f;
    return car;
}

static cairn_status lay_out_track(cairn_world *world, Player *player)
{
    Site site = {world, CAIRN_OK};
    place_ground(&site);
    player->kind = PLAYER_VEHICLE;
    player->vehicle = place_car(&site);
    place(&site, box(&site, 6, 0.4f, 9), (cairn_position){0, 0.7, -28}, 0, 12);
    place_crates(&site, 1, 7, 0, -46);
    place_crates(&site, 1, 4, -9, -12);
    const cairn_shape bump = box(&site, 6, 0.4f, 0.4f);
    for (int i = 0; i < 10; i++)
        place(&site, bump, (cairn_position){10, -0.15, -8 - 2.2 * i}, 0, 45);
    return site.status;
}

static const Playground all[] = {
    {"character", "walk up stairs and slopes, ride a turntable, push crates", lay_out_course},
    {"vehicle", "drive over bumps and a ramp, and through crates", lay_out_track},
    {0}};

const Playground *playgrounds(void)
{
    return all;
}

const Playground *playground_find(const char *name)
{
    for (const Playground *playground = all; playground->name; playground++)
        if (strcmp(playground->name, name) == 0)
            return playground;
    return NULL;
}

// A character that is crushed starts again.
static cairn_status walk(Player *player, cairn_world *world, Controls controls, float dt)
{
    cairn_character *character = &player->character;
    Site site = {world, CAIRN_OK};
    bool changed;
    if (character->crushed)
        note(&site, cairn_character_teleport(world, character, character_start));
    note(&site,
         cairn_character_set_shape(world, character, controls.crouch ? player->crouching : player->standing, &changed));

    const Basis level = basis_looking_from(controls.yaw, 0);
    const Vec3 heading =
        vec_add_scaled(vec_scale(to_vec(level.right), controls.right), to_vec(level.back), -controls.forward);
    const Vec3 velocity = vec_scale(vec_normalize_or(heading, heading), WALK_SPEED);
    note(&site, cairn_character_move(world, character, from_vec(velocity), controls.jump ? JUMP_SPEED : 0, dt));
    return site.status;
}

static cairn_status drive(cairn_vehicle *car, cairn_world *world, Controls controls, float dt)
{
    cairn_body_state state = {0};
    cairn_body_get_state(world, car->body, &state);
    const float lock = fminf(0.55f, TURN_GRIP * WHEELBASE / (1 + vec_length_squared(to_vec(state.velocity))));
    const float steer =
        car->wheels[0].steer + (-controls.right * lock - car->wheels[0].steer) * fminf(STEER_RATE * dt, 1);
    const float speed = vec_dot(to_vec(state.velocity), quat_rotate(to_quat(state.rotation), to_vec(car->forward)));
    const bool braking = controls.forward * speed < -ROLLING;
    if (!braking && controls.forward * (float)car->gearbox.gear < 0)
        car->gearbox.gear = controls.forward > 0 ? 1 : -1;
    car->wheels[0].steer = car->wheels[1].steer = steer;
    car->throttle = braking ? 0 : fabsf(controls.forward);
    car->brake = braking ? 1 : controls.forward == 0 ? 0.04f : 0; // a little, for rolling resistance
    car->handbrake = controls.jump ? 1 : 0;
    return cairn_vehicle_update(world, car, dt);
}

cairn_status player_step(Player *player, cairn_world *world, Controls controls, float dt)
{
    cairn_status status =
        player->kind == PLAYER_VEHICLE ? drive(&player->vehicle, world, controls, dt) : scene_before_step(world);
    if (status == CAIRN_OK)
        status = cairn_world_step(world, dt);
    if (status == CAIRN_OK && player->kind == PLAYER_CHARACTER)
        status = walk(player, world, controls, dt);
    return status;
}

cairn_body player_body(const Player *player)
{
    return player->kind == PLAYER_VEHICLE ? player->vehicle.body : player->character.body;
}

void player_draw_wheels(const Player *player, const cairn_world *world, cairn_position origin,
                        cairn_debug_drawing *drawing)
{
    const cairn_vehicle *car = &player->vehicle;
    for (uint32_t i = 0; i < car->wheel_count; i++) {
        cairn_pose pose;
        if (cairn_vehicle_get_wheel_pose(world, car, i, &pose) == CAIRN_OK)
            drawing->shapes[drawing->shape_count++] =
                (cairn_debug_shape){from_vec(offset_between(origin, pose.position)),
                                    pose.rotation,
                                    {72, 74, 82, 255},
                                    car->wheels[i].shape,
                                    car->body};
    }
}
