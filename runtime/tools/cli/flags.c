// Reads each kind of flag. The command never sets a locale, so numbers always have a decimal point.
#include "runtime/tools/cli/flags.h"
#include "runtime/tools/cli/complain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_count(const Flag *flag, const char *text, uint32_t *count)
{
    const double value = strtod(text, NULL);
    if (!*text || text[strspn(text, "0123456789")] || value < flag->min || value > flag->max)
        return complain("%s: \"%s\" is not a whole number from %.0f to %.0f", flag->name, text, flag->min, flag->max);
    *count = (uint32_t)value;
    return true;
}

// Returns the text after the number, or null if there is no finite number.
static const char *scan_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    if (end != text && *end == '/') {
        text = end + 1;
        *value /= strtod(text, &end);
    }
    return end != text && isfinite(*value) ? end : NULL;
}

static bool read_real(const Flag *flag, const char *text, float *real)
{
    double value;
    const char *end = scan_real(text, &value);
    if (!end || *end || value < flag->min || value > flag->max)
        return complain("%s: \"%s\" is not a number from %g to %g", flag->name, text, flag->min, flag->max);
    *real = (float)value;
    return true;
}

static bool read_vector(const Flag *flag, const char *text, float vector[3])
{
    const char *next = text;
    for (int i = 0; i < 3; i++) {
        double value;
        next = scan_real(next, &value);
        if (!next || *next++ != (i < 2 ? ',' : '\0') || value < flag->min || value > flag->max)
            return complain("%s: \"%s\" is not three numbers from %g to %g, as in 0,-9.81,0", flag->name, text,
                            flag->min, flag->max);
        vector[i] = (float)value;
    }
    return true;
}

static bool read_choice(const Flag *flag, const char *text, unsigned *choice)
{
    const char *word = flag->value;
    for (*choice = 0; *word; ++*choice) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && memcmp(word, text, length) == 0)
            return true;
        word += length + (word[length] == '|');
    }
    return complain("%s: \"%s\" is not one of %s", flag->name, text, flag->value);
}

static bool read_value(const Flag *flag, const char *text, void *field)
{
    switch (flag->kind) {
    case FLAG_ON:
    case FLAG_OFF:
        *(bool *)field = flag->kind == FLAG_ON;
        return !text || complain("%s takes no value", flag->name);
    case FLAG_COUNT:
        return read_count(flag, text, field);
    case FLAG_REAL:
        return read_real(flag, text, field);
    case FLAG_VECTOR:
        return read_vector(flag, text, field);
    case FLAG_CHOICE:
        return read_choice(flag, text, field);
    case FLAG_TEXT:
    case FLAG_OUTPUT:
        *(const char **)field = text;
        return *text || complain("%s needs a value: %s", flag->name, flag->value);
    }
    return false;
}

size_t flag_size(const Flag *flag)
{
    static const size_t sizes[] = {
        [FLAG_ON] = sizeof(bool),     [FLAG_OFF] = sizeof(bool),         [FLAG_COUNT] = sizeof(uint32_t),
        [FLAG_REAL] = sizeof(float),  [FLAG_VECTOR] = 3 * sizeof(float), [FLAG_CHOICE] = sizeof(unsigned),
        [FLAG_TEXT] = sizeof(char *), [FLAG_OUTPUT] = sizeof(char *)};
    return sizes[flag->kind];
}

static const Flag *find_flag(const Flag *flags, const char *argument)
{
    const size_t length = strcspn(argument, "=");
    for (const Flag *flag = flags; flag->name; flag++)
        if (strlen(flag->name) == length && memcmp(flag->name, argument, length) == 0)
            return flag;
    return NULL;
}

bool flag_given(const Flag *flags, const Arguments *arguments, const char *name)
{
    return arguments->given[find_flag(flags, name) - flags];
}

static const char *output_path(const Flag *flag, const void *options)
{
    return flag->kind == FLAG_OUTPUT ? *(const char *const *)((const char *)options + flag->offset) : NULL;
}

static bool outputs_differ(const Flag *flags, const void *options)
{
    for (const Flag *a = flags; a->name; a++)
        for (const Flag *b = flags; b < a; b++) {
            const char *path = output_path(a, options), *other = output_path(b, options);
            if (path && other && strcmp(path, other) == 0 && strcmp(path, "/dev/null") != 0)
                return complain("%s and %s both name %s", b->name, a->name, path);
        }
    return true;
}

// Reads the flag at **argv, and moves on past its value.
static bool read_flag(const Flag *flags, char ***argv, void *options, Arguments *arguments)
{
    const Flag *flag = find_flag(flags, **argv);
    if (!flag)
        return complain("unknown option %s; --help lists the options", **argv);
    const char *equals = strchr(**argv, '='), *text = equals ? equals + 1 : NULL;
    if (flag->value && !text) {
        text = *++*argv;
        if (!text || strncmp(text, "--", 2) == 0)
            return complain("%s needs a value: %s", flag->name, flag->value);
    }
    arguments->given[flag - flags] = true;
    return read_value(flag, text, (char *)options + flag->offset);
}

static bool read_all(const Flag *flags, char **argv, void *options, Arguments *arguments, bool takes_two)
{
    *arguments = (Arguments){0};
    for (bool flags_ended = false; *argv; argv++) {
        if (flags_ended || **argv != '-') {
            const char **operand = arguments->operand && takes_two ? &arguments->second : &arguments->operand;
            if (*operand)
                return complain("unexpected argument \"%s\" after \"%s\"", *argv, *operand);
            *operand = *argv;
        } else if (strcmp(*argv, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0) {
            arguments->help = true;
        } else if (!read_flag(flags, &argv, options, arguments)) {
            return false;
        }
    }
    return outputs_differ(flags, options);
}

void flags_print_help(const Flag *flags)
{
    enum { HELP_COLUMN = 28 };
    for (const Flag *flag = flags; flag->name; flag++) {
        int column = printf("  %s %s", flag->name, flag->value ? flag->value : "");
        if (column >= HELP_COLUMN) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - column, "", flag->help);
    }
}

bool flags_read(const Flag *flags, char **argv, void *options, Arguments *arguments)
{
    return read_all(flags, argv, options, arguments, false);
}

bool flags_read_two(const Flag *flags, char **argv, void *options, Arguments *arguments)
{
    return read_all(flags, argv, options, arguments, true);
}
