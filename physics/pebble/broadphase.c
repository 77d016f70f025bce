// Finding the pairs that may touch. The bodies are sorted by the grid cell of their centre, and each pair is found by
// its larger body, which need look no farther than its own size again. So any mix of sizes works without tuning, and
// a pair's place in the list of contacts does not change from step to step.
#include "physics/pebble/world.h"

// The cells are numbered row after row, and the numbers repeat. A window of this size holds none twice.
enum { GRID_WIDTH = 25, GRID_HEIGHT = GRID_CELLS / GRID_WIDTH };

typedef struct Grid {
    num scale;   // cells per metre
    num leeway;  // how far a body that is now still may go in this step, by falling or by a rebound
    num fastest; // the farthest that any outline may go
} Grid;

// How far a body's outline may move, given the motion of its centre.
SHARED num sweep(const pebble_world *world, const Body *body, vec motion)
{
    const Shape *shape = shape_of(world, body);
    return from_fine(add_mul(length(motion), magnitude(body->spin), sub(shape->reach, shape->radius)));
}

SHARED uint16_t *cell_of(pebble_world *world, const Body *body, num scale)
{
    const vec at = times(body->position, scale);
    const unsigned x = to_int(x_of(at)), y = to_int(y_of(at));
    return &world->cells[(x + y * GRID_WIDTH) % GRID_CELLS];
}

// A cell is about as wide as the mean moving body and its motion.
static void measure_grid(pebble_world *world, Grid *grid)
{
    num fastest = 0, sizes = 0;
    int movers = 0;
    for (Body *body = world->bodies; body < world->bodies_end; body++) {
        body->angle = wrap(body->angle);
        if (!body->shape)
            continue;
        fastest = greater(fastest, sweep(world, body, body->motion));
        if (body->flags & BODY_DYNAMIC) {
            sizes = add(sizes, shape_of(world, body)->reach);
            movers++;
        }
    }
    grid->leeway = add(nearness(world), from_fine(add(length(world->fall), world->rebound)));
    grid->fastest = add(fastest, grid->leeway);
    grid->scale = divide(ONE, add_mul(grid->fastest, divide(sizes, from_int(movers)), NUM(2)));
}

// A counting sort, which leaves in each cell where its bodies start.
static void sort_bodies(pebble_world *world, num scale)
{
    clear(world->cells, sizeof world->cells);
    for (const Body *body = world->bodies; body < world->bodies_end; body++)
        ++*cell_of(world, body, scale);
    unsigned total = 0;
    UNROLLED
    for (int i = 0; i <= GRID_CELLS; i++)
        world->cells[i] = (uint16_t)(total += world->cells[i]);
    while (total--)
        world->bodies[--*cell_of(world, &world->bodies[total], scale)].sorted = (uint16_t)total;
}

// `gap` is between their boxes.
static void try_pair(Search *search, const Grid *grid, Body *b, num gap)
{
    const pebble_world *world = search->world;
    const Body *a = search->a;
    const Shape *shape_a = shape_of(world, a), *shape_b = shape_of(world, b);
    if (!b->shape || !((a->flags | b->flags) & BODY_DYNAMIC) || (shape_a->layers & shape_b->ignores) ||
        (shape_b->layers & shape_a->ignores))
        return;
    search->b = b;
    // A one-way shape lets pass what is already in it, so it must also hold what may be struck towards it in this step.
    const num leeway = shape_a->one_way | shape_b->one_way ? grid->fastest : grid->leeway;
    search->margin = add(leeway, add(sweep(world, a, zero_vec()), sweep(world, b, relative_motion(a, b))));
    if (gap <= search->margin)
        add_contact(search);
}

// Sizes are never negative, so the bits of both number types are in their order.
static inline uint32_t bits_of(num size)
{
    return (union {
               num size;
               uint32_t bits;
           }){size}
        .bits;
}

// Half the size of a box about an outline's centre that holds its corners.
static vec extent_of(const Outline *outline)
{
    num x = 0, y = 0;
    for (const Corner *corner = outline->corners; corner < outline->corners + outline->count; corner++) {
        x = greater(x, magnitude(x_of(corner->point)));
        y = greater(y, magnitude(y_of(corner->point)));
    }
    return pack(x, y);
}

HOT vec widened(vec extent, num by)
{
    return plus(extent, vec2(by, by));
}

static void search_around(Search *search, const Grid *grid, Body *a)
{
    pebble_world *world = search->world;
    Body *const bodies = world->bodies;
    search->a = a;
    place(world, a, zero_vec(), &search->outlines[0]);
    const Shape *shape = shape_of(world, a);
    const vec extent = widened(extent_of(&search->outlines[0]), shape->radius), centre = a->position;
    const num reach = shape->reach, around = add(grid->fastest, sweep(world, a, a->motion));
    const vec far = widened(extent, add(around, reach));
    const vec low = times(minus(centre, far), grid->scale), high = times(plus(centre, far), grid->scale);
    const unsigned left = to_int(x_of(low)), bottom = to_int(y_of(low));
    unsigned width = to_int(x_of(high)) - left + 1, rows = to_int(y_of(high)) - bottom + 1;
    if (width > GRID_WIDTH || rows > GRID_HEIGHT) {
        width = GRID_CELLS;
        rows = 1;
    }
    const unsigned total = world->cells[GRID_CELLS];
    for (unsigned first = left + bottom * GRID_WIDTH; rows--; first += GRID_WIDTH) {
        const unsigned last = first % GRID_CELLS + width;
        const unsigned end = world->cells[last % GRID_CELLS] + last / GRID_CELLS * total;
        for (unsigned i = world->cells[first % GRID_CELLS]; i < end; i++) {
            Body *b = &bodies[bodies[i < total ? i : i - total].sorted];
            const num other = shape_of(world, b)->reach;
            const vec outside = minus(absolute(minus(b->position, centre)), extent);
            // Of two equal bodies, the later one counts as larger. Both tests are hard to predict, and share a branch.
            const int smaller = bits_of(other) + (b >= a) <= bits_of(reach);
            const num gap = sub(greater(x_of(outside), y_of(outside)), other);
            if (smaller + (gap <= around) == 2)
                try_pair(search, grid, b, gap);
        }
    }
}

static void find_contacts(pebble_world *world)
{
    Grid grid;
    Search search;
    const size_t old_bytes = (size_t)(world->contacts_end - world->contacts);
    search.world = world;
    search.old = (Block *)(world->block_end - old_bytes);
    copy(search.old, world->contacts, old_bytes);
    measure_grid(world, &grid);
    sort_bodies(world, grid.scale);
    world->contacts_end = world->contacts;
    world->stats.contact_bytes = 0;
    world->rebound = 0;
    for (Body *body = world->bodies; body < world->bodies_end; body++)
        if (body->shape)
            search_around(&search, &grid, body);
}
