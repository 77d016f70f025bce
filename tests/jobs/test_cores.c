// How many cores a process counts on Linux, and where its workers may run: under a pinned thread, a limit on the whole
// process, and a container's quota.
#include "jobs/quota.h"
#include "tests/scratch.h"

#include <cairn/cairn.h>
#include <dirent.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define AS_CONFINED "--confined"

static cpu_set_t own_cores(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    return cores;
}

static bool pin_to_this_core(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

static int threads_on(const cpu_set_t *cores)
{
    int count = 0;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        cpu_set_t allowed;
        count += thread && sched_getaffinity(thread, sizeof allowed, &allowed) == 0 && CPU_EQUAL(&allowed, cores);
    }
    if (threads)
        closedir(threads);
    return count;
}

static cairn_world *world_of_two(cairn_scheduler scheduler, uint32_t *workers)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = 2;
    def.scheduler = scheduler;
    cairn_world *world = NULL;
    cairn_stats stats = {0};
    cairn_world_create(&def, &world);
    cairn_world_get_stats(world, &stats);
    *workers = stats.workers;
    return world;
}

TEST(pinned_thread_gets_workers_that_are_not_pinned)
{
    const cpu_set_t all = own_cores();
    if (CPU_COUNT(&all) < 2)
        skip();
    const uint32_t count = cairn_core_count();
    assert_true(pin_to_this_core());
    const cpu_set_t pin = own_cores();
    assert_int_equal(cairn_core_count(), 1);

    uint32_t workers;
    cairn_world *alone = world_of_two((cairn_scheduler){0}, &workers);
    assert_int_equal(workers, 2);
    assert_int_equal(threads_on(&all), 1);
    assert_int_equal(cairn_core_count(), count);

    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(3, &pool), CAIRN_OK);
    cairn_world *pooled = world_of_two(cairn_pool_scheduler(pool), &workers);
    assert_int_equal(workers, 2);
    assert_int_equal(threads_on(&all), 4);
    assert_int_equal(threads_on(&pin), 1); // the caller keeps its pin

    cairn_world_destroy(pooled);
    cairn_pool_destroy(pool);
    cairn_world_destroy(alone);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static bool keeps_to_one_core(void)
{
    const cpu_set_t one = own_cores();
    cairn_world_def def = cairn_world_defaults();
    def.threads = cairn_core_count();
    cairn_world *world = NULL;
    const bool kept = cairn_world_create(&def, &world) == CAIRN_OK && def.threads == 1 && threads_on(&one) == 1;
    cairn_world_destroy(world);
    return kept;
}

// As under `taskset`.
TEST(process_that_starts_on_one_core_stays_there_by_default)
{
    const pid_t child = fork();
    if (child == 0) {
        if (pin_to_this_core())
            execl("/proc/self/exe", "test_cores", AS_CONFINED, NULL);
        _exit(2);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

// Writes a file of a mock system, and the folders that lead to it.
static void put(const char *path, const char *text)
{
    char folder[256];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    write_file(path, text, strlen(text));
}

TEST(quota_is_rounded_up_to_whole_cores)
{
    const struct {
        const char *text;
        uint32_t cores;
    } cases[] = {{"200000 100000\n", 2},
                 {"150000 100000\n", 2},
                 {"1000 100000\n", 1},
                 {"200000 50000\n", 4},
                 {"max 100000\n", UINT32_MAX},
                 {"100000 0\n", UINT32_MAX},
                 {"100000", UINT32_MAX},
                 {"", UINT32_MAX},
                 {"99999999999999999999 1\n", UINT32_MAX}};
    assert_int_equal(quota_cores("docker"), UINT32_MAX);
    put("docker/proc/self/cgroup", "0::/\n");
    assert_int_equal(quota_cores("docker"), UINT32_MAX);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put("docker/sys/fs/cgroup/cpu.max", cases[i].text);
        assert_int_equal(quota_cores("docker"), cases[i].cores);
    }
}

TEST(tightest_quota_of_the_groups_above_holds)
{
    put("nested/proc/self/cgroup", "0::/pods/game:1/server\n");
    put("nested/sys/fs/cgroup/pods/cpu.max", "800000 100000\n");
    put("nested/sys/fs/cgroup/pods/game:1/cpu.max", "300000 100000\n");
    put("nested/sys/fs/cgroup/pods/game:1/server/cpu.max", "max 100000\n");
    put("nested/sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    assert_int_equal(quota_cores("nested"), 3);
}

TEST(quota_of_version_one_is_found_where_the_path_is_the_hosts)
{
    put("old/proc/self/cgroup", "5:cpuset:/other\nnonsense\n3:cpuacct,cpu:/docker/f00d\n0::/\n");
    put("old/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put("old/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put("old/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("old/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_cores("old"), UINT32_MAX);
    put("old/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(quota_cores("old"), 4);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], AS_CONFINED) == 0)
        return !keeps_to_one_core();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pinned_thread_gets_workers_that_are_not_pinned),
        cmocka_unit_test(process_that_starts_on_one_core_stays_there_by_default),
        cmocka_unit_test(quota_is_rounded_up_to_whole_cores),
        cmocka_unit_test(tightest_quota_of_the_groups_above_holds),
        cmocka_unit_test(quota_of_version_one_is_found_where_the_path_is_the_hosts),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
