// The passes of a frame: shadows, opaque shapes, the sky, clear shapes, then lines and points.
#include "runtime/tools/viewer/render.h"
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/list.h"
#include "runtime/tools/viewer/meshes.h"
#include "runtime/tools/viewer/shaders.h"

#include <string.h>

#define SUN_YAW (-45.0f)  // degrees, as a camera's
#define SUN_PITCH 48.0f   // likewise
#define SHADOW_REACH 1.3f // camera distances around the target within which shadows fall
#define WALL_ALPHA 45
#define HIDDEN_OPACITY 0.35f

// Instances of one shape that agree in these bits are drawn with one call.
enum { SORT_STATIC = 1, SORT_CLEAR = 2, SORTS = 4 };

// The slots that the shaders name.
enum { SLOT_CORNER, SLOT_NORMAL, SLOT_EDGES, SLOT_POSITION, SLOT_SECOND, SLOT_COLOR, SLOTS };

typedef struct Target {
    GLuint framebuffer, buffers[2]; // colour and depth
    int width, height, samples;
} Target;

struct Renderer {
    GLuint programs[PROGRAMS];
    GLuint vertex_array, instance_buffer, uniform_buffer;
    GLuint shadow_framebuffer, shadow_map;
    GLint most_samples;
    Target scene, picture;
    Meshes meshes;

    cairn_debug_shape *sorted;
    uint32_t *keys, *run_ends; // by shape of the drawing; by key
    uint32_t sorted_capacity, key_capacity, run_capacity;
};

static void create_shadow_map(Renderer *renderer)
{
    glGenTextures(1, &renderer->shadow_map);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, renderer->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

Renderer *renderer_create(void)
{
    Renderer *renderer = resize_or_exit(NULL, 1, sizeof *renderer);
    *renderer = (Renderer){0};
    if (!shaders_compile(renderer->programs)) {
        free(renderer);
        return NULL;
    }
    glGetIntegerv(GL_MAX_SAMPLES, &renderer->most_samples);
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->instance_buffer);
    glGenBuffers(1, &renderer->uniform_buffer);
    create_shadow_map(renderer);
    return renderer;
}

// What is on the GPU goes with the window.
void renderer_destroy(Renderer *renderer)
{
    if (!renderer)
        return;
    meshes_clear(&renderer->meshes);
    free(renderer->sorted);
    free(renderer->keys);
    free(renderer->run_ends);
    free(renderer);
}

void renderer_forget_shapes(Renderer *renderer)
{
    meshes_clear(&renderer->meshes);
}

static bool bind_target(Target *target, int width, int height, int samples)
{
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
        glGenRenderbuffers(2, target->buffers);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    if (target->width == width && target->height == height && target->samples == samples)
        return true;
    target->width = width;
    target->height = height;
    target->samples = samples;
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, target->buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  target->buffers[i]);
    }
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           complain("OpenGL has no room for a picture of %d x %d pixels", width, height);
}

// How far the target is from a multiple of `period` along an axis.
static float phase_along(cairn_position target, cairn_vec3 axis, double period)
{
    return (float)remainder(target.x * axis.x + target.y * axis.y + target.z * axis.z, period);
}

// The shadow map moves by whole texels, so that shadows do not shimmer as the camera pans.
static void set_uniforms(const Renderer *renderer, const Shot *shot)
{
    const Camera *camera = shot->camera;
    const Basis eye = basis_looking_from(camera->yaw, camera->pitch), sun = basis_looking_from(SUN_YAW, SUN_PITCH);
    const float reach = SHADOW_REACH * camera->distance, texel = 2 * reach / SHADOW_SIZE;
    const float grid_cell = camera->distance < 3 ? 0.1f : camera->distance < 150 ? 1 : 10;
    const FrameUniforms uniforms = {
        .right = {eye.right.x, eye.right.y, eye.right.z},
        .up = {eye.up.x, eye.up.y, eye.up.z},
        .back = {eye.back.x, eye.back.y, eye.back.z},
        .aspect = shot->view.width / shot->view.height,
        .slope = CAMERA_SLOPE,
        .distance = camera->distance,
        .sun_right = {sun.right.x, sun.right.y, sun.right.z},
        .sun_up = {sun.up.x, sun.up.y, sun.up.z},
        .sun = {sun.back.x, sun.back.y, sun.back.z},
        .shadow_reach = reach,
        .shadow_texel = texel,
        .shadow_center = {-phase_along(camera->target, sun.right, texel), -phase_along(camera->target, sun.up, texel)},
        .grid_cell = grid_cell,
        .grid_offset = {(float)remainder(camera->target.x, 10.0 * grid_cell),
                        (float)remainder(camera->target.z, 10.0 * grid_cell)},
        .view_size = {shot->view.width, shot->view.height},
        .mark_scale = shot->mark_scale,
    };
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
}

