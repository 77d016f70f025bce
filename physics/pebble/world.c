// Laying a world out in its block, and the step.
#include "physics/pebble/world.h"

// PEBBLE_WORLD_BYTES() counts on these. The head is padded, so that every platform has the same room for contacts.
#define HEAD_BYTES (768 - sizeof(Shape))
_Static_assert(sizeof(pebble_world) <= HEAD_BYTES && sizeof(Body) == 32 && sizeof(Shape) == 48, "sizes");
_Static_assert(sizeof(Corner) == 16 && sizeof(Joint) == 200, "sizes");

// A body slower than this stays put, so that resting bodies are exactly still. It is a fixed-point position's last bit.
#define STILL FINE(1 / 65536.0)

typedef uint32_t __attribute__((may_alias)) Word;
typedef uint32_t __attribute__((vector_size(16), may_alias, aligned(4))) Chunk;

SHARED void copy(void *to, const void *from, size_t bytes)
{
#ifdef __wasm_bulk_memory__
    __builtin_memmove(to, from, bytes); // one instruction
#else
    for (; !FOR_SIZE && bytes >= sizeof(Chunk); bytes -= sizeof(Chunk))
        ((Chunk *)((char *)to + bytes))[-1] = ((const Chunk *)((const char *)from + bytes))[-1];
    for (size_t i = bytes / sizeof(Word); i--;)
        ((Word *)to)[i] = ((const Word *)from)[i];
#endif
}

SHARED void clear(void *to, size_t bytes)
{
#ifdef __wasm_bulk_memory__
    __builtin_memset(to, 0, bytes);
#else
    UNROLLED
    for (; !FOR_SIZE && bytes >= sizeof(Chunk); bytes -= sizeof(Chunk))
        ((Chunk *)((char *)to + bytes))[-1] = (Chunk){0};
    for (size_t i = bytes / sizeof(Word); i--;)
        ((Word *)to)[i] = 0;
#endif
}

static bool in_range(const num *values, int count, int low, int high)
{
    for (; count; count--, values++)
        if (!(*values >= from_int(low) && *values <= from_int(high)))
            return false;
    return true;
}

pebble_status pebble_init(pebble_world *world, size_t bytes, const pebble_world_def *def)
{
    if (!in_range(&def->gravity.x, 2, -500, 500) || !in_range(&def->drag, 3, 0, 10) || !positive(def->slop) ||
        (def->bodies | def->joints | def->points) > 8191 ||
        (def->shapes | def->max_iterations | (def->max_catch_up - 1)) > 255 || def->snapshots > 1 ||
        def->rate - 10 > 990 || def->min_iterations > def->max_iterations)
        return PEBBLE_OUT_OF_RANGE;
    const size_t shapes = HEAD_BYTES + def->bodies * sizeof(Body);
    const size_t corners = shapes + (def->shapes + 1) * sizeof(Shape);
    const size_t joints = corners + def->points * sizeof(Corner);
    const size_t snapshots = joints + def->joints * sizeof(Joint);
    const size_t contacts = snapshots + def->snapshots * PEBBLE_SNAPSHOT_BYTES(def->bodies);
    if (!world || (uintptr_t)world % 8 || bytes < contacts)
        return PEBBLE_BAD_MEMORY;

    char *block = (char *)world;
    clear(block, contacts);
    copy(&world->def, def, sizeof *def);
    world->bodies = world->bodies_end = (Body *)(block + HEAD_BYTES);
    world->shapes = (Shape *)(block + shapes);
    world->corners = (Corner *)(block + corners);
    world->joints = world->joints_end = (Joint *)(block + joints);
    world->snapshots = (pebble_pose *)(block + snapshots);
    world->contacts = world->contacts_end = block + contacts;
    world->block_end = block + bytes / sizeof(Word) * sizeof(Word);
    world->step = ratio(ONE, from_int((int)def->rate));
    return pebble_set_gravity(world, &def->gravity);
}

pebble_status pebble_set_gravity(pebble_world *world, const pebble_vec *gravity)
{
    if (!in_range(&gravity->x, 2, -500, 500))
        return PEBBLE_OUT_OF_RANGE;
    world->fall = scaled(scaled(from_public(gravity), world->step, 31 - 8), world->step, 31);
    return PEBBLE_OK;
}

const pebble_stats *pebble_get_stats(const pebble_world *world)
{
    return &world->stats;
}

static void accelerate(const pebble_world *world, Body *body)
{
    const fraction kept = sub(WHOLE, mul(world->def.drag, world->step));
    body->stirred = 0;
    if (body->flags & BODY_DYNAMIC) {
        body->motion = plus(scaled(body->motion, kept, 31), world->fall);
        body->spin = part(body->spin, kept);
    }
}

static void integrate(pebble_world *world, Body *body)
{
    unsigned flags = body->flags & ~(BODY_MOVING | BODY_SEATED | BODY_STRUCK);
    UNROLLED
    for (int i = 0; i < 3; i++) {
        num *motion = &body->state[MOTION].values[i], *pose = &body->state[POSE].values[i];
        *motion = limited(world, *motion, MOTION_LIMIT);
        if (magnitude(*motion) >= STILL) {
            *pose = limited(world, add(*pose, from_fine(*motion)), NUM(POSITION_LIMIT));
            flags |= BODY_MOVING | BODY_DIRTY;
        }
    }
    body->flags = (uint8_t)flags;
    body->hanging = 0;
}

// Repeats a pass until its residual is within the tolerance. Returns how many it took.
static int iterate(pebble_world *world, Pass pass, int least, int most)
{
    int count = 1;
    while ((solve(world, pass, count - least) || count < least) && count < most)
        count++;
    return count;
}

pebble_status pebble_step(pebble_world *world)
{
    const pebble_world_def *def = &world->def;
    Body *const first = world->bodies, *const end = world->bodies_end;
    world->status = PEBBLE_OK;
    find_contacts(world);
    drop_seams(world);
    prepare_joints(world);
    for (Body *body = first; body < end; body++)
        accelerate(world, body);
    solve(world, GUESS, -1);
    world->stats.iterations = iterate(world, MOTION, def->min_iterations, def->max_iterations);
    for (Body *body = first; body < end; body++)
        integrate(world, body);
    find_hanging(world);
    prepare_joints(world);
    iterate(world, POSE, 1, def->max_iterations / 4);
    return world->status;
}
