#include "runtime/structures/split.h"

#include "physics/bodies/body_traits.h"
#include "physics/constraints/joint_frames.h"
#include "physics/graph/pair_filter.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/body_life.h"
#include "physics/simulation/joint_life.h"
#include "physics/structures/ejecta.h"
#include "physics/structures/knocks.h"
#include "physics/structures/spread.h"
#include "runtime/edits/pieces.h"
#include "runtime/world/convert.h"

void splits_begin_plan(cairn_world *world)
{
    world->breakage.fragments.list.count = world->breakage.fragments.chunks.count = 0;
    pieces_begin_plan(world);
}

bool splits_plan_piece(cairn_world *world, uint32_t body)
{
    Fragments *fragments = &world->breakage.fragments;
    const uint32_t first = fragments->list.count;
    if (!find_fragments(&world->structures, body, &world->heap, fragments))
        return false;
    if (fragments->list.count == first + 1 || fragments->list.items[first].count == 1)
        return true;
    if (!pieces_plan_source(world, body))
        return false;
    for (uint32_t i = first + 1; i < fragments->list.count; i++)
        if (fragments->list.items[i].count > 1 && !pieces_plan_piece(world, fragments->list.items[i].count))
            return false;
    return true;
}

// Once each new piece has its parent's. Where both of a pair split, each piece of one ignores each of the other.
static size_t count_ignored_pairs(const cairn_world *world)
{
    const KeyArray *ignored = &world->simulation.graph.pairs.ignored;
    const Fragments *fragments = &world->breakage.fragments;
    const Structures *structures = &world->structures;
    uint64_t count = 0;
    for (uint32_t pair = 0; pair < ignored->count; pair++) {
        const uint32_t bodies[2] = {(uint32_t)(ignored->items[pair] >> 32), (uint32_t)ignored->items[pair]};
        uint64_t pieces[2] = {0, 0};
        for (int side = 0; side < 2; side++)
            for (uint32_t i = 0; body_is_piece(structures, bodies[side]) && i < fragments->list.count; i++)
                pieces[side] += fragments->list.items[i].parent == bodies[side];
        count += (pieces[0] + !pieces[0]) * (pieces[1] + !pieces[1]);
    }
    return count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

bool splits_reserve(cairn_world *world)
{
    const Fragments *fragments = &world->breakage.fragments;
    const Bodies *bodies = &world->simulation.bodies;
    BreakEvents *events = &world->breakage.pending;
    Heap *heap = &world->heap;
    const size_t most = max_u32(bodies->live + fragments->list.count, bodies->slots);
    return most <= bodies_most(bodies) && simulation_reserve_bodies(&world->simulation, heap, most) &&
           structures_reserve_pieces(&world->structures, heap, most) &&
           ARRAY_RESERVE(heap, world->simulation.graph.pairs.ignored, count_ignored_pairs(world)) &&
           ARRAY_RESERVE(heap, events->pieces, (size_t)events->pieces.count + fragments->list.count) &&
           ARRAY_RESERVE(heap, events->chunks, (size_t)events->chunks.count + fragments->chunks.count);
}

MassData bounded_mass(MassData mass)
{
    mass.mass = clamp_float(mass.mass, 1e-9f, 1e15f);
    mass.inertia = vec_min(vec_max(mass.inertia, vec_splat(1e-20f)), vec_splat(1e28f));
    return mass;
}

// A piece as it was before it split.
typedef struct Parent {
    cairn_world *world;
    uint32_t body, structure;
    Fabric fabric;
    RigidPiece piece;
    Placing placing;
    Position center;
    Vec3 velocity, spin;
    Vec3 acceleration, angular_acceleration; // that the caller's forces are about to give it
} Parent;

static Parent parent_of(cairn_world *world, uint32_t body)
{
    const Bodies *bodies = &world->simulation.bodies;
    const RigidPiece *piece = &world->structures.pieces.items[body];
    return (Parent){.world = world,
                    .body = body,
                    .structure = piece->structure,
                    .fabric = fabric_of(&world->structures, piece->structure),
                    .piece = *piece,
                    .placing = piece_placing(&world->structures, bodies, body),
                    .center = bodies->poses[body].center,
                    .velocity = bodies->motions[body].velocity,
                    .spin = bodies->motions[body].spin,
                    .acceleration = vec_scale(bodies->loads[body].force, bodies->dynamics[body].inverse_mass),
                    .angular_acceleration = body_apply_inverse_inertia(bodies, body, bodies->loads[body].torque)};
}

static const uint32_t *chunks_of(const Parent *parent, const Fragment *fragment)
{
    return parent->world->breakage.fragments.chunks.items + fragment->first;
}

static void share_applied_load(const Parent *parent, uint32_t body)
{
    Bodies *bodies = &parent->world->simulation.bodies;
    const BodyInfo *info = &bodies->infos[body];
    const Quat axes = quat_mul(bodies->poses[body].rotation, bodies->dynamics[body].inertia_axes);
    const Vec3 arm = position_sub(bodies->poses[body].center, parent->center), turning = parent->angular_acceleration;
    body_clear_load(bodies, body);
    body_store_load(bodies, body, vec_scale(vec_add(parent->acceleration, vec_cross(turning, arm)), info->mass),
                    quat_rotate(axes, vec_mul(info->inertia, quat_unrotate(axes, turning))));
}

static void raise_piece_event(const Parent *parent, uint32_t body, const Fragment *fragment)
{
    cairn_world *world = parent->world;
    BreakEvents *events = &world->breakage.pending;
    const cairn_piece_event event = {structure_handle(world, parent->structure), body_handle(world, body),
                                     body_handle(world, parent->body), events->chunks.count, fragment->count};
    ARRAY_PUSH(events->pieces, event);
    memcpy(events->chunks.items + events->chunks.count, chunks_of(parent, fragment),
           fragment->count * sizeof(uint32_t));
    events->chunks.count += fragment->count;
}

static void form(const Parent *parent, uint32_t body, const Fragment *fragment)
{
    form_piece(&parent->world->structures, &parent->world->simulation.bodies, parent->structure, body,
               chunks_of(parent, fragment), fragment->count, fragment->count == 1 ? PIECE_SINGLE : 0);
}

static void set_up_single(const Parent *parent, uint32_t chunk, BodySetup *setup)
{
    const Part *part = &parent->fabric.parts[chunk];
    setup->position = placed_point(parent->placing, part->pose.position);
    setup->rotation = quat_normalize(quat_mul(parent->placing.rotation, part->pose.rotation));
    setup->mass = bounded_mass(chunk_mass(&parent->fabric, chunk));
    setup->info.shape = shape_of_leaf(parent->world, parent->fabric.structure->shape, chunk);
    // The slot may hold an equal shape from another asset, and not the part's own.
    setup->geometry = parent->world->shapes.slots.items[setup->info.shape].geometry;
    setup->info.filter = *part_filter(part, &setup->info.filter);
    setup->info.material = part->has_material ? part->material : setup->info.material;
    shape_table_retain(&parent->world->shapes, setup->info.shape);
}

// One of several chunks gets its shape later.
static void make_body(const Parent *parent, const Fragment *fragment)
{
    Simulation *simulation = &parent->world->simulation;
    const BodyInfo *info = &simulation->bodies.infos[parent->body];
    const BodyDynamics *dynamics = &simulation->bodies.dynamics[parent->body];
    BodySetup setup = {.type = fragment->anchored ? BODY_STATIC : BODY_DYNAMIC,
                       .position = parent->placing.origin,
                       .rotation = parent->placing.rotation,
                       .dynamics = {.linear_damping = dynamics->linear_damping,
                                    .angular_damping = dynamics->angular_damping,
                                    .flags = dynamics->flags & BODY_CALLER_FLAGS},
                       .info = {.shape = NONE,
                                .user_data = info->user_data,
                                .filter = info->filter,
                                .material = info->material,
                                .gravity_factor = info->gravity_factor}};
    if (fragment->count == 1)
        set_up_single(parent, *chunks_of(parent, fragment), &setup);
    else
        setup.mass = bounded_mass(mass_of_chunks(&parent->fabric, chunks_of(parent, fragment), fragment->count));
    const Position center = position_add(setup.position, quat_rotate(setup.rotation, setup.mass.center));
    setup.motion.velocity =
        vec_limit(vec_add(parent->velocity, vec_cross(parent->spin, position_sub(center, parent->center))), MAX_SPEED);
    setup.motion.spin = parent->spin;
    const uint32_t body = body_create(simulation, &setup);
    body_inherit_ignored(&simulation->graph, &simulation->bodies, body, parent->body);
    form(parent, body, fragment);
    raise_piece_event(parent, body, fragment);
}

static JointFrame frame_in_chunk(JointFrame frame, Transform chunk)
{
    const Vec3 offset = position_sub(frame.position, precise(chunk.position));
    return (JointFrame){precise(quat_unrotate(chunk.rotation, offset)),
                        quat_normalize(quat_mul(quat_conjugate(chunk.rotation), frame.rotation))};
}

// Each joint goes with the chunk that is nearest to its frame. The parent's shape still has all of them.
static void hand_over_joints(const Parent *parent, bool parent_is_single)
{
    Simulation *simulation = &parent->world->simulation;
    const Joints *joints = &simulation->graph.joints;
    const Geometry *geometry = simulation->bodies.poses[parent->body].geometry;
    for (uint32_t entry = simulation->bodies.infos[parent->body].first_joint, next; entry != NONE; entry = next) {
        next = next_joint_entry(joints, entry);
        const JointFrame frame = joints->slots.items[entry / 2].spec.frames[entry % 2];
        const uint32_t chunk = nearest_chunk(&parent->fabric, &parent->piece, geometry, position_round(frame.position));
        const uint32_t body = parent->fabric.chunks[chunk].body;
        const bool single =
            body == parent->body ? parent_is_single : parent->world->structures.pieces.items[body].flags & PIECE_SINGLE;
        if (single || body != parent->body)
            joint_move_end(simulation, entry, body,
                           single ? frame_in_chunk(frame, parent->fabric.parts[chunk].pose) : frame);
    }
}

// It stays where it is, in other axes.
static void become_single(const Parent *parent, uint32_t chunk)
{
    cairn_world *world = parent->world;
    Simulation *simulation = &world->simulation;
    Bodies *bodies = &simulation->bodies;
    const uint32_t body = parent->body, compound = bodies->infos[body].shape;
    BodySetup setup = {.info = bodies->infos[body]};
    set_up_single(parent, chunk, &setup);
    body_leave(simulation, body);
    write_pose(bodies, body)->geometry = setup.geometry;
    write_info(bodies, body)->shape = setup.info.shape;
    write_info(bodies, body)->filter = setup.info.filter;
    write_info(bodies, body)->material = setup.info.material;
    body_store_mass(bodies, body, &setup.mass);
    body_place(write_pose(bodies, body), setup.position, setup.rotation);
    body_derive_extents(bodies, body);
    body_derive_dynamics(bodies, body);
    const Vec3 shift = position_sub(bodies->poses[body].center, parent->center);
    body_store_velocity(bodies, body, vec_add(parent->velocity, vec_cross(parent->spin, shift)), parent->spin);
    body_enter(simulation, body, true);
    body_drop_edits(world, body);
    shape_table_release(&world->shapes, compound);
}

// Single chunks are taken off together, in runs, because each change of the parent's shape goes through its pairs.
static void take_off_parts(const Parent *parent, const Fragment *list, uint32_t count)
{
    for (uint32_t i = 1, end; i < count; i = end) {
        const uint32_t *chunks = chunks_of(parent, &list[i]);
        const uint32_t body = parent->fabric.chunks[*chunks].body;
        for (end = i + 1; end < count && list[i].count == 1 && list[end].count == 1; end++)
            if (list[end].first != list[end - 1].first + 1)
                break;
        if (list[i].count == 1)
            piece_split_off(parent->world, parent->body, NONE, chunks, end - i);
        else
            piece_split_off(parent->world, parent->body, body, chunks, list[i].count);
    }
}

// What rests on a piece that stays anchored need not wake, since nothing of it moves.
static void reweigh(const Parent *parent, const Fragment *fragment)
{
    Simulation *simulation = &parent->world->simulation;
    Bodies *bodies = &simulation->bodies;
    const MassData mass = bounded_mass(mass_of_chunks(&parent->fabric, chunks_of(parent, fragment), fragment->count));
    if (!fragment->anchored) {
        body_set_mass(simulation, parent->body, &mass);
        return;
    }
    body_store_mass(bodies, parent->body, &mass);
    body_place(write_pose(bodies, parent->body), parent->placing.origin, parent->placing.rotation);
    body_derive_extents(bodies, parent->body);
    body_refresh_joints(simulation, parent->body);
}

static void split_piece(cairn_world *world, const Fragment *list, uint32_t count)
{
    const Parent parent = parent_of(world, list->parent);
    const bool becomes_single = list->count == 1 && !(parent.piece.flags & PIECE_SINGLE);
    const bool comes_loose =
        !list->anchored && body_outward_type(&world->simulation.bodies, parent.body) == BODY_STATIC;
    const bool is_knocked = parent.piece.flags & PIECE_KNOCKED;
    const Recoil recoil =
        is_knocked ? recoil_of(&world->structures, &world->simulation.bodies, parent.body) : (Recoil){0};
    for (uint32_t i = 1; i < count; i++)
        make_body(&parent, &list[i]);
    if (count > 1 || becomes_single)
        hand_over_joints(&parent, becomes_single);
    if (becomes_single) {
        become_single(&parent, *chunks_of(&parent, list));
    } else if (count > 1) {
        take_off_parts(&parent, list, count);
        reweigh(&parent, list);
    }
    if (comes_loose)
        body_set_type(&world->simulation, parent.body, BODY_DYNAMIC);
    form(&parent, parent.body, list);
    if (becomes_single || comes_loose)
        raise_piece_event(&parent, parent.body, list);
    for (uint32_t i = 0; (count > 1 || becomes_single) && i < count; i++)
        share_applied_load(&parent, parent.fabric.chunks[*chunks_of(&parent, &list[i])].body);
    for (uint32_t i = 0; i < count; i++)
        update_ejection(&world->structures, &world->simulation,
                        parent.fabric.chunks[*chunks_of(&parent, &list[i])].body);
    for (uint32_t i = 0; is_knocked && i < count; i++)
        take_own_knocks(&world->structures, &world->simulation,
                        parent.fabric.chunks[*chunks_of(&parent, &list[i])].body, recoil);
}

void splits_apply(cairn_world *world)
{
    const Fragment *list = world->breakage.fragments.list.items;
    const uint32_t count = world->breakage.fragments.list.count;
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && list[end].parent == list[first].parent;)
            end++;
        split_piece(world, list + first, end - first);
    }
}

void report_broken_bond(cairn_world *world, uint32_t structure, uint32_t bond)
{
    const Fabric fabric = fabric_of(&world->structures, structure);
    const Bond *broken = &fabric.bonds[bond];
    const Placing placing =
        piece_placing(&world->structures, &world->simulation.bodies, fabric.chunks[broken->chunks[0]].body);
    const cairn_bond_event event = {structure_handle(world, structure), bond, broken->load,
                                    position_to_api(placed_point(placing, broken->position))};
    ARRAY_PUSH(world->breakage.pending.bonds, event);
    retire_bond(&fabric, structure, bond);
}
