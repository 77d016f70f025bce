#include "tests/state/census.h"

#include <stdio.h>
#include <string.h>

#define MOST 1024
#define NEW_HANDLES 4

typedef struct Census {
    cairn_world *world;
    char *text;
    uint64_t digest; // of the line to come
} Census;

static void mix(Census *census, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        census->digest = (census->digest ^ ((const unsigned char *)data)[i]) * 0x100000001B3U + 1;
}

#define MIX(value) mix(census, &(value), sizeof(value))
// Members that follow each other without padding.
#define MIX_FROM(first, last)                                                                                          \
    mix(census, &(first), (size_t)((const char *)&(last) - (const char *)&(first)) + sizeof(last))

static void end_line(Census *census, const char *what, uint32_t count)
{
    const size_t used = strlen(census->text);
    snprintf(census->text + used, CENSUS_SIZE - used, "%s %u %08x%08x\n", what, count, (uint32_t)(census->digest >> 32),
             (uint32_t)census->digest);
    census->digest = 0;
}

static void count_world(Census *census)
{
    cairn_settings settings;
    cairn_stats stats;
    cairn_world_get_stats(census->world, &stats);
    cairn_world_get_hash(census->world, &census->digest);
    end_line(census, "steps", (uint32_t)stats.steps);
    cairn_world_get_settings(census->world, &settings);
    const double values[] = {settings.gravity.x,    settings.gravity.y,       settings.gravity.z,
                             settings.min_substeps, settings.max_substeps,    settings.substep_budget,
                             settings.accuracy,     settings.contact_slop,    settings.push_out_speed,
                             settings.bounce_speed, settings.hit_event_speed, settings.continuous,
                             settings.sleep,        settings.sleep_speed,     settings.sleep_time};
    MIX(values);
    end_line(census, "settings", sizeof values / sizeof *values);
    const uint32_t counts[] = {stats.awake_bodies, stats.awake_islands, stats.max_substeps, stats.saturated_islands};
    MIX(counts);
    end_line(census, "islands", stats.islands);
}

static void mix_body(Census *census, cairn_body body)
{
    cairn_body_info info;
    cairn_shape_info shape = {0};
    cairn_island island = {0};
    cairn_body_get_info(census->world, body, &info);
    cairn_shape_get_info(census->world, info.shape, &shape);
    cairn_body_get_island(census->world, body, &island);
    const double values[] = {info.type,     info.gravity_factor, info.linear_damping, info.angular_damping,
                             info.flags,    info.filter.group,   shape.kind,          island.bodies,
                             island.joints, island.substeps,     island.asleep};
    MIX(body);
    MIX(values);
    MIX(info.shape);
    MIX(info.user_data);
    MIX_FROM(info.mass.mass, info.mass.inertia_axes);
    MIX_FROM(info.material.friction, info.material.id);
    MIX_FROM(info.filter.category, info.filter.mask);
}

static void count_bodies(Census *census)
{
    static cairn_body bodies[MOST];
    static cairn_move moves[MOST];
    uint32_t count = 0;
    cairn_world_get_bodies(census->world, bodies, MOST, &count);
    for (uint32_t i = 0; i < count; i++)
        mix_body(census, bodies[i]);
    end_line(census, "bodies", count);
    cairn_world_get_moves(census->world, moves, MOST, &count);
    for (uint32_t i = 0; i < count; i++) {
        cairn_pose halfway;
        cairn_body_get_blended_pose(census->world, moves[i].body, 0.5f, &halfway);
        MIX_FROM(moves[i].position, moves[i].user_data);
        MIX_FROM(halfway.position, halfway.rotation);
    }
    end_line(census, "moves", count);
}

static void mix_limit(Census *census, const cairn_limit *limit)
{
    const float values[] = {limit->min, limit->max, limit->soft, limit->stiffness, limit->damping};
    MIX(values);
}

