#include "tests/character/levels.h"

#define WIDTH 3.0f  // m, of a course
#define YARD 14.0f  // m across
#define WALLS 60.0f // m tall
#define MAX_SAMPLES 57

cairn_position level_to_world(const Level *level, cairn_vec3 point)
{
    return offset_by(level->origin, rotated(level->heading, point));
}

cairn_vec3 world_to_level(const Level *level, cairn_position position)
{
    const cairn_quat back = {0, -level->heading.y, 0, level->heading.w};
    return rotated(back, (cairn_vec3){(float)(position.x - level->origin.x), (float)(position.y - level->origin.y),
                                      (float)(position.z - level->origin.z)});
}

static float any(Level *level, float low, float high)
{
    return random_between(&level->seed, low, high);
}

static int one_of(Level *level, int count)
{
    return (int)(random_bits(&level->seed) % (uint64_t)count);
}

static Level begin_level(uint64_t seed)
{
    Level level = {.world = world_of(cairn_world_defaults()), .seed = seed};
    const float far = one_of(&level, 4) ? 0 : 1e5f;
    level.origin.x = any(&level, -far, far);
    level.origin.z = any(&level, -far, far);
    level.heading = one_of(&level, 3) ? turn_about(y_axis, any(&level, 0, 6.3f)) : no_turn;
    return level;
}

static void place(Level *level, cairn_shape shape, cairn_vec3 center, cairn_quat turn)
{
    add_fixed(level->world, shape, level_to_world(level, center), turn_after(level->heading, turn));
}

static void block(Level *level, cairn_vec3 size, cairn_vec3 center, cairn_quat turn)
{
    place(level, block_shape(level->world, size, (Make)one_of(level, MAKES)), center, turn);
}

static void block_between(Level *level, cairn_vec3 lower, cairn_vec3 upper)
{
    block(level, (cairn_vec3){upper.x - lower.x, upper.y - lower.y, upper.z - lower.z},
          (cairn_vec3){(upper.x + lower.x) / 2, (upper.y + lower.y) / 2, (upper.z + lower.z) / 2}, no_turn);
}

static void wall_in(Level *level)
{
    const cairn_vec3 a = level->lower, b = level->upper;
    block_between(level, (cairn_vec3){a.x - 0.02f, a.y, a.z - 1}, (cairn_vec3){a.x, b.y, b.z + 1});
    block_between(level, (cairn_vec3){b.x, a.y, a.z - 1}, (cairn_vec3){b.x + 0.02f, b.y, b.z + 1});
    block_between(level, (cairn_vec3){a.x - 1, a.y, a.z - 0.02f}, (cairn_vec3){b.x + 1, b.y, a.z});
    block_between(level, (cairn_vec3){a.x - 1, a.y, b.z}, (cairn_vec3){b.x + 1, b.y, b.z + 0.02f});
}

static Platform *add_platform(Level *level, cairn_shape shape, cairn_vec3 center)
{
    Platform *platform = &level->platforms[level->platform_count++];
    *platform = (Platform){.home = level_to_world(level, center), .rate = any(level, 0.5f, 3)};
    cairn_body_def def = def_at(shape, platform->home.x, platform->home.y, platform->home.z);
    def.type = CAIRN_BODY_KINEMATIC;
    def.rotation = level->heading;
    platform->body = add(level->world, def);
    return platform;
}

void move_platforms(const Level *level, double time)
{
    for (const Platform *platform = level->platforms; platform < level->platforms + level->platform_count; platform++) {
        const float phase = (float)sin(platform->rate * time);
        const cairn_vec3 swing = {phase * platform->swing.x, phase * platform->swing.y, phase * platform->swing.z};
        OK(cairn_body_set_target(level->world, platform->body,
                                 offset_by(platform->home, rotated(level->heading, swing)),
                                 turn_after(level->heading, turn_about(y_axis, platform->spin * time))));
    }
}

