#include "physics/structures/blows.h"

#include "physics/constraints/contact/response.h"
#include "physics/constraints/contact/touches.h"
#include "physics/graph/island_walk.h"
#include "physics/simulation/body_edits.h"
#include "physics/structures/skids.h"

#define MOST_BEHIND 8  // bodies that are looked at behind the one that touches a piece
#define MOST_LOOKS 24  // at their pairs and joints
#define MOST_ADRIFT 64 // bodies in a drifting island, which are all walked for each blow

static void ready_contacts(Simulation *simulation, Approaches *approaches)
{
    const Graph *graph = &simulation->graph;
    for (uint32_t at = next_active_pair(&graph->pairs, 0); at != NONE; at = next_active_pair(&graph->pairs, at + 1)) {
        const Pair *pair = &graph->pairs.slots.items[at];
        if (!pair_is_watched(&simulation->bodies, pair, BODY_BEARS))
            continue;
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
            Manifold *manifold = &manifolds_in_play(&simulation->manifolds)[id];
            contact_set_blow(contact_at(graph, id), manifold,
                             (Blow){manifold->approach_speed, 0, manifold->sliding_speed});
        }
        if (simulation->bodies.marks[pair->b] & MARK_AWAKE &&
            graph->islands.slots.items[simulation->bodies.nodes[pair->b].island].short_steps == 1)
            foresee_skid(simulation, approaches, pair, simulation->rules.dt);
    }
}

bool note_approaches(Simulation *simulation, Heap *heap, Approaches *approaches)
{
    const Bodies *bodies = &simulation->bodies;
    const Islands *islands = &simulation->graph.islands;
    if (!ARRAY_RESERVE(heap, approaches->by_body, bodies->capacity) ||
        !ARRAY_RESERVE(heap, approaches->skids, bodies->capacity))
        return false;
    while (approaches->by_body.count < bodies->slots)
        ARRAY_PUSH(approaches->by_body, (Approach){.noted_at = 0});
    approaches->noted_at = ++approaches->clock;
    for (uint32_t i = 0; i < islands->awake.count; i++)
        for (uint32_t body = islands->slots.items[islands->awake.items[i]].first_body; body != NONE;
             body = bodies->nodes[body].next)
            approaches->by_body.items[body] =
                (Approach){bodies->motions[body].velocity, bodies->motions[body].spin, approaches->clock, NONE, 0};
    ready_contacts(simulation, approaches);
    return true;
}

// How the step has changed a body's motion.
typedef struct Jolt {
    Vec3 velocity, spin;
} Jolt;

static Jolt jolt_of(const Bodies *bodies, const Approaches *approaches, uint32_t body)
{
    if (!body_is_dynamic(bodies, body) || approaches->by_body.items[body].noted_at < approaches->noted_at)
        return (Jolt){0};
    const Approach *before = &approaches->by_body.items[body];
    return (Jolt){vec_sub(bodies->motions[body].velocity, before->velocity),
                  vec_sub(bodies->motions[body].spin, before->spin)};
}

// N s that it takes to change the motion so, or 0 if the change is too gentle for a blow in a step of `dt` s. What is
// no blow counts as a force over the step, so a short step must let less pass.
static float jolt_impulse_for(const Simulation *simulation, const Approaches *approaches, uint32_t body, float dt)
{
    const Bodies *bodies = &simulation->bodies;
    const Jolt jolt = jolt_of(bodies, approaches, body);
    const float speed = vec_length(jolt.velocity), radius = bodies->motions[body].radius;
    const float falling = vec_length(simulation->rules.gravity) * dt;
    const float least = BLOW_SPEED * min_float(dt / SWING_TIME, 1);
    if (speed + vec_length(jolt.spin) * radius < least + falling)
        return 0;
    const Quat axes = quat_mul(bodies->poses[body].rotation, bodies->dynamics[body].inertia_axes);
    const Vec3 angular = vec_mul(bodies->infos[body].inertia, quat_unrotate(axes, jolt.spin));
    return max_float(bodies->infos[body].mass * speed, vec_length(angular) / radius);
}