static void mix_joint(Census *census, cairn_joint joint)
{
    cairn_joint_def def = {0}; // stays so for a joint of another type
    cairn_joint_state state;
    cairn_joint_get_def(census->world, joint, &def);
    cairn_joint_get_state(census->world, joint, &state);
    for (int i = 0; i < 3; i++) {
        mix_limit(census, &def.linear[i]);
        mix_limit(census, &def.angular[i]);
        MIX_FROM(def.linear_motor[i].mode, def.linear_motor[i].max_force);
        MIX_FROM(def.angular_motor[i].mode, def.angular_motor[i].max_force);
    }
    mix_limit(census, &def.distance);
    mix_limit(census, &def.swing);
    // Adding zero drops the sign of a zero.
    const double values[] = {def.distance_axes,   def.swing_axes,       def.swing_ratio,      def.break_force,
                             def.break_torque,    def.collide,          state.force.x + 0.0,  state.force.y + 0.0,
                             state.force.z + 0.0, state.torque.x + 0.0, state.torque.y + 0.0, state.torque.z + 0.0};
    MIX(joint);
    MIX(values);
    MIX(def.user_data);
    MIX_FROM(def.body_a, def.frame_b);
}

static void count_joints(Census *census)
{
    static cairn_joint joints[MOST];
    uint32_t count = 0;
    cairn_world_get_joints(census->world, joints, MOST, &count);
    for (uint32_t i = 0; i < count; i++)
        mix_joint(census, joints[i]);
    end_line(census, "joints", count);
}

static void count_events(Census *census)
{
    cairn_events events;
    cairn_world_get_events(census->world, &events);
    for (uint32_t i = 0; i < events.event_count; i++)
        MIX_FROM(events.events[i].kind, events.events[i].user_data_b);
    end_line(census, "events", events.event_count);
    for (uint32_t i = 0; i < events.hit_count; i++)
        MIX_FROM(events.hits[i].a, events.hits[i].part_b);
    end_line(census, "hits", events.hit_count);
}

// In any order. Points and friction are worked out anew from what a solver keeps, and so are not exact.
static void count_contacts(Census *census)
{
    static cairn_contact contacts[MOST];
    uint32_t count = 0;
    uint64_t sum = 0;
    cairn_world_get_contacts(census->world, contacts, MOST, &count);
    for (uint32_t i = 0; i < count; i++) {
        MIX_FROM(contacts[i].a, contacts[i].point_count);
        MIX(contacts[i].separations);
        MIX(contacts[i].impulse);
        sum += census->digest;
        census->digest = 0;
    }
    census->digest = sum;
    end_line(census, "contacts", count);
}

static void count_next_handles(Census *census)
{
    cairn_body bodies[NEW_HANDLES] = {0};
    cairn_joint joints[NEW_HANDLES] = {0};
    cairn_shape shapes[NEW_HANDLES] = {0};
    const cairn_body_def body = cairn_body_defaults((cairn_shape){0, 0});
    for (int i = 0; i < NEW_HANDLES; i++) {
        cairn_shape_plane(census->world, &shapes[i]);
        cairn_body_create(census->world, &body, &bodies[i]);
        const cairn_joint_def joint = cairn_joint_defaults((cairn_body){0, 0}, bodies[i]);
        cairn_joint_create(census->world, &joint, &joints[i]);
    }
    MIX(bodies);
    MIX(joints);
    MIX(shapes);
    end_line(census, "next handles", NEW_HANDLES);
    cairn_bodies_destroy(census->world, bodies, NEW_HANDLES);
    for (int i = 0; i < NEW_HANDLES; i++)
        cairn_shape_destroy(census->world, shapes[i]);
}

void take_census(cairn_world *world, char text[CENSUS_SIZE])
{
    Census census = {world, text, 0};
    text[0] = 0;
    count_world(&census);
    count_bodies(&census);
    count_joints(&census);
    count_events(&census);
    count_contacts(&census);
    count_next_handles(&census);
}

double mean_height(const cairn_world *world)
{
    static cairn_body bodies[MOST];
    uint32_t count = 0;
    double sum = 0, dynamic = 0;
    cairn_world_get_bodies(world, bodies, MOST, &count);
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_info info;
        cairn_body_state state;
        cairn_body_get_info(world, bodies[i], &info);
        cairn_body_get_state(world, bodies[i], &state);
        dynamic += info.type == CAIRN_BODY_DYNAMIC;
        sum += info.type == CAIRN_BODY_DYNAMIC ? state.center_of_mass.y : 0;
    }
    return sum / dynamic;
}
