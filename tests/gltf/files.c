// Files as users save them, and the rules for the files that they name.
#include "tests/gltf/fixture.h"
#include "tests/scratch.h"

#include <locale.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const float points[4][3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
#define POINTS_BASE64 "AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABA"

// A hull whose points are in the buffer with these members.
static char *scene_text(const char *buffer)
{
    char rest[5000];
    snprintf(rest, sizeof rest,
             "'buffers':[{'byteLength':48%s},{'byteLength':4,'uri':'not-needed.bin'}],'images':[{'uri':'gone.png'}],"
             "'bufferViews':[{'buffer':0,'byteLength':48}],\r\n'extras':{'id':123456789012345678901234567890},"
             "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4}],"
             "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}}]}]",
             buffer);
    return compose((Text){.rest = rest,
                          .nodes = "{'translation':[0.25,0,0],'rotation':[0.707,0,0,0.707]," PHYSICS(
                              "'collider':{'geometry':{'mesh':0,'convexHull':true}}") "}"});
}

static void try_uri(Stage *stage, const char *uri, bool allow_outside_files)
{
    char member[4400];
    snprintf(member, sizeof member, ",'uri':'%s'", uri);
    char *text = scene_text(member);
    write_file("level/Scene.GLTF", text, strlen(text));
    free(text);
    cairn_gltf_def def = cairn_gltf_defaults();
    def.allow_outside_files = allow_outside_files;
    try_file(stage, "level/Scene.GLTF", &def);
}

static void assert_loaded(const Stage *stage)
{
    assert_string_equal(stage->error.message, "");
    assert_xyz(shape_of(stage, 0).upper, 2, 2, 2, 1e-5);
    assert_near(state_of(stage, 0).position.x, 0.25, 0);
    assert_near(state_of(stage, 0).rotation.w, sqrt(0.5), 1e-7);
}

static int set_up(void **state)
{
    if (enter_scratch(state) != 0 || mkdir("level", 0777) != 0 || mkdir("level/Parts", 0777) != 0)
        return -1;
    const char *names[] = {"outside.bin", "level/a.bin", "level/Parts/B.BIN", "level/gr\xC3\xBCn 1.bin",
                           "level/50%25.bin"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        write_file(names[i], points, sizeof points);
    write_file("level/short.bin", points, 40);
    return symlink("../outside.bin", "level/out.bin") | symlink("a.bin", "level/in.bin") | mkfifo("level/pipe", 0666);
}

TEST(a_buffer_is_found_however_its_name_is_written)
{
    const char *uris[] = {"a.bin",         "./a.bin",        "A.BIN",  "Parts/B.BIN",       "Parts\\\\B.BIN",
                          "parts%5Cb.bin", "Parts/../a.bin", "in.bin", "gr%C3%bcn%201.bin", "gr\\u00fcn 1.bin",
                          "50%2525.bin",   "50%25.bin"};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        try_uri(&stage, uris[i], false);
        assert_loaded(&stage);
    }
    try_uri(&stage, "data:application/gltf-buffer;base64," POINTS_BASE64, false);
    assert_loaded(&stage);
    stage_close(&stage);
}

TEST(a_buffer_outside_the_folder_is_read_only_when_allowed)
{
    char absolute[4200], file_uri[4300], folder[4096];
    assert_non_null(getcwd(folder, sizeof folder));
    snprintf(absolute, sizeof absolute, "%s/outside.bin", folder);
    snprintf(file_uri, sizeof file_uri, "file://%s", absolute);
    const char *uris[] = {
        "../outside.bin", "..\\\\outside.bin", "%2e%2e%2foutside.bin", "Parts/../../outside.bin", "out.bin", absolute,
        file_uri};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        try_uri(&stage, uris[i], false);
        assert_refused(&stage, CAIRN_ERROR_INVALID, "/buffers/0/uri: ", "outside");
        try_uri(&stage, uris[i], true);
        assert_loaded(&stage);
    }
    stage_close(&stage);
}

TEST(a_buffer_that_cannot_be_used_says_why)
{
    const struct {
        const char *uri;
        cairn_status status;
        const char *cause;
    } cases[] = {{"https://scenes.invalid/a.bin", CAIRN_ERROR_UNSUPPORTED, "remote"},
                 {"\\\\\\\\scenes.invalid\\\\a.bin", CAIRN_ERROR_UNSUPPORTED, "remote"},
                 {"C:\\\\a.bin", CAIRN_ERROR_INVALID, "absolute"},
                 {"gone.bin", CAIRN_ERROR_SYSTEM, "level/gone.bin"},
                 {"Parts", CAIRN_ERROR_SYSTEM, "folder"},
                 {"pipe", CAIRN_ERROR_SYSTEM, "not a regular file"},
                 {"short.bin", CAIRN_ERROR_BAD_DATA, "truncated at 40"},
                 {"a.bin%00.png", CAIRN_ERROR_BAD_DATA, "not a file name"},
                 {"data:;base64,AA*A", CAIRN_ERROR_BAD_DATA, "base64"}};
    Stage stage = stage_open();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        try_uri(&stage, cases[i].uri, false);
        assert_refused(&stage, cases[i].status, "/buffers/0/", cases[i].cause);
    }
    stage_close(&stage);
}

