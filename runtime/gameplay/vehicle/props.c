// The body is solved alone against its props. Only its own mass takes part, so that converges however light it is.
#include "runtime/gameplay/vehicle/props.h"

#include "runtime/gameplay/attachments.h"
#include "runtime/gameplay/rigid.h"

#include <string.h>

#define MAX_PROPS 192 // sixteen patches; the first that many stand for a body that has more
#define ITERATIONS 32
#define HOLDING 0.02f   // a prop holds if it leaves less than this share of the speed that the push would give
#define DEPENDENT 1e-3f // a prop that meets less than this share of the free mobility repeats others
#define AT_LIMIT 5e-3f  // m or rad

typedef struct Prop {
    Spatial push, response;
    float speed;       // m/s or rad/s along `push` that it keeps the body to
    float least, most; // impulse; for friction, per unit of the normal's
    const float *load; // for friction, the normal's impulse
    float softness;    // 1/kg; above 0 for a spring, which holds nothing but lessens the response
    float impulse;
    cairn_body other;
} Prop;

typedef struct Props {
    const cairn_world *world;
    const Motion *body;
    cairn_body chassis;
    float dt;
    uint32_t count;
    Prop items[MAX_PROPS];
} Props;

static void add_prop(Props *props, Prop prop)
{
    prop.response = motion_response(props->body, prop.push);
    if (props->count < MAX_PROPS)
        props->items[props->count++] = prop;
}

static void add_contact(void *context, const ContactPoint *point)
{
    Props *props = context;
    if (point->other.index == props->chassis.index || props->count + 3 > MAX_PROPS)
        return;
    const Vec3 normal = point->normal, tangent = vec_perpendicular(normal);
    const Vec3 tangents[2] = {tangent, vec_cross(normal, tangent)};
    const Vec3 arm = position_sub(point->position, props->body->center);
    const Vec3 velocity = velocity_of_point(props->world, point->other, point->position);
    const float *load = &props->items[props->count].impulse;
    add_prop(props, (Prop){.push = push_at(arm, normal),
                           .speed = vec_dot(velocity, normal) - max_float(point->separation - AT_LIMIT, 0) / props->dt,
                           .most = HUGE_FLOAT,
                           .other = point->other});
    for (int k = 0; k < 2; k++)
        add_prop(props, (Prop){.push = push_at(arm, tangents[k]),
                               .speed = vec_dot(velocity, tangents[k]),
                               .least = -point->friction,
                               .most = point->friction,
                               .load = load});
}

// Over a step, a spring and a damper resist like a mass.
static void add_spring(Props *props, Spatial push, float speed, float stiffness, float damping)
{
    const float mass = (stiffness * props->dt + damping) * props->dt;
    if (mass > 1e-20f)
        add_prop(props, (Prop){.push = push, .speed = speed, .softness = 1 / mass});
}

// `push` raises the measure. A motor that is no plain spring is taken to hold as hard as it can.
static void add_limit(Props *props, Spatial push, float measure, const cairn_limit *limit, const cairn_motor *motor)
{
    const bool locked = limit->min == limit->max;
    const bool low = locked || measure < limit->min + AT_LIMIT, high = locked || measure > limit->max - AT_LIMIT;
    float drive = motor && motor->mode != CAIRN_MOTOR_OFF ? motor->max_force * props->dt : 0;
    if (motor && motor->mode == CAIRN_MOTOR_FORCE && motor->max_force >= CAIRN_UNLIMITED &&
        motor->damping < CAIRN_UNLIMITED) {
        add_spring(props, push, motor->velocity, motor->stiffness, motor->damping);
        drive = 0;
    }
    if (limit->soft && (low || high))
        add_spring(props, push, 0, limit->stiffness, limit->damping);
    if (drive > 0 || (!limit->soft && (low || high)))
        add_prop(props, (Prop){.push = push,
                               .speed = spatial_dot(props->body->start, push),
                               .least = !limit->soft && high ? -HUGE_FLOAT : -drive,
                               .most = !limit->soft && low ? HUGE_FLOAT : drive});
}

static void add_joint(void *context, cairn_joint joint, const cairn_joint_state *state, bool is_b)
{
    Props *props = context;
    cairn_joint_def def;
    if (cairn_joint_get_def(props->world, joint, &def) != CAIRN_OK)
        return;
    const float sign = is_b ? 1.0f : -1.0f;
    const Vec3 arm =
        position_sub(position_from_api((is_b ? state->frame_b : state->frame_a).position), props->body->center);
    const Mat3 frame = quat_to_matrix(quat_from_api(state->frame_a.rotation));
    const Vec3 axes[3] = {frame.x, frame.y, frame.z};
    Vec3 span = vec_splat(0);
    for (int i = 0; i < 3; i++) {
        const Vec3 axis = vec_scale(axes[i], sign);
        const float offset = vec_at(vec_from_api(state->offset), i), angle = vec_at(vec_from_api(state->angles), i);
        add_limit(props, push_at(arm, axis), offset, &def.linear[i], &def.linear_motor[i]);
        add_limit(props, (Spatial){.angular = axis}, angle, &def.angular[i], &def.angular_motor[i]);
        span = vec_add_scaled(span, axis, (uint32_t)def.distance_axes >> i & 1 ? offset : 0);
    }
    if (vec_length(span) > AT_LIMIT)
        add_limit(props, push_at(arm, vec_normalize_or(span, span)), vec_length(span), &def.distance, NULL);
}

