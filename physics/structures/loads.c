#include "physics/structures/loads.h"

#include "physics/constraints/contact/touches.h"
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/types.h"
#include "physics/structures/knocks.h"
#include "physics/structures/pushes.h"

Bearer bearer_of(const Simulation *simulation, Structures *structures, const Approaches *approaches, uint32_t body)
{
    const RigidPiece *piece = &structures->pieces.items[body];
    return (Bearer){simulation,
                    approaches,
                    body,
                    piece,
                    fabric_of(structures, piece->structure),
                    piece_placing(structures, &simulation->bodies, body)};
}

Vec3 contact_point_on(const Bearer *bearer, uint32_t contact, Vec3 point)
{
    const Constraint *constraint = contact_at(&bearer->simulation->graph, contact);
    const Manifold *manifold = &bearer->simulation->manifolds.items[contact];
    const BodyPose *poses = bearer->simulation->bodies.poses;
    if (constraint->a == bearer->body && constraint->a_type != BODY_STATIC)
        return point_in_placing(
            bearer->placing,
            position_add(poses[constraint->a].center, vec_add(manifold->arm_a, vec_sub(point, manifold->arm_b))));
    return point_in_placing(bearer->placing, position_add(poses[constraint->b].center, point));
}

static Vec3 center_of_pressure(const Manifold *manifold)
{
    const float force = manifold_force(manifold);
    Vec3 center = manifold->arm_b;
    for (uint32_t i = 0; force > 0 && i < manifold_point_count(manifold); i++)
        center =
            vec_add_scaled(center, vec_sub(manifold_point(manifold, i), manifold->arm_b), manifold->forces[i] / force);
    return center;
}

// An awake contact counts by its mean over the step, which does not flicker as the last substep's force does.
static bool find_contact_load(const Bearer *bearer, PairBlow blow, uint32_t id, Load *load)
{
    const Simulation *simulation = bearer->simulation;
    const Constraint *contact = contact_at(&simulation->graph, id);
    const Manifold *manifold = &simulation->manifolds.items[id];
    if (contact->state & CONTACT_BLANK)
        return false;
    const float last = contact->state & CONTACT_MUTED ? 0 : manifold_force(manifold), dt = simulation->rules.dt;
    const bool awake = simulation->bodies.marks[contact->b] & MARK_AWAKE;
    const float mean = awake ? contact_blow(contact, manifold).impulse / dt : last;
    if (!(mean > 0))
        return false;
    const Strike strike = contact_strike(simulation, bearer->approaches, blow, id);
    const Vec3 normal = manifold->normal, grip = manifold->friction_force;
    const Vec3 whole = vec_add_scaled(strike.given, normal, strike.to_come);
    const float steady = mean * (1 - blow.share);
    const float share = last > 0 ? min_float(steady / last, 1) : 0;
    const Vec3 friction =
        vec_add_scaled(vec_scale(manifold->tangent, grip.x), vec_cross(normal, manifold->tangent), grip.y);
    const Vec3 force = vec_add_scaled(vec_add_scaled(vec_scale(normal, steady), friction, share), whole,
                                      1 / drawn_out_time(bearer->fabric.structure));
    const Vec3 center = center_of_pressure(manifold);
    const Vec3 torque = vec_add_scaled(vec_cross(vec_sub(manifold->arm_b, center), friction), normal, grip.z);
    const float sign = contact->b == bearer->body ? 1.0f : -1.0f;
    const Quat rotation = bearer->placing.rotation;
    *load = (Load){.point = contact_point_on(bearer, id, center),
                   .force = quat_unrotate(rotation, vec_scale(force, sign)),
                   .torque = quat_unrotate(rotation, vec_scale(torque, sign * share)),
                   .blow = quat_unrotate(rotation, vec_scale(whole, blow.is_gentle ? 0 : sign)),
                   .source = contact->b == bearer->body ? contact->a : contact->b,
                   .contact = id,
                   .chunk = NONE};
    return true;
}

