// The glTF library's file system takes UTF-8 paths that no single code page can spell. CMakeLists.txt writes the file.
#include "runtime/tools/gltf/file_system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(fact) ((fact) || (printf("line %d: not so: %s\n", __LINE__, #fact), false))

#define FOLDER "уровень 関"
#define NAME "Größe 🎲.bin"
#define PATH FOLDER "/" NAME

static bool is_described(void)
{
    FileInfo info;
    return EXPECT(file_get_info(PATH, &info) && info.kind == FILE_REGULAR && info.size == 5) &&
           EXPECT(file_get_info(FOLDER, &info) && info.kind == FILE_FOLDER) &&
           EXPECT(!file_get_info(FOLDER "/Größe.bin", &info) && errno == ENOENT);
}

static bool is_read(void)
{
    char text[8] = "";
    FILE *file = file_open(PATH);
    if (!EXPECT(file))
        return false;
    const size_t count = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return EXPECT(count == 5 && strcmp(text, "cairn") == 0);
}

static bool lies_in_its_folder(void)
{
    char *folder = file_real_path(FOLDER "/../" FOLDER), *path = file_real_path(PATH);
    const bool inside = EXPECT(folder && path) && EXPECT(strncmp(path, folder, strlen(folder)) == 0) &&
                        EXPECT(strcmp(path + strlen(folder) + 1, NAME) == 0);
    free(folder);
    free(path);
    return inside;
}

int main(void)
{
    return !(is_described() && is_read() && lies_in_its_folder());
}
