// write_recording FILE POPULATION STEPS writes a recording of a random game, to be kept as a golden file or a fuzzer's
// input.
#include "tests/record/game.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    FILE *file = argc == 4 ? fopen(argv[1], "wb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    const uint32_t steps = (uint32_t)strtoul(argv[3], NULL, 10);
    const Tape tape = record_game((uint32_t)strtoul(argv[2], NULL, 10), 1, steps, steps / 2 + 1);
    const bool written = fwrite(tape.bytes, 1, tape.size, file) == tape.size;
    free(tape.bytes);
    return fclose(file) == 0 && written ? EXIT_SUCCESS : EXIT_FAILURE;
}
