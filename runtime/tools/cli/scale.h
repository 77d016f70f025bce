// `cairn scale`: how a scene's step time changes with threads and size, measured and predicted.
#pragma once

#include <cairn/trace.h>

#include <stdio.h>

#define MAX_SWEEP 32

// One scene at one size.
typedef struct Curve {
    char built_in[64];
    const char *scene;
    uint32_t bodies;
    double serial_fraction;
    double step_ms[CAIRN_MAX_THREADS + 1];           // by thread count; 0 where not measured
    double predicted[CAIRN_PROFILE_PREDICTIONS + 1]; // speed-up, by thread count
} Curve;

typedef struct Scaling {
    Curve curves[MAX_SWEEP];
    uint32_t curve_count;
    uint32_t cores;
} Scaling;

static inline bool is_measured(const Curve *curve, unsigned threads)
{
    return curve->step_ms[threads] > 0;
}

static inline bool is_predicted(unsigned threads)
{
    return threads <= CAIRN_PROFILE_PREDICTIONS;
}

static inline double measured_speedup(const Curve *curve, unsigned threads)
{
    return curve->step_ms[1] / curve->step_ms[threads];
}

void scaling_print_table(const Scaling *scaling, FILE *out);
void scaling_print_csv(const Scaling *scaling, FILE *out);
void scaling_print_svg(const Scaling *scaling, FILE *out);

// `argv` holds what follows "scale". Returns the exit status.
int scale_command(char **argv);