// A joint's force is measured on B, about its frame there. It is the mean over the step, so it is taken in the axes
// that the piece had half way through: in those of the end, the pull on a whirling arm would bend it.
static Load joint_load(const Bearer *bearer, uint32_t entry)
{
    const Bodies *bodies = &bearer->simulation->bodies;
    const JointView view = joint_view(&bearer->simulation->graph.joints, entry / 2);
    const JointFrame frames[2] = {joint_frame(bodies, view.joint, 0), joint_frame(bodies, view.joint, 1)};
    const JointState state = joint_type(view.joint)->measure(view, frames);
    const Position point = frames[entry % 2].position;
    const Vec3 torque = vec_add(state.torque, vec_cross(position_sub(frames[1].position, point), state.force));
    const float sign = entry % 2 ? 1.0f : -1.0f;
    const Vec3 turn = vec_scale(bodies->motions[bearer->body].spin, -0.5f * bearer->simulation->rules.dt);
    const Quat back = quat_from_turn(vec_limit(turn, 1));
    const Quat midway = quat_mul(quat_normalize(back), bearer->placing.rotation);
    return (Load){.point = point_in_placing(bearer->placing, point),
                  .force = quat_unrotate(midway, vec_scale(state.force, sign)),
                  .torque = quat_unrotate(midway, vec_scale(torque, sign)),
                  .source = view.joint->bodies[1 - entry % 2],
                  .contact = NONE,
                  .chunk = NONE};
}

static void visit_pushes(const Bearer *bearer, LoadVisitor *visit, void *context)
{
    FOR_EACH_CHUNK(index, &bearer->fabric, bearer->piece) {
        const Chunk *chunk = &bearer->fabric.chunks[index];
        if (chunk_is_pushed(chunk))
            visit(context, &(Load){chunk->center, chunk->push, chunk->push_torque, .source = NONE, .contact = NONE,
                                   .chunk = index});
    }
}

static void visit_knocks(const Bearer *bearer, LoadVisitor *visit, void *context)
{
    const float rate = 1 / drawn_out_time(bearer->fabric.structure);
    FOR_EACH_CHUNK(index, &bearer->fabric, bearer->piece) {
        const Chunk *chunk = &bearer->fabric.chunks[index];
        if (!chunk_is_knocked(chunk))
            continue;
        const Vec3 blow = vec_scale(chunk->knock, 1 - chunk->unborne);
        const Vec3 torque = vec_scale(chunk->knock_torque, 1 - chunk->unborne);
        visit(context,
              &(Load){chunk->center, vec_scale(blow, rate), vec_scale(torque, rate), blow, torque, NONE, NONE, index});
    }
}

void visit_loads(const Bearer *bearer, LoadVisitor *visit, void *context)
{
    const Graph *graph = &bearer->simulation->graph;
    const Bodies *bodies = &bearer->simulation->bodies;
    Load load;
    if (bearer->piece->flags & PIECE_PUSHED)
        visit_pushes(bearer, visit, context);
    if (bearer->piece->flags & PIECE_KNOCKED)
        visit_knocks(bearer, visit, context);
    for (uint32_t entry = bodies->nodes[bearer->body].first_pair; entry != NONE;
         entry = next_pair_entry(&graph->pairs, entry)) {
        const Pair *pair = &graph->pairs.slots.items[entry / 2];
        const PairBlow blow = pair_blow(bearer->simulation, bearer->approaches, pair, bearer->body);
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
            if (find_contact_load(bearer, blow, id, &load))
                visit(context, &load);
    }
    for (uint32_t entry = bodies->infos[bearer->body].first_joint; entry != NONE;
         entry = next_joint_entry(&graph->joints, entry))
        if (joint_constraint(graph, entry / 2)->b != NONE) {
            load = joint_load(bearer, entry);
            visit(context, &load);
        }
}

