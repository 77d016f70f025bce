// Jansson reads and writes numbers by the host's locale, and copes only with a decimal mark of one byte. So the calling
// thread uses the C locale meanwhile.
#pragma once

#include <locale.h>

#ifdef LC_ALL_MASK

static inline locale_t plain_locale_enter(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void plain_locale_leave(locale_t previous)
{
    if (previous)
        freelocale(uselocale(previous));
}

typedef locale_t HostLocale;

#else // Windows, whose decimal marks all have one byte

typedef int HostLocale;

static inline HostLocale plain_locale_enter(void)
{
    return 0;
}

static inline void plain_locale_leave(HostLocale previous)
{
    (void)previous;
}

#endif
