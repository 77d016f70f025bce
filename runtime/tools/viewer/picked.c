// Lists the contacts and joints of one body.
#include "runtime/tools/viewer/picked.h"
#include "runtime/tools/viewer/list.h"

// Returns its kind; or null, for one whose bodies cannot be read.
static const char *read_joint(const cairn_world *world, cairn_joint joint, cairn_body *a, cairn_body *b)
{
    cairn_joint_def general;
    cairn_coupling_def coupling;
    cairn_path_joint_def path;
    if (cairn_joint_get_def(world, joint, &general) == CAIRN_OK) {
        *a = general.body_a;
        *b = general.body_b;
        return "joint";
    }
    if (cairn_coupling_get_def(world, joint, &coupling) == CAIRN_OK) {
        *a = coupling.body_a;
        *b = coupling.body_b;
        return "coupling";
    }
    if (cairn_path_joint_get_def(world, joint, &path) != CAIRN_OK)
        return NULL;
    *a = path.body_a;
    *b = path.body_b;
    return "path";
}

static bool is_same(cairn_body a, cairn_body b)
{
    return a.index == b.index && a.stamp == b.stamp;
}

static void read_joints(Picked *picked, const cairn_world *world, cairn_body body)
{
    uint32_t count = 0;
    cairn_world_get_joints(world, NULL, 0, &count);
    cairn_joint *joints = resize_or_exit(NULL, count, sizeof *joints);
    cairn_world_get_joints(world, joints, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        cairn_body a, b;
        const char *kind = read_joint(world, joints[i], &a, &b);
        if (!kind || !(is_same(a, body) || is_same(b, body)))
            continue;
        MAKE_ROOM(picked->joints, picked->joint_capacity, picked->joint_count + 1);
        picked->joints[picked->joint_count++] = (PickedJoint){joints[i], is_same(a, body) ? b : a, kind};
    }
    free(joints);
}

void picked_read(Picked *picked, const cairn_world *world, cairn_body body)
{
    picked->contact_count = picked->joint_count = 0;
    if (!cairn_body_exists(world, body))
        return;
    cairn_body_get_contacts(world, body, NULL, 0, &picked->contact_count);
    MAKE_ROOM(picked->contacts, picked->contact_capacity, picked->contact_count);
    cairn_body_get_contacts(world, body, picked->contacts, picked->contact_count, &picked->contact_count);
    read_joints(picked, world, body);
}

void picked_free(Picked *picked)
{
    free(picked->contacts);
    free(picked->joints);
}
