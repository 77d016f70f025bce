// Gives a fuzz target each file of the folder FUZZ_INPUTS.
#include "tests/check.h"
#include "tests/fuzz/fuzz.h"

#include <dirent.h>
#include <sys/stat.h>

// The copy has the file's exact size, so that a sanitizer sees any read past its end.
static void replay_file(const char *path)
{
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    const size_t size = (size_t)info.st_size;
    uint8_t *bytes = malloc(size ? size : 1);
    FILE *file = fopen(path, "rb");
    assert_true(bytes && file);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    print_message("%s\n", path);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
}

TEST(every_kept_input_passes)
{
    DIR *folder = opendir(FUZZ_INPUTS);
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", FUZZ_INPUTS, entry->d_name);
        replay_file(path);
        count++;
    }
    closedir(folder);
    assert_above(count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kept_input_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
