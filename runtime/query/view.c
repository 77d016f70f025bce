// Publishes views, and hands them to readers: see runtime/world/views.h.
#include "runtime/api/checks.h"
#include "runtime/edits/copies.h"

// Taking turns, no view keeps shapes for long that the world has let go.
static cairn_view *stalest_idle_view(const Views *views)
{
    const cairn_view *latest = atomic_load_pointer_relaxed(&views->latest);
    cairn_view *found = NULL;
    fence_store_load(); // The last publishing comes before reading `readers`; pairs with the fence in acquiring.
    for (cairn_view *view = views->first; view; view = view->next)
        if (view != latest && !atomic_load_acquire(&view->readers) && (!found || view->published < found->published))
            found = view;
    return found;
}

static cairn_view *view_to_write(cairn_world *world)
{
    cairn_view *view = stalest_idle_view(&world->views);
    if (view)
        return view;
    view = heap_allocate(&world->heap, sizeof *view);
    if (view) {
        *view = (cairn_view){.world = world, .next = world->views.first};
        world->views.first = view;
    }
    return view;
}

static bool copy_trees(cairn_world *world, cairn_view *view)
{
    if (!view->trees || view->loads != world->views.loads) {
        view_release_shapes(view, &world->heap);
        broadphase_destroy(view->trees, &world->heap);
        view->trees = broadphase_create(&world->heap);
        view->loads = world->views.loads;
    }
    return view->trees && broadphase_mirror(view->trees, world->simulation.graph.broadphase, &world->heap);
}

static bool copy_shapes(cairn_world *world, cairn_view *view)
{
    const ShapeTable *table = &world->shapes;
    if (view->shapes.count == table->slots.count && view->shape_clock == table->clock &&
        view->live_shapes == table->live)
        return true;
    if (!ARRAY_RESERVE(&world->heap, view->shapes, table->slots.count))
        return false;
    while (view->shapes.count < table->slots.count)
        ARRAY_PUSH(view->shapes, (SeenShape){0});
    for (uint32_t i = 0; i < table->slots.count; i++) {
        const ShapeSlot *slot = &table->slots.items[i];
        cairn_asset *asset = shape_slot_is_live(slot) ? slot->asset : NULL, *old = view->shapes.items[i].asset;
        if (asset && asset != old)
            asset_retain(asset);
        if (old && asset != old)
            asset_release(old, &world->heap);
        view->shapes.items[i] = (SeenShape){asset, slot->generation};
    }
    view->shape_clock = table->clock;
    view->live_shapes = table->live;
    return true;
}

static void copy_page(const Bodies *bodies, cairn_view *view, uint32_t page)
{
    for (uint32_t body = page * PAGE_RECORDS; body < (page + 1) * PAGE_RECORDS; body++) {
        if (!body_is_live(bodies, body))
            continue;
        SeenBody *seen = &view->bodies.items[body];
        seen->pose = bodies->poses[body];
        seen->info = bodies->infos[body];
        seen->radius = bodies->motions[body].radius;
        seen->flags = body_flags(bodies, body);
    }
}

static void copy_changed_pages(cairn_world *world, cairn_view *view, uint32_t first, uint32_t end)
{
    Bodies *bodies = &world->simulation.bodies;
    uint64_t *stamps = bodies->pages.stamps.items;
    const uint64_t fresh = ++world->history.last_stamp;
    for (uint32_t page = first / PAGE_RECORDS; page < divide_up(end, PAGE_RECORDS); page++) {
        if (stamps[page] && stamps[page] == view->stamps.items[page])
            continue;
        view->stamps.items[page] = stamps[page] = stamps[page] ? stamps[page] : fresh;
        copy_page(bodies, view, page);
    }
}

static bool copy_bodies(cairn_world *world, cairn_view *view)
{
    Bodies *bodies = &world->simulation.bodies;
    const uint32_t end = bodies_end(bodies), pages = divide_up(end, PAGE_RECORDS);
    if (!ARRAY_RESERVE(&world->heap, view->bodies, end) || !ARRAY_RESERVE(&world->heap, view->stamps, pages) ||
        !history_reserve(&bodies->pages, &world->heap, end))
        return false;
    view->bodies.count = max_u32(view->bodies.count, end);
    while (view->stamps.count < pages)
        ARRAY_PUSH(view->stamps, 0);
    graph_mark_bodies_in_play(&world->simulation.graph, bodies);
    copy_changed_pages(world, view, 0, bodies->slots);
    if (bodies->level.end) {
        copy_changed_pages(world, view, bodies->level.first, bodies->level.end);
        // It may share a page with other bodies, whose stamp a restore turns back.
        copy_page(bodies, view, bodies->level.first / PAGE_RECORDS);
    }
    return true;
}

