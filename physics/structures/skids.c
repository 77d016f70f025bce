#include "physics/structures/skids.h"

#include "physics/base/trig.h"
#include "physics/constraints/contact/response.h"
#include "physics/constraints/contact/touches.h"
#include "physics/narrowphase/continuous.h"
#include "physics/simulation/body_edits.h"

#define HARDER_MEETING 3.0f // times the speed of an earlier one, from which a meeting counts in its place

// A body with joints cannot be put back alone.
static bool may_skid(const Bodies *bodies, uint32_t body, float dt)
{
    const BodyMotion *motion = &bodies->motions[body];
    return !(body_flags(bodies, body) & (BODY_BEARS | BODY_JOINED | BODY_YIELDS)) && body_is_dynamic(bodies, body) &&
           vec_length_squared(motion->velocity) * square(dt) > square(motion->radius);
}

static Quat rotation_after(const Bodies *bodies, uint32_t body, float time)
{
    const Quat turn = quat_from_turn(vec_scale(bodies->motions[body].spin, time));
    return quat_normalize(quat_mul(turn, bodies->poses[body].rotation));
}

static Transform pose_against(const Bodies *bodies, uint32_t body, uint32_t piece, float time)
{
    const Quat back = quat_conjugate(rotation_after(bodies, piece, time));
    const Vec3 offset = vec_add_scaled(position_sub(bodies->poses[body].center, bodies->poses[piece].center),
                                       vec_sub(bodies->motions[body].velocity, bodies->motions[piece].velocity), time);
    return (Transform){quat_rotate(back, offset), quat_mul(back, rotation_after(bodies, body, time))};
}

typedef struct Meeting {
    uint32_t contact;
    float closing; // m/s; 0 if it does not close in time
    float time;    // s from now
} Meeting;

static Meeting meeting_at(const Simulation *simulation, const Pair *pair, uint32_t contact, float dt)
{
    const Manifold *manifold = &simulation->manifolds.items[contact];
    if (contact_at(&simulation->graph, contact)->state & (CONTACT_BLANK | CONTACT_MUTED))
        return (Meeting){contact, 0, dt};
    const float closing = closing_at(&simulation->bodies, pair, manifold->arm_b, manifold->normal);
    const float gap = max_float(manifold_separation(manifold), 0);
    return closing * dt > gap ? (Meeting){contact, closing, gap / closing} : (Meeting){contact, 0, dt};
}

// Of those that are about as hard as any. It turns the body aside, so the others may never come.
static Meeting first_meeting(const Simulation *simulation, const Pair *pair, float dt)
{
    const Graph *graph = &simulation->graph;
    float hardest = 0;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
        hardest = max_float(hardest, meeting_at(simulation, pair, id, dt).closing);
    Meeting first = {NONE, 0, HUGE_FLOAT};
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
        const Meeting meeting = meeting_at(simulation, pair, id, dt);
        if (HARDER_MEETING * meeting.closing > hardest && meeting.time < first.time)
            first = meeting;
    }
    return first;
}

static ContactSpot spot_of(const Manifold *manifold)
{
    return (ContactSpot){manifold->normal, manifold->tangent,   manifold->arm_a,
                         manifold->arm_b,  manifold->feature_a, manifold->feature_b};
}

void foresee_skid(const Simulation *simulation, Approaches *approaches, const Pair *pair, float dt)
{
    const Bodies *bodies = &simulation->bodies;
    const uint32_t piece = body_flags(bodies, pair->a) & BODY_BEARS ? pair->a : pair->b,
                   body = pair->a ^ pair->b ^ piece;
    if (!(body_flags(bodies, piece) & BODY_BEARS) || !may_skid(bodies, body, simulation->rules.dt))
        return;
    Approach *approach = &approaches->by_body.items[body];
    const Meeting first = first_meeting(simulation, pair, dt);
    if (first.closing <= max_float(HARDER_MEETING * approach->skid_closing, BLOW_SPEED))
        return;
    approach->skid_closing = first.closing;
    approaches->skids.items[body] = (Skid){.piece = piece,
                                           .contact = first.contact,
                                           .struck_at = pose_against(bodies, body, piece, first.time),
                                           .spot = spot_of(&simulation->manifolds.items[first.contact])};
}

