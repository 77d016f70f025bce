// The library's version, and the names of its enumerators.
#include <cairn/cairn.h>

uint32_t cairn_version(void)
{
    return CAIRN_VERSION;
}

#define NAME(status)                                                                                                   \
    case status:                                                                                                       \
        return #status

const char *cairn_status_name(cairn_status status)
{
    switch (status) {
        NAME(CAIRN_OK);
        NAME(CAIRN_ERROR_NULL);
        NAME(CAIRN_ERROR_BAD_HANDLE);
        NAME(CAIRN_ERROR_NOT_FINITE);
        NAME(CAIRN_ERROR_OUT_OF_RANGE);
        NAME(CAIRN_ERROR_INVALID);
        NAME(CAIRN_ERROR_DEGENERATE);
        NAME(CAIRN_ERROR_IN_USE);
        NAME(CAIRN_ERROR_BUSY);
        NAME(CAIRN_ERROR_OUT_OF_MEMORY);
        NAME(CAIRN_ERROR_TOO_SMALL);
        NAME(CAIRN_ERROR_UNSUPPORTED);
        NAME(CAIRN_ERROR_BAD_DATA);
        NAME(CAIRN_ERROR_SYSTEM);
        NAME(CAIRN_ERROR_MISSING);
    }
    return "an unknown status";
}

const char *cairn_simd_name(cairn_simd simd)
{
    static const char names[][8] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon", "wasm128"};
    return (unsigned)simd <= CAIRN_SIMD_WASM128 ? names[simd] : NULL;
}