// False if the journal does not go back so far, or if copying it all is quicker than reading that.
static bool catch_up(const cairn_world *world, uint32_t head, const Mirror *mirror)
{
    const Edits *edits = &world->edits;
    const uint64_t entries = edits->clock - mirror->clock;
    if (!mirror->copy || edits->links.items[head].built > mirror->clock || entries > JOURNAL_LENGTH ||
        entries * CACHE_LINE > mirror->copy->bytes)
        return false;
    for (uint64_t time = mirror->clock; time < edits->clock; time++) {
        const EditName name = edits->journal.items[time % JOURNAL_LENGTH];
        if (name.body == edits->records.items[head].body)
            copy_refresh(world, head, mirror->copy, name.key);
    }
    return true;
}

static bool update_mirror(cairn_world *world, uint32_t head, Mirror *mirror)
{
    const EditLink *link = &world->edits.links.items[head];
    if (mirror->copy && mirror->copy->bytes != link->copy->bytes)
        mirror_release(mirror, &world->heap);
    if ((!mirror->copy || link->changed > mirror->clock) && !catch_up(world, head, mirror)) {
        mirror->copy = mirror->copy ? mirror->copy : heap_allocate(&world->heap, (size_t)link->copy->bytes);
        if (!mirror->copy)
            return false;
        memcpy(mirror->copy, link->copy, (size_t)link->copy->bytes);
    }
    mirror->clock = world->edits.clock;
    return true;
}

// Later edits write the world's copies, so the view's bodies are pointed at its own.
static bool mirror_edits(cairn_world *world, cairn_view *view)
{
    const Edits *edits = &world->edits;
    if (!ARRAY_RESERVE(&world->heap, view->mirrors, edits->records.count))
        return false;
    while (view->mirrors.count < edits->records.count)
        ARRAY_PUSH(view->mirrors, (Mirror){0});
    for (uint32_t slot = 0; slot < view->mirrors.count; slot++) {
        Mirror *mirror = &view->mirrors.items[slot];
        if (!edits->links.items[slot].copy)
            mirror_release(mirror, &world->heap);
        else if (update_mirror(world, slot, mirror))
            view->bodies.items[edits->records.items[slot].body].pose.geometry = mirror->copy;
        else
            return false;
    }
    return true;
}

cairn_status cairn_world_publish_view(cairn_world *world)
{
    BEGIN_CALL(world);
    cairn_view *view = view_to_write(world);
    world->heap.is_streaming = world->simulation.bodies.level.end != 0;
    const bool is_whole = view && copy_trees(world, view) && copy_shapes(world, view) && copy_bodies(world, view) &&
                          mirror_edits(world, view);
    world->heap.is_streaming = false;
    if (!is_whole)
        return call_out_of_memory(&call);
    view->tag = world->tag;
    view->steps = world->steps;
    view->published = ++world->views.published;
    atomic_store_pointer_release(&world->views.latest, view);
    return CAIRN_OK;
}

cairn_status cairn_world_acquire_view(const cairn_world *world, cairn_view **view)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    const Call call = {.world = world, .name = __func__, .item = NONE};
    TRY(check_pointer(&call, "view", view));
    for (;;) {
        cairn_view *latest = atomic_load_pointer_acquire(&world->views.latest);
        if (!latest)
            return call_fail(&call, CAIRN_ERROR_INVALID, "cairn_world_publish_view has not been called yet");
        atomic_add_ordered(&latest->readers, 1);
        fence_store_load(); // Count this reader before looking again; pairs with the fence in stalest_idle_view().
        if (atomic_load_pointer_acquire(&world->views.latest) == latest) {
            *view = latest;
            return CAIRN_OK;
        }
        cairn_view_release(latest);
    }
}

void cairn_view_release(cairn_view *view)
{
    if (view)
        atomic_subtract_ordered(&view->readers, 1);
}

uint64_t cairn_view_get_steps(const cairn_view *view)
{
    return view ? view->steps : 0;
}
