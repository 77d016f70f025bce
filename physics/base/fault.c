#include "physics/base/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool fault_set(Fault *fault, FaultKind kind, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fault->kind = kind;
    (void)vsnprintf(fault->text, sizeof fault->text, format, values);
    va_end(values);
    return false;
}

bool is_in_range(Fault *fault, const char *owner, const char *field, double value, double low, double high)
{
    if (value >= low && value <= high)
        return true;
    const char *dot = field ? "." : "", *name = field ? field : "";
    if (!isfinite(value))
        return fault_set(fault, FAULT_NOT_FINITE, "%s%s%s is not finite", owner, dot, name);
    return fault_set(fault, FAULT_OUT_OF_RANGE, "%s%s%s has the value %g, outside %g to %g", owner, dot, name, value,
                     low, high);
}
