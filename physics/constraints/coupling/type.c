// The coupling as a type of joint, and the pulley's rope.
#include "physics/constraints/coupling/coupling.h"
#include "physics/tuning.h"

#define LEAST_RATIO 1e-4f
#define MOST_RATIO 1e4f

// clang-format off
static const Field definition_fields[] = {
    LASTING("wheel_a", Coupling, wheels[0]),
    LASTING("wheel_b", Coupling, wheels[1]),
    LASTING("kind", Coupling, kind),
    LASTING("grounded", Coupling, grounded),
    LASTING("ratio", Coupling, ratio),
    LASTING("length", Coupling, length),
};
static const Layout definition_layout = LAYOUT(definition_fields, Coupling);

static const Field core_fields[] = {
    CACHE(Teeth, slip),
    CACHE(Teeth, measures),
    CACHE(Teeth, references),
    CACHE(Teeth, datum),
    CACHE(Teeth, engaged_as),
};
static const Layout core_layout = LAYOUT(core_fields, Teeth);
// clang-format on

_Static_assert(sizeof(Teeth) <= sizeof(JointCore), "it fits its block");

static bool wheel_is_sound(Fault *fault, const char *name, Position at)
{
    return is_in_range(fault, name, "x", at.x, -MAX_POSITION, MAX_POSITION) &&
           is_in_range(fault, name, "y", at.y, -MAX_POSITION, MAX_POSITION) &&
           is_in_range(fault, name, "z", at.z, -MAX_POSITION, MAX_POSITION);
}

static bool check(const JointSpec *spec, Fault *fault)
{
    const Coupling *coupling = coupling_of(spec);
    if (coupling->kind > COUPLING_PULLEY)
        return fault_set(fault, FAULT_OUT_OF_RANGE, "kind is no cairn_coupling_kind");
    if (!is_in_range(fault, "ratio", NULL, coupling->ratio, coupling->kind == COUPLING_PULLEY ? 0 : -MOST_RATIO,
                     MOST_RATIO))
        return false;
    if (fabsf(coupling->ratio) < LEAST_RATIO)
        return fault_set(fault, FAULT_OUT_OF_RANGE, "ratio (%g) is nearer to zero than %g", (double)coupling->ratio,
                         (double)LEAST_RATIO);
    return wheel_is_sound(fault, "wheel_a", coupling->wheels[0]) &&
           wheel_is_sound(fault, "wheel_b", coupling->wheels[1]) &&
           is_in_range(fault, "length", NULL, coupling->length, 0, MOST_TRAVEL);
}

static void derive(const Bodies *bodies, JointRecords records)
{
    (void)bodies;
    records.joint->kernel = FIRST_COUPLING_KERNEL;
}

static bool agrees(JointView joint, JointView derived, bool in_graph)
{
    (void)derived, (void)in_graph;
    return !((const RowForces *)joint.rig)->spent;
}

float rope_in_use(const Coupling *coupling, const JointFrame frames[2])
{
    return vec_length(position_sub(frames[0].position, coupling->wheels[0])) +
           coupling->ratio * vec_length(position_sub(frames[1].position, coupling->wheels[1]));
}

static bool is_powered(JointView joint)
{
    (void)joint;
    return false;
}

// The share of the rope's pull that an end gets, and its direction. One that has been drawn up to its wheel would be
// thrown to and fro across it, so it gets only what stops it there, and the wheel bears the rest.
static Vec3 pull_on_end(const MovingFrame *end, Vec3 span, float impulse, float h)
{
    const float reach = h * fabsf(impulse) * end->inverse_mass; // m that the whole pull moves it in a substep
    if (vec_length(span) >= 2 * reach + h * vec_length(end->free_velocity) || reach == 0)
        return vec_normalize_or(span, vec_splat(0));
    const Vec3 unheld = vec_add_scaled(span, end->free_velocity, h);
    return vec_scale(unheld, 1 / max_float(vec_length(unheld), reach + 1e-12f));
}

static Row rope_row(const Coupling *coupling, const RowPose *pose)
{
    Row row = {.strictness = 1};
    for (int side = 0; side < 2; side++) {
        const MovingFrame *end = &pose->frames[side];
        const Vec3 span = vec_sub(end->position, position_sub(coupling->wheels[side], pose->origin));
        const Vec3 outward = vec_normalize_or(span, vec_splat(0));
        const float length = vec_length(span), across = vec_length(vec_cross(end->velocity, outward));
        const float weight = side ? coupling->ratio : 1;
        row.jacobian.linear[side] = vec_scale(pull_on_end(end, span, weight * pose->axis_impulse, pose->h), weight);
        row.value += weight * length;
        row.drift += weight * 0.5f * pose->h * square(across) / max_float(length, pose->h * across + 1e-12f);
    }
    return row;
}

static void begin_step(JointRecords records, const RowPose *pose)
{
    if (coupling_of(&records.joint->spec)->kind == COUPLING_PULLEY)
        memset(records.core, 0, sizeof(JointCore));
    else
        teeth_begin_step(records, pose);
}

static void aim(JointRecords records, const RowPose *pose, Rows *rows)
{
    const Coupling *coupling = coupling_of(&records.joint->spec);
    if (coupling->kind == COUPLING_PULLEY)
        *rows = (Rows){.has_axis = true, .axis = rope_row(coupling, pose), .low = -FAR, .high = coupling->length};
    else
        rows->locks[rows->lock_count++] = teeth_row(records, pose);
}

void coupling_start(const BundleRange *range)
{
    static const RowModel model = {begin_step, aim};
    rows_start(range, &model);
}

static JointState measure(JointView joint, const JointFrame frames[2])
{
    const Coupling *coupling = coupling_of(&joint.joint->spec);
    const RowForces *forces = joint.rig;
    JointState state = {.force = forces->mean_force, .torque = forces->mean_torque};
    if (coupling->kind == COUPLING_PULLEY)
        state.offset.x = rope_in_use(coupling, frames);
    state.gap = coupling->kind == COUPLING_PULLEY ? max_float(state.offset.x - coupling->length, 0)
                                                  : fabsf((float)((const Teeth *)joint.core)->slip);
    return state;
}

static void draw(JointView joint, const Transform frames[2], const Pen *pen)
{
    const Coupling *coupling = coupling_of(&joint.joint->spec);
    Vec3 at = frames[0].position;
    for (int side = 0; coupling->kind == COUPLING_PULLEY && side < 2; side++) {
        const Vec3 wheel = position_sub(coupling->wheels[side], pen->origin);
        pen_line(pen, at, wheel);
        at = wheel;
    }
    pen_line(pen, at, frames[1].position);
}

const ConstraintType coupling_type = {
    .name = "coupling",
    .definition = &definition_layout,
    .core = &core_layout,
    .rig = &row_forces_layout,
    .check = check,
    .derive = derive,
    .forget_forces = rows_forget_forces,
    .slacken = rows_slacken,
    .is_powered = is_powered,
    .agrees = agrees,
    .measure = measure,
    .draw = draw,
    .resume = rows_resume,
};
