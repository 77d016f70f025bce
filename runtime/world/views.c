#include "runtime/world/views.h"

void mirror_release(Mirror *mirror, Heap *heap)
{
    if (mirror->copy)
        heap_release(heap, mirror->copy, (size_t)mirror->copy->bytes);
    mirror->copy = NULL;
}

void view_release_shapes(cairn_view *view, Heap *heap)
{
    while (view->mirrors.count)
        mirror_release(&view->mirrors.items[--view->mirrors.count], heap);
    while (view->shapes.count) {
        cairn_asset *asset = view->shapes.items[--view->shapes.count].asset;
        if (asset)
            asset_release(asset, heap);
    }
}

void views_release(Views *views, Heap *heap)
{
    while (views->first) {
        cairn_view *view = views->first;
        views->first = view->next;
        view_release_shapes(view, heap);
        broadphase_destroy(view->trees, heap);
        ARRAY_RELEASE(heap, view->bodies);
        ARRAY_RELEASE(heap, view->shapes);
        ARRAY_RELEASE(heap, view->stamps);
        ARRAY_RELEASE(heap, view->mirrors);
        heap_release(heap, view, sizeof *view);
    }
}
