#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "viewers/outputs/outputs.h"

/* A file that is being written under a passing name, beside where it will stand. */
typedef struct {
    char final[PATH_MAX], passing[PATH_MAX + 64];
} staging;

static bool fail_on(const nl_output *output, int cause, nl_error *error)
{
    return nl_fail(error, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE, "cannot write %s: %s",
                   output->name, strerror(cause));
}

static bool has_format(const nl_output *output, nl_error *error)
{
    if (output->viewer)
        return true;
    nl_string formats = {0};
    nl_viewers_list(&formats, false);
    nl_fail(error, NESTLOG_ERROR_ARGUMENT, "cannot tell the format of \"%.400s\": write FORMAT:PATH, with one of %s",
            output->name, nl_string_text(&formats));
    free(formats.items);
    return false;
}

bool nl_output_is_device(const nl_output *output)
{
    struct stat status;
    if (strncmp(output->path, "/dev/std", 8) == 0 || strncmp(output->path, "/dev/fd/", 8) == 0)
        return true; /* even if it has been sent to a file, which then holds more than our output */
    return stat(output->path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static FILE *stage(const nl_output *output, staging *names)
{
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return errno = EISDIR, NULL;
    if (!exists && errno == ENAMETOOLONG)
        return NULL;
    if (!exists || !realpath(output->path, names->final)) /* a link stays a link */
        snprintf(names->final, sizeof names->final, "%s", output->path);
    const char *slash = strrchr(names->final, '/');
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(names->passing, sizeof names->passing, "%.*s.nestlog-%ld-%ld.part",
             slash ? (int)(slash + 1 - names->final) : 0, names->final, (long)getpid(), now.tv_nsec);
    FILE *file = fopen(names->passing, "wxe");
    if (file && exists)
        fchmod(fileno(file), old.st_mode & 0777);
    return file;
}

bool nl_output_check(const nl_output *output, nl_error *error)
{
    if (!has_format(output, error))
        return false;
    if (output->stream || nl_output_is_device(output))
        return output->stream || access(output->path, W_OK) == 0 || fail_on(output, errno, error);
    staging names;
    FILE *file = stage(output, &names);
    if (!file)
        return fail_on(output, errno, error);
    fclose(file);
    unlink(names.passing);
    return true;
}

/* Returns 0, or the cause of failure. Closes the file. */
static int fill(FILE *file, nl_write *write, const nl_view *view)
{
    char buffer[1 << 15];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    errno = 0;
    int cause = !write(file, view) ? ENOMEM : fflush(file) == 0 && !ferror(file) ? 0 : errno ? errno : EIO;
    return fclose(file) != 0 && !cause ? errno : cause;
}

static void fit_terminal(int descriptor, nl_view *view)
{
    struct winsize size;
    const char *columns = getenv("COLUMNS"), *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    nl_u128 wanted;
    if (columns && nl_text_scan_integer(&columns, &wanted) && wanted <= UINT16_MAX)
        view->columns = (uint32_t)wanted;
    else if (ioctl(descriptor, TIOCGWINSZ, &size) == 0)
        view->columns = size.ws_col;
    view->is_decorated &=
        isatty(descriptor) && !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Through a stream of our own, so that the program's keeps its buffering and its error flag. */
static int write_stream(FILE *stream, nl_write *write, nl_view view)
{
    fflush(stream);
    int descriptor = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file) {
        int cause = errno;
        if (descriptor >= 0)
            close(descriptor);
        return cause;
    }
    fit_terminal(descriptor, &view);
    return fill(file, write, &view);
}

static int write_file(const nl_output *output, nl_write *write, nl_view view)
{
    staging names;
    bool is_device = nl_output_is_device(output);
    FILE *file = is_device ? fopen(output->path, "ae") : stage(output, &names);
    if (!file)
        return errno;
    view.is_decorated = false;
    int cause = fill(file, write, &view);
    if (is_device)
        return cause;
    if (!cause && rename(names.passing, names.final) != 0)
        cause = errno;
    if (cause)
        unlink(names.passing);
    return cause;
}

bool nl_output_write(const nl_output *output, nl_write *write, nl_view view, nl_error *error)
{
    if (!has_format(output, error))
        return false;
    int cause = output->stream ? write_stream(output->stream, write, view) : write_file(output, write, view);
    return !cause || (cause == EPIPE && output->may_be_cut) || fail_on(output, cause, error);
}