static float jolt_impulse(const Simulation *simulation, const Approaches *approaches, uint32_t body)
{
    return jolt_impulse_for(simulation, approaches, body, simulation->rules.dt);
}

// The dynamic bodies that touch or hold one, nearest first, but for those that the struck body leads to.
typedef struct Backing {
    uint32_t bodies[1 + MOST_BEHIND], count;
} Backing;

static void add_backer(Backing *backing, const Bodies *bodies, uint32_t body, uint32_t struck)
{
    if (body == struck || !body_is_dynamic(bodies, body) || backing->count > MOST_BEHIND)
        return;
    for (uint32_t i = 0; i < backing->count; i++)
        if (backing->bodies[i] == body)
            return;
    backing->bodies[backing->count++] = body;
}

// A ball that drives a loose chunk before it strikes with that. A body that bears only its own weight has nothing
// behind.
static Backing backing_of(const Simulation *simulation, PairBlow blow, uint32_t struck)
{
    const Graph *graph = &simulation->graph;
    const Bodies *bodies = &simulation->bodies;
    const uint32_t front = blow.pair->a ^ blow.pair->b ^ struck;
    Backing backing = {.count = 0};
    add_backer(&backing, bodies, front, struck);
    if (blow.impulse < 2 * bodies->infos[front].mass * vec_length(simulation->rules.gravity) * simulation->rules.dt)
        return backing;
    for (uint32_t i = 0, looks = 0; i < backing.count; i++) {
        const uint32_t body = backing.bodies[i];
        for (uint32_t entry = bodies->infos[body].first_joint; entry != NONE && looks++ < MOST_LOOKS;
             entry = next_joint_entry(&graph->joints, entry))
            add_backer(&backing, bodies, graph->joints.slots.items[entry / 2].bodies[1 - entry % 2], struck);
        for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE && looks++ < MOST_LOOKS;
             entry = next_pair_entry(&graph->pairs, entry)) {
            const Pair *pair = &graph->pairs.slots.items[entry / 2];
            if (pair->contact_count)
                add_backer(&backing, bodies, pair->a ^ pair->b ^ body, struck);
        }
    }
    return backing;
}

static float impulse_of(const Simulation *simulation, uint32_t contact)
{
    const Constraint *constraint = contact_at(&simulation->graph, contact);
    return constraint->state & CONTACT_BLANK ? 0
                                             : contact_blow(constraint, &simulation->manifolds.items[contact]).impulse;
}

// What only rests on a body leaves the last substep's force much like the mean.
static bool is_steady(const Simulation *simulation, PairBlow blow)
{
    float force = 0;
    for (uint32_t id = blow.pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair)
        force += impulse_of(simulation, id) > 0 ? manifold_force(&simulation->manifolds.items[id]) : 0;
    return fabsf(force * simulation->rules.dt - blow.impulse) <= STEADY_SHARE * blow.impulse;
}

// Whether a longer step would have taken its jolt for no blow.
static bool is_gentle(const Simulation *simulation, const Approaches *approaches, uint32_t body)
{
    return simulation->rules.dt < SWING_TIME && jolt_impulse_for(simulation, approaches, body, SWING_TIME) == 0;
}