bool is_projectile(const Bearer *bearer, uint32_t body)
{
    const Structures *structures = bearer->fabric.store;
    return body_is_dynamic(&bearer->simulation->bodies, body) &&
           (!body_is_piece(structures, body) || structures->pieces.items[body].structure != bearer->piece->structure);
}

Vec3 gravity_on(const Bearer *bearer)
{
    const Simulation *simulation = bearer->simulation;
    const float factor =
        bearer->piece->flags & PIECE_ANCHORED ? simulation->bodies.infos[bearer->body].gravity_factor : 0;
    return quat_unrotate(bearer->placing.rotation, vec_scale(simulation->rules.gravity, factor));
}

Vec3 spin_of(const Bearer *bearer)
{
    return quat_unrotate(bearer->placing.rotation, bearer->simulation->bodies.motions[bearer->body].spin);
}

typedef struct Printer {
    const Bearer *bearer;
    LoadPrint print;
    float blows;
    bool is_shot;
    uint32_t count;
    Vec3 center;
    float faint; // N: smaller loads fade out of the print
    float size;  // m, of a chunk
} Printer;

// Roughly half the natural logarithm, for 1 or more. With a source's weight, it moves by the share that a load does.
static float rough_logarithm(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return 0.35f * (float)(bits - 0x3F800000U) / (float)(1U << 23);
}

// Each source has a weight of its own, from 1 to 2, so that one's gain does not hide another's loss.
static void print_load(void *context, const Load *load)
{
    Printer *printer = context;
    const float weight = 1 + (float)(load->source * 0x9E3779B1U >> 24) / 256;
    const float size = min_float(vec_length(load->force) + vec_length(load->torque) / printer->size, 1e18f);
    const float scale = weight / (size + printer->faint);
    const Vec3 terms[3] = {
        vec_scale(load->force, scale), vec_scale(load->torque, scale / printer->size),
        vec_scale(vec_sub(load->point, printer->center), scale * size / (LOAD_TRAVEL * printer->size))};
    for (int i = 0; i < 9; i++)
        printer->print.at[i] += vec_at(terms[i / 3], i % 3);
    printer->print.at[9] += weight * rough_logarithm(1 + size / printer->faint);
    printer->print.burden += size;
    printer->count++;
    printer->is_shot |= !vec_is_zero(load->blow) && is_projectile(printer->bearer, load->source);
    printer->blows += vec_length(load->blow) + vec_length(load->blow_torque) / printer->size;
}

LoadSummary sum_up_loads(const Bearer *bearer)
{
    const Bodies *bodies = &bearer->simulation->bodies;
    const RigidPiece *piece = bearer->piece;
    const float mass = bodies->infos[bearer->body].mass, chunk_mass = mass / (float)piece->chunk_count;
    Printer printer = {.bearer = bearer,
                       .center = point_in_placing(bearer->placing, bodies->poses[bearer->body].center),
                       .faint = FAINT_LOAD * chunk_mass,
                       .size = bearer->fabric.parts[piece->first_chunk].geometry->outer_radius};
    const Vec3 spin = spin_of(bearer), pull = vec_scale(gravity_on(bearer), chunk_mass);
    const Vec3 whirl = vec_scale(spin, vec_length(spin) * bodies->motions[bearer->body].radius * chunk_mass);
    print_load(&printer, &(Load){.point = printer.center, .force = vec_add(pull, whirl), .source = bearer->body});
    printer.print.burden = min_float(vec_length(whirl) * (float)piece->chunk_count, 1e18f);
    visit_loads(bearer, print_load, &printer);
    return (LoadSummary){printer.print, printer.blows, printer.count, printer.is_shot};
}

float load_change(const LoadPrint *a, const LoadPrint *b)
{
    float change = 0;
    for (size_t i = 0; i < sizeof a->at / sizeof *a->at; i++)
        change = max_float(change, fabsf(a->at[i] - b->at[i]));
    return change;
}
