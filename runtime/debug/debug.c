// Debug drawing: the public call, and the layers that belong to a body.
#include "runtime/debug/debug.h"
#include "physics/bodies/fat_box.h"
#include "physics/shapes/compound.h"
#include "runtime/api/checks.h"
#include "runtime/edits/parts.h"

#define ALL_LAYERS (2 * CAIRN_DEBUG_BONDS - 1)
#define SENSOR_ALPHA 80
#define LARGEST_BOX 4e6f // m across; only a plane's is larger

static const Color bounds_color = {150, 70, 200, 255}, velocity_color = {0, 150, 215, 255};
static const Color center_color = {255, 255, 255, 255};

cairn_debug_def cairn_debug_defaults(void)
{
    return (cairn_debug_def){.layers = CAIRN_DEBUG_SHAPES, .mark_size = 0.25f, .velocity_time = 0.1f};
}

// How one body is drawn.
typedef struct Sitter {
    Canvas *canvas;
    uint32_t body;
    Transform pose;
    Color color;
    bool sensor;
} Sitter;

static void draw_piece(const Sitter *sitter, const Geometry *geometry, uint32_t part, uint32_t shape, Transform pose,
                       bool sensor)
{
    Canvas *canvas = sitter->canvas;
    const cairn_world *world = canvas->world;
    Color color = debug_part_color(canvas, sitter->body, part, sitter->color);
    color.a = sensor ? SENSOR_ALPHA : color.a;
    if (canvas->def->layers & CAIRN_DEBUG_OUTLINES)
        debug_draw_outline(canvas, geometry, pose, color);
    if (!(canvas->def->layers & CAIRN_DEBUG_SHAPES))
        return;
    if (canvas->shapes < canvas->drawing->shape_capacity)
        canvas->drawing->shapes[canvas->shapes] =
            (cairn_debug_shape){vec_to_api(pose.position), quat_to_api(pose.rotation), color,
                                shape_handle(world, shape), body_handle(world, sitter->body)};
    canvas->shapes++;
}

static bool draw_part(void *context, const Part *part, uint32_t id)
{
    const Sitter *sitter = context;
    if (canvas_shows(sitter->canvas, bounds_transform(part->bounds, sitter->pose)))
        draw_piece(sitter, part->geometry, id, body_part_shape(sitter->canvas->world, sitter->body, id),
                   transform_mul(sitter->pose, part->pose), sitter->sensor || part->sensor);
    return true;
}

static void draw_pieces(Canvas *canvas, uint32_t body)
{
    const Bodies *bodies = &canvas->world->simulation.bodies;
    const BodyPose *state = &bodies->poses[body];
    Sitter sitter = {canvas,
                     body,
                     {canvas_place(canvas, body_origin(state)), state->rotation},
                     debug_body_color(canvas, body),
                     body_flags(bodies, body) & BODY_SENSOR};
    if (geometry_has_parts(state->geometry))
        parts_visit_all(as_compound(state->geometry), draw_part, &sitter);
    else
        draw_piece(&sitter, state->geometry, NONE, bodies->infos[body].shape, sitter.pose, sitter.sensor);
}

static Vec3 box_corner(Bounds box, unsigned corner)
{
    return (Vec3){corner & 1 ? box.upper.x : box.lower.x, corner & 2 ? box.upper.y : box.lower.y,
                  corner & 4 ? box.upper.z : box.lower.z};
}

