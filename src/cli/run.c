/* Replaces itself with the program, so that its output, exit status and signals are its own. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "cli/attach.h"
#include "cli/verbs.h"
#include "viewers/outputs/outputs.h"

/* Only the formats. Whether a file can be written is for the one rank that writes it to find out. */
static bool check_formats(const char *list, nl_error *error)
{
    nl_outputs outputs = nl_outputs_parse(list, "", nl_writer_as(0));
    NL_EACH (const nl_output, output, outputs.items, outputs.count)
        if (!output->viewer)
            nl_output_check(output, error);
    nl_outputs_free(&outputs);
    return error->status == NESTLOG_OK;
}

/* Without the option, the user's own setting stays. */
static bool pass_on(const char *variable, const char *value, nl_error *error)
{
    return !value || setenv(variable, value, true) == 0 || nl_fail_memory(error);
}

static bool has_rate(void)
{
    const char *typed = getenv("NESTLOG_STACKS");
    return typed && strtod(typed, NULL) > 1;
}

/* mpirun looks for a program in the working directory too, so its users often leave out the "./". */
static void explain_failure(const char *program, int cause, nl_error *error)
{
    if (cause == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot run %s: it is not on PATH; write ./%s", program, program);
    else
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot run %s: %s", program, strerror(cause));
}

nl_outcome nl_verb_run(const nl_request *request, nl_error *error)
{
    if (request->sync && request->per_rank)
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--sync adds barriers, and --per-rank allows none; choose one");
    if (check_formats(nl_string_text(&request->outputs), error) &&
        pass_on("NESTLOG_PER_RANK", request->per_rank ? "on" : NULL, error) &&
        pass_on("NESTLOG_WITHOUT", request->without.items, error) &&
        pass_on("NESTLOG_OUTPUT", request->outputs.items, error) &&
        pass_on("NESTLOG_SYNC", request->sync ? "1" : NULL, error) && pass_on("NESTLOG_SPOOL", request->spool, error) &&
        pass_on("NESTLOG_WATCHDOG", request->watchdog, error) &&
        pass_on("NESTLOG_STACKS", (request->stacks || request->all) && !has_rate() ? "on" : NULL, error) &&
        pass_on("NESTLOG_IO", request->io || request->all ? "on" : NULL, error) &&
        pass_on("NESTLOG_MEMORY", request->memory || request->all ? "on" : NULL, error) &&
        (nl_outputs_announce(getpid()) || nl_fail_memory(error)) && nl_attach_adapters(request, error)) {
        nl_held_make_room();
        execvp(request->words[0], request->words);
        explain_failure(request->words[0], errno, error);
    }
    return NL_FAILED;
}
