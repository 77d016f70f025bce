// Throws a ball at a tower of boxes and plots where they are after some seconds: topple [SECONDS].
// It builds with either number type, natively or as a wasm32-wasi command.
#include <pebble.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N PEBBLE_NUM

enum { BOXES = 10, BODIES = BOXES + 2, COLUMNS = 72, ROWS = 11 };

static _Alignas(8) char block[PEBBLE_WORLD_BYTES(BODIES, 3, 8, 0) + PEBBLE_POLYGON_BYTES(BODIES)];
static pebble_world *const world = (pebble_world *)block;

static int checked(int result)
{
    if (result < 0) {
        fprintf(stderr, "topple: Pebble returned status %d\n", result);
        exit(1);
    }
    return result;
}

static void build(void)
{
    pebble_world_def def = pebble_world_defaults();
    def.bodies = BODIES;
    def.shapes = 3;
    def.points = 8;
    checked(pebble_init(world, sizeof block, &def));

    const pebble_shape_def floor = pebble_box(N(50), N(0.5)), box = pebble_box(N(0.25), N(0.25));
    const pebble_shape_def ball = pebble_circle(N(0.25));
    pebble_body_def body = {.shape = checked(pebble_shape_add(world, &floor)), .pose.y = N(-0.5)};
    checked(pebble_body_add(world, &body));
    body = (pebble_body_def){.shape = checked(pebble_shape_add(world, &ball)),
                             .mass = N(2),
                             .pose = {N(-5), N(0.5), 0},
                             .velocity = {N(5), N(6.5), 0}};
    checked(pebble_body_add(world, &body));
    body = (pebble_body_def){.shape = checked(pebble_shape_add(world, &box)), .mass = N(1)};
    for (int i = 0; i < BOXES; i++) {
        body.pose.y = N(0.25 + 0.5 * i);
        checked(pebble_body_add(world, &body));
    }
}

// A character is 0.25 m wide and 0.5 m high.
static void plot(void)
{
    char picture[ROWS][COLUMNS];
    memset(picture, ' ', sizeof picture);
    for (int body = 1; body < BODIES; body++) {
        pebble_pose pose;
        checked(pebble_body_get(world, body, &pose, NULL));
        const int column = (int)(4 * PEBBLE_REAL(pose.x) + 24.5), row = (int)(2 * PEBBLE_REAL(pose.y));
        if (column >= 0 && column < COLUMNS - 1 && row >= 0 && row < ROWS)
            memcpy(&picture[row][column], body == 1 ? "()" : "[]", 2); // NOLINT(bugprone-not-null-terminated-result)
    }
    for (int row = ROWS; row--;)
        printf("%.*s\n", COLUMNS, picture[row]);
    memset(picture[0], '=', COLUMNS);
    printf("%.*s\n", COLUMNS, picture[0]);
}

int main(int argc, char **argv)
{
    char *rest = NULL;
    const double seconds = argc > 1 ? strtod(argv[1], &rest) : 1.5;
    if (argc > 2 || (rest && (*rest || rest == argv[1])) || !(seconds >= 0 && seconds <= 3600)) {
        fprintf(stderr, "usage: topple [SECONDS], from 0 to 3600\n");
        return 2;
    }
    build();
    for (int step = 0; step < seconds * 60; step++)
        checked(pebble_step(world));
    plot();
    return 0;
}
