// How a bond gives, and what breaks it. It is a short beam from one chunk's centre to the other's, with a rectangular
// section, so a row of chunks bends as Timoshenko's beam does.
#pragma once

#include "physics/structures/fabric.h"
#include "physics/structures/screws.h"

// In the bond's axes, as Bond.force and Bond.torque are.
typedef struct BondWrench {
    Vec3 force, torque;
} BondWrench;

// Pa: the most of each anywhere on the face. Where all of it is pressed, the tension is negative, and likewise.
typedef struct Stress {
    float tension, compression, shear;
} Stress;

// About `origin`. Returns the stiffness of its weaker way to bend, in N m/rad.
float bond_stiffness(const Fabric *fabric, const Bond *bond, Vec3 origin, Block *stiffness);

// From a wrench on A about `origin`.
BondWrench bond_wrench(const Bond *bond, Vec3 origin, const Screw *wrench);

Stress bond_stress(const Bond *bond, BondWrench wrench);

// The share of its strength that a stress takes, once `doubt` Pa have been taken off it.
float bond_load(const Bond *bond, Stress stress, float doubt);

// Pa by which its stress may be off, were all of a solve's error in this one bond.
float bond_doubt(const Fabric *fabric, const Bond *bond, double error_energy);

// The most that its load can be for each newton that acts up to `reach` m away.
float bond_fragility(const Bond *bond, float reach);

static inline Vec3 from_bond_axes(const Bond *bond, Vec3 v)
{
    return mat_apply((Mat3){bond->normal, bond->tangent, vec_cross(bond->normal, bond->tangent)}, v);
}

// Gives a bond between these chunks a face of this area, in the proportions that they have in common.
void bond_take_section(const Fabric *fabric, Bond *bond, float area);
