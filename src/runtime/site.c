#include "runtime/site.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bounded_call.h"
#include "base/descriptors.h"
#include "base/shared_folder.h"
#include "base/site.h"
#include "base/switch.h"
#include "runtime/settings.h"
#include "tables/metadata.h"

enum { PATIENCE_MS = 10000 };

/* As they were in MPI_Init, since the program may change its environment. */
static char outputs_list[NL_SETTING_BYTES];
static bool wants_arguments;

void nl_site_watch(void)
{
    const char *list = getenv(NL_SITE_OUTPUT);
    if (list && strlen(list) < sizeof outputs_list)
        memcpy(outputs_list, list, strlen(list) + 1);
    wants_arguments = nl_variable_is_on(NL_SITE_ARGUMENTS, false);
}

bool nl_site_wants_arguments(void)
{
    return wants_arguments;
}

bool nl_site_call(void (*function)(void *context), void *context)
{
    sigset_t all, theirs;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &theirs);
    bool has_returned = nl_call_within(PATIENCE_MS, function, context);
    sigprocmask(SIG_SETMASK, &theirs, NULL);
    return has_returned;
}

nl_outputs nl_site_outputs(nl_writer writer)
{
    nl_outputs outputs = nl_outputs_parse(outputs_list, "", writer);
    uint32_t kept = 0;
    NL_EACH (nl_output, output, outputs.items, outputs.count) {
        output->is_for_site = output->spares.all = true;
        if (output->viewer && *output->path == '/')
            outputs.items[kept++] = *output;
        else
            free(output->path);
    }
    outputs.count = kept;
    return outputs;
}

typedef struct {
    const nl_output *output;
    int cause;
} preparation;

static void make_folders(void *context)
{
    preparation *work = context;
    work->cause = nl_make_private_folders(work->output->path, work->output->fixed_bytes);
}

/* It also shows that the disk answers, which writing the file takes for granted. */
static bool prepare(const nl_output *output, nl_error *error)
{
    preparation work = {.output = output, .cause = ETIMEDOUT};
    nl_site_call(make_folders, &work);
    return !work.cause ||
           nl_fail(error, NESTLOG_ERROR_FILE, "cannot write %.800s: %s", output->name, strerror(work.cause));
}

static void drop_arguments(nl_profile *profile)
{
    NL_EACH (nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        if (entry->kind == NL_META_PROGRAM)
            entry->detail = 0;
    nl_metadata_tidy(profile);
}

/* No browser opens a compressed file, and the page would be most of it. */
static bool is_for_command_alone(const nl_output *output)
{
    return output->is_compressed && output->viewer == nl_viewer_named("xml");
}

void nl_site_deliver(nl_profile *profile, int rank, nl_error *error)
{
    if (!*outputs_list)
        return;
    bool was_spared = nl_site_silence();
    if (!wants_arguments)
        drop_arguments(profile);
    nl_outputs outputs = nl_site_outputs(nl_writer_as(rank));
    NL_EACH (const nl_output, output, outputs.items, outputs.count) {
        nl_error fault = {0};
        if (prepare(output, &fault))
            nl_output_write(output, (nl_view){.profile = profile, .omits_page = is_for_command_alone(output)}, &fault);
        nl_warn_of_error(&fault, error);
    }
    if (outputs.failed)
        nl_fail_memory(error);
    nl_outputs_free(&outputs);
    nl_stream_spare(STDERR_FILENO, was_spared);
}
