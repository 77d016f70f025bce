// What a recorder hears of a world. None of it can fail, or change a result.
#pragma once

#include <cairn/character.h>
#include <cairn/events.h>

// A call of a public function, as its caller made it.
typedef struct Invocation {
    const char *name;
    const void *const *values; // point at its arguments, in the order of its form in runtime/record/forms.c
    uint32_t count;            // of the items in each that is an array
    const cairn_shape *made;   // where it puts the shape that it makes, if it does
} Invocation;

typedef struct Listener Listener;

struct Listener {
    void (*before_prepare)(Listener *listener, const Invocation *invocation);
    void (*before_apply)(Listener *listener, const Invocation *invocation);
    void (*after_apply)(Listener *listener, const Invocation *invocation);
    void (*brought_shape)(Listener *listener, uint32_t slot); // a call has, as it prepared; the world may have had it
    void (*after_step)(Listener *listener, cairn_status status);

    // What the game's callbacks said. These two run on several threads at once.
    void (*edited)(Listener *listener, const cairn_contact_edit *asked, const cairn_contact_edit *answered);
    void (*refused)(Listener *listener, const cairn_character *character, uint32_t body);

    void (*release)(Listener *listener);
    uint64_t step_ns; // that the last step took
};
