// Runs a fixed-point scene with every kind of shape and joint, and hashes every state of every step. The hash must be
// the same on every platform and at every optimisation level. A deliberate change to the simulation changes it.
#include <pebble.h>
#include <stdio.h>

#define GOLDEN 0xA542FA06U
#define N PEBBLE_NUM

enum { LOOSE = 40, LINKS = 10, BODIES = 5 + LOOSE + LINKS };

static _Alignas(8) char block[PEBBLE_WORLD_BYTES(BODIES, 8, 32, LINKS) + PEBBLE_POLYGON_BYTES(BODIES)];
static pebble_world *const world = (pebble_world *)block;
static uint32_t hash = 2166136261U;
static int errors;

// FNV-1a, a word at a time.
static void mix(int32_t value)
{
    hash = (hash ^ (uint32_t)value) * 16777619U;
}

static void mix_pose(const pebble_pose *pose)
{
    mix(pose->x);
    mix(pose->y);
    mix(pose->angle);
}

static int checked(int result)
{
    errors += result < 0;
    return result;
}

static int add_body(int shape, pebble_num mass, pebble_num x, pebble_num y, pebble_num angle)
{
    return checked(pebble_body_add(world, &(pebble_body_def){.shape = shape, .mass = mass, .pose = {x, y, angle}}));
}

static void build(void)
{
    pebble_shape_def shapes[] = {
        pebble_box(N(6), N(0.5)),    pebble_segment((pebble_vec){N(-1), 0}, (pebble_vec){N(1), 0}, 0),
        pebble_circle(N(0.2)),       pebble_circle(N(0.25)),
        pebble_box(N(0.3), N(0.2)),  pebble_segment((pebble_vec){N(-0.2), 0}, (pebble_vec){N(0.2), 0}, N(0.1)),
        pebble_box(N(0.25), N(0.25))};
    shapes[1].one_way = 1;
    shapes[3].restitution = N(0.7);
    shapes[6].points[2].x = 0;
    shapes[6].weight = N(0.8);
    for (int i = 0; i < 7; i++)
        checked(pebble_shape_add(world, &shapes[i]));
    add_body(1, 0, 0, N(-0.5), N(0.1));
    add_body(1, 0, N(-3), N(5), N(1.6));
    add_body(1, 0, N(3), N(5), N(1.5));
    add_body(2, 0, N(1), N(3), N(0.2));
    int previous = add_body(PEBBLE_PARTICLE, 0, N(-2), N(5), 0);
    for (int i = 1; i <= LINKS; i++) {
        const int link = add_body(6, N(0.5), N(-2) + i * N(0.42), N(5), 0);
        pebble_joint_def joint = pebble_joint((pebble_joint_type)(i % 5), previous, link);
        joint.min_angle = N(-0.5);
        joint.max_angle = N(0.8);
        joint.frequency = N(40);
        joint.damping = N(0.3);
        checked(pebble_joint_add(world, &joint));
        previous = link;
    }
    for (int i = 0; i < LOOSE; i++)
        add_body(3 + i % 5, N(0.5) + i * N(0.05), N(-2) + i % 6 * N(0.75), N(6) + i / 6 * N(0.75), i * N(0.7));
}

int main(void)
{
    pebble_world_def def = pebble_world_defaults();
    def.bodies = BODIES;
    def.shapes = 8;
    def.points = 32;
    def.joints = LINKS;
    def.drag = N(0.05);
    checked(pebble_init(world, sizeof block, &def));
    build();
    for (int frame = 0; frame < 300; frame++) {
        for (int steps = pebble_advance(world, 21000); steps; steps--)
            checked(pebble_step(world));
        pebble_pose pose, velocity;
        for (int body = -1; (body = pebble_next_moved(world, body, &pose)) >= 0;) {
            checked(pebble_body_get(world, body, NULL, &velocity));
            mix_pose(&pose);
            mix_pose(&velocity);
            mix(pebble_body_touches(world, body, NULL, 0));
        }
    }
    printf("hash %08lx, expected %08lx, %d errors\n", (unsigned long)hash, (unsigned long)GOLDEN, errors);
    return hash != GOLDEN || errors;
}
