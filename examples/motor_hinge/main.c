// A motor lifts a drawbridge to its stop, and then lowers it to a set angle. Fails if it misses either.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
    exit(EXIT_FAILURE);
}

// Runs for five seconds, and returns the angle that the hinge ends at.
static float watch(cairn_world *world, cairn_joint hinge)
{
    cairn_joint_state state = {0};
    for (int step = 1; step <= 300; step++) {
        check(world, cairn_world_step(world, 1.0f / 60));
        check(world, cairn_joint_get_state(world, hinge, &state));
        if (step % 60 == 0)
            printf("  angle %5.3f rad, torque %5.0f N m\n", (double)state.angles.x, (double)state.torque.z);
    }
    return state.angles.x;
}

int main(void)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    const cairn_status created = cairn_world_create(&world_def, &world);
    check(world, created);

    cairn_shape plank;
    check(world, cairn_shape_box(world, (cairn_vec3){2, 0.1f, 1}, &plank));
    cairn_body_def body_def = cairn_body_defaults(plank);
    body_def.position.x = 2;
    body_def.mass = 200;
    cairn_body bridge;
    check(world, cairn_body_create(world, &body_def, &bridge));

    // The hinge's axis becomes X of its frames, so its range and its motor have index 0.
    cairn_joint_def def;
    check(world, cairn_joint_def_hinge(world, (cairn_body){0}, bridge, (cairn_position){0, 0, 0}, (cairn_vec3){0, 0, 1},
                                       &def));
    def.angular[0].min = 0;
    def.angular[0].max = 1.2f;
    def.angular_motor[0] =
        (cairn_motor){.mode = CAIRN_MOTOR_FORCE, .velocity = 0.3f, .damping = CAIRN_UNLIMITED, .max_force = 6000};
    cairn_joint hinge;
    check(world, cairn_joint_create(world, &def, &hinge));
    printf("Lifting at 0.3 rad/s\n");
    const float raised = watch(world, hinge);

    def.angular_motor[0] = (cairn_motor){
        .mode = CAIRN_MOTOR_FORCE, .position = 0.5f, .stiffness = 1e6f, .damping = 5e5f, .max_force = 6000};
    check(world, cairn_joint_set_def(world, hinge, &def));
    printf("Lowering to 0.5 rad\n");
    const float lowered = watch(world, hinge);

    cairn_world_destroy(world);
    return fabsf(raised - 1.2f) < 0.01f && fabsf(lowered - 0.5f) < 0.01f ? EXIT_SUCCESS : EXIT_FAILURE;
}