static void draw_fat_box(Canvas *canvas, Bounds box)
{
    const Vec3 size = vec_sub(box.upper, box.lower);
    if (max_float(size.x, max_float(size.y, size.z)) > LARGEST_BOX)
        return;
    box.lower = canvas_place(canvas, position_add((Position){0}, box.lower));
    box.upper = canvas_place(canvas, position_add((Position){0}, box.upper));
    for (unsigned corner = 0; corner < 8; corner++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                canvas_line(canvas, box_corner(box, corner), box_corner(box, corner | axis), bounds_color);
}

static bool body_is_in_range(const Canvas *canvas, uint32_t body, Vec3 center)
{
    const Bodies *bodies = &canvas->world->simulation.bodies;
    if (canvas->def->range == 0)
        return true;
    const Bounds local = bodies->poses[body].geometry ? body_local_bounds(bodies, body) : (Bounds){0};
    return canvas_shows(canvas, (Bounds){vec_add(center, local.lower), vec_add(center, local.upper)});
}

static void draw_body(Canvas *canvas, uint32_t body)
{
    const Bodies *bodies = &canvas->world->simulation.bodies;
    const BodyPose *pose = &bodies->poses[body];
    const Vec3 center = canvas_place(canvas, pose->center), velocity = bodies->motions[body].velocity;
    const uint32_t layers = canvas->def->layers;
    if (!body_is_in_range(canvas, body, center))
        return;
    if (pose->geometry && layers & (CAIRN_DEBUG_SHAPES | CAIRN_DEBUG_OUTLINES))
        draw_pieces(canvas, body);
    if (pose->geometry && layers & CAIRN_DEBUG_BOUNDS)
        draw_fat_box(canvas, body_fat_box(&bodies->boxes[body]));
    if (layers & CAIRN_DEBUG_BONDS)
        debug_draw_bonds(canvas, body);
    if (layers & CAIRN_DEBUG_VELOCITIES && !vec_is_zero(velocity))
        canvas_line(canvas, center, vec_add_scaled(center, velocity, canvas->def->velocity_time), velocity_color);
    if (layers & CAIRN_DEBUG_CENTERS && bodies->nodes[body].type != BODY_STATIC) {
        canvas_axes(canvas, (Transform){center, pose->rotation}, canvas->def->mark_size);
        canvas_point(canvas, center, center_color);
    }
}

static cairn_status check_def(const Call *call, const cairn_debug_def *def)
{
    TRY(check_pointer(call, "def", def));
    if (def->layers & ~(uint32_t)ALL_LAYERS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "layers has a bit that is no CAIRN_DEBUG layer");
    if ((unsigned)def->coloring > CAIRN_DEBUG_BY_STRESS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "coloring is no cairn_debug_coloring");
    TRY(check_position(call, "origin", def->origin));
    TRY(check_number(call, "range", def->range, 0, 1e9f));
    TRY(check_number(call, "mark_size", def->mark_size, 0, 1e6f));
    return check_number(call, "velocity_time", def->velocity_time, 0, 1e6f);
}

static cairn_status check_drawing(const Call *call, const cairn_debug_drawing *drawing)
{
    TRY(check_pointer(call, "drawing", drawing));
    if (drawing->shape_capacity)
        TRY(check_pointer(call, "shapes", drawing->shapes));
    if (drawing->line_capacity)
        TRY(check_pointer(call, "lines", drawing->lines));
    return drawing->point_capacity ? check_pointer(call, "points", drawing->points) : CAIRN_OK;
}

static cairn_status report_counts(const Call *call, const Canvas *canvas, cairn_debug_drawing *drawing)
{
    if ((canvas->shapes | canvas->lines | canvas->points) > UINT32_MAX)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there are too many primitives to count; set a range");
    drawing->shape_count = (uint32_t)canvas->shapes;
    drawing->line_count = (uint32_t)canvas->lines;
    drawing->point_count = (uint32_t)canvas->points;
    if (drawing->shape_count <= drawing->shape_capacity && drawing->line_count <= drawing->line_capacity &&
        drawing->point_count <= drawing->point_capacity)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_TOO_SMALL,
                     "there are %u shapes, %u lines and %u points, and room for %u, %u and %u", drawing->shape_count,
                     drawing->line_count, drawing->point_count, drawing->shape_capacity, drawing->line_capacity,
                     drawing->point_capacity);
}

cairn_status cairn_world_debug_draw(const cairn_world *world, const cairn_debug_def *def, cairn_debug_drawing *drawing)
{
    BEGIN_CALL(world);
    TRY(check_def(&call, def));
    TRY(check_drawing(&call, drawing));
    Canvas canvas = {.world = world, .def = def, .drawing = drawing};
    const Bodies *bodies = &world->simulation.bodies;
    for (uint32_t body = bodies_next(bodies, NONE); body != NONE; body = bodies_next(bodies, body))
        if (body_is_live(bodies, body) && !(body_flags(bodies, body) & BODY_DISABLED))
            draw_body(&canvas, body);
    if (def->coloring == CAIRN_DEBUG_BY_WORKER)
        debug_color_by_worker(&canvas);
    if (def->layers & (CAIRN_DEBUG_CONTACTS | CAIRN_DEBUG_GRAPH))
        debug_draw_contacts(&canvas);
    if (def->layers & (CAIRN_DEBUG_JOINTS | CAIRN_DEBUG_GRAPH))
        debug_draw_joints(&canvas);
    return report_counts(&call, &canvas, drawing);
}
