// A failure's JSON pointer is found by searching the document for the value, so reading carries no path along.
#include "runtime/tools/gltf/reader.h"
#include "runtime/tools/gltf/printable.h"

#include <cairn/world.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTER_SIZE = 256, ITEM_KEY_SIZE = 24, LABEL_SIZE = 80 };

static void prepend(char pointer[POINTER_SIZE], const char *key)
{
    const size_t length = strlen(key), used = strlen(pointer) + 1;
    if (1 + length + used > POINTER_SIZE)
        return;
    memmove(pointer + 1 + length, pointer, used);
    pointer[0] = '/';
    for (size_t i = 0; i < length; i++)
        pointer[1 + i] = key[i];
}

// Writes the way from `value` to `place`. No key on the way to a value that is read needs escaping.
static bool find_pointer(json_t *value, const json_t *place, char pointer[POINTER_SIZE])
{
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        if (find_pointer(json_object_iter_value(member), place, pointer)) {
            prepend(pointer, json_object_iter_key(member));
            return true;
        }
    for (size_t item = 0; item < json_array_size(value); item++)
        if (find_pointer(json_array_get(value, item), place, pointer)) {
            char key[ITEM_KEY_SIZE];
            snprintf(key, sizeof key, "%zu", item);
            prepend(pointer, key);
            return true;
        }
    return value == place;
}

// The node that the place is in, or else the one that was being read.
static void label_node(const Reader *reader, const char *pointer, char label[LABEL_SIZE])
{
    const json_t *node = reader->node;
    if (strstr(pointer, "/nodes/") == pointer)
        node = json_array_get(gltf_member(reader->root, "nodes"), strtoul(pointer + strlen("/nodes/"), NULL, 10));
    const char *name = json_string_value(gltf_member(node, "name"));
    if (name && *name)
        snprintf(label, LABEL_SIZE, "node \"%.64s\": ", name);
}

static void record(Reader *reader, cairn_status status, const json_t *place, const char *key, const char *format,
                   va_list arguments)
{
    if (gltf_failed(reader))
        return;
    reader->status = status;
    char pointer[POINTER_SIZE] = "", label[LABEL_SIZE] = "", *message = reader->error.message;
    if (place)
        find_pointer(reader->root, place, pointer);
    label_node(reader, pointer, label);
    const int length = snprintf(message, sizeof reader->error.message, "%s%s%.64s%s%s", pointer, key ? "/" : "",
                                key ? key : "", key || *pointer ? ": " : "", label);
    vsnprintf(message + length, sizeof reader->error.message - (size_t)length, format, arguments);
    make_printable(message);
}

bool gltf_fail(Reader *reader, cairn_status status, const json_t *place, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(reader, status, place, key, format, arguments);
    va_end(arguments);
    return false;
}

bool gltf_invalid(Reader *reader, const json_t *place, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(reader, CAIRN_ERROR_BAD_DATA, place, key, format, arguments);
    va_end(arguments);
    return false;
}

bool gltf_out_of_memory(Reader *reader)
{
    return gltf_fail(reader, CAIRN_ERROR_OUT_OF_MEMORY, NULL, NULL, "out of memory");
}

bool gltf_check_call(Reader *reader, const cairn_world *world, cairn_status status, const json_t *place)
{
    return status == CAIRN_OK || gltf_fail(reader, status, place, NULL, "%s", cairn_world_error(world));
}

cairn_status gltf_outcome(const Reader *reader, cairn_gltf_error *error)
{
    if (error)
        *error = reader->error;
    return reader->status;
}

void *gltf_allocate(Reader *reader, size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        gltf_out_of_memory(reader);
    return memory;
}

json_t *gltf_member(const json_t *parent, const char *key)
{
    json_t *value = json_object_get(parent, key);
    return json_is_null(value) ? NULL : value;
}

bool gltf_require(Reader *reader, const json_t *parent, const char *key)
{
    return gltf_member(parent, key) || gltf_invalid(reader, parent, key, "is missing");
}

static json_t *typed_member(Reader *reader, const json_t *parent, const char *key, json_type type, const char *what)
{
    json_t *value = gltf_member(parent, key);
    return !value || json_typeof(value) == type || gltf_invalid(reader, parent, key, "must be %s", what) ? value : NULL;
}

json_t *gltf_object(Reader *reader, const json_t *parent, const char *key)
{
    return typed_member(reader, parent, key, JSON_OBJECT, "an object");
}

json_t *gltf_array(Reader *reader, const json_t *parent, const char *key)
{
    return typed_member(reader, parent, key, JSON_ARRAY, "an array");
}

json_t *gltf_extension(Reader *reader, const json_t *parent, const char *name)
{
    return gltf_object(reader, gltf_object(reader, parent, "extensions"), name);
}

