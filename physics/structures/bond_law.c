#include "physics/structures/bond_law.h"

#define SHEAR_MODULUS 0.4    // of Young's, for a Poisson's ratio of a quarter
#define SHEAR_AREA (5 / 6.0) // of a rectangle's
#define SHORTEST_BEAM 0.01f  // of its section's smaller side

// m along the normal from each chunk's centre to the face.
typedef struct Span {
    float a, b;
} Span;

static Span span_of(const Fabric *fabric, const Bond *bond)
{
    float lengths[2] = {0, 0};
    for (int side = 0; side < 2 && bond->chunks[side] != NONE; side++)
        lengths[side] =
            max_float(fabsf(vec_dot(vec_sub(bond->position, fabric->chunks[bond->chunks[side]].center), bond->normal)),
                      SHORTEST_BEAM * min_float(bond->width, bond->height));
    return (Span){lengths[0], lengths[1]};
}

// Saint-Venant's, by Roark's approximation.
static double torsion_constant(const Bond *bond)
{
    const double longer = max_float(bond->width, bond->height), shorter = min_float(bond->width, bond->height);
    const double ratio = shorter / longer;
    return longer * shorter * shorter * shorter * (1 / 3.0 - 0.21 * ratio * (1 - ratio * ratio * ratio * ratio / 12));
}

// At the middle of the beam its six ways to give are independent.
float bond_stiffness(const Fabric *fabric, const Bond *bond, Vec3 origin, Block *stiffness)
{
    const Span span = span_of(fabric, bond);
    const Precise zero = {0, 0, 0}, normal = precise(bond->normal), tangent = precise(bond->tangent);
    const Precise axes[3] = {normal, tangent, precise_cross(normal, tangent)};
    const Precise middle =
        precise_add(precise_between(origin, bond->position), precise_scale(normal, 0.5f * (span.b - span.a)));
    const double length = span.a + span.b, width = bond->width, height = bond->height;
    const double per_area = (double)bond->modulus / length, axial = per_area * width * height;
    const double shearing = 1 / (SHEAR_MODULUS * SHEAR_AREA), squared = length * length;
    const double sliding[3] = {axial, axial / (shearing + squared / (width * width)),
                               axial / (shearing + squared / (height * height))};
    const double turning[3] = {SHEAR_MODULUS * per_area * torsion_constant(bond), axial * height * height / 12,
                               axial * width * width / 12};
    *stiffness = (Block){0};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        block_add_spring(stiffness, wrench_at(middle, axes[i], zero), sliding[i]);
        block_add_spring(stiffness, screw_of(zero, axes[i]), turning[i]);
    }
    return (float)min_double(max_double(min_double(turning[1], turning[2]), 1e-30), 1e24);
}

static float bounded(double value)
{
    return (float)min_double(max_double(value, -1e18), 1e18);
}

static Vec3 to_bond_axes(const Bond *bond, Precise v)
{
    const Precise normal = precise(bond->normal), tangent = precise(bond->tangent);
    return (Vec3){bounded(precise_dot(v, normal)), bounded(precise_dot(v, tangent)),
                  bounded(precise_dot(v, precise_cross(normal, tangent)))};
}

BondWrench bond_wrench(const Bond *bond, Vec3 origin, const Screw *wrench)
{
    const Precise force = screw_linear(wrench), arm = precise_between(origin, bond->position);
    return (BondWrench){to_bond_axes(bond, force),
                        to_bond_axes(bond, precise_sub(screw_angular(wrench), precise_cross(arm, force)))};
}

Stress bond_stress(const Bond *bond, BondWrench wrench)
{
    const float per_area = 1 / (bond->width * bond->height);
    const float longer = max_float(bond->width, bond->height), shorter = min_float(bond->width, bond->height);
    const float bending = 6 * (fabsf(wrench.torque.y) / bond->height + fabsf(wrench.torque.z) / bond->width);
    const float twisting = fabsf(wrench.torque.x) * (3 / shorter + 1.8f / longer);
    const float sliding = sqrtf(square(wrench.force.y) + square(wrench.force.z));
    return (Stress){(bending + wrench.force.x) * per_area, (bending - wrench.force.x) * per_area,
                    (sliding + twisting) * per_area};
}

float bond_load(const Bond *bond, Stress stress, float doubt)
{
    const float normal =
        max_float((stress.tension - doubt) / bond->tension, (stress.compression - doubt) / bond->compression);
    return clamp_float(max_float(normal, (stress.shear - doubt) / bond->shear) / bond->health, 0, 1e18f);
}

// Stretching and the two bendings add up at a corner. They store 1, 1/3 and 1/3 of stress^2 volume / modulus.
float bond_doubt(const Fabric *fabric, const Bond *bond, double error_energy)
{
    const Span span = span_of(fabric, bond);
    const double volume = (double)(bond->width * bond->height) * (double)(span.a + span.b);
    return bounded(sqrt(7 * error_energy * (double)bond->modulus / volume));
}

float bond_fragility(const Bond *bond, float reach)
{
    const float weakest = min_float(min_float(bond->tension, bond->compression), bond->shear) * bond->health;
    const float leverage = 1 + 6 * reach * (1 / bond->width + 1 / bond->height);
    return min_float(leverage / (bond->width * bond->height * weakest), 1e18f);
}

// m that the chunks share along a direction.
static float common_extent(const Fabric *fabric, const Bond *bond, Vec3 direction)
{
    float low = -HUGE_FLOAT, high = HUGE_FLOAT, narrowest = HUGE_FLOAT;
    for (int side = 0; side < 2 && bond->chunks[side] != NONE; side++) {
        const Part *part = &fabric->parts[bond->chunks[side]];
        const Vec3 local = quat_unrotate(part->pose.rotation, direction);
        const float middle = vec_dot(part->pose.position, direction);
        const float ahead = geometry_feature_extent(part->geometry, (Feature){NONE, NONE}, local),
                    behind = geometry_feature_extent(part->geometry, (Feature){NONE, NONE}, vec_negate(local));
        low = max_float(low, middle - behind);
        high = min_float(high, middle + ahead);
        narrowest = min_float(narrowest, ahead + behind);
    }
    return high - low > 1e-3f * narrowest ? high - low : narrowest;
}

void bond_take_section(const Fabric *fabric, Bond *bond, float area)
{
    const Mat3 axes = quat_to_matrix(fabric->parts[bond->chunks[0]].pose.rotation);
    const Vec3 along = vec_abs(mat_apply_transposed(axes, bond->normal));
    const Vec3 across = along.x <= along.y && along.x <= along.z ? axes.x : along.y <= along.z ? axes.y : axes.z;
    bond->tangent = vec_normalize_or(vec_add_scaled(across, bond->normal, -vec_dot(across, bond->normal)), across);
    const float aspect = common_extent(fabric, bond, bond->tangent) /
                         common_extent(fabric, bond, vec_cross(bond->normal, bond->tangent));
    bond->width = sqrtf(area * clamp_float(aspect, 1e-4f, 1e4f));
    bond->height = area / bond->width;
}
