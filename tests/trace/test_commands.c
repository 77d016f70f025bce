// --trace, --profile and `cairn scale`, through the real program.
#define _GNU_SOURCE
#include "tests/check.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/cairn-trace-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0 || setenv("CAIRN", CAIRN_PROGRAM, 1) != 0;
}

static int remove_folder(void **state)
{
    (void)state;
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", folder);
    return system(command);
}

// Returns the exit status, and leaves the output in "out" and "err".
static int cairn(const char *arguments)
{
    char command[512];
    snprintf(command, sizeof command, "\"$CAIRN\" %s >out 2>err", arguments);
    const int status = system(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const char *text_of(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

static json_t *json_of(const char *path)
{
    json_t *json = json_load_file(path, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(json);
    return json;
}

static void assert_traced_steps(json_int_t first, json_int_t last)
{
    json_t *trace = json_of("trace.json");
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *step = json_object_get(json_object_get(json_array_get(events, i), "args"), "step");
        if (step)
            assert_int_equal(json_integer_value(step), first++);
    }
    assert_int_equal(first, last + 1);
    json_decref(trace);
}

TEST(trace_holds_the_steps_that_were_asked_for)
{
    assert_int_equal(cairn("run wall:4 --steps 9 --trace trace.json --trace-from 3 --trace-to 5"), 0);
    assert_traced_steps(3, 5);
    assert_int_equal(cairn("run wall:4 --steps 9 --trace trace.json --trace-last 2"), 0);
    assert_traced_steps(8, 9);
    assert_int_equal(cairn("run wall:4 --steps 9 --trace trace.json --trace-from 4 --trace-budget 1e-6"), 0);
    assert_traced_steps(4, 4);
    assert_non_null(strstr(text_of("out"), "over the budget"));
    assert_int_equal(cairn("run wall:4 --steps 9 --trace trace.json --trace-events 3"), 0);
    assert_non_null(strstr(text_of("out"), "did not fit"));
    assert_int_equal(cairn("run wall:4 --steps 0 --trace trace.json --profile --json"), 0);
    assert_traced_steps(1, 0);
}

TEST(profile_has_the_keys_that_scripts_rely_on)
{
    assert_int_equal(cairn("run wreck:8 --steps 20 --threads 1 --serial-below 0 --profile --json"), 0);
    json_t *summary = json_of("out");
    double solve, serial_fraction, critical_path, two, sixty_four;
    assert_int_equal(json_unpack(summary, "{s{s{sf} sf sf s{sf sf}}}", "profile", "phases", "solve", &solve,
                                 "serial_fraction", &serial_fraction, "critical_path_ms", &critical_path,
                                 "predicted_speedup", "2", &two, "64", &sixty_four),
                     0);
    assert_true(solve > 0 && critical_path > 0);
    assert_between(serial_fraction, 0, 1);
    assert_between(two, 0, 2);
    assert_between(sixty_four, 0, 64);

    int a, b;
    double ms;
    const char *shape;
    assert_int_equal(json_unpack(summary, "{s{s[{si si sf ss}]}}", "profile", "costliest_pairs", "a", &a, "b", &b, "ms",
                                 &ms, "shape_b", &shape),
                     0);
    assert_true(a != b && ms > 0);
    assert_string_equal(shape, "box");
    json_decref(summary);
}

TEST(scale_writes_a_row_and_a_dot_for_each_size_and_thread_count)
{
    assert_int_equal(cairn("scale wall --sizes 3,4 --threads 3 --steps 2 --csv out.csv --svg out.svg"), 0);
    assert_non_null(strstr(text_of("out"), "wall:4: 11 bodies"));
    const char *csv = text_of("out.csv");
    assert_true(strstr(csv, "\nwall:3,7,1,") && strstr(csv, "\nwall:4,11,3,") && strstr(csv, "\nwall:4,11,64,,,"));
    int dots = 0;
    for (const char *dot = text_of("out.svg"); (dot = strstr(dot, "<circle")); dot++)
        dots++;
    assert_int_equal(dots, 4);
}

TEST(awkward_file_name_stays_text_in_the_table_and_the_plot)
{
    FILE *scene = fopen("<a>&\"b\",\x01\xff\xc3\xa9", "w");
    assert_non_null(scene);
    fputs("{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
          " \"nodes\": [{\"extensions\": {\"KHR_physics_rigid_bodies\": {\"motion\": {\"mass\": 1}}}}]}",
          scene);
    fclose(scene);
    assert_int_equal(cairn("scale '<a>&\"b\",\x01\xff\xc3\xa9' --steps 1 --csv out.csv --svg out.svg"), 0);
    assert_non_null(strstr(text_of("out.csv"), "\n\"<a>&\"\"b\"\",??\xc3\xa9\",1,1,"));
    assert_non_null(strstr(text_of("out.svg"), ">&#60;a&#62;&#38;&#34;b&#34;,\\x01\\xff\xc3\xa9: 1 "));
}

TEST(mistakes_are_reported_before_any_step)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } mistakes[] = {
        {"run --steps 10000000 --trace missing/trace.json", "missing/trace.json", 1},
        {"run --trace-from 2", "needs --trace", 2},
        {"run --trace t.json --trace-from 5 --trace-to 4", "after --trace-to", 2},
        {"run --trace t.json --trace-from 601", "after the last step", 2},
        {"scale --steps 1000000000 --svg missing/plot.svg", "missing/plot.svg", 1},
        {"scale --threads 1,,2", "--threads", 2},
        {"scale --threads 257", "--threads", 2},
        {"scale --sizes -1", "--sizes", 2},
        {"scale scene.glb --sizes 3", "built-in", 2},
        {"scale scene.glb --csv never.csv", "scene.glb", 1},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_int_equal(cairn(mistakes[i].arguments), mistakes[i].status);
        assert_non_null(strstr(text_of("err"), mistakes[i].message));
    }
    assert_int_not_equal(access("never.csv", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trace_holds_the_steps_that_were_asked_for),
        cmocka_unit_test(profile_has_the_keys_that_scripts_rely_on),
        cmocka_unit_test(scale_writes_a_row_and_a_dot_for_each_size_and_thread_count),
        cmocka_unit_test(awkward_file_name_stays_text_in_the_table_and_the_plot),
        cmocka_unit_test(mistakes_are_reported_before_any_step),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
