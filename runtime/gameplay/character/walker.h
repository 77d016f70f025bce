// A character during one move. The move works in the walker's own frame, whose origin is where the capsule's centre
// began and whose Y is up, and it only reads the world. Every gap is measured from the skin.
#pragma once

#include "physics/collision/collide.h"
#include "runtime/gameplay/character/distance.h"
#include "runtime/gameplay/rigid.h"

#include <cairn/character.h>

#define UP ((Vec3){0, 1, 0})
#define UPRIGHT 0.01f    // a surface whose normal has less than this of up or down is a plain wall
#define MAX_STRIDES 4096 // in each part of a move, which bounds its cost at any speed

#define MAX_NEARBY_BODIES 32
#define MAX_NEARBY_FACES 128
#define MAX_OVERLAPS 8
#define KNOWN_WALLS 4

// The place where one convex piece or triangle is nearest to the capsule.
typedef struct Touch {
    Vec3 normal; // unit, out of the piece
    float gap;   // m; negative for overlap
    Vec3 point;  // on the piece
    uint32_t body;
    Feature feature;
} Touch;

#define NO_TOUCH ((Touch){.gap = HUGE_FLOAT, .body = NONE})

// What a body is to a character, in the order in which it gives way to them.
typedef enum Role { ROLE_STATIC = 1, ROLE_KINEMATIC = 2, ROLE_DYNAMIC = 4, ROLE_CHARACTER = 8, ROLE_ANY = 15 } Role;

typedef struct NearbyBody {
    uint32_t index;
    Role role;
    bool edited; // its touches go through the contact editor
    Collider collider;
    Bounds box;
    Block frame; // its pose, exactly; and its half extents, if it is a box
} NearbyBody;

typedef struct NearbyFace {
    Bounds box;
    Face face;
    uint32_t owner, triangle; // the owner is in Surroundings.bodies
} NearbyFace;

// What lies in a box around the capsule. It is only a cache: when it overflows, the same pieces are fetched each time.
typedef struct Surroundings {
    Bounds box;
    bool overflowed;
    uint32_t body_count, face_count;
    NearbyBody bodies[MAX_NEARBY_BODIES];
    NearbyFace faces[MAX_NEARBY_FACES];
} Surroundings;

// An overlap that could not be undone. For the rest of the move it pushes no more, and may get no deeper.
typedef struct Overlap {
    Touch touch;
    Vec3 at;    // where the capsule was
    bool whole; // it is so deep that the body's normals mean nothing, and the plane of `touch` stands for them all
} Overlap;

// The last step that was found fit to climb, which saves asking again in the same move.
typedef struct Stair {
    Vec3 facing; // unit and level, out of the riser; zero if there is none
    Touch tread;
} Stair;

typedef struct Walker {
    const cairn_world *world;
    cairn_character *character;
    Position origin;
    Quat rotation; // from the walker's axes to the world's
    uint32_t body; // its own, or NONE
    Filter filter;

    const Geometry *shape;
    bool tapered;
    float radius, half_height; // m; the radius is that of the foot
    float foot;                // m from the centre down to the sole
    Vec3 half;                 // m: of a box about the centre that holds the capsule
    float skin;
    float stride;    // m: the longest move between two looks. It cuts no corner by more than the skin.
    float noise;     // m of overlap that may be rounding
    float slack;     // m of overlap that it keeps, since pushing it back out would make it tremble
    float standable; // the least Y of the normal of ground

    Vec3 at, velocity;   // as the contact editor is told them
    uint32_t roles;      // of the bodies that it meets for now
    uint32_t passed;     // a body that it does not meet for now, or NONE
    bool passes_terrain; // it meets no height field for now
    Overlap overlaps[MAX_OVERLAPS];
    uint32_t overlap_count;
    Stair stair;
    Touch walls[KNOWN_WALLS]; // likewise, the last few that were found to be no steps
    uint32_t wall_count;
    Surroundings surroundings;
} Walker;

// `shape` is a capsule or a sphere.
void walker_begin(Walker *walker, const cairn_world *world, cairn_character *character, cairn_shape shape);

// Adds the touch to the character's list, unless one like it is there.
void walker_report(Walker *walker, const Touch *touch);
cairn_touch walker_describe(const Walker *walker, const Touch *touch);

// How far (m) and how fast (m/s) a body's point went in the last step, in the walker's axes.
Vec3 walker_travel_of(const Walker *walker, uint32_t body, Vec3 point);
Vec3 walker_velocity_of(const Walker *walker, uint32_t body, Vec3 point);

static inline Vec3 to_walker(const Walker *walker, Vec3 v)
{
    return quat_unrotate(walker->rotation, v);
}

static inline Vec3 to_world(const Walker *walker, Vec3 v)
{
    return quat_rotate(walker->rotation, v);
}

static inline Vec3 walker_point(const Walker *walker, Position place)
{
    return to_walker(walker, position_sub(place, walker->origin));
}

static inline Position walker_place(const Walker *walker, Vec3 point)
{
    return position_add(walker->origin, to_world(walker, point));
}

static inline bool is_standable(const Walker *walker, Vec3 normal)
{
    return normal.y >= walker->standable;
}

// An overlap that no stride could have made.
static inline bool is_deep(const Walker *walker, const Touch *touch)
{
    return touch->gap < -walker->stride - walker->skin;
}

static inline Vec3 level_part(Vec3 v)
{
    return (Vec3){v.x, 0, v.z};
}

// Zero for a vector that points straight up or down.
static inline Vec3 level_direction(Vec3 v)
{
    return vec_normalize_or(level_part(v), vec_splat(0));
}

static inline Vec3 raised(Vec3 v, float height)
{
    return (Vec3){v.x, v.y + height, v.z};
}
