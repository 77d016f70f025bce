#include "physics/shapes/mass.h"

#define ALIKE 1e-6       // moments, or a product against its two moments, closer than this share differ by rounding
#define JACOBI_SWEEPS 16 // it converges quadratically, in about five

static void add_outer_product(double sum[3][3], Precise r, double weight)
{
    const double v[3] = {r.x, r.y, r.z};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum[i][j] += v[i] * v[j] * weight;
}

// A simplex of `order` corners, of which three are given and any other is the origin.
static void add_simplex(Moments *moments, const Precise corners[3], double mass, int order)
{
    const Precise sum = precise_add(precise_add(corners[0], corners[1]), corners[2]);
    const double weight = mass / (order * (order + 1));
    moments->mass += mass;
    moments->first = precise_add(moments->first, precise_scale(sum, mass / order));
    add_outer_product(moments->second, sum, weight);
    for (int i = 0; i < 3; i++)
        add_outer_product(moments->second, corners[i], weight);
}

void moments_add_cone(Moments *moments, Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 origin = moments->origin;
    const Precise r[3] = {precise_between(origin, a), precise_between(origin, b), precise_between(origin, c)};
    add_simplex(moments, r, precise_dot(r[0], precise_area(a, b, c)) / 6, 4);
}

void moments_add_plate(Moments *moments, Vec3 a, Vec3 b, Vec3 c, double thickness)
{
    const Vec3 origin = moments->origin;
    const Precise r[3] = {precise_between(origin, a), precise_between(origin, b), precise_between(origin, c)};
    const Precise area = precise_area(a, b, c);
    const double mass = precise_length(area) / 2 * thickness;
    add_simplex(moments, r, mass, 3);
    add_outer_product(moments->second, precise_normalize(area), mass * thickness * thickness / 12);
}

// Exactly a rotation, though the quaternion is of unit length only to float precision.
static Precise rotate(Quat q, Precise a)
{
    const Precise v = precise(q.v);
    const double w = q.w;
    const Precise t = precise_scale(precise_cross(v, a), 2 / (precise_dot(v, v) + w * w));
    return precise_add(precise_add(a, precise_scale(t, w)), precise_cross(v, t));
}

void moments_add_body(Moments *moments, const MassData *body, Transform pose)
{
    const Precise center =
        precise_add(precise_between(moments->origin, pose.position), rotate(pose.rotation, precise(body->center)));
    moments->mass += body->mass;
    moments->first = precise_add(moments->first, precise_scale(center, body->mass));
    add_outer_product(moments->second, center, body->mass);

    const Precise inertia = precise(body->inertia);
    const double half_trace = (inertia.x + inertia.y + inertia.z) / 2;
    for (int i = 0; i < 3; i++) {
        const Precise axis = rotate(pose.rotation, rotate(body->axes, (Precise){i == 0, i == 1, i == 2}));
        add_outer_product(moments->second, axis, half_trace - vec_at(body->inertia, i));
    }
}

typedef struct Turn {
    double v[3], w; // a quaternion
} Turn;

// One Jacobi rotation about the axis r, which clears the product of the other two. False if it is clear already.
static bool clear_product(double m[3][3], int r, Turn *axes)
{
    const int p = (r + 1) % 3, q = (r + 2) % 3;
    const double product = m[p][q];
    if (product * product <= ALIKE * ALIKE * fabs((m[p][p] + m[r][r]) * (m[q][q] + m[r][r])))
        return false;
    const double cotangent = (m[p][p] - m[q][q]) / (2 * product); // of twice the angle
    const double t = (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    const double c = 1 / sqrt(t * t + 1), s = t * c;
    const double rp = m[r][p], rq = m[r][q];
    m[p][p] += t * product;
    m[q][q] -= t * product;
    m[p][q] = m[q][p] = 0;
    m[r][p] = m[p][r] = c * rp + s * rq;
    m[r][q] = m[q][r] = c * rq - s * rp;

    const double half_cos = sqrt((1 + c) / 2), half_sin = s / (2 * half_cos);
    const Turn old = *axes;
    axes->v[r] = old.v[r] * half_cos + old.w * half_sin;
    axes->v[p] = old.v[p] * half_cos + old.v[q] * half_sin;
    axes->v[q] = old.v[q] * half_cos - old.v[p] * half_sin;
    axes->w = old.w * half_cos - old.v[r] * half_sin;
    return true;
}

static Quat diagonalize(double m[3][3])
{
    Turn axes = {{0, 0, 0}, 1};
    bool turned = true;
    for (int sweep = 0; turned && sweep < JACOBI_SWEEPS; sweep++) {
        turned = false;
        for (int r = 0; r < 3; r++)
            turned |= clear_product(m, r, &axes);
    }
    return (Quat){{(float)axes.v[0], (float)axes.v[1], (float)axes.v[2]}, (float)axes.w};
}

MassData moments_resolve(const Moments *moments)
{
    if (moments->mass == 0)
        return (MassData){.center = moments->origin, .axes = QUAT_IDENTITY};
    const Precise center = precise_scale(moments->first, 1 / moments->mass);
    double spread[3][3]; // per kilogram, about the centre
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            spread[i][j] = moments->second[i][j] / moments->mass;
    add_outer_product(spread, center, -1);
    const Quat axes = diagonalize(spread);

    const double mass = fabs(moments->mass);
    double inertia[3];
    for (int i = 0; i < 3; i++) {
        const int p = (i + 1) % 3, q = (i + 2) % 3;
        inertia[i] = min_double(mass * (spread[p][p] + spread[q][q]), HUGE_FLOAT);
        for (int j = 0; j < i; j++)
            if (fabs(inertia[i] - inertia[j]) <= 2 * ALIKE * inertia[j])
                inertia[i] = inertia[j];
    }
    return (MassData){(float)mass, position_round(precise_add(precise(moments->origin), center)),
                      position_round((Precise){inertia[0], inertia[1], inertia[2]}), axes};
}

MassData mass_mapped(const MassData *body, Mat3 map, double growth)
{
    Moments moments = {.origin = mat_apply(map, body->center), .mass = growth * body->mass};
    const Precise inertia = precise(body->inertia);
    const double half_trace = (inertia.x + inertia.y + inertia.z) / 2;
    for (int i = 0; i < 3; i++) {
        const Precise axis = rotate(body->axes, (Precise){i == 0, i == 1, i == 2});
        const Precise mapped =
            precise_add(precise_add(precise_scale(precise(map.x), axis.x), precise_scale(precise(map.y), axis.y)),
                        precise_scale(precise(map.z), axis.z));
        add_outer_product(moments.second, mapped, growth * max_double(half_trace - vec_at(body->inertia, i), 0));
    }
    return moments_resolve(&moments);
}
