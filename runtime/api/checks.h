// How a public function checks its arguments and words its errors. One that only reads the world starts like this:
//
//     BEGIN_CALL(world);
//     TRY(check_body(&call, "body", body));
//
// One that changes it is a command: see command.h.
#pragma once

#include "physics/base/fault.h"
#include "physics/base/float_mode.h"
#include "runtime/world/number_rules.h"
#include "runtime/world/world.h"

// One call of the API. It runs in the library's floating-point mode, whatever the host's is.
typedef struct Call {
    const cairn_world *world;
    const char *name;
    uint32_t item; // of a bulk call, or NONE
    FloatMode host_mode;
    cairn_builder *builder; // takes the message of a call that has no world; may be null
} Call;

static inline void call_end(Call *call)
{
    float_mode_leave(call->host_mode);
}

#define TRY(expression)                                                                                                \
    do {                                                                                                               \
        const cairn_status tried = (expression);                                                                       \
        if (tried != CAIRN_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

// Declares `call`, and returns an error if the world is null or in a step.
#define BEGIN_CALL(the_world) BEGIN_CALL_AS(the_world, __func__)

// The same in a function that does the work of the public function `caller`.
#define BEGIN_CALL_AS(the_world, caller)                                                                               \
    Call call ON_SCOPE_EXIT(call_end) = {(the_world), (caller), NONE, float_mode_enter(), NULL};                       \
    TRY(check_idle(&call))

// Both record a message and return `status`. The second puts the function's name in front.
cairn_status world_fail(const cairn_world *world, cairn_status status, const char *format, ...) PRINTF_LIKE(3, 4);
cairn_status call_fail(const Call *call, cairn_status status, const char *format, ...) PRINTF_LIKE(3, 4);

cairn_status call_fault(const Call *call, const Fault *fault);

// After the heap has refused.
cairn_status call_out_of_memory(const Call *call);

cairn_status call_busy(const Call *call);
cairn_status check_idle(const Call *call);

// `what` names the argument or field.
cairn_status check_pointer(const Call *call, const char *what, const void *pointer);
cairn_status check_body(const Call *call, const char *what, cairn_body body);
cairn_status check_shape(const Call *call, const char *what, cairn_shape shape);
cairn_status check_number(const Call *call, const char *what, float value, float low, float high);
cairn_status check_vec(const Call *call, const char *what, cairn_vec3 v, float limit); // on each axis
cairn_status check_direction(const Call *call, const char *what, cairn_vec3 v);        // finite, and not zero
cairn_status check_step_length(const Call *call, float dt);
cairn_status check_position(const Call *call, const char *what, cairn_position position);
cairn_status check_rotation(const Call *call, const char *what, cairn_quat rotation);

// For a handle that is not live: says whether it is null, or else stale or foreign.
cairn_status call_bad_handle(const Call *call, const char *what, uint32_t index, uint32_t stamp);

// For a call that lists `needed` items: checks its arguments and sets `*count`.
cairn_status check_list(const Call *call, const void *items, uint32_t capacity, uint32_t needed, uint32_t *count);

// The same for a call that fills `needed` bytes.
cairn_status check_buffer(const Call *call, const void *buffer, size_t capacity, uint64_t needed, size_t *size);
