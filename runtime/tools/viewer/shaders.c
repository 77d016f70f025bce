// The look: a sun with one shadow map, light from sky and ground, haze, dark creases, and a grid on level ground.
#include "runtime/tools/viewer/shaders.h"
#include "runtime/tools/cli/complain.h"

static const char common[] =
    "#version 330 core\n"
    "layout(std140) uniform Frame {\n"
    "    vec3 right; float aspect; vec3 up; float slope; vec3 back; float eye_distance;\n"
    "    vec3 sun_right; float shadow_reach; vec3 sun_up; float shadow_texel; vec3 sun; float grid_cell;\n"
    "    vec2 grid_offset, view_size, shadow_center; float mark_scale;\n"
    "};\n"
    "const vec3 haze = vec3(0.80, 0.83, 0.87);\n"
    "vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }\n"
    // The far plane is at infinity.
    "vec4 project(vec3 p) {\n"
    "    float depth = eye_distance - dot(p, back);\n"
    "    return vec4(dot(p, right) / (slope * aspect), dot(p, up) / slope, depth - 0.04 * eye_distance, depth);\n"
    "}\n"
    // A mark that lies on a surface is drawn a little nearer, so that the surface does not hide it.
    "vec4 project_mark(vec3 p) { return project(mix(p, back * eye_distance, 0.003)); }\n"
    "vec3 from_sun(vec3 p) {\n"
    "    return vec3(vec2(dot(p, sun_right), dot(p, sun_up)) - shadow_center, -0.25 * dot(p, sun)) / shadow_reach;\n"
    "}\n";

static const char sky_vertex[] = "out vec3 ray;\n"
                                 "void main() {\n"
                                 "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;\n"
                                 "    ray = (corner.x * aspect * right + corner.y * up) * slope - back;\n"
                                 "    gl_Position = vec4(corner, 1.0, 1.0);\n"
                                 "}\n";

static const char sky_fragment[] =
    "in vec3 ray; out vec4 pixel;\n"
    "void main() { pixel = vec4(mix(haze, vec3(0.52, 0.64, 0.82), smoothstep(0.0, 0.5, normalize(ray).y)), 1.0); }\n";

#define INSTANCED_MESH                                                                                                 \
    "layout(location = 0) in vec3 corner; layout(location = 1) in vec3 corner_normal;\n"                               \
    "layout(location = 2) in vec3 corner_edges; layout(location = 3) in vec3 position;\n"                              \
    "layout(location = 4) in vec4 rotation; layout(location = 5) in vec4 color;\n"

static const char shadow_vertex[] =
    INSTANCED_MESH "void main() { gl_Position = vec4(from_sun(position + turn(rotation, corner)), 1.0); }\n";

static const char shadow_fragment[] = "void main() {}\n";

static const char solid_vertex[] = INSTANCED_MESH "out vec3 place, local, normal, edges; flat out vec4 paint;\n"
                                                  "void main() {\n"
                                                  "    place = position + turn(rotation, corner);\n"
                                                  "    local = corner;\n"
                                                  "    normal = turn(rotation, corner_normal);\n"
                                                  "    edges = corner_edges;\n"
                                                  "    paint = vec4(color.rgb * color.rgb, color.a);\n"
                                                  "    gl_Position = project(place);\n"
                                                  "}\n";

static const char solid_fragment[] =
    "uniform sampler2DShadow shadows; uniform bool is_round, is_static, is_ground;\n"
    "in vec3 place, local, normal, edges; flat in vec4 paint; out vec4 pixel;\n"
    "float sunlight(vec3 n) {\n"
    "    vec3 at = from_sun(place + n * 2.5 * shadow_texel);\n"
    "    float outside = smoothstep(0.9, 1.0, max(max(abs(at.x), abs(at.y)), at.z));\n"
    "    float reach = 0.35 * shadow_texel / shadow_reach, lit = 0.0;\n"
    "    for (int i = 0; i < 4; i++)\n"
    "        lit += texture(shadows, 0.5 * at + 0.5 + reach * vec3(2 * (i & 1) - 1, (i & 2) - 1, 0));\n"
    "    return mix(0.25 * lit, 1.0, outside) * max(dot(n, sun), 0.0);\n"
    "}\n"
    // Lines fade out where they would be too close together to tell apart.
    "float grid(vec2 at) {\n"
    "    vec2 width = fwidth(at) + 1e-6;\n"
    "    vec2 line = (1.0 - min(abs(fract(at + 0.5) - 0.5) / width, 1.0)) * (1.0 - smoothstep(0.05, 0.3, width));\n"
    "    return max(line.x, line.y);\n"
    "}\n"
    "float crease() {\n"
    "    vec3 width = fwidth(edges) + 1e-6;\n"
    "    vec3 line = (1.0 - smoothstep(0.3, 1.3, edges / width)) * (1.0 - smoothstep(0.1, 0.5, width));\n"
    "    return max(line.x, max(line.y, line.z));\n"
    "}\n"
    "void main() {\n"
    "    vec3 n = normalize(gl_FrontFacing ? normal : -normal), to_eye = back * eye_distance - place;\n"
    "    vec3 albedo = paint.rgb * (1.0 - 0.5 * crease());\n"
    "    if (is_round && local.x * local.z > 0.0) albedo *= 0.68;\n"
    "    if (is_static && !is_ground) albedo *= vec3(0.58, 0.66, 0.80);\n"
    "    if (is_static) {\n"
    "        vec2 at = (place.xz + grid_offset) / grid_cell;\n"
    "        albedo *= 1.0 - smoothstep(0.6, 0.8, n.y) * max(0.13 * grid(at), 0.24 * grid(0.1 * at));\n"
    "    }\n"
    "    float direct = sunlight(n);\n"
    "    float gloss = is_static ? 0.0 : pow(max(dot(n, normalize(normalize(to_eye) + sun)), 0.0), 40.0);\n"
    "    vec3 ambient = mix(vec3(0.25, 0.23, 0.22), vec3(0.42, 0.47, 0.56), 0.5 + 0.5 * n.y);\n"
    "    vec3 light = albedo * (ambient + vec3(0.98, 0.90, 0.76) * direct) + 0.2 * gloss * direct;\n"
    "    float far = max(length(to_eye) / max(eye_distance, 20.0 * grid_cell) - 1.0, 0.0);\n"
    "    pixel = vec4(mix(haze, sqrt(light), exp(-0.06 * far * far)), paint.a);\n"
    "}\n";

