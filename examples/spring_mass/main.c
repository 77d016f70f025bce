// A mass bounces on a damped spring. Prints its height beside the textbook's, and fails if they part.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MASS 2.0f       // kg
#define STIFFNESS 50.0f // N/m
#define DAMPING 1.0f    // N s/m

static void check(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
    exit(EXIT_FAILURE);
}

// Let go from the spring's rest length of 1 m.
static double textbook_height(double time)
{
    const double sag = MASS * 9.81 / STIFFNESS, decay = DAMPING / (2 * MASS);
    const double omega = sqrt(STIFFNESS / MASS - decay * decay);
    return -1 - sag + sag * exp(-decay * time) * (cos(omega * time) + decay / omega * sin(omega * time));
}

int main(void)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    const cairn_status created = cairn_world_create(&world_def, &world);
    check(world, created);

    cairn_shape ball;
    check(world, cairn_shape_sphere(world, 0.1f, &ball));
    cairn_body_def body_def = cairn_body_defaults(ball);
    body_def.position.y = -1;
    body_def.mass = MASS;
    cairn_body body;
    check(world, cairn_body_create(world, &body_def, &body));

    // The null body is the world. A rod becomes a spring when its limit is soft.
    cairn_joint_def spring;
    check(world, cairn_joint_def_distance(world, (cairn_body){0}, body, (cairn_position){0, 0, 0}, body_def.position,
                                          &spring));
    spring.distance.soft = true;
    spring.distance.stiffness = STIFFNESS;
    spring.distance.damping = DAMPING;
    check(world, cairn_joint_create(world, &spring, NULL));

    double worst = 0;
    printf("time, s   height, m   textbook, m\n");
    for (int step = 1; step <= 240; step++) {
        check(world, cairn_world_step(world, 1.0f / 60));
        cairn_body_state state;
        check(world, cairn_body_get_state(world, body, &state));
        const double time = step / 60.0;
        worst = fmax(worst, fabs(state.position.y - textbook_height(time)));
        if (step % 15 == 0)
            printf("%7.2f   %9.3f   %11.3f\n", time, state.position.y, textbook_height(time));
    }
    cairn_world_destroy(world);
    return worst < 0.01 ? EXIT_SUCCESS : EXIT_FAILURE;
}
