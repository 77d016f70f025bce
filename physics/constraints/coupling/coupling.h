// Joints that tie a measure of one body to a measure of the other, by a ratio: gears, racks and pulleys.
#pragma once

#include "physics/constraints/rows/rows.h"

// In the order of cairn_coupling_kind.
typedef enum CouplingKind { COUPLING_GEAR, COUPLING_RACK, COUPLING_PULLEY } CouplingKind;

// The fields mean what cairn_coupling_def says.
typedef struct Coupling {
    Position wheels[2];
    uint32_t kind, grounded;
    float ratio, length;
} Coupling;

// What a turn is measured against. It is chosen as the teeth engage.
typedef enum Datum {
    DATUM_NONE,    // not engaged
    DATUM_WORLD,   // Teeth.references
    DATUM_CENTERS, // the line from one gear to the other
    DATUM_AXLES,   // the other gear's axle
    DATUM_RACK_Y,
    DATUM_RACK_Z
} Datum;

// The core of a gear or a rack. The slip adds up the changes of measures of the poses, not speeds, so it cannot drift.
typedef struct Teeth {
    double slip;        // rad of A, or m of a rack
    float measures[2];  // when last seen: rad within half a turn, or m
    Vec3 references[2]; // directions in the world, across each axle
    uint32_t datum;
    uint32_t engaged_as; // the kind and grounding that the datum was chosen for
} Teeth;

static inline const Coupling *coupling_of(const JointSpec *spec)
{
    return (const void *)spec->definition;
}

void teeth_begin_step(JointRecords records, const RowPose *pose);
Row teeth_row(JointRecords records, const RowPose *pose);

void coupling_start(const BundleRange *range);

// m from A over both wheels to B, with B's part times the ratio.
float rope_in_use(const Coupling *coupling, const JointFrame frames[2]);
