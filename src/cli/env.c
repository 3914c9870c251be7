/* Prints what turns nestlog on for a site (base/site.h). It may run at the start of every job, so nothing about the
 * site's folder can make it fail, or say anything. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/site.h"
#include "base/text.h"
#include "base/without.h"
#include "cli/attach.h"
#include "cli/verbs.h"
#include "io/gzip.h"
#include "viewers/outputs/outputs.h"

enum { LONGEST_OUTPUTS = 4000 };

/* --- The outputs --- */

/* And not a stream, or FORMAT:PATH. */
static bool is_path(const char *item)
{
    return *item == '/' || (strcmp(item, "-") != 0 && !strchr(item, ':'));
}

/* Jobs run anywhere, so a relative path starts from here. */
static void add_working_directory(nl_string *list, const char *item, nl_error *error)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here) || strchr(here, ',')) {
        nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                "the working directory is gone or has a comma, so write %.400s from the root", item);
        return;
    }
    for (const char *letter = here; *letter; letter++)
        nl_string_repeat(list, *letter, *letter == '%' ? 2 : 1);
    nl_string_add_char(list, '/');
}

/* A path that has no format's extension is a folder. Looking at it might hang. */
static void add_output(nl_string *list, const char *item, nl_error *error)
{
    nl_string_add(list, list->count ? "," : "");
    if (is_path(item) && *item != '/')
        add_working_directory(list, item, error);
    nl_string_add(list, strcmp(item, ".") == 0 ? "" : item);
    if (!is_path(item) || nl_viewer_for_path(item))
        return;
    bool has_slash = list->count && list->items[list->count - 1] == '/';
    nl_string_format(list, "%s%%u-%%j.xml%s", has_slash ? "" : "/", nl_gzip_is_there() ? NL_GZIP_EXTENSION : "");
}

static bool check_outputs(const nl_string *list, nl_error *error)
{
    if (list->count > LONGEST_OUTPUTS)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "the outputs are longer than %d bytes", LONGEST_OUTPUTS);
    nl_outputs outputs = nl_outputs_parse(nl_string_text(list), "", nl_writer_as(0));
    NL_EACH (const nl_output, output, outputs.items, outputs.count) {
        if (output->stream)
            nl_fail(error, NESTLOG_ERROR_ARGUMENT, "a site prints nothing into a job's output; give -o a folder");
        else if (nl_output_has_format(output, error) && *output->path != '/')
            nl_fail(error, NESTLOG_ERROR_ARGUMENT, "jobs run anywhere, so write %.400s from the root", output->name);
    }
    if (list->failed || outputs.failed)
        nl_fail_memory(error);
    nl_outputs_free(&outputs);
    return error->status == NESTLOG_OK;
}

static bool plan_outputs(nl_string *list, const nl_request *request, nl_error *error)
{
    char *typed = strdup(request->outputs.count ? request->outputs.items : "."), *rest = typed;
    list->failed = !typed;
    for (const char *item; (item = nl_text_next_item(&rest));)
        add_output(list, item, error);
    free(typed);
    return check_outputs(list, error);
}

/* --- The two languages --- */

typedef struct {
    const char *name, *value;          /* no value takes away that of an earlier `nestlog env` */
    enum { SET, APPEND, PREPEND } how; /* the last two are for a list with colons */
} variable;

static void add_shell_word(nl_string *code, const char *text)
{
    nl_string_add_char(code, '\'');
    for (; *text; text++)
        nl_string_add_bytes(code, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    nl_string_add_char(code, '\'');
}

/* It may be run twice, under `set -u`, and on one line. */
static void add_shell_line(nl_string *code, const variable *each)
{
    const char *name = each->name;
    if (!each->value) {
        nl_string_format(code, "unset %s;\n", name);
        return;
    }
    if (each->how != SET) {
        nl_string_format(code, "case \":${%s-}:\" in *:", name);
        add_shell_word(code, each->value);
        nl_string_add(code, ":*) ;; *) ");
    }
    nl_string_format(code, "export %s=", name);
    if (each->how == APPEND)
        nl_string_format(code, "\"${%s:+$%s:}\"", name, name);
    add_shell_word(code, each->value);
    if (each->how == PREPEND)
        nl_string_format(code, "\"${%s:+:$%s}\"", name, name);
    nl_string_add(code, each->how == SET ? ";\n" : " ;; esac;\n");
}

/* In Tcl, which Lmod reads too. */
static void add_module_line(nl_string *code, const variable *each)
{
    static const char *const commands[] = {[SET] = "setenv", [APPEND] = "append-path", [PREPEND] = "prepend-path"};
    if (!each->value)
        return;
    nl_string_format(code, "%s %s \"", commands[each->how], each->name);
    for (const char *letter = each->value; *letter; letter++)
        nl_string_format(code, "%s%c", strchr("\\\"$[]{}", *letter) ? "\\" : "", *letter);
    nl_string_add(code, "\"\n");
}

static bool print_code(const nl_request *request, const char *shim, const char *outputs, nl_error *error)
{
    const variable variables[] = {
        {.name = "LD_PRELOAD", .value = shim, .how = APPEND},
        {.name = "ASAN_OPTIONS", .value = NL_ASAN_OPTION, .how = PREPEND},
        {.name = NL_SITE_OUTPUT, .value = outputs},
        {.name = "NESTLOG_SITE_STACKS", .value = request->stacks || request->all ? "on" : NULL},
        {.name = "NESTLOG_SITE_IO", .value = request->io || request->all ? "on" : NULL},
        {.name = "NESTLOG_SITE_MEMORY", .value = request->memory || request->all ? "on" : NULL},
        {.name = "NESTLOG_SITE_WITHOUT", .value = request->without.items},
        {.name = NL_SITE_ARGUMENTS, .value = request->arguments ? "on" : NULL},
    };
    nl_string code = {0};
    if (request->modulefile)
        nl_string_add(&code,
                      "#%Module1.0\n"
                      "module-whatis \"Profiles every MPI job with nestlog " NL_VERSION ". NESTLOG=off opts out.\"\n");
    NL_EACH (const variable, each, variables, NL_COUNT(variables))
        (request->modulefile ? add_module_line : add_shell_line)(&code, each);
    if (code.failed)
        nl_fail_memory(error);
    else if (fputs(code.items, stdout) < 0 || fflush(stdout) != 0)
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot write standard output: %s", strerror(errno));
    free(code.items);
    return error->status == NESTLOG_OK;
}

static bool keeps_mpi(const nl_request *request, nl_error *error)
{
    unsigned left_out = 0;
    nl_adapters_parse(nl_string_text(&request->without), &left_out);
    return !(left_out >> NL_ADAPTER_MPI & 1) ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                   "a site records only programs with MPI, so it cannot do without that");
}

nl_outcome nl_verb_env(const nl_request *request, nl_error *error)
{
    char shim[PATH_MAX];
    nl_string outputs = {0};
    bool done = keeps_mpi(request, error) && plan_outputs(&outputs, request, error) && nl_find_site_shim(shim, error) &&
                print_code(request, shim, outputs.items, error);
    free(outputs.items);
    return done ? NL_DONE : NL_FAILED;
}