TEST(a_byte_order_mark_changes_nothing)
{
    char *text = scene_text(",'uri':'a.bin'"), marked[2048];
    write_file("level/marked.txt", marked, (size_t)snprintf(marked, sizeof marked, "\xEF\xBB\xBF\r\n%s\r\n", text));
    Stage stage = load_file("level/marked.txt");
    assert_loaded(&stage);
    stage.status = cairn_gltf_load_memory(stage.world, text, strlen(text), "level", NULL, NULL, &stage.error);
    assert_int_equal(stage.status, CAIRN_OK);
    stage.status = cairn_gltf_load_memory(stage.world, text, strlen(text), NULL, NULL, NULL, &stage.error);
    assert_int_equal(stage.status, CAIRN_ERROR_SYSTEM);
    stage_close(&stage);
    free(text);
}

TEST(a_glb_file_loads_whole_and_is_refused_when_cut_anywhere)
{
    char *text = scene_text("");
    const uint32_t padded = ((uint32_t)strlen(text) + 4) / 4 * 4, total = 28 + padded + (uint32_t)sizeof points;
    uint32_t words[512] = {0x46546C67, 2, total, padded, 0x4E4F534A};
    memcpy(&words[5], text, strlen(text) + 1);
    words[5 + padded / 4] = sizeof points;
    words[6 + padded / 4] = 0x004E4942;
    memcpy(&words[7 + padded / 4], points, sizeof points);
    write_file("binary.gltf", words, total);
    Stage stage = load_file("binary.gltf");
    assert_loaded(&stage);
    cairn_gltf_def def = cairn_gltf_defaults();
    def.limits.json_bytes = padded; // which the binary chunk does not count toward
    assert_int_equal(cairn_gltf_load(stage.world, "binary.gltf", &def, NULL, NULL), CAIRN_OK);
    for (uint32_t size = 0; size < total; size++) {
        words[2] = size; // as if the header had been mended
        assert_int_equal(cairn_gltf_load_memory(stage.world, words, size, NULL, NULL, NULL, NULL),
                         CAIRN_ERROR_BAD_DATA);
    }
    stage_close(&stage);
    free(text);
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

TEST(a_file_past_the_limit_on_json_is_refused_unread)
{
    enum { SIZE = 600 << 20 };
    const uint32_t heads[2][5] = {{'{' | '"' << 8}, {0x46546C67, 2, SIZE, SIZE - 20, 0x4E4F534A}};
    const long before = peak_kilobytes();
    Stage stage = stage_open();
    for (int i = 0; i < 2; i++) {
        write_file("huge", heads[i], sizeof heads[i]);
        assert_int_equal(truncate("huge", SIZE), 0);
        try_file(&stage, "huge", NULL);
        assert_refused(&stage, CAIRN_ERROR_OUT_OF_RANGE, "", "the JSON has more bytes");
    }
    assert_in_range(peak_kilobytes() - before, 0, 50 << 10);
    stage_close(&stage);
}

TEST(a_locale_with_a_decimal_comma_changes_nothing)
{
    // Few machines have one installed, so it is compiled here, from the sources in Debian's `locales`.
    if (system("localedef -i de_DE -f ISO-8859-1 ./comma") != 0)
        skip();
    assert_int_equal(setenv("LOCPATH", *state, 1), 0);
    assert_non_null(setlocale(LC_ALL, "comma"));
    Stage stage = stage_open();
    try_uri(&stage, "a.bin", false);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    assert_loaded(&stage);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_is_found_however_its_name_is_written),
        cmocka_unit_test(a_buffer_outside_the_folder_is_read_only_when_allowed),
        cmocka_unit_test(a_buffer_that_cannot_be_used_says_why),
        cmocka_unit_test(a_byte_order_mark_changes_nothing),
        cmocka_unit_test(a_glb_file_loads_whole_and_is_refused_when_cut_anywhere),
        cmocka_unit_test(a_file_past_the_limit_on_json_is_refused_unread),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch);
}