const char *gltf_string(Reader *reader, const json_t *parent, const char *key)
{
    const json_t *value = typed_member(reader, parent, key, JSON_STRING, "a string");
    const char *text = json_string_value(value);
    const bool whole = !text || strlen(text) == json_string_length(value);
    return whole || gltf_invalid(reader, parent, key, "has a null character") ? text : NULL;
}

bool gltf_bool(Reader *reader, const json_t *parent, const char *key)
{
    const json_t *value = gltf_member(parent, key);
    if (value && !json_is_boolean(value))
        gltf_invalid(reader, parent, key, "must be true or false");
    return json_is_true(value);
}

double gltf_number(Reader *reader, const json_t *parent, const char *key, double fallback)
{
    const json_t *value = typed_member(reader, parent, key, JSON_REAL, "a number");
    return value ? json_real_value(value) : fallback;
}

double gltf_not_negative(Reader *reader, const json_t *parent, const char *key, double fallback)
{
    const double number = gltf_number(reader, parent, key, fallback);
    return number >= 0 || gltf_invalid(reader, parent, key, "is %g, and must not be negative", number) ? number
                                                                                                       : fallback;
}

// NONE on failure.
static uint32_t whole_number(Reader *reader, const json_t *value, const json_t *parent, const char *key)
{
    const double number = json_is_real(value) ? json_real_value(value) : -1;
    if (number >= 0 && number < NONE && number == floor(number))
        return (uint32_t)number;
    gltf_invalid(reader, parent, key, "must be a whole number from 0 to %u", NONE - 1);
    return NONE;
}

uint32_t gltf_whole(Reader *reader, const json_t *parent, const char *key, uint32_t fallback)
{
    const json_t *value = gltf_member(parent, key);
    const uint32_t number = value ? whole_number(reader, value, parent, key) : NONE;
    return number == NONE ? fallback : number;
}

bool gltf_numbers(Reader *reader, const json_t *parent, const char *key, double *numbers, size_t count)
{
    const json_t *array = gltf_member(parent, key);
    if (!array)
        return false;
    bool fits = json_is_array(array) && json_array_size(array) == count;
    for (size_t i = 0; fits && i < count; i++)
        fits = json_is_real(json_array_get(array, i));
    for (size_t i = 0; fits && i < count; i++)
        numbers[i] = json_real_value(json_array_get(array, i));
    return fits || gltf_invalid(reader, parent, key, "must be an array of %zu numbers", count);
}

uint32_t gltf_choice(Reader *reader, const json_t *parent, const char *key, const char *words)
{
    const char *text = gltf_string(reader, parent, key), *word = words;
    for (uint32_t choice = 0; text && *word; choice++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && memcmp(word, text, length) == 0)
            return choice;
        word += length + (word[length] == '|');
    }
    if (text)
        gltf_fail(reader, CAIRN_ERROR_UNSUPPORTED, parent, key, "\"%.64s\" is not one of %s", text, words);
    return NONE;
}

static uint32_t bounded(Reader *reader, uint32_t index, size_t bound, const json_t *parent, const char *key,
                        const char *name)
{
    if (index == NONE || index < bound)
        return index;
    gltf_invalid(reader, parent, key, "index %u is out of range: the number of %s is %zu", index, name, bound);
    return NONE;
}

uint32_t gltf_index(Reader *reader, const json_t *parent, const char *key, const json_t *list, const char *name)
{
    return bounded(reader, gltf_whole(reader, parent, key, NONE), json_array_size(list), parent, key, name);
}

uint32_t gltf_lenient_index(const json_t *value, size_t bound)
{
    const double number = json_is_real(value) ? json_real_value(value) : -1;
    return number >= 0 && number < (double)bound ? (uint32_t)number : NONE;
}

json_t *gltf_follow(Reader *reader, const json_t *parent, const char *key, const json_t *list, const char *name)
{
    return gltf_object_at(reader, list, gltf_index(reader, parent, key, list, name));
}

json_t *gltf_object_at(Reader *reader, const json_t *array, size_t item)
{
    json_t *value = json_array_get(array, item);
    if (!value || json_is_object(value))
        return value;
    char key[ITEM_KEY_SIZE];
    snprintf(key, sizeof key, "%zu", item);
    gltf_invalid(reader, array, key, "must be an object");
    return NULL;
}

uint32_t gltf_index_at(Reader *reader, const json_t *array, size_t item, size_t bound, const char *name)
{
    char key[ITEM_KEY_SIZE];
    snprintf(key, sizeof key, "%zu", item);
    return bounded(reader, whole_number(reader, json_array_get(array, item), array, key), bound, array, key, name);
}
