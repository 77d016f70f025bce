#include "physics/structures/punch.h"

#include "physics/constraints/contact/response.h"
#include "physics/shapes/shape_type.h"
#include "physics/structures/path.h"
#include "physics/structures/spread.h"

// A ray that goes from chunk to chunk.
typedef struct Bore {
    const Bearer *bearer;
    Ray ray;
    float gap;   // m that it bridges
    float depth; // m at which it has left the last chunk so far
} Bore;

static float entry_into(const Part *part, Vec3 origin, Vec3 direction)
{
    const Ray ray = {quat_unrotate(part->pose.rotation, vec_sub(origin, part->pose.position)),
                     quat_unrotate(part->pose.rotation, direction)};
    Vec3 normal;
    return shape_type(part->geometry)->ray_entry(part->geometry, &ray, &normal);
}

static bool bore_chunk(void *context, const Part *part, uint32_t chunk)
{
    Bore *bore = context;
    const Ray ray = bore->ray;
    if (bore->bearer->fabric.chunks[chunk].body != bore->bearer->body ||
        entry_into(part, ray.origin, ray.direction) > bore->depth + bore->gap)
        return true;
    const float beyond = vec_dot(vec_sub(bounds_center(part->bounds), ray.origin), ray.direction) +
                         2 * vec_length(bounds_half(part->bounds));
    const float back = entry_into(part, vec_add_scaled(ray.origin, ray.direction, beyond), vec_negate(ray.direction));
    bore->depth = max_float(bore->depth, beyond - back);
    return true;
}

// m along the direction from the point that was struck to the far side of the piece; 0 if that is not within reach.
static float depth_behind(const Bearer *bearer, Vec3 point, Vec3 direction, float speed)
{
    const Fabric *fabric = &bearer->fabric;
    const uint32_t first =
        nearest_chunk(fabric, bearer->piece, bearer->simulation->bodies.poses[bearer->body].geometry, point);
    const Geometry *geometry = fabric->parts[first].geometry;
    const float reach = max_float(speed * PUNCH_TIME, 2 * geometry->outer_radius);
    Bore bore = {bearer, {fabric->chunks[first].center, direction}, geometry->inner_radius, 0};
    for (float before = -1; bore.depth > before && bore.depth <= reach;) {
        before = bore.depth;
        const Bounds box = bounds_around(vec_add_scaled(bore.ray.origin, direction, before), vec_splat(bore.gap));
        parts_visit(as_compound(fabric->structure->geometry), box, bore_chunk, &bore);
    }
    return bore.depth <= reach ? max_float(vec_dot(vec_sub(bore.ray.origin, point), direction), 0) + bore.depth : 0;
}

// Where the body meets a chunk, and the kg that it has to move there: a chunk that it only clips swings aside.
typedef struct Meeting {
    Vec3 point;
    float mass;
} Meeting;

static Meeting meeting_with(const Path *path, uint32_t place, Vec3 direction)
{
    const Fabric *fabric = &path->bearer->fabric;
    const uint32_t chunk = path->chunks[place];
    const Part *part = &fabric->parts[chunk];
    PairTest test = {.a = path->sweep.start, .b = chunk_collider(path->bearer, chunk)};
    test.a.pose.position = vec_add_scaled(test.a.pose.position, path->sweep.move, path->times[place]);
    Patch patches[MAX_PATCHES];
    const uint32_t count = collide(&test, patches) ? patches->count : 0;
    Vec3 arm = vec_splat(0);
    for (uint32_t i = 0; i < count; i++)
        arm = vec_add_scaled(arm, vec_sub(patches->points[i], fabric->chunks[chunk].center), 1 / (float)count);
    const MassData mass = chunk_mass(fabric, chunk);
    const Vec3 lever = quat_unrotate(quat_mul(part->pose.rotation, mass.axes), vec_cross(arm, direction));
    float inverse = inverse_or_zero(mass.mass);
    for (int i = 0; i < 3; i++)
        inverse += square(vec_at(lever, i)) * inverse_or_zero(vec_at(mass.inertia, i));
    return (Meeting){vec_add(fabric->chunks[chunk].center, arm),
                     path_has_freed(path, chunk) ? inverse_or_zero(inverse) : 0};
}

// An inelastic collision with all the chunks at once. Returns the N s that they take.
static float drive_out(const Path *path, Vec3 way, const Drive *drive)
{
    const Vec3 direction = drive->direction;
    Meeting meetings[LONGEST_PATH];
    float plug = 0;
    for (uint32_t i = 0; i < path->count; i++) {
        meetings[i] = meeting_with(path, i, direction);
        plug += meetings[i].mass;
    }
    const float speed = drive->momentum * inverse_or_zero(drive->mass + plug);
    for (uint32_t i = 0; i < path->count; i++) {
        path_eject(path, path->chunks[i], way);
        if (meetings[i].mass > 0)
            path_send_off(path, path->chunks[i], vec_scale(direction, speed * meetings[i].mass), meetings[i].point);
    }
    return plug * speed;
}

// `velocity` is the striker's against the piece, in world axes. Where the chunks hold, it strikes them in the next
// step.
static void follow_path(Path *path, Vec3 velocity, Vec3 way)
{
    const Bodies *bodies = &path->simulation->bodies;
    const uint32_t piece = path->bearer->body;
    const Position center = bodies->poses[path->body].center;
    const Vec3 heading = vec_normalize_or(velocity, vec_splat(0)),
               arm = position_sub(center, bodies->poses[piece].center);
    const float mass =
        inverse_or_zero(bodies->dynamics[path->body].inverse_mass + inverse_mass_at(bodies, piece, arm, heading));
    const float momentum = mass * vec_length(velocity);
    Drive drive = {vec_normalize_or(way, vec_splat(0)), mass, momentum};
    const bool is_clear = path_break_loose(path, &drive);
    if (is_clear)
        path_trim_plug(path, &drive);
    const float toll = momentum - drive.momentum, shared = is_clear ? drive_out(path, way, &drive) : 0;
    push_body(path->simulation, path->body, vec_scale(heading, -toll - shared), center);
    push_body(path->simulation, piece, vec_scale(heading, toll), center);
}

uint64_t punch_through(Simulation *simulation, const Bearer *bearer, Arena arena, Striker striker)
{
    const Bodies *bodies = &simulation->bodies;
    const Vec3 arm = position_sub(bodies->poses[striker.body].center, bodies->poses[bearer->body].center);
    const Vec3 velocity = velocity_against(bodies, &(Pair){.a = striker.body, .b = bearer->body}, arm);
    const Vec3 direction = vec_normalize_or(quat_unrotate(bearer->placing.rotation, velocity), vec_splat(0));
    if (vec_is_zero(direction) || !bodies->poses[striker.body].geometry)
        return 0;
    const float speed = vec_length(velocity);
    const float depth = depth_behind(bearer, point_in_placing(bearer->placing, striker.point), direction, speed);
    if (depth == 0)
        return 0;
    Path path = {simulation, bearer, arena, striker.body, .sweep = sweep_on_piece(bearer, striker.body, 1)};
    path.sweep.move = vec_scale(direction, depth + min_float(bodies->motions[striker.body].radius, speed * PUNCH_LEAD));
    path_trace(&path);
    if (path.count && !path.overflows)
        follow_path(&path, velocity, vec_scale(direction, depth));
    return path.work;
}
