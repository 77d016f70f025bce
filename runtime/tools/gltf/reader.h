// Checked reading of a JSON document. The first failure is kept, with its place as a JSON pointer, and a getter that
// fails returns what it would for an absent member. So code reads on, and asks gltf_failed() before it acts.
#pragma once

#include "physics/base/scalar.h"

#include "physics/base/compiler.h"

#include <cairn/gltf.h>
#include <jansson.h>

#define FORMAT(at) PRINTF_LIKE(at, (at) + 1)

typedef struct Reader {
    json_t *root;
    const json_t *node; // the node that is being read, if any: a failure elsewhere, as in its mesh, names it
    cairn_status status;
    cairn_gltf_error error;
} Reader;

static inline bool gltf_failed(const Reader *reader)
{
    return reader->status != CAIRN_OK;
}

// These return false. The place is an object, array, number or string of the document, or null for the whole file; and
// with a `key`, that member of it.
bool gltf_fail(Reader *reader, cairn_status status, const json_t *place, const char *key, const char *format, ...)
    FORMAT(5);
bool gltf_invalid(Reader *reader, const json_t *place, const char *key, const char *format, ...) FORMAT(4);
bool gltf_out_of_memory(Reader *reader);

// Whether a call on the world succeeded. If not, the world's message becomes the cause.
bool gltf_check_call(Reader *reader, const cairn_world *world, cairn_status status, const json_t *place);

// Hands the outcome to the caller of a public function.
cairn_status gltf_outcome(const Reader *reader, cairn_gltf_error *error);

// Zeroed; null only on failure.
void *gltf_allocate(Reader *reader, size_t count, size_t size);

// A null `parent` has no members, and a member that is JSON's null counts as absent.
json_t *gltf_member(const json_t *parent, const char *key);
bool gltf_require(Reader *reader, const json_t *parent, const char *key);

json_t *gltf_object(Reader *reader, const json_t *parent, const char *key);
json_t *gltf_array(Reader *reader, const json_t *parent, const char *key);
json_t *gltf_extension(Reader *reader, const json_t *parent, const char *name);
const char *gltf_string(Reader *reader, const json_t *parent, const char *key);
bool gltf_bool(Reader *reader, const json_t *parent, const char *key);
double gltf_number(Reader *reader, const json_t *parent, const char *key, double fallback);
double gltf_not_negative(Reader *reader, const json_t *parent, const char *key, double fallback);
uint32_t gltf_whole(Reader *reader, const json_t *parent, const char *key, uint32_t fallback);

// Whether the member is there, as an array of exactly `count` numbers.
bool gltf_numbers(Reader *reader, const json_t *parent, const char *key, double *numbers, size_t count);

// The place of a string among `words`, which "|" separates; NONE if absent.
uint32_t gltf_choice(Reader *reader, const json_t *parent, const char *key, const char *words);

// An index into `list`, which messages call `name`; NONE if absent.
uint32_t gltf_index(Reader *reader, const json_t *parent, const char *key, const json_t *list, const char *name);

// The index that `value` holds, or NONE if it is none below `bound`. It never fails.
uint32_t gltf_lenient_index(const json_t *value, size_t bound);

// The object of `list` that such an index names; null if absent.
json_t *gltf_follow(Reader *reader, const json_t *parent, const char *key, const json_t *list, const char *name);

// The same for the items of an array. NONE as `item` gives null.
json_t *gltf_object_at(Reader *reader, const json_t *array, size_t item);
uint32_t gltf_index_at(Reader *reader, const json_t *array, size_t item, size_t bound, const char *name);
