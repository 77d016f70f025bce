// Lowers a wheel along its suspension until it meets the ground.
#pragma once

#include "runtime/gameplay/vehicle/hub.h"
#include "runtime/gameplay/vehicle/wheel_drop.h"

#define MAX_SURFACES 8

// The triangles around a wheel, which serve several casts.
typedef struct Nearby {
    Bounds box;      // from the caster's origin
    bool has_others; // bodies that only a query can answer for
    uint32_t surface_count;
    cairn_body ignored[MAX_SURFACES]; // by that query: the surfaces whose triangles are here
    struct {
        uint32_t body, triangle;
    } sources[MAX_FACETS];
    Facets facets;
} Nearby;

// What serves all casts of one wheel in one update.
typedef struct WheelCaster {
    const cairn_world *world;
    const cairn_vehicle *vehicle;
    cairn_shape shape;
    Position origin; // the chassis's centre of mass
    float radius;
    float above, below; // m from the mount between which the wheel's centre is moved
    Vec3 travel;        // m from the first cast to where the last is likely to be
    Nearby *nearby;     // its box starts empty
} WheelCaster;

typedef struct Touch {
    cairn_body body; // null in the air
    float length;    // m from the mount down to the wheel's centre; negative beyond the bump stop
    Vec3 normal;
    float friction;
    uint32_t material;
    Vec3 belt; // m/s of its surface, in the body's axes
} Touch;

// `shift` moves the hub away from where the chassis is now.
Touch cast_wheel(const WheelCaster *caster, const Hub *hub, Vec3 shift);

// After the first cast: m by which the ground can leave a straight line within the caster's travel, or HUGE_FLOAT.
float roughness_ahead(const WheelCaster *caster);