PairBlow pair_blow(const Simulation *simulation, const Approaches *approaches, const Pair *pair, uint32_t struck)
{
    PairBlow blow = {.pair = pair};
    if (!pair->contact_count || !(simulation->bodies.marks[pair->b] & MARK_AWAKE))
        return blow;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair)
        blow.impulse += impulse_of(simulation, id);
    if (!(blow.impulse > 0))
        return blow;
    float jolts =
        max_float(jolt_impulse(simulation, approaches, pair->a), jolt_impulse(simulation, approaches, pair->b));
    blow.is_gentle =
        jolts > 0 && is_gentle(simulation, approaches, pair->a) && is_gentle(simulation, approaches, pair->b);
    if (jolts < WHOLE_BLOW * blow.impulse && !is_steady(simulation, blow)) {
        const Backing backing = backing_of(simulation, blow, struck);
        for (uint32_t i = 1; i < backing.count; i++) {
            jolts += jolt_impulse(simulation, approaches, backing.bodies[i]);
            blow.is_gentle = blow.is_gentle && is_gentle(simulation, approaches, backing.bodies[i]);
        }
    }
    blow.share = min_float(jolts / blow.impulse, 1);
    return blow;
}

// The solver keeps no sum of friction, so it is told from how the slip has changed.
static Vec3 friction_impulse(const Bodies *bodies, const Approaches *approaches, PairBlow blow,
                             const Manifold *manifold)
{
    const Pair *pair = blow.pair;
    const Jolt a = jolt_of(bodies, approaches, pair->a), b = jolt_of(bodies, approaches, pair->b);
    const Vec3 change = vec_sub(vec_add(b.velocity, vec_cross(b.spin, manifold->arm_b)),
                                vec_add(a.velocity, vec_cross(a.spin, manifold->arm_a)));
    const Vec3 slip = vec_add_scaled(change, manifold->normal, -vec_dot(change, manifold->normal));
    const Vec3 along = vec_normalize_or(slip, manifold->tangent);
    const float mass = inverse_or_zero(inverse_mass_at(bodies, pair->a, manifold->arm_a, along) +
                                       inverse_mass_at(bodies, pair->b, manifold->arm_b, along));
    return vec_scale(along, min_float(mass * vec_length(slip), manifold->friction * blow.impulse * blow.share));
}

Strike contact_strike(const Simulation *simulation, const Approaches *approaches, PairBlow blow, uint32_t contact)
{
    const float impulse = blow.share > 0 ? impulse_of(simulation, contact) : 0;
    if (!(impulse > 0))
        return (Strike){0};
    const Manifold *manifold = &simulation->manifolds.items[contact];
    const Vec3 friction = friction_impulse(&simulation->bodies, approaches, blow, manifold);
    const float part = impulse / blow.impulse;
    return (Strike){vec_add_scaled(vec_scale(friction, part), manifold->normal, impulse * blow.share),
                    impulse_to_come(&simulation->bodies, blow.pair, manifold) * part};
}

static void change_motion(Simulation *simulation, uint32_t body, Jolt change, float scale)
{
    const BodyMotion *motion = &simulation->bodies.motions[body];
    if (body_is_dynamic(&simulation->bodies, body))
        body_set_velocity(simulation, body,
                          vec_limit(vec_add_scaled(motion->velocity, change.velocity, scale), MAX_SPEED),
                          vec_limit(vec_add_scaled(motion->spin, change.spin, scale), MAX_SPEED));
}

void push_body(Simulation *simulation, uint32_t body, Vec3 impulse, Position point)
{
    const Bodies *bodies = &simulation->bodies;
    const Vec3 arm = position_sub(point, bodies->poses[body].center);
    const Jolt change = {vec_scale(impulse, bodies->dynamics[body].inverse_mass),
                         body_apply_inverse_inertia(bodies, body, vec_cross(arm, impulse))};
    change_motion(simulation, body, change, 1);
}

// By an impulse on B at a contact, or its opposite on A.
static void push_at(Simulation *simulation, const Pair *pair, uint32_t body, const Manifold *manifold, Vec3 impulse)
{
    push_body(simulation, body, body == pair->b ? impulse : vec_negate(impulse),
              position_add(simulation->bodies.poses[pair->b].center, manifold->arm_b));
}

