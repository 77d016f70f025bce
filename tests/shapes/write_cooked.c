// write_cooked FOLDER: writes the fixtures of a new version of cooked shapes. Those of a released one never change.
#include "tests/shapes/pantry.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static Kit kit;
    kit_fill(&kit);
    bool ok = argc == 2;
    for (int item = 0; ok && item < PANTRY_ITEMS; item++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s.cooked", argv[1], pantry_names[item]);
        const Bytes cooked = cooked_item(&kit, item);
        FILE *file = fopen(path, "wb");
        ok = file && fwrite(cooked.data, 1, cooked.size, file) == cooked.size;
        ok = file && fclose(file) == 0 && ok;
        free(cooked.data);
    }
    return !ok;
}