// The heights are in rows along X. They become a height field, or a mesh with the other diagonals.
static void add_terrain_at(Level *level, const float *heights, uint32_t count, float cell, cairn_vec3 corner)
{
    cairn_shape shape;
    if (one_of(level, 2)) {
        cairn_height_field_def def = cairn_height_field_defaults(heights, count, count);
        def.scale = (cairn_vec3){cell, 1, cell};
        OK(cairn_shape_height_field(level->world, &def, &shape));
    } else {
        static cairn_vec3 corners[MAX_SAMPLES * MAX_SAMPLES];
        static uint32_t indices[6 * MAX_SAMPLES * MAX_SAMPLES];
        uint32_t used = 0;
        for (uint32_t i = 0; i < count * count; i++) {
            const uint32_t column = i % count, row = i / count;
            const uint32_t square[6] = {i, i + count + 1, i + 1, i, i + count, i + count + 1};
            corners[i] = (cairn_vec3){cell * (float)column, heights[i], cell * (float)row};
            for (int k = 0; k < 6 && column + 1 < count && row + 1 < count; k++)
                indices[used++] = square[k];
        }
        const cairn_mesh_def def = cairn_mesh_defaults(corners, count * count, indices, used / 3);
        OK(cairn_shape_mesh(level->world, &def, &shape));
    }
    place(level, shape, corner, no_turn);
}

static void lay_floor(Level *level, float length)
{
    block_between(level, (cairn_vec3){level->length, level->height - 1, -WIDTH},
                  (cairn_vec3){level->length + length, level->height, WIDTH});
    level->length += length;
}

static void lay_slope(Level *level, float rise, float degrees)
{
    const float angle = copysignf(degrees * (float)DEGREES, rise), run = rise / tanf(angle), thickness = 0.02f;
    const cairn_vec3 center = {level->length + (run + thickness * sinf(angle)) / 2,
                               level->height + (rise - thickness * cosf(angle)) / 2, 0};
    block(level, (cairn_vec3){hypotf(run, rise), thickness, 2 * WIDTH}, center, turn_about(z_axis, angle));
    level->length += run;
    level->height += rise;
}

static void lay_flight(Level *level)
{
    const float rise = any(level, 0.08f, 0.395f), tread = any(level, 0.22f, 0.45f), sense = one_of(level, 3) ? 1 : -1;
    for (int steps = 1 + one_of(level, 6); steps > 0; steps--) {
        level->height += sense * rise;
        lay_floor(level, tread);
    }
}

// Its sill may be a step, and its lintel leaves only a little room.
static void lay_doorway(Level *level)
{
    const float x = level->length, depth = any(level, 0.02f, 0.6f), half = any(level, 0.315f, 0.5f);
    level->height += one_of(level, 2) ? any(level, 0.02f, 0.395f) : 0;
    const float y = level->height;
    block_between(level, (cairn_vec3){x, y - 1, half}, (cairn_vec3){x + depth, y + 4, WIDTH});
    block_between(level, (cairn_vec3){x, y - 1, -WIDTH}, (cairn_vec3){x + depth, y + 4, -half});
    block_between(level, (cairn_vec3){x, y + any(level, 1.825f, 1.9f), -1}, (cairn_vec3){x + depth, y + 4, 1});
    lay_floor(level, depth);
}

// There is a step under it.
static void lay_low_ceiling(Level *level)
{
    const float x = level->length, rise = any(level, 0, 0.395f);
    const float ceiling = level->height + rise + CROUCHED + any(level, 0.025f, 0.15f);
    block_between(level, (cairn_vec3){x, ceiling, -WIDTH}, (cairn_vec3){x + 2, ceiling + any(level, 0.02f, 2), WIDTH});
    lay_floor(level, 1);
    level->height += rise;
    lay_floor(level, 1);
    level->low[level->low_count].from = x;
    level->low[level->low_count++].to = level->length;
}