static void swap_spots(Manifold *manifold, ContactSpot *spot)
{
    const ContactSpot other = *spot;
    *spot = spot_of(manifold);
    manifold->normal = other.normal;
    manifold->tangent = other.tangent;
    manifold->arm_a = other.arm_a;
    manifold->arm_b = other.arm_b;
    manifold->feature_a = other.feature_a;
    manifold->feature_b = other.feature_b;
}

static void swap_ends(Bodies *bodies, uint32_t body, StepEnd *end)
{
    BodyPose *pose = write_pose(bodies, body);
    BodyMotion *motion = write_motion(bodies, body);
    const StepEnd other = *end;
    *end = (StepEnd){pose->center, pose->rotation, motion->move, motion->turn};
    pose->center = other.center;
    pose->rotation = other.rotation;
    motion->move = other.move;
    motion->turn = other.turn;
}

// The step as it would be if it had ended at the spot that was struck, wherever the piece has taken that since.
static StepEnd end_at_strike(const Bodies *bodies, uint32_t body, const Skid *skid)
{
    const BodyPose *piece = &bodies->poses[skid->piece], *pose = &bodies->poses[body];
    const BodyMotion *motion = &bodies->motions[body];
    const Position center = position_add(piece->center, quat_rotate(piece->rotation, skid->struck_at.position));
    const Quat rotation = quat_normalize(quat_mul(piece->rotation, skid->struck_at.rotation));
    const Quat turn = quat_mul(quat_mul(rotation, quat_conjugate(pose->rotation)), quat_from_turn(motion->turn));
    return (StepEnd){center, rotation, vec_add(motion->move, position_sub(center, pose->center)),
                     quat_to_turn(quat_normalize(turn))};
}

// The spot was foreseen along a straight line, from which something may have turned the body aside.
static bool has_free_way(const Simulation *simulation, uint32_t body)
{
    FirstHit hit = NO_HIT;
    sweep_through_layers(&(Sweeping){&simulation->graph, &simulation->bodies, NULL, NULL}, body,
                         LAYER_STATIC | LAYER_KINEMATIC, &hit);
    return hit == NO_HIT;
}

// A structure's own rubble punches nothing, so it matters little where it ends.
static bool rewind_skid(Simulation *simulation, const Structures *structures, uint32_t body, Skid *skid)
{
    Bodies *bodies = &simulation->bodies;
    Manifold *manifold = &manifolds_in_play(&simulation->manifolds)[skid->contact];
    if (!(contact_blow(contact_at(&simulation->graph, skid->contact), manifold).impulse > 0) ||
        (body_is_piece(structures, body) &&
         structures->pieces.items[body].structure == structures->pieces.items[skid->piece].structure))
        return false;
    skid->end = end_at_strike(bodies, body, skid);
    if (!(vec_length(position_sub(skid->end.center, bodies->poses[body].center)) > bodies->motions[body].radius))
        return false;
    swap_ends(bodies, body, &skid->end);
    if (!has_free_way(simulation, body)) {
        swap_ends(bodies, body, &skid->end);
        return false;
    }
    swap_spots(manifold, &skid->spot);
    skid->velocity = bodies->motions[body].velocity;
    return true;
}

uint32_t rewind_skids(Simulation *simulation, const Structures *structures, Approaches *approaches,
                      const IndexArray *bodies)
{
    uint32_t first = NONE;
    for (uint32_t i = 0; i < bodies->count; i++) {
        const uint32_t body = bodies->items[i];
        Skid *skid = &approaches->skids.items[body];
        if (approaches->by_body.items[body].skid_closing > 0 && rewind_skid(simulation, structures, body, skid)) {
            skid->next = first;
            first = body;
        }
    }
    return first;
}

void conclude_skids(Simulation *simulation, Approaches *approaches, uint32_t first)
{
    Bodies *bodies = &simulation->bodies;
    for (uint32_t body = first; body != NONE; body = approaches->skids.items[body].next) {
        Skid *skid = &approaches->skids.items[body];
        if (vec_is_zero(vec_sub(bodies->motions[body].velocity, skid->velocity))) {
            swap_ends(bodies, body, &skid->end);
            swap_spots(&manifolds_in_play(&simulation->manifolds)[skid->contact], &skid->spot);
            body_refit(simulation, body);
        } else {
            body_has_jumped(simulation, body);
        }
    }
}
