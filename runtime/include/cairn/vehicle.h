/* A wheeled vehicle: a dynamic body on wheels that are shape casts, with an optional engine, gearbox and differentials.
 * The world knows nothing of it. All its state is in the caller's struct: to roll it back, keep a copy. Any setting may
 * change between updates. base.h has the rules on threads. */
#ifndef CAIRN_VEHICLE_H
#define CAIRN_VEHICLE_H

#include <cairn/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most that one vehicle may have of each. */
#define CAIRN_MAX_WHEELS 16
#define CAIRN_MAX_DIFFERENTIALS (CAIRN_MAX_WHEELS - 1)
#define CAIRN_MAX_ANTI_ROLL_BARS (CAIRN_MAX_WHEELS / 2)
#define CAIRN_MAX_GEARS 18         /* forward ones */
#define CAIRN_MAX_TORQUE_POINTS 16 /* on its engine's curve */

/* A wheel with its suspension, its brake and its tyre. */
typedef struct cairn_wheel {
    /* Settings. The defaults suit a car of about 1,200 kg on four wheels. */
    cairn_shape shape;         /* a sphere, or a cylinder or capsule whose Y is the axle; its radius is the wheel's */
    cairn_vec3 mount;          /* m: the wheel's centre at full compression, in the body's axes */
    float rest_length;         /* m below the mount at which the spring is slack. Default 0.3. */
    float stiffness;           /* N/m; default 30,000 */
    float damping;             /* N s/m; default 3,000 */
    float inertia;             /* kg m^2 about the axle, above 0; default 1 */
    float grip;                /* times the ground's friction, it gives the tyre's peak coefficient. Default 1.6. */
    float slip_stiffness;      /* force along the wheel, per unit of load and of slip ratio; above 0. Default 20. */
    float cornering_stiffness; /* force across it, per unit of load and radian of slip angle; above 0. Default 12. */

    /* Controls. The torques add to those of the engine, the brake pedal and the handbrake. */
    float steer;        /* rad about the vehicle's `up`, -pi to pi: positive turns left */
    float drive_torque; /* N m; positive drives forward */
    float brake_torque; /* N m, not negative */

    /* State. */
    float spin;  /* rad/s; positive rolls forward */
    float angle; /* rad, -pi to pi, for drawing */

    /* What the last update found. */
    float length;      /* m from the mount down to the wheel's centre, at the end of the step */
    cairn_body ground; /* null while the wheel is in the air */
    cairn_position point;
    cairn_vec3 normal;
    uint32_t material;  /* cairn_material.id */
    float load;         /* N along the normal */
    float slip_ratio;   /* how much faster the tread runs than the ground, as a share of the faster of the two */
    float slip_angle;   /* rad from where the wheel points to where it goes; positive to the left */
    bool skidding;      /* the tyre is at or past the peak of its grip */
    float shaft_torque; /* N m that its differential gave it */

    /* More settings. */
    float sliding_grip; /* 0 to 1: the share of the peak grip that is left in a full slide. Default 1; try 0.8. */
    float sliding_slip; /* how much more slip than the peak's makes a full slide; above 0. Default 0.4. */
    float
        pedal_torque; /* N m of braking from the vehicle's `brake` at 1, short of locking a rear wheel. Default 900. */

    float memory[32]; /* the library's own; it starts as zeros */
} cairn_wheel;

/* A point of an engine's torque curve. */
typedef struct cairn_torque_point {
    float rpm;    /* not negative, and above that of the point before */
    float torque; /* N m at full throttle, not negative */
} cairn_torque_point;

/* The defaults are those of a petrol engine of 200 N m and 110 kW. It never stalls. */
typedef struct cairn_engine {
    uint32_t point_count;                               /* 1 to CAIRN_MAX_TORQUE_POINTS */
    cairn_torque_point points[CAIRN_MAX_TORQUE_POINTS]; /* joined by straight lines, and level beyond both ends */
    float idle_rpm;                                     /* the throttle opens by itself to hold this. Default 900. */
    float max_rpm;                                      /* above idle; the throttle closes by itself. Default 6,500. */
    float inertia;                                      /* kg m^2, above 0; default 0.25 */
    float braking_torque; /* N m of drag at `max_rpm` with the throttle shut, and in proportion below. Default 40. */

    float rpm;    /* state */
    float torque; /* N m that it gave in the last update; negative while it brakes */
} cairn_engine;

/* Between the engine and the gearbox. */
typedef struct cairn_clutch {
    float max_torque; /* N m at which it slips, above the engine's. Default 300. */
    bool automatic;   /* it also slips by itself, to pull away and to stop without dragging the engine down. Default. */
    float torque;     /* N m that it passed on in the last update */
} cairn_clutch;

/* Ratios are turns of the engine for one turn of the output, and all are above 0. */
typedef struct cairn_gearbox {
    uint32_t gear_count;           /* 1 to CAIRN_MAX_GEARS; default 5 */
    float ratios[CAIRN_MAX_GEARS]; /* of first gear and up, each below the last. Default 3.2, 2, 1.4, 1.05, 0.8. */
    float reverse_ratio;           /* default 3 */
    float final_drive;             /* multiplies every ratio. Default 3.5. */
    bool automatic;                /* it chooses among the forward gears. Default. */
    float shift_up_rpm;            /* if automatic: below the engine's `max_rpm`. Default 5,500. */
    float shift_down_rpm;          /* if automatic: below `shift_up_rpm`. Default 2,500. */
    float shift_time;              /* s for which an automatic shift opens the clutch. Default 0.25. */

    int32_t gear;   /* control and state: -1 is reverse, 0 neutral, and 1, the default, is first */
    float shifting; /* state: s that are left of an automatic shift */
} cairn_gearbox;