static uint32_t sort_of(Renderer *renderer, const Shot *shot, const cairn_debug_shape *shape)
{
    const Mesh *mesh = meshes_get(&renderer->meshes, shot->world, shape->shape);
    cairn_body_info info = {0};
    cairn_body_get_info(shot->world, shape->body, &info);
    const bool is_static = info.type == CAIRN_BODY_STATIC && !is_piece(shot->world, shape->body);
    const bool is_clear = shape->color.a < 255 || (is_static && mesh->is_wall && shot->look.clear_walls);
    return (is_static ? SORT_STATIC : 0) | (is_clear ? SORT_CLEAR : 0);
}

static void upload_instances(const Renderer *renderer, const void *items, size_t bytes)
{
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, items, GL_STREAM_DRAW);
}

// A counting sort, by shape index times SORTS plus the sort.
static void sort_shapes(Renderer *renderer, const Shot *shot)
{
    const cairn_debug_shape *shapes = shot->drawing->shapes;
    const uint32_t count = shot->drawing->shape_count;
    MAKE_ROOM(renderer->keys, renderer->key_capacity, count);
    MAKE_ROOM(renderer->sorted, renderer->sorted_capacity, count);
    for (uint32_t i = 0; i < count; i++)
        renderer->keys[i] = shapes[i].shape.index * SORTS + sort_of(renderer, shot, &shapes[i]);

    const uint32_t runs = renderer->meshes.count * SORTS;
    uint32_t *next = MAKE_ROOM(renderer->run_ends, renderer->run_capacity, runs + 1);
    memset(next, 0, (runs + 1) * sizeof *next);
    for (uint32_t i = 0; i < count; i++)
        next[renderer->keys[i] + 1]++;
    for (uint32_t key = 1; key < runs; key++)
        next[key] += next[key - 1];
    for (uint32_t i = 0; i < count; i++) {
        cairn_debug_shape *place = &renderer->sorted[next[renderer->keys[i]]++];
        *place = shapes[i];
        if (renderer->keys[i] & SORT_CLEAR && place->color.a == 255)
            place->color.a = WALL_ALPHA;
    }
    upload_instances(renderer, renderer->sorted, count * sizeof *shapes);
}

static void feed(GLuint slot, GLint size, size_t stride, size_t offset)
{
    const bool is_color = slot == SLOT_COLOR;
    glEnableVertexAttribArray(slot);
    glVertexAttribDivisor(slot, slot >= SLOT_POSITION);
    const void *start = (void *)offset; // NOLINT(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(slot, size, is_color ? GL_UNSIGNED_BYTE : GL_FLOAT, is_color, (GLsizei)stride, start);
}

static GLuint use(const Renderer *renderer, Program program)
{
    for (GLuint slot = 0; slot < SLOTS; slot++)
        glDisableVertexAttribArray(slot);
    glUseProgram(renderer->programs[program]);
    return renderer->programs[program];
}

static void draw_run(const Renderer *renderer, const Mesh *mesh, uint32_t first, uint32_t count)
{
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    feed(SLOT_CORNER, 3, sizeof(Vertex), offsetof(Vertex, position));
    feed(SLOT_NORMAL, 3, sizeof(Vertex), offsetof(Vertex, normal));
    feed(SLOT_EDGES, 3, sizeof(Vertex), offsetof(Vertex, edges));
    const size_t stride = sizeof(cairn_debug_shape);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    feed(SLOT_POSITION, 3, stride, first * stride + offsetof(cairn_debug_shape, position));
    feed(SLOT_SECOND, 4, stride, first * stride + offsetof(cairn_debug_shape, rotation));
    feed(SLOT_COLOR, 4, stride, first * stride + offsetof(cairn_debug_shape, color));
    if (mesh->is_closed)
        glEnable(GL_CULL_FACE);
    glDrawArraysInstanced(GL_TRIANGLES, 0, mesh->vertex_count, (GLsizei)count);
    glDisable(GL_CULL_FACE);
}

