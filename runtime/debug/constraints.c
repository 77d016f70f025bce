// Contacts, joints and the constraint graph in debug drawing.
#include "physics/constraints/joint_frames.h"
#include "physics/constraints/types.h"
#include "runtime/debug/debug.h"

static const Color pressed_color = {230, 40, 50, 255}, unloaded_color = {110, 116, 128, 255};
static const Color normal_color = {250, 220, 60, 255};
static const Color arm_color = {30, 110, 130, 255}, anchor_color = {20, 200, 210, 255};
static const Color joint_color = {255, 60, 160, 255};

static Vec3 center_of(const Canvas *canvas, uint32_t body)
{
    return canvas_place(canvas, canvas->world->simulation.bodies.poses[body].center);
}

// The centre of a static body, such as the ground, is no place to draw a line to.
static bool has_center(const Canvas *canvas, uint32_t body)
{
    return body != NONE && canvas->world->simulation.bodies.nodes[body].type != BODY_STATIC;
}

static void draw_graph_edge(Canvas *canvas, const Constraint *constraint, Vec3 meeting)
{
    if (canvas->def->layers & CAIRN_DEBUG_GRAPH)
        canvas_line(canvas, has_center(canvas, constraint->a) ? center_of(canvas, constraint->a) : meeting,
                    center_of(canvas, constraint->b), cairn_debug_palette(constraint->color));
}

static void draw_contact(Canvas *canvas, const Constraint *constraint, const Manifold *manifold)
{
    const Vec3 center = center_of(canvas, constraint->b), middle = vec_add(center, manifold->arm_b);
    if (!canvas_shows(canvas, (Bounds){middle, middle}))
        return;
    draw_graph_edge(canvas, constraint, middle);
    if (!(canvas->def->layers & CAIRN_DEBUG_CONTACTS))
        return;
    const bool by_graph = canvas->def->coloring == CAIRN_DEBUG_BY_GRAPH;
    for (uint32_t i = 0; i < manifold_point_count(manifold); i++) {
        const Color by_load = manifold->forces[i] > 0 ? pressed_color : unloaded_color;
        canvas_point(canvas, vec_add(center, manifold_point(manifold, i)),
                     by_graph ? cairn_debug_palette(constraint->color) : by_load);
    }
    canvas_line(canvas, middle, vec_add_scaled(middle, manifold->normal, canvas->def->mark_size), normal_color);
}

void debug_draw_contacts(Canvas *canvas)
{
    const Simulation *simulation = &canvas->world->simulation;
    const Graph *graph = &canvas->world->simulation.graph;
    for (uint32_t id = 0; id < simulation->manifolds.count; id++) {
        const Constraint *constraint = contact_at(graph, id);
        if (constraint->b != NONE && !(constraint->state & (CONTACT_MUTED | CONTACT_BLANK)))
            draw_contact(canvas, constraint, &simulation->manifolds.items[id]);
    }
}

static void draw_own_line(void *canvas, Vec3 from, Vec3 to)
{
    if (canvas_shows(canvas, (Bounds){vec_min(from, to), vec_max(from, to)}))
        canvas_line(canvas, from, to, joint_color);
}

static void draw_joint(Canvas *canvas, JointView view, const Constraint *constraint)
{
    const Joint *joint = view.joint;
    const Bodies *bodies = &canvas->world->simulation.bodies;
    if (body_is_disabled(bodies, joint->bodies[0]) || body_is_disabled(bodies, joint->bodies[1]))
        return;
    Transform frames[2];
    for (int side = 0; side < 2; side++) {
        const JointFrame frame = joint_frame(bodies, joint, side);
        frames[side] = (Transform){canvas_place(canvas, frame.position), frame.rotation};
    }
    const Vec3 a = frames[0].position, b = frames[1].position;
    const bool shown = canvas_shows(canvas, (Bounds){vec_min(a, b), vec_max(a, b)});
    if (shown && constraint->b != NONE)
        draw_graph_edge(canvas, constraint, constraint->b == joint->bodies[1] ? a : b);
    if (!(canvas->def->layers & CAIRN_DEBUG_JOINTS))
        return;
    for (int side = 0; shown && side < 2; side++) {
        if (has_center(canvas, joint->bodies[side]))
            canvas_line(canvas, center_of(canvas, joint->bodies[side]), frames[side].position, arm_color);
        canvas_axes(canvas, frames[side], canvas->def->mark_size * (side ? 0.6f : 1));
        canvas_point(canvas, frames[side].position, anchor_color);
    }
    joint_type(joint)->draw(view, frames, &(Pen){draw_own_line, canvas, position_from_api(canvas->def->origin)});
}

void debug_draw_joints(Canvas *canvas)
{
    const Graph *graph = &canvas->world->simulation.graph;
    for (uint32_t joint = 0; joint < graph->joints.slots.count; joint++)
        if (joint_is_live(&graph->joints, joint))
            draw_joint(canvas, joint_view(&graph->joints, joint), joint_constraint(graph, joint));
}