// Goes through the blows of one piece.
typedef struct Refund {
    Simulation *simulation;
    Approaches *approaches;
    uint32_t body;
    float given, to_come; // N s, in all
    float kept;           // of what was given; above 1, the rest is a share of what was to come
    uint32_t first_taker; // a list, through Approach.next_taker
    float hardest;        // N s: the largest jolt of any body that took part
} Refund;

static void sum_up(Refund *refund, PairBlow blow)
{
    const Graph *graph = &refund->simulation->graph;
    refund->given += blow.impulse * blow.share;
    for (uint32_t id = blow.pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
        refund->to_come += contact_strike(refund->simulation, refund->approaches, blow, id).to_come;
}

// The blow came so late that the solver has not yet taken as much as the breaking does.
static void complete(Refund *refund, PairBlow blow)
{
    Simulation *simulation = refund->simulation;
    for (uint32_t id = blow.pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair) {
        const Manifold *manifold = &simulation->manifolds.items[id];
        const float rest = contact_strike(simulation, refund->approaches, blow, id).to_come * (refund->kept - 1);
        push_at(simulation, blow.pair, blow.pair->a, manifold, vec_scale(manifold->normal, rest));
        push_at(simulation, blow.pair, blow.pair->b, manifold, vec_scale(manifold->normal, rest));
    }
}

static void add_taker(Refund *refund, uint32_t body)
{
    Approach *approach = &refund->approaches->by_body.items[body];
    if (approach->noted_at < refund->approaches->noted_at || approach->noted_at == refund->approaches->clock)
        return;
    approach->noted_at = refund->approaches->clock;
    approach->next_taker = refund->first_taker;
    refund->first_taker = body;
}

// Of the bodies behind a blow, the one that was jolted most.
typedef struct Driver {
    uint32_t body;
    float jolt; // N s; 0 if there is none
} Driver;

static Driver driver_of(const Simulation *simulation, const Approaches *approaches, PairBlow blow, uint32_t struck)
{
    const Backing backing = backing_of(simulation, blow, struck);
    Driver driver = {NONE, 0};
    for (uint32_t i = 0; i < backing.count; i++) {
        const float jolt = jolt_impulse(simulation, approaches, backing.bodies[i]);
        if (jolt > driver.jolt)
            driver = (Driver){backing.bodies[i], jolt};
    }
    return driver;
}

static Position hardest_hit(const Simulation *simulation, const Pair *pair)
{
    uint32_t hardest = pair->first_contact;
    for (uint32_t id = hardest; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair)
        hardest = impulse_of(simulation, id) > impulse_of(simulation, hardest) ? id : hardest;
    return position_add(simulation->bodies.poses[pair->b].center, simulation->manifolds.items[hardest].arm_b);
}

Strikers find_strikers(const Simulation *simulation, const Approaches *approaches, uint32_t body)
{
    const Pairs *pairs = &simulation->graph.pairs;
    Strikers strikers = {.count = 0};
    for (uint32_t entry = simulation->bodies.nodes[body].first_pair; entry != NONE && strikers.count < MOST_STRIKERS;
         entry = next_pair_entry(pairs, entry)) {
        const PairBlow blow = pair_blow(simulation, approaches, &pairs->slots.items[entry / 2], body);
        uint32_t driver = blow.share > 0 ? driver_of(simulation, approaches, blow, body).body : NONE;
        for (uint32_t i = 0; i < strikers.count; i++)
            driver = strikers.items[i].body == driver ? NONE : driver;
        if (driver != NONE)
            strikers.items[strikers.count++] = (Striker){driver, hardest_hit(simulation, blow.pair)};
    }
    return strikers;
}

static void weigh_driver(Refund *refund, PairBlow blow)
{
    refund->hardest =
        max_float(refund->hardest, driver_of(refund->simulation, refund->approaches, blow, refund->body).jolt);
}

// No more than it has lost, since a light body may only have passed the blow on.
static void repay_driver(Refund *refund, PairBlow blow)
{
    Simulation *simulation = refund->simulation;
    const Driver driver = driver_of(refund->simulation, refund->approaches, blow, refund->body);
    if (driver.body == NONE)
        return;
    const float sign = (driver.body == blow.pair->b) == (refund->body == blow.pair->a) ? 1.0f : -1.0f;
    const float scale = sign * (refund->kept - 1) * min_float(driver.jolt / (blow.impulse * blow.share), 1);
    for (uint32_t id = blow.pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair)
        push_at(simulation, blow.pair, driver.body, &simulation->manifolds.items[id],
                vec_scale(contact_strike(simulation, refund->approaches, blow, id).given, scale));
}

static void take_backing(Refund *refund, PairBlow blow)
{
    const Backing backing = backing_of(refund->simulation, blow, refund->body);
    for (uint32_t i = 0; i < backing.count; i++)
        add_taker(refund, backing.bodies[i]);
}

static bool has_sped_up(const Refund *refund, uint32_t body)
{
    return vec_length_squared(refund->simulation->bodies.motions[body].velocity) >
           vec_length_squared(refund->approaches->by_body.items[body].velocity);
}

// What a taker has set moving goes back with it, or the two would have that momentum twice.
static void take_driven_by(Refund *refund, uint32_t driver)
{
    const Bodies *bodies = &refund->simulation->bodies;
    const Pairs *pairs = &refund->simulation->graph.pairs;
    for (uint32_t entry = bodies->nodes[driver].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        const uint32_t body = pair->a ^ pair->b ^ driver;
        if (pair->contact_count && jolt_impulse(refund->simulation, refund->approaches, body) > 0 &&
            has_sped_up(refund, body))
            add_taker(refund, body);
    }
}

// The next step must not start from the forces of the blow, and a hit event tells only of what was borne.
static void release(Refund *refund, PairBlow blow)
{
    Simulation *simulation = refund->simulation;
    for (uint32_t id = blow.pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair) {
        const Constraint *contact = contact_at(&simulation->graph, id);
        Manifold *manifold = &manifolds_in_play(&simulation->manifolds)[id];
        const float impulse = impulse_of(simulation, id) * (1 - blow.share * (1 - min_float(refund->kept, 1)));
        contact_set_blow(contact, manifold, (Blow){manifold->approach_speed, impulse, manifold->sliding_speed});
        memset(manifold->forces, 0, sizeof manifold->forces);
        manifold->friction_force = manifold->mean_friction = vec_splat(0);
    }
}

static void for_each_blow(Refund *refund, void (*act)(Refund *refund, PairBlow blow))
{
    const Pairs *pairs = &refund->simulation->graph.pairs;
    for (uint32_t entry = refund->simulation->bodies.nodes[refund->body].first_pair; entry != NONE;
         entry = next_pair_entry(pairs, entry)) {
        const PairBlow blow =
            pair_blow(refund->simulation, refund->approaches, &pairs->slots.items[entry / 2], refund->body);
        if (blow.share > 0)
            act(refund, blow);
    }
}

// Its island, if that is small, and no contact or joint ties it to anything that is not dynamic; else null. No blow
// within such an island can change its momentum.
static const Island *drifting_island(const Simulation *simulation, uint32_t body)
{
    const Graph *graph = &simulation->graph;
    const Bodies *bodies = &simulation->bodies;
    if (!body_is_dynamic(bodies, body))
        return NULL;
    const Island *island = &graph->islands.slots.items[bodies->nodes[body].island];
    if (island->bodies > MOST_ADRIFT || island->constraints[FAMILY_JOINT])
        return NULL;
    for (uint32_t id = island_first(bodies, island, FAMILY_CONTACT); id != NONE;
         id = island_next(graph, bodies, FAMILY_CONTACT, id))
        if (contact_at(graph, id)->a_type != BODY_DYNAMIC && !(contact_at(graph, id)->state & CONTACT_MUTED))
            return NULL;
    return island;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared.
#define FOR_EACH_BODY_OF(body, bodies, island)                                                                         \
    for (uint32_t body = (island)->first_body; body != NONE; body = (bodies)->nodes[body].next)
// NOLINTEND(bugprone-macro-parentheses)

// Of its centre of mass.
static Vec3 island_velocity(const Bodies *bodies, const Island *island)
{
    Vec3 momentum = vec_splat(0);
    float mass = 0;
    FOR_EACH_BODY_OF(body, bodies, island) {
        momentum = vec_add_scaled(momentum, bodies->motions[body].velocity, bodies->infos[body].mass);
        mass += bodies->infos[body].mass;
    }
    return vec_scale(momentum, inverse_or_zero(mass));
}

static void restore_island_velocity(Simulation *simulation, const Island *island, Vec3 velocity)
{
    const Jolt change = {.velocity = vec_sub(velocity, island_velocity(&simulation->bodies, island))};
    FOR_EACH_BODY_OF(body, &simulation->bodies, island)
        change_motion(simulation, body, change, 1);
}

static void take_neighbours(Refund *refund)
{
    const Approach *approaches = refund->approaches->by_body.items;
    for_each_blow(refund, take_backing);
    add_taker(refund, refund->body);
    for (uint32_t taker = refund->first_taker; taker != NONE; taker = approaches[taker].next_taker)
        if (!has_sped_up(refund, taker))
            take_driven_by(refund, taker);
}

// The bodies that took part go back toward how they moved before the step. That scales all the impulses among them
// alike, friction too, so it keeps their momentum and cannot give them more energy than they had.
static void turn_back(Refund *refund, const Island *drifting)
{
    Simulation *simulation = refund->simulation;
    Approaches *approaches = refund->approaches;
    approaches->clock++;
    if (drifting)
        FOR_EACH_BODY_OF(body, &simulation->bodies, drifting)
            add_taker(refund, body);
    else
        take_neighbours(refund);
    for_each_blow(refund, release);
    for (uint32_t taker = refund->first_taker; taker != NONE; taker = approaches->by_body.items[taker].next_taker)
        change_motion(simulation, taker, jolt_of(&simulation->bodies, approaches, taker), refund->kept - 1);
}

// Where something else has jolted one of them far more, they keep that, and only these blows' impulses go back.
static void repay(Refund *refund, float own_jolt)
{
    const Jolt jolt = jolt_of(&refund->simulation->bodies, refund->approaches, refund->body);
    for_each_blow(refund, repay_driver);
    for_each_blow(refund, release);
    change_motion(refund->simulation, refund->body, jolt,
                  (refund->kept - 1) * refund->given / max_float(own_jolt, refund->given));
}

void return_blows(Simulation *simulation, Approaches *approaches, uint32_t body, float borne)
{
    const float own_jolt = jolt_impulse(simulation, approaches, body);
    Refund refund = {simulation, approaches, body, .first_taker = NONE, .hardest = own_jolt};
    for_each_blow(&refund, sum_up);
    const float taken = borne * (refund.given + refund.to_come);
    if (!(refund.given > 0))
        return;
    refund.kept = taken > refund.given ? 1 + (taken - refund.given) / refund.to_come : taken / refund.given;
    if (refund.kept > 1) {
        for_each_blow(&refund, complete);
        for_each_blow(&refund, release);
        return;
    }
    for_each_blow(&refund, weigh_driver);
    const Island *drifting = drifting_island(simulation, body);
    const Vec3 drift = drifting ? island_velocity(&simulation->bodies, drifting) : vec_splat(0);
    if (refund.hardest > OTHER_JOLTS * refund.given)
        repay(&refund, own_jolt);
    else
        turn_back(&refund, drifting);
    if (drifting)
        restore_island_velocity(simulation, drifting, drift);
}
