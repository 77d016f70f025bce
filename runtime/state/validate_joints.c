// Joints, and how they agree with their constraints.
#include "physics/constraints/types.h"
#include "runtime/state/validate.h"

cairn_status validate_joint_definition(const Validator *validator, uint32_t id)
{
    const Simulation *simulation = &validator->world->simulation;
    const Joint *joint = &simulation->graph.joints.slots.items[id];
    for (int side = 0; side < 2; side++)
        REQUIRE(joint->bodies[side] == NONE || body_is_live(&simulation->bodies, joint->bodies[side]), "joint", id,
                "a body of it does not exist");
    REQUIRE(joint->bodies[0] != joint->bodies[1], "joint", id, "it joins a body to itself");
    REQUIRE((uint64_t)joint->spec.first_knot + joint->spec.knot_count <= simulation->graph.joints.knots.count, "joint",
            id, "its knots do not exist");
    Fault fault;
    REQUIRE(joint_spec_is_sound(&joint->spec, &fault), "joint", id, fault.text);
    return CAIRN_OK;
}

// What chooses the solver's path and names its bodies must be what the definition gives.
static cairn_status validate_derived(const Validator *validator, uint32_t id)
{
    const Simulation *simulation = &validator->world->simulation;
    const Joints *joints = &simulation->graph.joints;
    Joint joint = joints->slots.items[id];
    JointCore core = joints->cores.items[id];
    JointRig rig = joints->rigs.items[id];
    const ConstraintType *type = joint_type(&joint);
    TRY(validate_finite(validator->call, "joints", id, type->definition, joint.spec.definition));
    TRY(validate_finite(validator->call, "joint cores", id, type->core, &core));
    TRY(validate_finite(validator->call, "joint rigs", id, type->rig, &rig));
    type->derive(&simulation->bodies, (JointRecords){&joint, &core, &rig, joints->knots.items});
    const bool in_graph = joint_constraint(&simulation->graph, id)->b != NONE;
    REQUIRE(joint.kernel == joints->slots.items[id].kernel &&
                type->agrees(joint_view(joints, id), (JointView){&joint, &core, &rig, joints->knots.items}, in_graph),
            "joint", id, "what the solver reads of it does not follow from its definition");
    return CAIRN_OK;
}

static cairn_status validate_place_in_graph(const Validator *validator, uint32_t id)
{
    const Simulation *simulation = &validator->world->simulation;
    const Joint *joint = &simulation->graph.joints.slots.items[id];
    const Constraint *constraint = joint_constraint(&simulation->graph, id);
    const bool flipped = joint_is_flipped(&simulation->bodies, joint);
    const bool attached = constraint->a == joint->bodies[flipped] && constraint->b == joint->bodies[!flipped] &&
                          constraint->kernel == joint->kernel;
    REQUIRE(joint_has_effect(&simulation->bodies, joint) ? attached : constraint->b == NONE, "joint", id,
            "its constraint is not its own");
    return CAIRN_OK;
}

// Each entry points back at the one before it, so no walk can go round.
static cairn_status validate_joint_lists(const Validator *validator, uint32_t entries)
{
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Joints *joints = &validator->world->simulation.graph.joints;
    const Joint *slots = joints->slots.items;
    for (uint32_t body = bodies_next(bodies, NONE); body != NONE; body = bodies_next(bodies, body)) {
        uint32_t previous = NONE;
        for (uint32_t entry = bodies->infos[body].first_joint; entry != NONE;
             previous = entry, entry = next_joint_entry(joints, entry), entries--)
            REQUIRE(joint_is_live(joints, entry / 2) && slots[entry / 2].bodies[entry % 2] == body &&
                        slots[entry / 2].previous[entry % 2] == previous,
                    "body", body, "its list of joints is broken");
    }
    REQUIRE(!entries, "joint", joints->slots.count, "some are missing from a body's list");
    return CAIRN_OK;
}

static bool is_unit(Vec3 v)
{
    return fabsf(vec_length_squared(v) - 1) < 0.01f;
}

static cairn_status validate_knots(const Validator *validator)
{
    const Joints *joints = &validator->world->simulation.graph.joints;
    uint32_t *owners = fresh_tally(validator), owned = 0;
    for (uint32_t id = 0; id < joints->slots.count; id++) {
        const JointSpec *spec = &joints->slots.items[id].spec;
        REQUIRE(spec->knot_count ? joint_is_live(joints, id) : !spec->first_knot, "joint", id, "it cannot have knots");
        for (uint32_t i = spec->first_knot; i < spec->first_knot + spec->knot_count; i++, owned++) {
            const Knot *knot = &joints->knots.items[i];
            REQUIRE(!owners[i]++, "knot", i, "it belongs to two joints");
            REQUIRE(is_unit(knot->tangent) && is_unit(knot->up) && vec_length(knot->position) < 2 * MAX_KNOT_REACH &&
                        (i == spec->first_knot ? knot->distance == 0 : knot->distance > knot[-1].distance),
                    "knot", i, "it is no point of a curve");
        }
    }
    REQUIRE(owned == joints->knots.count, "knot", owned, "some belong to no joint");
    return CAIRN_OK;
}

static bool joint_is_free(const Graph *graph, uint32_t id)
{
    return !joint_is_live(&graph->joints, id);
}

cairn_status validate_joints(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Constraints *constraints = &graph->constraints[FAMILY_JOINT];
    const uint32_t slots = graph->joints.slots.count;
    REQUIRE(slots == constraints->slots.count, "joint", slots, "its columns differ in length");
    TRY(validate_set(validator, "free joint", &constraints->free, slots, slots - constraints->live, joint_is_free));
    uint32_t by_kernel[CONSTRAINT_KERNELS] = {0}, breakable = 0, entries = 0;
    for (uint32_t id = 0; id < slots; id++) {
        const Joint *joint = &graph->joints.slots.items[id];
        if (!joint_is_live(&graph->joints, id)) {
            REQUIRE(joint_constraint(graph, id)->b == NONE, "joint", id, "it is destroyed, but in the graph");
            continue;
        }
        TRY(validate_joint_definition(validator, id));
        TRY(validate_derived(validator, id));
        TRY(validate_place_in_graph(validator, id));
        by_kernel[joint->kernel]++;
        breakable += joint_is_breakable(&joint->spec);
        entries += (uint32_t)(joint->bodies[0] != NONE) + (joint->bodies[1] != NONE);
    }
    REQUIRE(memcmp(by_kernel, graph->joints.by_kernel, sizeof by_kernel) == 0 && breakable == graph->joints.breakable,
            "joint", slots, "the counts of their kinds are wrong");
    TRY(validate_knots(validator));
    return validate_joint_lists(validator, entries);
}
