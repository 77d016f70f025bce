/* What a step did, as arrays to read after it, and the contacts that it left. base.h has the rules on threads. */
#ifndef CAIRN_EVENTS_H
#define CAIRN_EVENTS_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A body's new pose. */
typedef struct cairn_move {
    cairn_position position;
    cairn_quat rotation;
    cairn_body body;
    uint64_t user_data;
} cairn_move;

/* Lists the bodies that the last step moved, in an order that does not depend on threads. Room for every body is always
 * enough. */
CAIRN_API cairn_status cairn_world_get_moves(const cairn_world *world, cairn_move *moves, uint32_t capacity,
                                             uint32_t *count);

/* Sensors are tested where a step begins, so they report a step late. A body that crossed one within the step before
 * enters and leaves at once, unless the setting `continuous` is off. */
typedef enum cairn_event_kind {
    CAIRN_EVENT_CONTACT_BEGIN, /* `a` and `b` touch. One of them has CAIRN_BODY_CONTACT_EVENTS. */
    CAIRN_EVENT_CONTACT_END,   /* Exactly one for each begin, also when a body is destroyed. Sleep ends nothing. */
    CAIRN_EVENT_SENSOR_ENTER,  /* `b` overlaps the sensor `a`, or sensor parts of `a`. */
    CAIRN_EVENT_SENSOR_LEAVE,  /* Exactly one for each enter, likewise. */
    CAIRN_EVENT_SLEEP,         /* `a`, which has CAIRN_BODY_SLEEP_EVENTS, fell asleep. */
    CAIRN_EVENT_WAKE,          /* Likewise, it woke. */
    CAIRN_EVENT_JOINT_BREAK,   /* `joint`, between `a` and `b`, broke and no longer exists. */
    CAIRN_EVENT_FROZEN,        /* `a` went non-finite or out of range. It is now disabled, at its last good pose. */
    CAIRN_EVENT_PART_ENTER,    /* `b` overlaps `part` of the sensor `a`, which is a compound. Each part has its own. */
    CAIRN_EVENT_PART_LEAVE     /* Exactly one for each. Both lie between the sensor's own enter and leave. */
} cairn_event_kind;

/* Handles that do not apply to the kind are null. One may name a body that no longer exists; its user data is what it
 * last had. */
typedef struct cairn_event {
    cairn_event_kind kind;
    uint32_t part; /* of the sensor `a`: one that is entered or left, or CAIRN_NONE */
    cairn_body a, b;
    cairn_joint joint;
    uint64_t user_data_a, user_data_b;
    uint64_t joint_user_data; /* of a joint that broke */
    cairn_vec3 force, torque; /* what that joint passed on in its last step, as in cairn_joint_state */
} cairn_event;

/* An impact. One of the bodies has CAIRN_BODY_HIT_EVENTS. Two bodies have one hit in a step, with the impulse of all
 * their contacts. Its point lies on the parts and triangles that it names. */
typedef struct cairn_hit_event {
    cairn_body a, b;
    uint64_t user_data_a, user_data_b;
    cairn_position point;
    cairn_vec3 normal;               /* from a to b */
    float approach_speed;            /* m/s */
    float impulse;                   /* N s along the normal, over the step */
    uint32_t material_a, material_b; /* cairn_material.id */
    uint32_t part_a, part_b;         /* or CAIRN_NONE */
    uint32_t reserved;               /* zero, in place of padding */
    uint32_t triangle_a, triangle_b; /* of a mesh or height field, or CAIRN_NONE */
    float sliding_speed;             /* m/s at which the surfaces passed each other as they met */
    uint32_t more_reserved;          /* zero, likewise */
} cairn_hit_event;

/* Two arrays, which are the world's. */
typedef struct cairn_events {
    const cairn_event *events;
    uint32_t event_count;
    const cairn_hit_event *hits;
    uint32_t hit_count;
} cairn_events;

/* The events of the last step, led by those that calls before it caused. Their order does not depend on threads. The
 * arrays last until the next step, restore or load, and any other call may be made while walking them. */
CAIRN_API cairn_status cairn_world_get_events(const cairn_world *world, cairn_events *events);

/* One patch where two bodies touch, or are about to. */
typedef struct cairn_contact {
    cairn_body a, b;
    uint32_t part_a, part_b; /* or CAIRN_NONE */
    cairn_vec3 normal;       /* from a to b */
    uint32_t point_count;
    cairn_position points[4];
    float separations[4];        /* m; negative for overlap */
    float impulse;               /* N s on b along the normal: the force at the end of the last step, times the step */
    cairn_vec3 friction_impulse; /* N s on b, likewise */
    uint32_t color;              /* its place in the solver's order */
} cairn_contact;

/* Lists the contacts of a body, which is `a` in each of them, or of the whole world. */
CAIRN_API cairn_status cairn_body_get_contacts(const cairn_world *world, cairn_body body, cairn_contact *contacts,
                                               uint32_t capacity, uint32_t *count);
CAIRN_API cairn_status cairn_world_get_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity,
                                                uint32_t *count);

/* A contact on its way to the solver. */
typedef struct cairn_contact_edit {
    /* To read. */
    cairn_body a, b;
    uint64_t user_data_a, user_data_b;
    uint32_t part_a, part_b;
    cairn_position point; /* the deepest one */
    cairn_vec3 normal;    /* from a to b */
    float separation;     /* m */
    cairn_vec3 velocity;  /* m/s of b against a, at the point */
    /* To change. Values that a material could not have make the step fail. */
    bool enabled;
    float friction, static_friction, restitution;
    cairn_vec3 surface_velocity; /* m/s in world axes, at which friction carries b over a */
} cairn_contact_edit;

/* Called during the step for each contact of an awake body with CAIRN_BODY_EDIT_CONTACTS, on any of the step's
 * threads, several at once, and possibly more than once. The sweep of a fast body asks it too, and heeds only
 * `enabled`. It must depend on nothing but its arguments and data that stays fixed during the step. */
typedef void cairn_contact_editor(void *context, cairn_contact_edit *contact);

/* A world has one editor. Null removes it. */
CAIRN_API cairn_status cairn_world_set_contact_editor(cairn_world *world, cairn_contact_editor *editor, void *context);

#ifdef __cplusplus
}
#endif
#endif
