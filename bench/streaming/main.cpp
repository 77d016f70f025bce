// `cairn-streamingbench`: what an open world costs between steps, on Cairn and, if the build found it, on Jolt.
#include "bench/streaming/cases.h"

extern "C" {
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
}

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace
{

struct Case {
    const char *name;
    bool (*run)(uint32_t rounds);
};

const Case cases[] = {
    {"cooking", bench_cooking},   {"tiles", bench_tiles},     {"million", bench_million},
    {"state", bench_level_state}, {"editing", bench_editing},
};

struct Options {
    uint32_t rounds = 7;
};

const Flag flags[] = {{"--rounds", "N", FLAG_COUNT, offsetof(Options, rounds), 1, 1000, "turns for each engine (7)"},
                      {}};

double median(std::vector<double> times)
{
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

void print_help()
{
    std::puts("usage: cairn-streamingbench [CASE] [options]\n");
    flags_print_help(flags);
    std::printf("\nCases:");
    for (const Case &each : cases)
        std::printf(" %s", each.name);
    std::puts("");
}

} // namespace

bool report(const Contest &contest, uint32_t rounds)
{
    std::vector<double> ours, theirs;
    for (uint32_t round = 0; round < rounds; round++) {
        ours.push_back(contest.cairn());
        theirs.push_back(contest.peer ? contest.peer() : 0);
        if (ours.back() < 0 || theirs.back() < 0)
            return complain("%s failed", contest.name);
    }
    std::printf("%-44s %9.4f", contest.name, median(ours));
    if (contest.peer)
        std::printf("  %-10s %9.4f %8.2f", contest.peer_name, median(theirs), median(theirs) / median(ours));
    std::puts("");
    return true;
}

int main(int argc, char **argv)
{
    Options options;
    Arguments arguments;
    if (argc < 1 || !flags_read(flags, argv + 1, &options, &arguments))
        return EXIT_USAGE;
    const auto is_wanted = [&](const Case &each) {
        return !arguments.operand || std::strcmp(arguments.operand, each.name) == 0;
    };
    if (arguments.help || std::none_of(std::begin(cases), std::end(cases), is_wanted)) {
        print_help();
        return arguments.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    std::printf("%-44s %9s  %-10s %9s %8s\n", "", "cairn, ms", "against", "ms", "ratio");
    for (const Case &each : cases)
        if (is_wanted(each) && !each.run(options.rounds))
            return EXIT_UNUSABLE;
    return EXIT_SUCCESS;
}
