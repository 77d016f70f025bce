// Names for terminals and for spreadsheets.
#include "runtime/tools/cli/names.h"
#include "runtime/tools/gltf/printable.h"

#include <string.h>

static void print_characters(const char *text, bool double_quotes, FILE *out)
{
    while (*text) {
        const size_t length = printable_length(text);
        if (double_quotes && *text == '"')
            fputc('"', out);
        fwrite(length ? text : "?", 1, length ? length : 1, out);
        text += length ? length : 1;
    }
}

void print_name(const char *name, FILE *out)
{
    print_characters(name, false, out);
}

void copy_name(const char *name, char *copy, size_t size)
{
    while (*name) {
        const size_t printable = printable_length(name), length = printable ? printable : 1;
        if (length >= size)
            break;
        memcpy(copy, printable ? name : "?", length);
        name += length;
        copy += length;
        size -= length;
    }
    *copy = 0;
}

// Where the decimal mark is a comma, spreadsheets split at semicolons too.
void print_csv_name(const char *name, FILE *out)
{
    const char *quote = strpbrk(name, "\",;") ? "\"" : "";
    const char first = name[strspn(name, " ")];
    fputs(quote, out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    print_characters(name, true, out);
    fputs(quote, out);
}