// A wall or a kerb that crosses the middle at a slant.
static void lay_slant(Level *level)
{
    const bool kerb = one_of(level, 2);
    const float side = one_of(level, 2) ? 1 : -1, angle = side * any(level, 15, kerb ? 80 : 28) * (float)DEGREES;
    const float height = kerb ? any(level, 0.05f, 0.395f) : 4, width = any(level, 0.02f, 0.3f);
    const cairn_quat turn = turn_about(y_axis, angle);
    const cairn_vec3 back = rotated(turn, (cairn_vec3){kerb ? 0 : -2.2f, 0, 0});
    block(level, (cairn_vec3){kerb ? 4 : 5, height, width},
          (cairn_vec3){level->length + (kerb ? 2.5f : 5) + back.x, level->height + height / 2, kerb ? 0 : back.z},
          turn);
    lay_floor(level, 6);
}

// Nowhere steeper than 45 degrees, and level along its edges.
static void lay_hills(Level *level)
{
    static float heights[MAX_SAMPLES * MAX_SAMPLES];
    const uint32_t count = 5 + (uint32_t)one_of(level, 30);
    const float cell = (WIDTH + 1) / (float)(count - 1);
    for (uint32_t i = 0; i < count * count; i++)
        heights[i] = i % count % (count - 1) ? any(level, 0, 0.7f * cell) : 0;
    add_terrain_at(level, heights, count, cell, (cairn_vec3){level->length, level->height, -(WIDTH + 1) / 2});
    level->length += WIDTH + 1;
}

// It bridges a gap, and never rises or sinks by more than a step.
static void lay_platform(Level *level)
{
    const cairn_shape deck = block_shape(level->world, (cairn_vec3){2, 0.6f, 2 * WIDTH}, (Make)one_of(level, MAKES));
    add_platform(level, deck, (cairn_vec3){level->length + 1.05f, level->height - 0.3f, 0})->swing.y =
        any(level, 0, 0.35f);
    level->length += 2.1f;
}

static void lay_stretch(Level *level)
{
    const float sense = one_of(level, 3) ? 1 : -1, size = any(level, 0.1f, 1), degrees = any(level, 0, 1);
    switch (one_of(level, 9)) {
    case 0:
        level->height += sense * any(level, 0.01f, 0.399f);
        break;
    case 1:
        lay_flight(level);
        break;
    case 2:
        lay_slope(level, sense * 1.5f * size, 10 + 39.5f * degrees);
        break;
    case 3: // a step whose riser leans back
        lay_slope(level, sense * 0.39f * size, 51 + 38 * degrees);
        break;
    case 4:
        lay_doorway(level);
        break;
    case 5:
        lay_low_ceiling(level);
        break;
    case 6:
        lay_slant(level);
        break;
    case 7:
        lay_hills(level);
        break;
    default:
        lay_platform(level);
    }
}

Level make_course(uint64_t seed)
{
    Level level = begin_level(seed);
    level.start = (cairn_vec3){1, 1, 0};
    lay_floor(&level, 3);
    for (int i = 0; i < 8; i++) {
        lay_stretch(&level);
        lay_floor(&level, any(&level, 1.5f, 2.5f));
    }
    lay_floor(&level, 2);
    level.lower = (cairn_vec3){0, -WALLS / 2, -WIDTH / 2};
    level.upper = (cairn_vec3){level.length, WALLS / 2, WIDTH / 2};
    wall_in(&level);
    return level;
}

static void roughen_yard(Level *level)
{
    static float heights[MAX_SAMPLES * MAX_SAMPLES];
    const uint32_t count = 8 + (uint32_t)one_of(level, MAX_SAMPLES - 7);
    const float cell = (YARD + 2) / (float)(count - 1), wave = any(level, 0.3f, 1.2f);
    const float hills = one_of(level, 3) ? any(level, 0, 1.5f) : 0, bumps = one_of(level, 2) ? any(level, 0, 1.5f) : 0;
    for (uint32_t i = 0; i < count * count; i++) {
        const uint32_t column = i % count, row = i / count;
        heights[i] = hills * sinf(wave * cell * (float)column) * cosf(wave * cell * (float)row) +
                     any(level, -0.5f, 0.5f) * bumps * fminf(cell, 1);
    }
    add_terrain_at(level, heights, count, cell, (cairn_vec3){-YARD / 2 - 1, 0, -YARD / 2 - 1});
}

