// The list of outputs is global because a signal handler must reach it.
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/complain.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 8, MAX_LINKS = 40 };

struct Output {
    const char *path; // as the user wrote it
    char target[PATH_MAX];
    char draft[PATH_MAX];
    atomic_bool has_draft;
    FILE *stream;
};

static Output outputs[MAX_OUTPUTS];
static size_t output_count;
static atomic_bool publishing;

static void remove_drafts(void)
{
    for (size_t i = 0; i < MAX_OUTPUTS; i++)
        if (atomic_exchange(&outputs[i].has_draft, false))
            unlink(outputs[i].draft);
}

// Once the first file is in place, the run has succeeded and the others must follow.
static void end_on_signal(int number)
{
    if (publishing)
        return;
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = end_on_signal}, hangup;
    sigfillset(&action.sa_mask);
    const int fatal[] = {SIGINT, SIGTERM, SIGQUIT, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as under nohup
        sigaction(SIGHUP, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); // the write then fails, as on a full disk
}

static bool fail(const Output *output)
{
    return complain("%s: cannot write: %s", output->path, strerror(errno));
}

// Replaces what follows the last slash of `path`, or all of it if `name` is absolute.
static bool replace_name(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

// A symbolic link stays, and the file that it names is replaced.
static bool find_target(Output *output)
{
    output->target[0] = '\0';
    if (!replace_name(output->target, output->path))
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX] = "";
        if (readlink(output->target, link, sizeof link - 1) < 0)
            return errno == EINVAL || errno == ENOENT;
        if (!replace_name(output->target, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

// A signal between making the file and noting it would leave it behind. The world's threads take no signals.
static int create_draft(Output *output)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int file = mkstemp(output->draft);
    output->has_draft = file >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return file;
}

static FILE *open_draft(Output *output, mode_t mode)
{
    if (!find_target(output))
        return NULL;
    memcpy(output->draft, output->target, PATH_MAX);
    const int file = replace_name(output->draft, ".cairn-XXXXXX") ? create_draft(output) : -1;
    if (file < 0)
        return NULL;
    fchmod(file, mode); // some file systems have no modes
    return fdopen(file, "wb");
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev && standard.st_ino == file->st_ino;
}

static FILE *open_stream(Output *output)
{
    struct stat existing;
    if (stat(output->path, &existing) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        return open_draft(output, 0666 & ~mask);
    }
    if (is_standard_output(&existing))
        return fdopen(dup(STDOUT_FILENO), "wb");
    if (!S_ISREG(existing.st_mode))
        return fopen(output->path, "wb");
    return access(output->path, W_OK) == 0 ? open_draft(output, existing.st_mode & 0777) : NULL;
}

Output *output_open(const char *path)
{
    if (output_count == MAX_OUTPUTS) {
        complain("%s: too many output files", path);
        return NULL;
    }
    catch_signals();
    Output *output = &outputs[output_count++];
    output->path = path;
    output->stream = open_stream(output);
    return output->stream || fail(output) ? output : NULL;
}

FILE *output_stream(const Output *output)
{
    return output->stream;
}

bool output_write(void *output, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, output_stream(output)) == size;
}

bool output_check(const Output *output)
{
    return !ferror(output->stream) || fail(output);
}

bool outputs_close(void)
{
    for (Output *output = outputs; output < outputs + output_count; output++) {
        FILE *stream = output->stream;
        if (fflush(stream) != 0 || ferror(stream) || (output->has_draft && fsync(fileno(stream)) != 0))
            return fail(output);
        output->stream = NULL;
        if (fclose(stream) != 0)
            return fail(output);
    }
    return true;
}

bool outputs_publish(void)
{
    publishing = true;
    for (Output *output = outputs; output < outputs + output_count; output++) {
        if (output->has_draft && rename(output->draft, output->target) != 0)
            return fail(output);
        output->has_draft = false;
    }
    return true;
}

void outputs_discard(void)
{
    for (size_t i = 0; i < output_count; i++)
        if (outputs[i].stream)
            fclose(outputs[i].stream);
    remove_drafts();
    output_count = 0;
    publishing = false;
}
