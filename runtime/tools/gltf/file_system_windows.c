// file_system.h on Windows, whose narrow calls read a path in the user's code page and cannot name most files outside
// it. So every path is turned into UTF-16.
#include "runtime/tools/gltf/file_system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

#define PATH_UNITS 4096 // of UTF-16

// What is not UTF-8 is taken to be in the user's code page, as the arguments of main() are.
static bool widen(const char *path, wchar_t wide[PATH_UNITS])
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_UNITS) ||
        MultiByteToWideChar(CP_ACP, 0, path, -1, wide, PATH_UNITS))
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static char *narrow(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *path = size ? malloc((size_t)size) : NULL;
    if (path)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, size, NULL, NULL);
    return path;
}

bool file_get_info(const char *path, FileInfo *info)
{
    wchar_t wide[PATH_UNITS];
    struct _stat64 found;
    if (!widen(path, wide) || _wstat64(wide, &found) != 0)
        return false;
    const int type = found.st_mode & _S_IFMT;
    info->kind = type == _S_IFREG ? FILE_REGULAR : type == _S_IFDIR ? FILE_FOLDER : FILE_OTHER;
    info->size = (uint64_t)found.st_size;
    return true;
}

FILE *file_open(const char *path)
{
    wchar_t wide[PATH_UNITS];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

char *file_real_path(const char *path)
{
    wchar_t wide[PATH_UNITS];
    if (!widen(path, wide))
        return NULL;
    // The flag lets a folder be opened. Some drivers cannot give a final path, and then links are not followed.
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    errno = ENOENT;
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    wchar_t real[PATH_UNITS];
    DWORD length = GetFinalPathNameByHandleW(file, real, PATH_UNITS, 0);
    CloseHandle(file);
    if (!length)
        length = GetFullPathNameW(wide, PATH_UNITS, real, NULL);
    return length && length < PATH_UNITS ? narrow(real) : NULL;
}

// Windows ignores case itself.
void file_match_case(const char *folder, char *name)
{
    (void)folder;
    (void)name;
}

#endif
