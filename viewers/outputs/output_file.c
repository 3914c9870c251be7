#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/shared_folder.h"
#include "base/text.h"
#include "io/gzip.h"
#include "io/xml_writer.h"
#include "viewers/outputs/outputs.h"
#include "viewers/outputs/staging.h"

/* How long a job waits for a named pipe to get a reader, and for that reader to take more. */
enum { OPEN_PATIENCE_S = 3, WRITE_PATIENCE_MS = 30000 };

static const char *explain(int cause)
{
    return cause == ENXIO || cause == ETIMEDOUT ? "nobody reads it"
           : cause == EBADF                     ? "the program has closed or replaced it"
           : cause == EMLINK                    ? "another user has put a link in its path"
           : cause == ELIBACC                   ? "libxml2 cannot be loaded"
                                                : strerror(cause);
}

static bool fail_on(const nl_output *output, int cause, nl_error *error)
{
    return nl_fail(error, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE, "cannot write %s: %s",
                   output->name, explain(cause));
}

bool nl_output_has_format(const nl_output *output, nl_error *error)
{
    if (output->viewer && output->viewer->write[output->subject])
        return !output->is_compressed || nl_gzip_is_there() ||
               nl_fail(error, NESTLOG_ERROR_ARGUMENT, "cannot write %.400s: this nestlog has no zlib", output->name);
    nl_string formats = {0};
    nl_viewers_list(&formats, output->subject);
    if (output->viewer)
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "cannot write %s as %s; use one of %s",
                nl_subject_words[output->subject], output->viewer->name, nl_string_text(&formats));
    else
        nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                "cannot tell the format of \"%.400s\": write FORMAT:PATH, with one of %s", output->name,
                nl_string_text(&formats));
    free(formats.items);
    return false;
}

bool nl_output_is_device(const nl_output *output)
{
    struct stat status;
    if (output->is_for_site || nl_find_planted_link(output->path, NL_AMONG_COLLEAGUES))
        return false;
    if (strncmp(output->path, "/dev/std", 8) == 0 || strncmp(output->path, "/dev/fd/", 8) == 0)
        return true; /* even if it has been sent to a file, which then holds more than our output */
    return stat(output->path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

const nl_output *nl_outputs_first_file(const nl_outputs *outputs)
{
    NL_EACH (const nl_output, output, outputs->items, outputs->count)
        if (output->viewer && !output->stream && !nl_output_is_device(output))
            return output;
    return NULL;
}

bool nl_output_check(const nl_output *output, nl_error *error)
{
    if (!nl_output_has_format(output, error))
        return false;
    if (output->viewer->needs_libxml2 && !nl_xml_can_be_written())
        return fail_on(output, ELIBACC, error);
    if (output->stream || nl_output_is_device(output))
        return output->stream || access(output->path, W_OK) == 0 || fail_on(output, errno, error);
    nl_staging names;
    int file = nl_staging_open(&names, output->path);
    if (file < 0)
        return fail_on(output, errno, error);
    close(file);
    unlink(names.passing);
    return true;
}

typedef struct {
    int descriptor, patience_ms;
    int cause; /* of the first failure */
} sink;

static ssize_t drain(void *cookie, const char *bytes, size_t size)
{
    sink *to = cookie;
    if (!to->cause)
        to->cause = nl_write_all(to->descriptor, bytes, size, to->patience_ms);
    return to->cause ? 0 : (ssize_t)size;
}

static bool write_view(FILE *file, const nl_output *output, const nl_view *view)
{
    FILE *to = output->is_compressed ? nl_gzip_open_output(file) : file;
    bool done = to && output->viewer->write[output->subject](to, view);
    if (to && to != file)
        fclose(to);
    return done;
}

/* Through a stream of our own, which needs no descriptor and loses nothing to a signal. Returns 0 or an errno. */
static int fill(sink to, const nl_output *output, const nl_view *view)
{
    FILE *file = fopencookie(&to, "w", (cookie_io_functions_t){.write = drain});
    if (!file)
        return ENOMEM;
    char buffer[1 << 15];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    errno = 0;
    int cause = write_view(file, output, view) ? 0 : errno == ELIBACC ? ELIBACC : ENOMEM;
    fclose(file);
    return cause ? cause : to.cause;
}

static int fill_and_close(sink to, const nl_output *output, nl_view view)
{
    view.is_decorated = false;
    int cause = fill(to, output, &view);
    if (!cause)
        cause = nl_flush_to_disk(to.descriptor);
    return close(to.descriptor) != 0 && errno != EINTR && !cause ? errno : cause;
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

static int write_stream(const nl_output *output, nl_view view)
{
    int descriptor = output->stream == stdout ? STDOUT_FILENO : STDERR_FILENO;
    if (!nl_stream_is_safe(descriptor))
        return EBADF;
    fflush(output->stream);
    fit_terminal(descriptor, &view);
    return fill((sink){.descriptor = descriptor, .patience_ms = NL_FOR_EVER}, output, &view);
}

static int write_device(const nl_output *output, nl_view view)
{
    enum { PAUSE_US = 20000 };
    int stream = !strcmp(output->path, "/dev/stdout")   ? STDOUT_FILENO
                 : !strcmp(output->path, "/dev/stderr") ? STDERR_FILENO
                                                        : 0;
    if (stream && !nl_stream_is_safe(stream))
        return EBADF;
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | (output->may_be_cut ? 0 : O_NONBLOCK);
    sink to = {.patience_ms = stream ? NL_FOR_EVER : WRITE_PATIENCE_MS};
    for (time_t start = time(NULL); (to.descriptor = open(output->path, flags)) < 0; usleep(PAUSE_US))
        if ((errno != ENXIO && errno != EINTR) || time(NULL) - start >= OPEN_PATIENCE_S)
            return errno;
    return fill_and_close(to, output, view);
}

static int write_file(const nl_output *output, nl_view view)
{
    nl_staging names;
    sink to = {.descriptor = output->is_for_site ? nl_staging_open_private(&names, output->path)
                                                 : nl_staging_open(&names, output->path),
               .patience_ms = NL_FOR_EVER};
    if (to.descriptor < 0)
        return errno;
    int cause = fill_and_close(to, output, view);
    if (cause || (cause = nl_staging_finish(&names, output->spares)))
        unlink(names.passing);
    return cause;
}

bool nl_output_write(const nl_output *output, nl_view view, nl_error *error)
{
    if (!nl_output_has_format(output, error))
        return false;
    int cause = output->stream                ? write_stream(output, view)
                : nl_output_is_device(output) ? write_device(output, view)
                                              : write_file(output, view);
    return !cause || (cause == EPIPE && output->may_be_cut) || fail_on(output, cause, error);
}
