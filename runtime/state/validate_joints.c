// Joints, and how they agree with their links.
#include "physics/constraints/six_axis/rig.h"
#include "runtime/api/joint_checks.h"
#include "runtime/state/validate.h"

static bool is_dynamic(const Bodies *bodies, uint32_t body)
{
    return body != NONE && bodies->nodes[body].type == BODY_DYNAMIC;
}

static bool is_disabled(const Bodies *bodies, uint32_t body)
{
    return body != NONE && body_flags(bodies, body) & BODY_DISABLED;
}

static cairn_status validate_definition(const Validator *validator, uint32_t id)
{
    const uint32_t *bodies = validator->space->joints.items[id].bodies;
    for (int side = 0; side < 2; side++)
        REQUIRE(bodies[side] == NONE || body_is_live(&validator->space->bodies, bodies[side]), "joint", id,
                "a body of it does not exist");
    cairn_joint_def def;
    TRY(cairn_joint_get_def(validator->world, joint_handle(validator->world, id), &def));
    Call call = *validator->call;
    call.item = id;
    return check_joint_def(&call, &def) == CAIRN_OK ? CAIRN_OK : CAIRN_ERROR_BAD_DATA;
}

// What chooses the solver's path and names its bodies must be what the definition gives.
static cairn_status validate_rig(const Validator *validator, uint32_t id)
{
    const Space *space = validator->space;
    Joint joint = space->joints.items[id];
    JointCore core = space->joint_cores.items[id];
    JointRig rig = space->joint_rigs.items[id];
    Space probe = {
        .bodies = space->bodies, .joints.items = &joint, .joint_cores.items = &core, .joint_rigs.items = &rig};
    joint_derive_rig(&probe, 0);
    const JointCore *actual = &space->joint_cores.items[id];
    REQUIRE(joint.kind == space->joints.items[id].kind && rig.axle == space->joint_rigs.items[id].axle &&
                memcmp(&rig.sets, &space->joint_rigs.items[id].sets, sizeof rig.sets) == 0 &&
                (core.flags | JOINT_FLIPPED) == (actual->flags | JOINT_FLIPPED),
            "joint", id, "its rig does not follow from its definition");
    // A joint that waits sorts out its sides when it enters the graph.
    REQUIRE(joint_link(space, id)->b == NONE ||
                (core.flags == actual->flags && core.sides[0].body == actual->sides[0].body &&
                 core.sides[1].body == actual->sides[1].body),
            "joint", id, "its sides are not those of its link");
    return CAIRN_OK;
}

static cairn_status validate_place_in_graph(const Validator *validator, uint32_t id)
{
    const Bodies *bodies = &validator->space->bodies;
    const Joint *joint = &validator->space->joints.items[id];
    const Link *link = joint_link(validator->space, id);
    const bool flipped = !is_dynamic(bodies, joint->bodies[1]);
    const uint32_t a = joint->bodies[flipped], b = joint->bodies[!flipped];
    const bool waits = !is_dynamic(bodies, b) || is_disabled(bodies, a) || is_disabled(bodies, b);
    REQUIRE(waits ? link->b == NONE : link->a == a && link->b == b && link->kind == joint->kind, "joint", id,
            "its link is not its own");
    return CAIRN_OK;
}

// Each entry points back at the one before it, so no walk can go round.
static cairn_status validate_joint_lists(const Validator *validator, uint32_t entries)
{
    const Space *space = validator->space;
    const Joint *joints = space->joints.items;
    for (uint32_t body = 0; body < space->bodies.slots; body++) {
        uint32_t previous = NONE;
        for (uint32_t entry = space->bodies.infos[body].first_joint; entry != NONE;
             previous = entry, entry = joints[entry / 2].next[entry % 2], entries--)
            REQUIRE(joint_is_live(space, entry / 2) && joints[entry / 2].bodies[entry % 2] == body &&
                        joints[entry / 2].previous[entry % 2] == previous,
                    "body", body, "its list of joints is broken");
    }
    REQUIRE(!entries, "joint", space->joints.count, "some are missing from a body's list");
    return CAIRN_OK;
}

static bool joint_is_free(const Space *space, uint32_t id)
{
    return !joint_is_live(space, id);
}

cairn_status validate_joints(const Validator *validator)
{
    const Space *space = validator->space;
    const LinkPool *pool = &space->links[LINK_JOINT];
    TRY(validate_set(validator, "free joint", &pool->free, pool->slots.count, pool->slots.count - pool->live,
                     joint_is_free));
    uint32_t of_kind[LINK_KINDS - CONTACT_KINDS] = {0}, breakable = 0, entries = 0;
    for (uint32_t id = 0; id < space->joints.count; id++) {
        const Joint *joint = &space->joints.items[id];
        if (!joint_is_live(space, id)) {
            REQUIRE(joint_link(space, id)->b == NONE, "joint", id, "it is destroyed, but in the graph");
            continue;
        }
        TRY(validate_definition(validator, id));
        TRY(validate_rig(validator, id));
        TRY(validate_place_in_graph(validator, id));
        of_kind[joint->kind - CONTACT_KINDS]++;
        breakable += (space->joint_cores.items[id].flags & JOINT_BREAKABLE) != 0;
        entries += (uint32_t)(joint->bodies[0] != NONE) + (joint->bodies[1] != NONE);
    }
    REQUIRE(memcmp(of_kind, space->joints_of_kind, sizeof of_kind) == 0 && breakable == space->breakable_joints,
            "joint", space->joints.count, "the counts of their kinds are wrong");
    return validate_joint_lists(validator, entries);
}
