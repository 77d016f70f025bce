// Free rotation by the implicit midpoint rule, which keeps both the energy and the angular momentum of a tumbling body.
// The rule is split around the solver: an implicit half step gives the spin that the body turns with, and an explicit
// half step gives the spin that it ends with. All vectors are in the principal axes.
#pragma once

#include "physics/base/wide.h"

ALWAYS_INLINE Wide3 moments_from(Wide3 inverse_inertia)
{
    const Wide3 i = inverse_inertia;
    return (Wide3){wide_inverse_or_zero(i.x), wide_inverse_or_zero(i.y), wide_inverse_or_zero(i.z)};
}

// Twice the energy of a spin.
ALWAYS_INLINE Wide spin_energy(Wide3 moments, Wide3 spin)
{
    return wide3_dot(wide3_mul(moments, spin), spin);
}

// Euler's equations are d(spin)/dt = (c.x spin.y spin.z, c.y spin.z spin.x, c.z spin.x spin.y).
ALWAYS_INLINE Wide3 euler_coefficients(Wide3 moments, Wide3 inverse_inertia)
{
    const Wide3 i = inverse_inertia;
    return (Wide3){(moments.y - moments.z) * i.x, (moments.z - moments.x) * i.y, (moments.x - moments.y) * i.z};
}

ALWAYS_INLINE Wide3 euler_change(Wide3 c, Wide3 spin)
{
    return (Wide3){c.x * spin.y * spin.z, c.y * spin.z * spin.x, c.z * spin.x * spin.y};
}

// The time in which the spin could change by its own size.
ALWAYS_INLINE Wide precession_time(Wide3 c, Wide3 spin)
{
    const Wide3 size = wide3_abs(c);
    return 1.0f / (wide3_length(spin) * wide_max(size.x, wide_max(size.y, size.z)) + 1e-9f);
}

// Half the step, stretched as the tangent of the half angle is, to match how far the body really turns.
ALWAYS_INLINE Wide gyroscopic_half_step(Wide3 c, Wide3 spin, float dt)
{
    const Wide angle_squared = wide3_dot(spin, spin) * (dt * dt);
    const Wide stretch = 1.0f + angle_squared * (1.0f / 12 + angle_squared * (1.0f / 120));
    return wide_min(0.5f * dt * stretch, 0.5f * precession_time(c, spin));
}

// Solves x = spin + half_step * euler_change(c, x) by Newton's method.
ALWAYS_INLINE Wide3 implicit_half_step(Wide3 c, Wide3 spin, Wide half_step)
{
    const Wide3 k = wide3_scale(c, half_step);
    const Wide minus_one = wide_splat(-1);
    Wide3 x = spin;
    for (int i = 0; i < 3; i++) {
        const Wide3 residual = wide3_sub(wide3_add(spin, euler_change(k, x)), x);
        const Wide3 row_x = {minus_one, k.x * x.z, k.x * x.y}, row_y = {k.y * x.z, minus_one, k.y * x.x},
                    row_z = {k.z * x.y, k.z * x.x, minus_one};
        const WideMat3 adjugate = {wide3_cross(row_y, row_z), wide3_cross(row_z, row_x), wide3_cross(row_x, row_y)};
        x = wide3_add_scaled(x, wide_mat_apply(&adjugate, residual), -1.0f / wide3_dot(row_x, adjugate.x));
    }
    return x;
}

// An impact may have sped the body up since `half_step` was chosen.
ALWAYS_INLINE Wide3 explicit_half_step(Wide3 c, Wide3 spin, Wide half_step)
{
    return wide3_add_scaled(spin, euler_change(c, spin), wide_min(half_step, 0.75f * precession_time(c, spin)));
}
