// Messages quote file names and file contents, so control characters are kept from the terminal.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/progress.h"
#include "runtime/tools/gltf/printable.h"

#include <stdarg.h>
#include <stdio.h>

bool complain(const char *format, ...)
{
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    make_printable(line);
    progress_erase();
    fprintf(stderr, "cairn: %s\n", line);
    return false;
}