// Core OpenGL has no wide lines, so each is a quad. The part behind the near plane is cut off first.
static const char line_vertex[] =
    "layout(location = 3) in vec3 from; layout(location = 4) in vec3 to; layout(location = 5) in vec4 color;\n"
    "flat out vec4 paint;\n"
    "void main() {\n"
    "    vec4 a = project_mark(from), b = project_mark(to);\n"
    "    float inside_a = a.z + a.w, inside_b = b.z + b.w;\n"
    "    vec4 cut = mix(a, b, inside_a / (inside_a - inside_b));\n"
    "    if (inside_a < 0.0 && inside_b > 0.0) a = cut;\n"
    "    if (inside_b < 0.0 && inside_a > 0.0) b = cut;\n"
    "    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * view_size + 1e-6);\n"
    "    gl_Position = gl_VertexID < 2 ? a : b;\n"
    "    float side = (gl_VertexID & 1) == 0 ? 1.6 : -1.6;\n"
    "    gl_Position.xy += vec2(-along.y, along.x) * side * mark_scale / view_size * gl_Position.w;\n"
    "    paint = color;\n"
    "}\n";

static const char line_fragment[] = "uniform float opacity; flat in vec4 paint; out vec4 pixel;\n"
                                    "void main() { pixel = vec4(paint.rgb, opacity); }\n";

static const char point_vertex[] = "layout(location = 3) in vec3 position; layout(location = 5) in vec4 color;\n"
                                   "flat out vec4 paint; out vec2 corner;\n"
                                   "void main() {\n"
                                   "    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;\n"
                                   "    gl_Position = project_mark(position);\n"
                                   "    gl_Position.xy += corner * 7.0 * mark_scale / view_size * gl_Position.w;\n"
                                   "    paint = color;\n"
                                   "}\n";

static const char point_fragment[] =
    "uniform float opacity; flat in vec4 paint; in vec2 corner; out vec4 pixel;\n"
    "void main() {\n"
    "    float r = length(corner);\n"
    "    pixel = vec4(paint.rgb * (1.0 - 0.6 * smoothstep(0.5, 0.8, r)), opacity * (1.0 - smoothstep(0.8, 1.0, r)));\n"
    "}\n";

static const char *const sources[PROGRAMS][2] = {[PROGRAM_SKY] = {sky_vertex, sky_fragment},
                                                 [PROGRAM_SHADOW] = {shadow_vertex, shadow_fragment},
                                                 [PROGRAM_SOLID] = {solid_vertex, solid_fragment},
                                                 [PROGRAM_LINE] = {line_vertex, line_fragment},
                                                 [PROGRAM_POINT] = {point_vertex, point_fragment}};

static bool attach(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *const[]){common, source}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || complain("OpenGL cannot compile a shader: %s", log);
}

static bool link_program(GLuint program)
{
    glLinkProgram(program);
    GLint linked = 0;
    char log[1024] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || complain("OpenGL cannot link a shader: %s", log);
}

bool shaders_compile(GLuint programs[PROGRAMS])
{
    for (int i = 0; i < PROGRAMS; i++) {
        programs[i] = glCreateProgram();
        if (!attach(programs[i], GL_VERTEX_SHADER, sources[i][0]) ||
            !attach(programs[i], GL_FRAGMENT_SHADER, sources[i][1]) || !link_program(programs[i]))
            return false;
    }
    return true;
}