static float speed_past(const Prop *prop, Spatial velocity)
{
    return spatial_dot(velocity, prop->push) - prop->speed;
}

static Spatial solve_props(Props *props, Spatial velocity)
{
    for (int i = 0; i < ITERATIONS; i++) {
        for (Prop *prop = props->items; prop < props->items + props->count; prop++) {
            const float scale = prop->load ? *prop->load : 1;
            const float wanted =
                prop->impulse - speed_past(prop, velocity) * inverse_or_zero(spatial_dot(prop->push, prop->response));
            const float impulse = clamp_float(wanted, scale * prop->least, scale * prop->most);
            velocity = spatial_add_scaled(velocity, prop->response, impulse - prop->impulse);
            prop->impulse = impulse;
        }
    }
    return velocity;
}

static float component(Spatial a, int i)
{
    return vec_at(i < 3 ? a.linear : a.angular, i % 3);
}

static Spatial unit_impulse(int i)
{
    const Vec3 axis = {i % 3 == 0 ? 1.0f : 0, i % 3 == 1 ? 1.0f : 0, i % 3 == 2 ? 1.0f : 0};
    return i < 3 ? (Spatial){.linear = axis} : (Spatial){.angular = axis};
}

Spatial yield_response(const Yield *yield, Spatial impulse)
{
    Spatial response = {0};
    for (int i = 0; i < 6; i++)
        response = spatial_add_scaled(response, yield->columns[i], component(impulse, i));
    return response;
}

// Takes the prop's direction out of the response. False if it was gone already.
static bool hold(Yield *yield, const Prop *prop)
{
    const Spatial response = yield_response(yield, prop->push);
    const float own = spatial_dot(prop->push, response), mobility = own + prop->softness;
    if (own <= DEPENDENT * spatial_dot(prop->push, prop->response))
        return false;
    for (int i = 0; i < 6; i++)
        yield->columns[i] = spatial_add_scaled(yield->columns[i], response, -component(response, i) / mobility);
    yield->velocity = spatial_add_scaled(yield->velocity, response, -speed_past(prop, yield->velocity) / mobility);
    return true;
}

Yield yield_of(const cairn_world *world, const Motion *body, cairn_body chassis, Spatial push, bool tumbles, float dt)
{
    Props props; // too large to clear
    props.world = world;
    props.body = body;
    props.chassis = chassis;
    props.dt = dt;
    props.count = 0;
    visit_joints(world, body->handle, add_joint, &props);
    if (!tumbles)
        visit_contact_points(world, body->handle, add_contact, &props);

    const Spatial pushed = spatial_add_scaled(body->velocity, motion_response(body, push), 1);
    const Spatial after = solve_props(&props, pushed);
    const float slack = HOLDING * vec_length(vec_sub(pushed.linear, body->start.linear));
    Yield yield = {.is_free = props.count == 0 && !tumbles, .velocity = body->velocity, .firmness = body->mass};
    for (int i = 0; i < 6; i++)
        yield.columns[i] = motion_response(body, unit_impulse(i));
    int freedoms = 6;
    float heaviest = 0;
    for (const Prop *prop = props.items; prop < props.items + props.count; prop++) {
        if (prop->softness > 0)
            continue;
        const bool can_hold = !prop->load || *prop->load * prop->most > 0;
        if (can_hold && fabsf(speed_past(prop, after)) <= slack) {
            freedoms -= freedoms > 0 && hold(&yield, prop);
        } else {
            yield.friction = spatial_add_scaled(yield.friction, prop->push, prop->impulse);
            yield.friction_work += prop->speed * prop->impulse;
        }
        if (!is_null_body(prop->other) && prop->impulse > heaviest) {
            heaviest = prop->impulse;
            yield.support = is_dynamic_body(world, prop->other) ? prop->other : (cairn_body){0, 0};
        }
    }
    for (const Prop *prop = props.items; prop < props.items + props.count; prop++) {
        const float mobility = spatial_dot(prop->push, yield_response(&yield, prop->push));
        if (prop->softness > 0 && hold(&yield, prop))
            yield.firmness = max_float(yield.firmness, body->mass * (1 + mobility / prop->softness));
    }
    yield.gives = freedoms > 0;
    if (!yield.gives)
        memset(yield.columns, 0, sizeof yield.columns); // all that is left is rounding
    return yield;
}
