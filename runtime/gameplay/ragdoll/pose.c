// Sets a ragdoll to a pose, or drives it toward one. A joint's gains follow from the inertia of all that its bone
// carries, so every joint answers at the same frequency, whatever the skeleton.
#include "physics/base/trig.h"
#include "physics/constraints/six_axis/records.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/joint_life.h"
#include "physics/simulation/targets.h"
#include "runtime/gameplay/ragdoll/limbs.h"

// rad/s of a critically damped joint at full strength. A higher one follows more closely, and takes more substeps.
#define FULL_FREQUENCY 100.0f
#define CUT_SPEED 40.0f // rad/s: a target that turns faster has jumped, and gives the motor no speed to match

typedef struct Posing {
    const cairn_limb *limbs;
    uint32_t count;
    const cairn_pose *poses, *earlier;
    const float *strengths;
    float dt;
} Posing;

static cairn_status check_posing(Call *call, const Posing *posing)
{
    TRY(check_limbs(call, posing->limbs, posing->count));
    TRY(check_limb_joints(call, posing->limbs, posing->count));
    return check_bone_poses(call, "poses", posing->limbs, posing->poses, posing->count);
}

// The limb that the joint hangs from, or NONE: the caller may have joined a root to something else.
static uint32_t parent_of(const cairn_world *world, const Posing *posing, uint32_t limb)
{
    if (limb_is_root(&posing->limbs[limb]))
        return NONE;
    const uint32_t body = joint_of(world, posing->limbs[limb].joint)->bodies[0];
    for (uint32_t other = 0; other < posing->count; other++)
        if (posing->limbs[other].body.index == body)
            return other;
    return NONE;
}

static JointFrame posed_body(const Posing *posing, uint32_t limb)
{
    return body_frame_at(&posing->limbs[limb], posing->poses[limb]);
}

// From frame A to frame B, in the pose.
static Quat posed_turn(const Posing *posing, const JointSpec *spec, uint32_t parent, uint32_t limb)
{
    const Quat a = quat_mul(posed_body(posing, parent).rotation, spec->frames[0].rotation),
               b = quat_mul(posed_body(posing, limb).rotation, spec->frames[1].rotation);
    return quat_normalize(quat_mul(quat_conjugate(a), b));
}

// A joint that stays as it was is left asleep.
static void change_joint(cairn_world *world, cairn_joint joint, const SixAxis *def)
{
    JointSpec spec = joint_of(world, joint)->spec;
    if (memcmp(spec.definition, (const unsigned char *)def, sizeof *def) == 0)
        return;
    memcpy(spec.definition, def, sizeof *def);
    joint_change(&world->simulation, joint.index, &spec);
}

static cairn_status check_set_pose(Call *call, const void *arguments)
{
    const Posing *posing = arguments;
    TRY(check_posing(call, posing));
    if (!posing->earlier)
        return CAIRN_OK;
    TRY(check_bone_poses(call, "earlier_poses", posing->limbs, posing->earlier, posing->count));
    return check_number(call, "dt", posing->dt, 1e-6f, 1);
}

static Position center_at(const Bodies *bodies, uint32_t body, JointFrame frame)
{
    return position_add(frame.position, quat_rotate(frame.rotation, bodies->poses[body].local_center));
}

static void place_limb(Simulation *simulation, const Posing *posing, uint32_t limb)
{
    const Bodies *bodies = &simulation->bodies;
    const uint32_t body = posing->limbs[limb].body.index;
    const JointFrame now = posed_body(posing, limb);
    body_teleport(simulation, body, now.position, now.rotation);
    Vec3 velocity = vec_splat(0), spin = velocity;
    if (posing->earlier) {
        const JointFrame then = body_frame_at(&posing->limbs[limb], posing->earlier[limb]);
        velocity = vec_scale(position_sub(center_at(bodies, body, now), center_at(bodies, body, then)), 1 / posing->dt);
        spin = vec_scale(quat_to_turn(quat_mul(now.rotation, quat_conjugate(then.rotation))), 1 / posing->dt);
    }
    if (bodies->nodes[body].type != BODY_STATIC)
        body_set_velocity(simulation, body, vec_limit(velocity, CAIRN_MAX_SPEED), vec_limit(spin, CAIRN_MAX_SPEED));
}

// Motors that are on hold the new pose, and the next drive starts from it.
static void set_pose(cairn_world *world, void *arguments)
{
    const Posing *posing = arguments;
    for (uint32_t limb = 0; limb < posing->count; limb++) {
        place_limb(&world->simulation, posing, limb);
        const uint32_t parent = parent_of(world, posing, limb);
        if (parent == NONE)
            continue;
        const JointSpec *spec = &joint_of(world, posing->limbs[limb].joint)->spec;
        SixAxis def = *six_axis_of(spec);
        if (has_target_rotation(&def))
            def.target_rotation = posed_turn(posing, spec, parent, limb);
        change_joint(world, posing->limbs[limb].joint, &def);
    }
}

cairn_status cairn_ragdoll_set_pose(cairn_world *world, const cairn_limb *limbs, uint32_t count,
                                    const cairn_pose *poses, const cairn_pose *earlier_poses, float dt)
{
    static const Command command = {.check = check_set_pose, .apply = set_pose};
    return submit_call(world, CALL_WITH_ARRAYS(count, limbs, poses, earlier_poses, &dt), &command,
                       &(Posing){limbs, count, poses, earlier_poses, NULL, dt});
}

static cairn_status check_drive(Call *call, const void *arguments)
{
    const Posing *posing = arguments;
    TRY(check_posing(call, posing));
    TRY(check_number(call, "dt", posing->dt, 1e-6f, 1));
    for (call->item = 0; posing->strengths && call->item < posing->count; call->item++)
        TRY(check_number(call, "strengths", posing->strengths[call->item], 0, 1));
    return CAIRN_OK;
}

