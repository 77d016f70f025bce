// The `cairn` program: picks the command.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/cook.h"
#include "runtime/tools/cli/diff.h"
#include "runtime/tools/cli/run.h"
#include "runtime/tools/cli/scale.h"

#include <stdlib.h>
#include <string.h>

typedef struct Command {
    const char *name;
    int (*main)(char **argv);
    const char *summary;
} Command;

static const Command commands[] = {
    {"run", run_command, "step a scene, and report on it"},
    {"replay", replay_command, "play a recording again, and report on it"},
    {"diff", diff_command, "find where two recordings part"},
    {"cook", cook_command, "write a scene's shapes as files that load quickly"},
    {"scale", scale_command, "measure and predict how a scene gains from more threads"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(void)
{
    puts("usage: cairn COMMAND [SCENE] [options]\n\nCairn is a multithreaded 3D rigid-body runtime.\n\nCommands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("  %-8s%s\n", commands[i].name, commands[i].summary);
    puts("\n`cairn COMMAND --help` lists a command's options, and `cairn --version` prints the version.");
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        complain("no command; try `cairn run`, or `cairn --help`");
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].main(argv + 2);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help();
    } else if (strcmp(word, "--version") == 0) {
        const unsigned version = cairn_version();
        printf("cairn %u.%u.%u\n", version / 10000, version / 100 % 100, version % 100);
    } else {
        complain("unknown command \"%s\"; `cairn --help` lists the commands", word);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}