/* How a differential shares out torque. */
typedef enum cairn_differential_kind {
    CAIRN_DIFFERENTIAL_OPEN,         /* by its `split`, at whatever speeds */
    CAIRN_DIFFERENTIAL_LIMITED_SLIP, /* as if locked, as far as its `bias_ratio` or its `preload` allows */
    CAIRN_DIFFERENTIAL_LOCKED        /* as it takes to turn both outputs at one speed */
} cairn_differential_kind;

/* Names cairn_vehicle.differentials[index] as an output of another differential. */
#define CAIRN_TO_DIFFERENTIAL(index) (0x10000U + (index))

/* A vehicle's differentials form one tree. The gearbox drives the one that is no other's output. */
typedef struct cairn_differential {
    cairn_differential_kind kind;
    /* Each is a wheel's index or CAIRN_TO_DIFFERENTIAL(). With CAIRN_NONE as the second, the first gets everything. */
    uint32_t outputs[2];
    float ratio;      /* turns of the input for one of the outputs; above 0. Default 1. */
    float split;      /* 0.01 to 0.99: the first output's share of the torque. Default 0.5. */
    float bias_ratio; /* 1 or more: at an even split, the slower output's torque over the faster's. Default 3. */
    float preload;    /* N m that it can move from the faster output to the slower under any load. Default 0. */
} cairn_differential;

/* It pushes the more compressed of two wheels down, and lifts the other. A wheel can have one bar. */
typedef struct cairn_anti_roll_bar {
    uint32_t wheels[2];
    float stiffness; /* N at each wheel, per m of difference between their lengths */
} cairn_anti_roll_bar;

/* A body and its wheels. */
typedef struct cairn_vehicle {
    cairn_body body;        /* dynamic */
    cairn_vec3 forward, up; /* in the body's axes, not parallel; default {0, 0, 1} and {0, 1, 0} */
    cairn_filter filter;    /* of the wheels */
    float rest_time;        /* state: s for which it has stood still, on its way to sleep */
    uint32_t wheel_count;   /* 1 to CAIRN_MAX_WHEELS */
    cairn_wheel wheels[CAIRN_MAX_WHEELS];

    /* Controls, each from 0 to 1. Steering is each wheel's own, and the gear is the gearbox's. */
    float throttle, brake, handbrake;
    float clutch_pedal; /* 1 opens the clutch */

    /* The drivetrain. The engine drives nothing until there is a differential. */
    cairn_engine engine;
    cairn_clutch clutch;
    cairn_gearbox gearbox;
    uint32_t differential_count;
    cairn_differential differentials[CAIRN_MAX_DIFFERENTIALS];

    uint32_t anti_roll_bar_count;
    cairn_anti_roll_bar anti_roll_bars[CAIRN_MAX_ANTI_ROLL_BARS];
    float handbrake_torque;    /* N m on each of its wheels, with `handbrake` at 1. Default 4,000. */
    uint32_t handbrake_wheels; /* bit i for wheel i. The default, 0, stands for those behind the centre of mass. */
    float air_drag;            /* N against the motion, per (m/s)^2. Default 0; a car has about 0.4. */

    float memory[40]; /* the library's own; it starts as zeros */
} cairn_vehicle;

/* A vehicle with a car's engine and automatic gearbox, and no wheels, differentials or bars yet. */
CAIRN_API cairn_vehicle cairn_vehicle_defaults(cairn_body body);

/* A car's wheel, at rest, with its spring slack. */
CAIRN_API cairn_wheel cairn_wheel_defaults(cairn_shape shape, cairn_vec3 mount);

/* A differential that splits its torque evenly between two outputs. */
CAIRN_API cairn_differential cairn_differential_defaults(cairn_differential_kind kind, uint32_t first, uint32_t second);

/* Call it once before each step, with the same `dt` (0, or 1e-6 to 1 s). It applies the wheels' forces for that step.
 * If it fails, the vehicle is as it was, and so is the world. */
CAIRN_API cairn_status cairn_vehicle_update(cairn_world *world, cairn_vehicle *vehicle, float dt);

/* The same for an array of vehicles, on the world's threads, with one result for any number of them. Each vehicle sees
 * the world as it was before the call, except that those on dynamic ground come last, and see the others' forces. If
 * one of them is bad, none is updated. */
CAIRN_API cairn_status cairn_vehicles_update(cairn_world *world, cairn_vehicle *vehicles, uint32_t count, float dt);

/* Where to draw a wheel's shape, with its suspension, steering and roll. */
CAIRN_API cairn_status cairn_vehicle_get_wheel_pose(const cairn_world *world, const cairn_vehicle *vehicle,
                                                    uint32_t wheel, cairn_pose *pose);

#ifdef __cplusplus
}
#endif
#endif