static cairn_status reserve_targets(const Call *call, cairn_world *world, void *arguments)
{
    Simulation *simulation = &world->simulation;
    const size_t count = (size_t)simulation->targets.count + ((const Posing *)arguments)->count;
    return ARRAY_RESERVE(&world->heap, simulation->targets, count) ? CAIRN_OK : call_out_of_memory(call);
}

// kg m^2 of one limb about the axes of another's joint, in the pose.
static Vec3 inertia_about(const cairn_world *world, const Posing *posing, uint32_t limb, uint32_t carrier)
{
    const Bodies *bodies = &world->simulation.bodies;
    const uint32_t body = posing->limbs[limb].body.index;
    const JointFrame own = posed_body(posing, limb), holder = posed_body(posing, carrier),
                     frame = joint_of(world, posing->limbs[carrier].joint)->spec.frames[1];
    const Quat back = quat_conjugate(quat_mul(holder.rotation, frame.rotation));
    const Position pivot = position_add(holder.position, quat_rotate(holder.rotation, position_round(frame.position)));
    const Vec3 arm = quat_rotate(back, position_sub(center_at(bodies, body, own), pivot));
    const Mat3 axes = quat_to_matrix(quat_mul(quat_mul(back, own.rotation), bodies->dynamics[body].inertia_axes));
    const Mat3 squares = {vec_mul(axes.x, axes.x), vec_mul(axes.y, axes.y), vec_mul(axes.z, axes.z)};
    return vec_add_scaled(mat_apply(squares, bodies->infos[body].inertia),
                          vec_sub(vec_splat(vec_length_squared(arm)), vec_mul(arm, arm)), bodies->infos[body].mass);
}

// rad/s, as the motors measure it: about B's axes, but by the twist where that has a limit.
static Vec3 target_speed(const SixAxis *def, Quat target, float dt)
{
    if (!has_target_rotation(def))
        return vec_splat(0);
    Vec3 turn = quat_to_turn(quat_mul(quat_conjugate(def->target_rotation), target));
    if (def->limits[AXIS_ANGULAR].max - def->limits[AXIS_ANGULAR].min < 2 * PI) {
        const float twist = six_axis_angles(target, NONE).x - six_axis_angles(def->target_rotation, NONE).x;
        turn.x = twist - 2 * PI * floorf(twist / (2 * PI) + 0.5f);
    }
    const bool is_still = vec_length(turn) < 1e-6f; // but for rounding, which must not keep it awake
    return is_still || vec_length(turn) > CUT_SPEED * dt ? vec_splat(0) : vec_scale(turn, 1 / dt);
}

static void aim_motors(SixAxis *def, Quat target, Vec3 inertia, float frequency, float dt)
{
    // The target is that of the step's end, so it pulls ahead by half a step. Less speed makes up for that.
    const Vec3 speed = vec_scale(target_speed(def, target, dt), max_float(1 - 0.25f * frequency * dt, 0));
    def->target_rotation = frequency > 0 ? target : (Quat){.w = 0};
    for (int i = 0; i < 3; i++) {
        JointMotor *motor = &def->angular_motors[i];
        const float carried = min_float(vec_at(inertia, i), STRONG);
        *motor = frequency > 0 ? (JointMotor){MOTOR_FORCE,
                                              0,
                                              vec_at(speed, i),
                                              carried * square(frequency),
                                              2 * carried * frequency,
                                              motor->max_force}
                               : (JointMotor){.max_force = motor->max_force};
    }
}

static void drive(cairn_world *world, void *arguments)
{
    const Posing *posing = arguments;
    const Bodies *bodies = &world->simulation.bodies;
    uint32_t parents[CAIRN_MAX_BONES];
    Vec3 inertias[CAIRN_MAX_BONES];
    for (uint32_t limb = 0; limb < posing->count; limb++) {
        parents[limb] = parent_of(world, posing, limb);
        inertias[limb] = vec_splat(0);
    }
    // The caller may have swapped joints so that they form a ring, hence the count.
    for (uint32_t limb = 0; limb < posing->count; limb++)
        for (uint32_t carrier = limb, steps = 0; parents[carrier] != NONE && steps < posing->count;
             carrier = parents[carrier], steps++)
            inertias[carrier] = vec_add(inertias[carrier], inertia_about(world, posing, limb, carrier));

    for (uint32_t limb = 0; limb < posing->count; limb++) {
        const uint32_t body = posing->limbs[limb].body.index;
        const JointFrame due = posed_body(posing, limb);
        if (bodies->nodes[body].type == BODY_KINEMATIC && !body_is_disabled(bodies, body))
            body_set_target(&world->simulation, body, due.position, due.rotation);
        if (parents[limb] == NONE)
            continue;
        const JointSpec *spec = &joint_of(world, posing->limbs[limb].joint)->spec;
        SixAxis def = *six_axis_of(spec);
        aim_motors(&def, posed_turn(posing, spec, parents[limb], limb), inertias[limb],
                   FULL_FREQUENCY * (posing->strengths ? posing->strengths[limb] : 1), posing->dt);
        change_joint(world, posing->limbs[limb].joint, &def);
    }
}

cairn_status cairn_ragdoll_drive(cairn_world *world, const cairn_limb *limbs, uint32_t count, const cairn_pose *poses,
                                 const float *strengths, float dt)
{
    static const Command command = {.check = check_drive, .prepare = reserve_targets, .apply = drive};
    return submit_call(world, CALL_WITH_ARRAYS(count, limbs, poses, strengths, &dt), &command,
                       &(Posing){limbs, count, poses, NULL, strengths, dt});
}