static cairn_vec3 any_vector(Level *level, cairn_vec3 lower, cairn_vec3 upper)
{
    cairn_vec3 v;
    v.x = any(level, lower.x, upper.x);
    v.y = any(level, lower.y, upper.y);
    v.z = any(level, lower.z, upper.z);
    return v;
}

static void add_clutter(Level *level)
{
    cairn_vec3 at = any_vector(level, (cairn_vec3){-YARD / 2, -0.5f, -YARD / 2}, (cairn_vec3){YARD / 2, 1, YARD / 2});
    const cairn_vec3 size = any_vector(level, (cairn_vec3){0.1f, 0.1f, 0.5f}, (cairn_vec3){2, 1.5f, 4});
    const cairn_quat yaw = turn_about(y_axis, any(level, 0, 6.3f));
    const cairn_quat tilt = turn_after(yaw, turn_about(one_of(level, 2) ? x_axis : z_axis, any(level, -1.5f, 1.5f)));
    const int kind = one_of(level, 8);
    cairn_shape round;
    if (kind < 3) {
        block(level, size, at, kind ? tilt : yaw);
    } else if (kind == 3) { // a wall, which makes corners with the others
        block(level, (cairn_vec3){0.05f, 4, 1.5f * size.z}, at, yaw);
    } else if (kind == 4) { // a ceiling
        at.y += 1.6f;
        block(level, (cairn_vec3){2.5f, 0.1f, size.z}, at,
              turn_after(yaw, turn_about(x_axis, any(level, -0.3f, 0.3f))));
    } else if (kind == 5) { // a flight
        const cairn_vec3 step = rotated(yaw, (cairn_vec3){any(level, 0.1f, 0.4f), 0.33f * size.y, 0});
        for (int i = 0; i < 5; i++, at = (cairn_vec3){at.x + step.x, at.y + step.y, at.z + step.z})
            block(level, (cairn_vec3){0.6f, 0.6f, size.z}, (cairn_vec3){at.x, at.y - 0.7f, at.z}, yaw);
    } else if (kind == 6) {
        place(level, ball_shape(level->world, 0.6f * size.x), at, tilt);
    } else {
        OK(cairn_shape_cylinder(level->world, size.z / 2, 0.4f * size.x, 0.4f * size.y, &round));
        place(level, round, at, tilt);
    }
}

Level make_yard(uint64_t seed)
{
    Level level = begin_level(seed);
    level.start = any_vector(&level, (cairn_vec3){-5, 6, -5}, (cairn_vec3){5, 7, 5});
    level.lower = (cairn_vec3){-YARD / 2, -3, -YARD / 2};
    level.upper = (cairn_vec3){YARD / 2, WALLS, YARD / 2};
    wall_in(&level);
    roughen_yard(&level);
    for (int count = 10 + one_of(&level, 30); count > 0; count--)
        add_clutter(&level);
    for (int count = one_of(&level, 2) * (1 + one_of(&level, 3)); count > 0; count--) {
        const cairn_shape deck = block_shape(level.world, (cairn_vec3){3, 0.3f, 2}, (Make)one_of(&level, MAKES));
        Platform *platform =
            add_platform(&level, deck, any_vector(&level, (cairn_vec3){-5, 0, -5}, (cairn_vec3){5, 1.5f, 5}));
        platform->swing = any_vector(&level, (cairn_vec3){-2, -1, -2}, (cairn_vec3){2, 1, 2});
        platform->spin = one_of(&level, 2) ? any(&level, -1, 1) : 0;
    }
    return level;
}
