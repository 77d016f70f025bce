/* A wheeled vehicle: a dynamic body on wheels that are shape casts. The world knows nothing of it. All its state is in
 * the caller's struct: to roll it back, keep a copy. base.h has the rules on threads. */
#ifndef CAIRN_VEHICLE_H
#define CAIRN_VEHICLE_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_MAX_WHEELS 16 /* on one vehicle */

/* A wheel with its suspension and its tyre. */
typedef struct cairn_wheel {
    /* Settings. The defaults suit a car of about 1,200 kg on four wheels. */
    cairn_shape shape;         /* a sphere, or a cylinder or capsule whose Y is the axle; its radius is the wheel's */
    cairn_vec3 mount;          /* m: the wheel's centre at full compression, in the body's axes */
    float rest_length;         /* m below the mount at which the spring is slack. Default 0.3. */
    float stiffness;           /* N/m; default 30,000 */
    float damping;             /* N s/m; default 3,000 */
    float inertia;             /* kg m^2 about the axle, above 0; default 1 */
    float grip;                /* times the ground's friction, it gives the tyre's Coulomb coefficient. Default 1.6. */
    float slip_stiffness;      /* force along the wheel, per unit of load and of slip ratio; above 0. Default 20. */
    float cornering_stiffness; /* force across it, per unit of load and radian of slip angle; above 0. Default 12. */

    /* Controls. */
    float steer;        /* rad about the vehicle's `up`, -pi to pi: positive turns left */
    float drive_torque; /* N m; positive drives forward */
    float brake_torque; /* N m, not negative */

    /* State. */
    float spin;  /* rad/s; positive rolls forward */
    float angle; /* rad, -pi to pi, for drawing */

    /* What the last update found. */
    float length;      /* m from the mount down to the wheel's centre */
    cairn_body ground; /* null while the wheel is in the air */
    cairn_position point;
    cairn_vec3 normal;
    uint32_t material; /* cairn_material.id */
    float load;        /* N along the normal */
    float slip_ratio;  /* how much faster the tread runs than the ground, as a share of the faster of the two */
    float slip_angle;  /* rad from where the wheel points to where it goes; positive to the left */
    bool skidding;     /* the tyre is at the limit of its grip */
} cairn_wheel;

/* A body and its wheels. */
typedef struct cairn_vehicle {
    cairn_body body;        /* dynamic */
    cairn_vec3 forward, up; /* in the body's axes, not parallel; default {0, 0, 1} and {0, 1, 0} */
    cairn_filter filter;    /* of the wheels */
    float rest_time;        /* state: s for which it has stood still, on its way to sleep */
    uint32_t wheel_count;   /* 1 to CAIRN_MAX_WHEELS */
    cairn_wheel wheels[CAIRN_MAX_WHEELS];
} cairn_vehicle;

/* A vehicle with no wheels yet. */
CAIRN_API cairn_vehicle cairn_vehicle_defaults(cairn_body body);

/* A car's wheel, at rest, with its spring slack. */
CAIRN_API cairn_wheel cairn_wheel_defaults(cairn_shape shape, cairn_vec3 mount);

/* Call it once before each step, with the same `dt` (0, or 1e-6 to 1 s). It applies the wheels' forces for that step.
 */
CAIRN_API cairn_status cairn_vehicle_update(cairn_world *world, cairn_vehicle *vehicle, float dt);

/* Where to draw a wheel's shape, with its suspension, steering and roll. */
CAIRN_API cairn_status cairn_vehicle_get_wheel_pose(const cairn_world *world, const cairn_vehicle *vehicle,
                                                    uint32_t wheel, cairn_pose *pose);

#ifdef __cplusplus
}
#endif
#endif
