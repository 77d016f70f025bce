// What scripts may rely on from the `cairn` command.
#include "tests/scratch.h"

#include <cairn/asset.h>

#include <dirent.h>
#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { TEXT_SIZE = 1 << 15 };

static char out[TEXT_SIZE], err[TEXT_SIZE];

static const char *read_text(const char *path, char text[TEXT_SIZE])
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, TEXT_SIZE - 1, file)] = '\0';
    fclose(file);
    return text;
}

// Returns the exit status of a shell line in which $cairn is the program, and fills `out` and `err`.
static int shell(const char *line)
{
    char command[8192];
    snprintf(command, sizeof command, "cairn='%s'; { %s; } >out.txt 2>err.txt", CAIRN_PROGRAM, line);
    const int status = system(command);
    read_text("out.txt", out);
    read_text("err.txt", err);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static json_t *summary_of(const char *arguments)
{
    char line[4096];
    snprintf(line, sizeof line, "\"$cairn\" run %s --json", arguments);
    const int status = shell(line);
    assert_string_equal(err, "");
    assert_int_equal(status, 0);
    json_t *summary = json_loads(out, 0, NULL);
    assert_true(json_is_object(summary));
    return summary;
}

static double figure(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void assert_fails(const char *line, int status, const char *cause)
{
    const int actual = shell(line);
    if (actual != status || !strstr(err, cause) || strchr(err, '\n') != err + strlen(err) - 1 || *out)
        fail_msg("%s: expected %d and one line with \"%s\", but got %d: %s%s", line, status, cause, actual, err, out);
}

static bool drafts_exist(void)
{
    DIR *folder = opendir(".");
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        found |= strncmp(entry->d_name, ".cairn-", 7) == 0;
    closedir(folder);
    return found;
}

TEST(the_summary_has_every_promised_key)
{
    json_t *summary = summary_of("wall:4 --steps 40 --threads 3 --simd scalar --no-sleep --peaks");
    assert_near(figure(summary, "bodies"), 11, 0);
    assert_near(figure(summary, "awake"), 10, 0);
    assert_near(figure(summary, "steps"), 40, 0);
    assert_near(figure(summary, "threads"), 3, 0);
    assert_above(figure(summary, "contacts"), 16);
    assert_above(figure(summary, "memory_bytes"), 1000);
    assert_near(figure(summary, "steady_allocations"), 0, 0);
    assert_between(figure(summary, "drift"), 0, figure(summary, "peak_drift"));
    assert_string_equal(json_string_value(json_object_get(summary, "simd")), "scalar");
    assert_int_equal(strspn(json_string_value(json_object_get(summary, "state_hash")), "0123456789abcdef"), 16);
    const json_t *times = json_object_get(summary, "step_ms");
    assert_between(figure(times, "mean"), 1e-9, figure(times, "max"));
    assert_between(figure(times, "p99"), figure(times, "median"), figure(times, "max"));
    json_decref(summary);
}

TEST(every_built_in_scene_runs_with_one_hash_however_the_work_is_done)
{
    const char *scenes[] = {"pyramid:3", "wall:4",  "village:1", "wreck:3", "spheres:20", "debris:12",
                            "net:4",     "tower:3", "anvil:10",  "chain",   "ragdolls:2", "shapes:9"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "%s --steps 70 --threads 1 --simd scalar", scenes[i]);
        json_t *plain = summary_of(arguments);
        snprintf(arguments, sizeof arguments, "--steps=70 --threads=2 --serial-below 0 --broadphase sweep %s",
                 scenes[i]);
        json_t *other = summary_of(arguments);
        assert_true(json_equal(json_object_get(plain, "state_hash"), json_object_get(other, "state_hash")));
        json_decref(plain);
        json_decref(other);
    }
}

TEST(a_saved_run_goes_on_as_the_whole_run_does_with_the_same_nodes)
{
    assert_int_equal(shell("\"$cairn\" run wreck:5 --steps 300 --gravity 0,-8,0 --state whole.csv"), 0);
    assert_int_equal(shell("\"$cairn\" run wreck:5 --steps 150 --gravity 0,-8,0 --threads 2 --save half.bin"), 0);
    assert_int_equal(shell("\"$cairn\" run half.bin --steps 150 --simd scalar --state rest.csv"), 0);
    assert_int_equal(shell("cut -d, -f2- whole.csv >whole.txt && cut -d, -f2- rest.csv | cmp - whole.txt"), 0);
    assert_int_equal(shell("\"$cairn\" run wreck:5 --steps 150 --gravity 0,-8,0 --simd scalar --save again.bin"), 0);
    assert_int_equal(shell("cmp half.bin again.bin && head -c 5000 half.bin >cut.bin"), 0);
    assert_fails("\"$cairn\" run cut.bin", 1, "truncated");
}

// The first save is from before the blast, and the second from the middle of the collapse.
TEST(a_demolition_is_the_same_across_saves_and_in_a_replay)
{
    json_t *standing = summary_of("demolition:1 --steps 59 --save before.bin"),
           *blown = summary_of("before.bin --steps 1");
    assert_above(figure(standing, "bonds"), 1000);
    assert_near(figure(standing, "broken_bonds"), 0, 0);
    assert_near(figure(standing, "pieces"), 1, 0);
    assert_above(figure(blown, "broken_bonds"), 300);
    json_decref(standing);
    json_decref(blown);
    assert_int_equal(shell("\"$cairn\" run demolition:1 --steps 125 --record d.rec --state whole.csv --profile && "
                           "\"$cairn\" run before.bin --steps 51 --threads 1 --save during.bin && "
                           "\"$cairn\" run during.bin --steps 15 --simd scalar --state rest.csv && "
                           "\"$cairn\" replay d.rec --state replayed.csv && cmp whole.csv replayed.csv && "
                           "cut -d, -f2- whole.csv >whole.txt && cut -d, -f2- rest.csv | cmp - whole.txt"),
                     0);
    assert_int_equal(shell("cut -d, -f2 whole.csv | sort | uniq -d"), 0);
    assert_string_equal(out, ""); // no two pieces have one node
}

TEST(any_number_of_substeps_is_accepted)
{
    json_t *summary = summary_of("tower:1 --steps 2 --substeps 300 --bullets");
    assert_above(figure(summary, "max_substeps"), 300);
    json_decref(summary);
}

TEST(the_state_file_follows_free_fall_at_the_asked_steps)
{
    json_decref(summary_of("spheres:1 --steps 5 --dt 1/50 --gravity 2,0,0 --state s.csv --state-every 2"));
    char text[TEXT_SIZE], *rest;
    read_text("s.csv", text);
    assert_string_equal(strtok_r(text, "\n", &rest), "step,node,px,py,pz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep");
    const int steps[] = {2, 4, 5};
    for (int row = 0; row < 3; row++) {
        double fields[16];
        for (int i = 0; i < 16; i++)
            fields[i] = strtod(strtok_r(NULL, i < 15 ? "," : "\n", &rest), NULL);
        assert_near(fields[0], steps[row], 0);
        assert_near(fields[1], 5, 0); // after the ground and four walls
        assert_near(fields[3], 1, 0);
        assert_near(fields[8], 1, 0);
        assert_near(fields[9], 2 * 0.02 * steps[row], 1e-6);
        assert_near(fields[15], 0, 0);
    }
    assert_null(strtok_r(NULL, "\n", &rest));
}

TEST(a_files_kind_is_told_from_its_content)
{
    assert_int_equal(shell("\"$cairn\" run '" SCENES_DIR "/workshop.gltf' --steps 3 --bake baked.txt"), 0);
    assert_non_null(strstr(out, "hash"));
    json_t *summary = summary_of("baked.txt --steps 3");
    assert_near(figure(summary, "joints"), 2, 0);
    assert_above(figure(summary, "animated_nodes"), 1);
    json_decref(summary);
    assert_int_equal(shell("cat baked.txt | \"$cairn\" run /dev/stdin --steps 1"), 0);
}

TEST(a_wrong_command_line_exits_with_2)
{
    const char *cases[][2] = {{"", "no command"},
                              {"walk", "walk"},
                              {"run --step 3", "--step"},
                              {"run --steps", "needs a value"},
                              {"run --steps -1", "--steps"},
                              {"run --steps 1.5", "--steps"},
                              {"run --threads 0", "--threads"},
                              {"run --substeps 0", "--substeps"},
                              {"run --dt 0", "--dt"},
                              {"run --dt nan", "--dt"},
                              {"run --dt 1/0", "--dt"},
                              {"run --gravity 1,2", "--gravity"},
                              {"run --gravity 1,2,3,4", "--gravity"},
                              {"run --simd mmx", "mmx"},
                              {"run --broadphase grid", "grid"},
                              {"run --json=yes", "--json"},
                              {"run wall net", "net"},
                              {"run --state --json", "needs a value"},
                              {"run --state-every 2", "--state"},
                              {"run --state a --bake a", "both"},
                              {"run --substeps 9 --max-substeps 8", "substeps"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char line[256];
        snprintf(line, sizeof line, "\"$cairn\" %s", cases[i][0]);
        assert_fails(line, 2, cases[i][1]);
    }
    assert_fails("\"$cairn\" run wall:2 --simd sse2 >/dev/null && \"$cairn\" run --simd neon", 2, "lacks");
    assert_int_equal(shell("\"$cairn\" --help && \"$cairn\" run --help && \"$cairn\" --version"), 0);
    assert_true(strstr(out, "--state-every") && strstr(out, "ragdolls") && strstr(out, "\ncairn 1."));
}

TEST(a_scene_that_cannot_be_used_exits_with_1_and_spares_old_outputs)
{
    const char *broken = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"rotation\":[0,0,0,0]}]}";
    write_file("broken.gltf", broken, strlen(broken));
    write_file("old.csv", "old", 3);
    assert_fails("\"$cairn\" run broken.gltf --json --state old.csv", 1, "broken.gltf: /nodes/0/rotation: ");
    assert_fails("\"$cairn\" run gone.glb", 1, "gone.glb: ");
    assert_fails("\"$cairn\" run pyramids", 1, "built-in scene");
    assert_fails("\"$cairn\" run wall:0", 1, "wall:0: ");
    assert_fails("\"$cairn\" run .", 1, "folder");
    assert_string_equal(read_text("old.csv", out), "old");
}

TEST(an_unwritable_path_is_reported_before_the_run)
{
    write_file("old.csv", "old", 3);
    assert_fails("\"$cairn\" run tower:1 --steps 100000000 --state old.csv --bake no/such.glb", 1, "no/such.glb: ");
    assert_fails("\"$cairn\" run tower:1 --steps 100000000 --state .", 1, "cannot write");
    assert_fails("\"$cairn\" run wall --steps 100000 --bake big.glb", 1, "--bake-every");
    assert_string_equal(read_text("old.csv", out), "old");
    assert_false(drafts_exist());
}

// A build that measures coverage must not cut its counters short, or complain of the limit.
#define FILE_LIMIT "export GCOV_PREFIX=counters GCOV_ERROR_FILE=/dev/null; ulimit -f "

TEST(a_full_disk_leaves_no_output)
{
    write_file("old.csv", "old", 3);
    assert_fails(FILE_LIMIT "2; \"$cairn\" run wall:10 --steps 9 --state old.csv --state-every 1", 1, "old.csv: ");
    assert_fails(FILE_LIMIT "8; \"$cairn\" run tower:1 --state old.csv --bake new.glb", 1, "new.glb: ");
    assert_string_equal(read_text("old.csv", out), "old");
    assert_int_not_equal(access("new.glb", F_OK), 0);
    assert_false(drafts_exist());
}

TEST(an_interrupted_run_leaves_no_output)
{
    write_file("old.csv", "old", 3);
    const pid_t child = fork();
    if (child == 0) {
        execl(CAIRN_PROGRAM, "cairn", "run", "wall:10", "--no-sleep", "--steps", "10000000", "--state", "old.csv",
              NULL);
        _exit(127);
    }
    for (int waited = 0; waited < 20000 && !drafts_exist(); waited++)
        usleep(1000);
    int status;
    assert_int_equal(kill(child, SIGINT), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_string_equal(read_text("old.csv", out), "old");
    assert_false(drafts_exist());
}

TEST(an_output_keeps_its_link_and_its_permissions)
{
    assert_int_equal(shell("echo old >real.csv; chmod 640 real.csv; ln -s real.csv link.csv; "
                           "\"$cairn\" run tower:1 --steps 1 --state link.csv && test -L link.csv"),
                     0);
    struct stat info;
    assert_int_equal(stat("real.csv", &info), 0);
    assert_int_equal(info.st_mode & 0777, 0640);
    assert_non_null(strstr(read_text("real.csv", out), "step,node"));
    assert_int_equal(shell("\"$cairn\" run tower:1 --steps 1 --state /dev/stdout"), 0);
    assert_true(strstr(out, "step,node") == out && strstr(out, "hash"));
}

// Reads the next row of a state file: its node, and its position.
static bool read_row(FILE *file, unsigned long *node, double position[3])
{
    char line[512];
    if (!fgets(line, sizeof line, file))
        return false;
    char *field = strchr(line, ',');
    *node = strtoul(field + 1, &field, 10);
    for (int i = 0; i < 3; i++)
        position[i] = strtod(field + 1, &field);
    return true;
}

// The yard is 8 m wide, and the terrace stands 1.5 m higher, across a gap.
TEST(a_file_with_no_physics_holds_the_props_that_are_dropped_on_it)
{
    json_t *summary = summary_of(SCENES_DIR "/yard.gltf --drop 40 --steps 300 --state props.csv");
    assert_near(figure(summary, "mesh_colliders"), 2, 0);
    assert_near(figure(summary, "bodies"), 42, 0);
    json_decref(summary);
    FILE *file = fopen("props.csv", "r");
    unsigned long node, count = 0, on_terrace = 0, beside = 0;
    double position[3];
    assert_true(file && read_row(file, &node, position));
    for (; read_row(file, &node, position); count++) {
        assert_int_equal(node, 2 + count);
        on_terrace += position[0] > 6;
        // A prop that lands by a rim may roll over it.
        const bool is_beside = position[0] > 6 ? fmax(fabs(position[0] - 12), fabs(position[2])) > 3
                                               : fmax(fabs(position[0]), fabs(position[2])) > 4;
        beside += is_beside;
        if (!is_beside)
            assert_between(position[1] - (position[0] > 6 ? 1.5 : 0), 0.05, 0.5);
    }
    assert_in_range(beside, 0, 1);
    fclose(file);
    assert_int_equal(count, 40);
    assert_in_range(on_terrace, 5, 25);
    assert_int_equal(shell("\"$cairn\" run " SCENES_DIR "/yard.gltf --steps 1"), 0);
    assert_non_null(strstr(out, "no physics, so its meshes were made static colliders: 2"));
}

TEST(props_start_clear_of_a_scene_and_of_each_other)
{
    json_t *plain = summary_of("tower:8 --steps 1"), *rained_on = summary_of("tower:8 --steps 1 --drop 1000");
    assert_near(figure(rained_on, "bodies"), figure(plain, "bodies") + 1000, 0);
    assert_near(figure(rained_on, "contacts"), figure(plain, "contacts"), 0);
    json_decref(plain);
    json_decref(rained_on);
}

TEST(names_stay_text_in_the_terminal_and_in_csv)
{
    assert_int_equal(shell("name=$(printf '=1+1\\033[2J\\302\\233\\303\\274.gltf'); cp " SCENES_DIR
                           "/yard.gltf \"$name\" &&"
                           "\"$cairn\" run \"$name\" --steps 1 &&"
                           "\"$cairn\" scale \"$name\" --drop 1 --threads 1 --steps 1 --csv /dev/stdout"),
                     0);
    assert_ptr_equal(strstr(out, "=1+1?[2J??\xC3\xBC.gltf: 1 steps"), out);
    assert_non_null(strstr(out, "\n'=1+1?[2J??\xC3\xBC.gltf,3,1,"));
    assert_null(strpbrk(out, "\033\233"));
}

TEST(a_replay_gives_the_state_of_its_run_from_any_step_and_with_every_output)
{
    assert_int_equal(shell("\"$cairn\" run ragdolls:2 --steps 50 --record a.rec --keyframe-every 20 --state run.csv && "
                           "\"$cairn\" replay a.rec --threads 3 --simd scalar --state all.csv --bake a.glb && "
                           "\"$cairn\" replay a.rec --from 33 --state end.csv --trace a.json --profile --json && "
                           "cmp run.csv all.csv && cmp run.csv end.csv && test -s a.glb && test -s a.json"),
                     0);
    assert_non_null(strstr(out, "every step played has its recorded hash"));
    assert_non_null(strstr(out, "\"steps\": 18,"));
    assert_non_null(strstr(out, "\"first_different_step\": null"));
    assert_non_null(strstr(out, "\"phases\""));
    assert_int_equal(shell("\"$cairn\" scale a.rec --threads 2 --repeats 1 --steps 5"), 0);
    assert_int_equal(shell("head -c -2000 a.rec >cut.rec && \"$cairn\" replay cut.rec"), 0);
    assert_non_null(strstr(out, "cut short after step 50"));

    assert_fails("\"$cairn\" replay a.rec --no-sleep", 2, "--no-sleep would change the motion");
    assert_fails("\"$cairn\" replay", 2, "which recording");
    assert_fails("\"$cairn\" replay a.rec --from 51", 1, "after the last step, 50");
    assert_fails("\"$cairn\" replay run.csv", 1, "not a recording");
    assert_fails("\"$cairn\" run a.rec", 1, "cairn replay");
    assert_fails("sed s/velocity/velocitx/ a.rec >bad.rec; \"$cairn\" replay bad.rec", 1, "corrupt");
}

TEST(the_trace_and_profile_of_a_replay_count_steps_as_the_recording_does)
{
    assert_int_equal(
        shell("\"$cairn\" run wreck:2 --steps 100 --save late.world >/dev/null && "
              "\"$cairn\" run late.world --steps 20 --record late.rec >/dev/null && "
              "\"$cairn\" replay late.rec --from 10 --steps 5 --trace a.json --trace-from 12 --trace-to 13 && "
              "\"$cairn\" replay late.rec --from 7 --steps 1 --profile"),
        0);
    assert_true(strstr(out, "events of steps 12 to 13") && strstr(out, "slowest step     7,"));
    assert_fails("\"$cairn\" replay late.rec --trace a.json --trace-from 21", 1, "after the last step, 20");
    assert_fails("\"$cairn\" replay late.rec --trace a.json --from 9 --trace-to 8", 2, "before --from");
}

TEST(diff_exits_with_3_and_names_the_step_and_the_body)
{
    assert_int_equal(shell("\"$cairn\" run wreck:3 --steps 20 --record a.rec --threads 1 && "
                           "\"$cairn\" run wreck:3 --steps 20 --record b.rec --threads 2 --simd scalar && "
                           "\"$cairn\" run wreck:3 --steps 20 --record c.rec --gravity 0,-9.8,0 && "
                           "\"$cairn\" diff a.rec b.rec"),
                     0);
    assert_int_equal(shell("\"$cairn\" diff a.rec c.rec"), 3);
    assert_true(strstr(out, "part at step 1: their states differ") && strstr(out, "  body    "));
    assert_int_equal(shell("\"$cairn\" diff a.rec c.rec --json"), 3);
    assert_non_null(strstr(out, "\"difference\": \"state\", \"step\": 1,"));
    assert_fails("\"$cairn\" diff a.rec", 2, "two recordings");
    assert_fails("\"$cairn\" diff a.rec absent.rec", 1, "absent.rec: cannot read");
}

static void assert_loads_under_its_hash(const char *name)
{
    static char path[64], bytes[1 << 20];
    snprintf(path, sizeof path, "cooked/%s", name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    cairn_asset *asset;
    cairn_shape_info info;
    assert_int_equal(cairn_asset_load(NULL, bytes, size, &asset), CAIRN_OK);
    assert_int_equal(cairn_asset_get_info(asset, &info), CAIRN_OK);
    assert_int_equal(info.hash, strtoull(name, NULL, 16));
    cairn_asset_release(asset);
}

TEST(cook_writes_a_file_for_the_shape_of_each_body)
{
    assert_int_equal(shell("\"$cairn\" cook '" SCENES_DIR "/yard.gltf' --out cooked"), 0);
    json_t *list = json_load_file("cooked/scene.json", 0, NULL);
    const json_t *bodies = json_object_get(list, "bodies");
    assert_true(json_array_size(bodies) == 2 && !drafts_exist());
    for (size_t i = 0; i < json_array_size(bodies); i++)
        assert_loads_under_its_hash(json_string_value(json_object_get(json_array_get(bodies, i), "shape")));
    json_decref(list);
    assert_fails("\"$cairn\" cook wall:2", 2, "--out FOLDER");
    assert_fails("\"$cairn\" cook absent.glb --out cooked", 1, "absent.glb");
    assert_fails("\"$cairn\" cook wall:2 --out cooked/scene.json", 1, "not a folder");
    assert_int_equal(shell("\"$cairn\" cook wall:2 --out cooked --json && rm -r cooked"), 0);
    assert_non_null(strstr(out, "\"kind\": \"box\""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_has_every_promised_key),
        cmocka_unit_test(every_built_in_scene_runs_with_one_hash_however_the_work_is_done),
        cmocka_unit_test(a_saved_run_goes_on_as_the_whole_run_does_with_the_same_nodes),
        cmocka_unit_test(a_demolition_is_the_same_across_saves_and_in_a_replay),
        cmocka_unit_test(any_number_of_substeps_is_accepted),
        cmocka_unit_test(the_state_file_follows_free_fall_at_the_asked_steps),
        cmocka_unit_test(a_files_kind_is_told_from_its_content),
        cmocka_unit_test(a_file_with_no_physics_holds_the_props_that_are_dropped_on_it),
        cmocka_unit_test(props_start_clear_of_a_scene_and_of_each_other),
        cmocka_unit_test(names_stay_text_in_the_terminal_and_in_csv),
        cmocka_unit_test(a_replay_gives_the_state_of_its_run_from_any_step_and_with_every_output),
        cmocka_unit_test(the_trace_and_profile_of_a_replay_count_steps_as_the_recording_does),
        cmocka_unit_test(diff_exits_with_3_and_names_the_step_and_the_body),
        cmocka_unit_test(cook_writes_a_file_for_the_shape_of_each_body),
        cmocka_unit_test(a_wrong_command_line_exits_with_2),
        cmocka_unit_test(a_scene_that_cannot_be_used_exits_with_1_and_spares_old_outputs),
        cmocka_unit_test(an_unwritable_path_is_reported_before_the_run),
        cmocka_unit_test(a_full_disk_leaves_no_output),
        cmocka_unit_test(an_interrupted_run_leaves_no_output),
        cmocka_unit_test(an_output_keeps_its_link_and_its_permissions),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