static void draw_shapes(const Renderer *renderer, Program which, uint32_t sort)
{
    const GLuint program = use(renderer, which);
    const GLint is_round = glGetUniformLocation(program, "is_round");
    const GLint is_ground = glGetUniformLocation(program, "is_ground");
    glUniform1i(glGetUniformLocation(program, "is_static"), sort & SORT_STATIC);
    for (uint32_t shape = 0; shape < renderer->meshes.count; shape++) {
        const uint32_t key = shape * SORTS + sort, first = key ? renderer->run_ends[key - 1] : 0;
        if (first == renderer->run_ends[key])
            continue;
        glUniform1i(is_round, renderer->meshes.items[shape].is_round);
        glUniform1i(is_ground, renderer->meshes.items[shape].is_ground);
        draw_run(renderer, &renderer->meshes.items[shape], first, renderer->run_ends[key] - first);
    }
}

static void cast_shadows(const Renderer *renderer, bool wanted)
{
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (!wanted)
        return;
    glEnable(GL_DEPTH_CLAMP); // What is nearer to the sun than the map reaches still casts a shadow.
    draw_shapes(renderer, PROGRAM_SHADOW, 0);
    draw_shapes(renderer, PROGRAM_SHADOW, SORT_STATIC);
    glDisable(GL_DEPTH_CLAMP);
}

// Once where they are in sight, and once, faintly, where they are not.
static void draw_quads(GLuint program, uint32_t count, bool hidden_too)
{
    for (int hidden = hidden_too; hidden >= 0 && count; hidden--) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        glUniform1f(glGetUniformLocation(program, "opacity"), hidden ? HIDDEN_OPACITY : 1);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    }
}

static void draw_marks(const Renderer *renderer, const cairn_debug_drawing *drawing, bool hidden_too)
{
    const GLuint lines = use(renderer, PROGRAM_LINE);
    upload_instances(renderer, drawing->lines, drawing->line_count * sizeof(cairn_debug_line));
    feed(SLOT_POSITION, 3, sizeof(cairn_debug_line), offsetof(cairn_debug_line, from));
    feed(SLOT_SECOND, 3, sizeof(cairn_debug_line), offsetof(cairn_debug_line, to));
    feed(SLOT_COLOR, 4, sizeof(cairn_debug_line), offsetof(cairn_debug_line, color));
    draw_quads(lines, drawing->line_count, hidden_too);

    const GLuint points = use(renderer, PROGRAM_POINT);
    upload_instances(renderer, drawing->points, drawing->point_count * sizeof(cairn_debug_point));
    feed(SLOT_POSITION, 3, sizeof(cairn_debug_point), offsetof(cairn_debug_point, position));
    feed(SLOT_COLOR, 4, sizeof(cairn_debug_point), offsetof(cairn_debug_point, color));
    draw_quads(points, drawing->point_count, hidden_too);
}

static void draw_scene(const Renderer *renderer, const Shot *shot)
{
    glClear(GL_DEPTH_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    draw_shapes(renderer, PROGRAM_SOLID, 0);
    draw_shapes(renderer, PROGRAM_SOLID, SORT_STATIC);
    use(renderer, PROGRAM_SKY);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_shapes(renderer, PROGRAM_SOLID, SORT_CLEAR);
    draw_shapes(renderer, PROGRAM_SOLID, SORT_CLEAR | SORT_STATIC);
    draw_marks(renderer, shot->drawing, shot->look.hidden_marks);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static void copy_to(const Target *source, GLuint framebuffer, int x, int y)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, source->width, source->height, x, y, x + source->width, y + source->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

bool renderer_draw(Renderer *renderer, const Shot *shot)
{
    glBindVertexArray(renderer->vertex_array);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    set_uniforms(renderer, shot);
    sort_shapes(renderer, shot);
    cast_shadows(renderer, shot->look.shadows);

    const int samples = !shot->look.antialiasing ? 0 : renderer->most_samples < 4 ? renderer->most_samples : 4;
    if (!bind_target(&renderer->scene, (int)shot->view.width, (int)shot->view.height, samples))
        return false;
    draw_scene(renderer, shot);

    if (!bind_target(&renderer->picture, shot->width, shot->height, 0))
        return false;
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    copy_to(&renderer->scene, renderer->picture.framebuffer, (int)shot->view.x,
            shot->height - (int)shot->view.y - renderer->scene.height);
    return true;
}

void renderer_present(const Renderer *renderer)
{
    copy_to(&renderer->picture, 0, 0, 0);
}
