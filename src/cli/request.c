/* The one table of options, which drives both the parsing and the help. */
#include "cli/request.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

#include "base/text.h"
#include "base/without.h"

/* What an option's value may be. `take` stores it, or returns false. */
typedef struct {
    bool (*take)(const char *text, void *field);
    const char *expected;
} value_kind;

static bool take_switch(const char *text, void *field)
{
    (void)text;
    return *(bool *)field = true;
}

static bool take_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text;
}

static bool take_list(const char *text, void *field)
{
    nl_string *list = field;
    nl_string_format(list, "%s%s", list->count ? "," : "", text);
    return text[strspn(text, ", \t\r\n")];
}

static bool take_adapters(const char *text, void *field)
{
    unsigned adapters;
    return take_list(text, field) && nl_adapters_parse(text, &adapters);
}

static bool take_path(const char *text, void *field)
{
    NL_APPEND((nl_paths *)field, text);
    return *text;
}

static bool take_folder(const char *text, void *field)
{
    struct stat status;
    return take_text(text, field) && stat(text, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool take_whole(const char *text, void *field)
{
    double value;
    if (!nl_text_to_real(text, &value) || value < 0 || value >= INT32_MAX || value != floor(value))
        return false;
    *(int32_t *)field = (int32_t)value;
    return true;
}

static bool take_weights(const char *text, void *field)
{
    return take_whole(text, field) && (*(int32_t *)field == 1 || *(int32_t *)field == 2);
}

static bool take_share(const char *text, void *field)
{
    return nl_text_to_percent(text, 100, field);
}

static bool take_growth(const char *text, void *field)
{
    return nl_text_to_percent(text, INFINITY, field);
}

/* The place of `text` among the words, whatever its case and the blanks around it; else -1. */
static int find_word(const char *text, const char *const *words, int count)
{
    char copy[16];
    snprintf(copy, sizeof copy, "%s", text + strspn(text, " \t"));
    const char *word = nl_text_trim(copy);
    for (int i = 0; i < count; i++)
        if (words[i] && strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

static bool take_sort_key(const char *text, void *field)
{
    static const char *const keys[] = {[NL_BY_TIME] = "time", [NL_BY_SELF] = "self", [NL_BY_CALLS] = "calls",
                                       [NL_BY_MAX] = "max",   [NL_BY_NAME] = "name", [NL_BY_METRIC] = "metric"};
    int key = find_word(text, keys, NL_COUNT(keys));
    if (key >= 0)
        *(nl_sort_key *)field = (nl_sort_key)key;
    return key >= 0;
}

static bool add_key(nl_survey_keys *keys, int key)
{
    for (uint32_t i = 0; i < keys->count; i++)
        if ((int)keys->items[i] == key)
            return true;
    if (key >= 0)
        keys->items[keys->count++] = (nl_survey_key)key;
    return key >= 0;
}

static bool take_keys(const char *text, void *field)
{
    char *copy = strdup(text), *rest = copy;
    bool is_good = copy && text[strspn(text, ", \t\r\n")];
    for (const char *item; is_good && (item = nl_text_next_item(&rest));)
        is_good = add_key(field, find_word(item, nl_survey_key_words, NL_SURVEY_KEYS));
    free(copy);
    return is_good;
}

/* timegm would take the 30th of February for a day in March. */
static bool take_date(const char *text, void *field)
{
    static const char *const forms[] = {" %Y-%m-%dT%H:%M:%SZ ", " %Y-%m-%d ", " %Y-%m "};
    for (size_t i = 0; i < NL_COUNT(forms); i++) {
        struct tm parts = {.tm_mday = 1};
        const char *rest = strptime(text, forms[i], &parts);
        int day = parts.tm_mday;
        if (rest && !*rest)
            return (*(int64_t *)field = timegm(&parts)) >= 0 && parts.tm_mday == day;
    }
    return false;
}

static bool take_unit(const char *text, void *field)
{
    return nl_text_to_duration(text, field) && *(double *)field > 0;
}

static bool take_patience(const char *text, void *field)
{
    return nl_text_to_patience(text, &(double){0}) && take_text(text, field);
}

static bool take_quantity(const char *text, void *field)
{
    nl_typed_amount *quantity = field;
    quantity->is_time = !nl_text_to_real(text, &quantity->amount);
    if (quantity->is_time)
        return nl_text_to_duration(text, &quantity->amount);
    return quantity->amount >= 0;
}

static const value_kind a_switch = {take_switch}, a_text = {take_text, "some text"},
                        a_list = {take_list, "a list such as run.html,run.folded"},
                        a_whole = {take_whole, "a whole number, 0 or more"},
                        a_share = {take_share, "a percentage from 0 to 100"},
                        a_growth = {take_growth, "a percentage, 0 or more"},
                        a_sort_key = {take_sort_key, "one of time, self, calls, max, name, metric"},
                        a_unit = {take_unit, "a time in ns, us, ms or s, such as 10ms"},
                        a_path = {take_path, "the name of a file"}, a_folder = {take_folder, "a folder that exists"},
                        some_adapters = {take_adapters, NL_ADAPTER_LIST}, a_patience = {take_patience, NL_PATIENCE},
                        some_keys = {take_keys, "a list of user, account, program, month"},
                        a_date = {take_date, "a date such as 2026-01-31, or a month such as 2026-01"},
                        one_or_two = {take_weights, "1 or 2"},
                        a_quantity = {take_quantity, "a time such as 50ms, or a number with --metric"};

typedef struct {
    const char *name, *value_name;
    unsigned verbs;
    const value_kind *kind;
    size_t offset;
    const char *help;
} option;

#define FIELD(kind, field) &(kind), offsetof(nl_request, field)
enum { SELECTS = NL_SHOW | NL_CONVERT | NL_DIFF, READS = SELECTS | NL_MERGE, RECORDS = NL_RUN | NL_ENV, ANY = 0xffff };

static const option options[] = {
    {"output", "OUTPUTS", NL_RUN | NL_CONVERT | NL_MERGE | NL_DIFF | NL_SCALE | NL_RECOVER | NL_SYMBOLIZE | NL_SURVEY,
     FIELD(a_list, outputs), "a comma list of PATH or FORMAT:PATH; - is standard output"},
    {"output", "OUTPUTS", NL_ENV, FIELD(a_list, outputs), "the folder for the profiles, or their name with %u and %j"},
    {"modulefile", NULL, NL_ENV, FIELD(a_switch, modulefile), "print a module for Lmod or environment-modules"},
    {"arguments", NULL, NL_ENV, FIELD(a_switch, arguments), "keep each command's arguments, which can be secrets"},
    {"sync", NULL, NL_RUN, FIELD(a_switch, sync), "time a barrier before each blocking collective"},
    {"stacks", NULL, RECORDS, FIELD(a_switch, stacks), "sample functions, and find the caller of each MPI call"},
    {"io", NULL, RECORDS, FIELD(a_switch, io), "record the calls on files, by file and by caller"},
    {"memory", NULL, RECORDS, FIELD(a_switch, memory), "find the code that holds the heap; it implies --stacks"},
    {"all", NULL, RECORDS, FIELD(a_switch, all), "--stacks, --io and --memory: the switch for a first look"},
    {"python-functions", NULL, NL_RUN, FIELD(a_switch, python_functions),
     "count the calls of a Python program's functions"},
    {"llvm-openmp", NULL, NL_RUN, FIELD(a_switch, llvm_openmp),
     "run on LLVM's OpenMP runtime, whose regions are events"},
    {"spool", "DIR", NL_RUN, FIELD(a_text, spool), "record into files in DIR, which outlive a killed job"},
    {"watchdog", "TIME", NL_RUN, FIELD(a_patience, watchdog), "end a job that has stood still that long, and say why"},
    {"per-rank", NULL, NL_RUN, FIELD(a_switch, per_rank), "send no MPI message; the ranks' recordings meet on disk"},
    {"without", "LIST", NL_RUN, FIELD(some_adapters, without), "leave out adapters: mpi, petsc, kokkos, openmp, nvtx"},
    {"without", "LIST", NL_ENV, FIELD(some_adapters, without), "leave out an adapter: openmp"},
    {"flat", NULL, NL_SHOW, FIELD(a_switch, flat), "a row a name, wherever it was called"},
    {"callers", "NAME", NL_SHOW, FIELD(a_text, callers), "who calls NAME, and what it calls"},
    {"loops", NULL, NL_SHOW, FIELD(a_switch, loops), "the iterations and routes of each loop"},
    {"metrics", NULL, NL_SHOW, FIELD(a_switch, metrics), "the tree of metrics"},
    {"findings", NULL, NL_SHOW, FIELD(a_switch, findings), "imbalance, waiting and efficiencies, in sentences"},
    {"timeline", NULL, NL_SHOW, FIELD(a_switch, timeline), "what each rank did, over time"},
    {"waiting", NULL, NL_SHOW, FIELD(a_switch, waiting), "who kept whom waiting, and in which paths"},
    {"steps", NULL, NL_SHOW, FIELD(a_switch, steps), "the time of a step over the run"},
    {"messages", NULL, NL_SHOW, FIELD(a_switch, messages), "who sends how much to whom, and in which sizes"},
    {"files", NULL, NL_SHOW, FIELD(a_switch, files), "calls, bytes and time, by file and by caller"},
    {"memory", NULL, NL_SHOW, FIELD(a_switch, memory), "the peak of each rank and host, and the code that held it"},
    {"lines", NULL, NL_SHOW, FIELD(a_switch, lines), "the hottest source lines, with their text"},
    {"libraries", NULL, NL_SHOW, FIELD(a_switch, libraries), "self time by library"},
    {"debug-dir", "DIR", NL_SYMBOLIZE, FIELD(a_path, debug_folders), "look for debug files under DIR; may be repeated"},
    {"source", "DIR", NL_SHOW | NL_CONVERT | NL_MERGE | NL_RECOVER | NL_SYMBOLIZE, FIELD(a_folder, source),
     "look for source files under DIR; a page gets their hot lines"},
    {"subtree", "PATH", SELECTS | NL_SCALE, FIELD(a_text, subtree),
     "only this path and what is under it; its ending is enough"},
    {"depth", "N", SELECTS | NL_SCALE, FIELD(a_whole, depth), "only N levels below the top"},
    {"filter", "PATTERN", SELECTS, FIELD(a_text, filter), "only paths with a name that holds it; *, ? and a/b work"},
    {"threshold", "PERCENT", SELECTS, FIELD(a_share, threshold),
     "hide what is below this share of the run; 0 shows all"},
    {"no-functions", NULL, SELECTS | NL_SCALE, FIELD(a_switch, no_functions),
     "only events, as in a run without --stacks"},
    {"all-frames", NULL, SELECTS | NL_SCALE | NL_SYMBOLIZE, FIELD(a_switch, all_frames),
     "also the insides of runtimes, and chains of callers"},
    {"rank", "N", SELECTS, FIELD(a_whole, rank), "one rank, in place of the mean"},
    {"metric", "PATH", NL_SHOW | NL_CONVERT, FIELD(a_text, metric), "show this metric; it weighs stacks"},
    {"metric", "PATH", NL_DIFF, FIELD(a_text, metric), "compare this metric, or calls, in place of time"},
    {"metric", "PATH", NL_SCALE, FIELD(a_text, metric), "in place of time, a metric such as heap/at_peak"},
    {"sort", "KEY", SELECTS, FIELD(a_sort_key, sort), "by time, self, calls, max, name or metric"},
    {"sum", NULL, NL_CONVERT, FIELD(a_switch, sum), "stacks hold the sum over ranks, not the mean"},
    {"renumber", NULL, NL_MERGE, FIELD(a_switch, renumber), "number the ranks anew, in the order of the files"},
    {"all-detail", NULL, NL_MERGE, FIELD(a_switch, all_detail), "make every rank a detailed one, with its own values"},
    {"baseline", "FILE...", NL_DIFF, FIELD(a_path, baselines),
     "old runs, in place of OLD; the gate learns their noise"},
    {"fail-above", "PERCENT", NL_DIFF, FIELD(a_growth, fail_above), "exit with 1 if the run or a path grew by more"},
    {"min-change", "TIME", NL_DIFF, FIELD(a_quantity, min_change), "a smaller change cannot fail"},
    {"ignore-below", "PERCENT", NL_DIFF, FIELD(a_share, ignore_below),
     "a path under this share of the run cannot fail (1)"},
    {"weak", NULL, NL_SCALE, FIELD(a_switch, weak), "the problem grows with the job, so the ideal time stays"},
    {"by", "KEYS", NL_SURVEY, FIELD(some_keys, by), "one table, by any of user, account, program and month"},
    {"since", "DATE", NL_SURVEY, FIELD(a_date, since), "only runs that started on that day or later, in UTC"},
    {"watch", NULL, NL_STATUS, FIELD(a_switch, watch), "refresh every 2 s, until the job ends well"},
    {"job", "NAME", NL_SHOW | NL_CONVERT | NL_STATUS | NL_RECOVER | NL_SYMBOLIZE, FIELD(a_text, job),
     "this job of the folder, in place of the newest"},
    {"unit", "TIME", READS, FIELD(a_unit, unit_ns), "what a weight of 1 means in folded input (1us)"},
    {"weights", "N", READS, FIELD(one_or_two, weights), "the weights on a line of folded input; 2 is a comparison"},
    {"help", NULL, ANY, FIELD(a_switch, help), "print this"},
};

/* getopt_long gives an option that has no letter as FIRST_CODE plus its place. */
enum { OPTIONS = NL_COUNT(options), IN_ORDER = 1, FIRST_CODE = 256 };

static char letter_of(const option *entry)
{
    return strcmp(entry->name, "output") == 0 || strcmp(entry->name, "help") == 0 ? *entry->name : '\0';
}

/* The verb's own, if it has one with that letter. */
static const option *option_for(int code, nl_verb_flag verb)
{
    const option *found = code >= FIRST_CODE ? &options[code - FIRST_CODE] : NULL;
    NL_EACH (const option, entry, options, OPTIONS)
        if (code && letter_of(entry) == code && (!found || entry->verbs & verb))
            found = entry;
    return found;
}

static bool take_option(nl_request *request, nl_verb_flag verb, int code, char **argv, nl_error *error)
{
    bool is_faulty = code == '?' || code == ':';
    const option *entry = option_for(is_faulty ? optopt : code, verb);
    if (!entry || !(entry->verbs & verb)) {
        char letter[] = {'-', (char)optopt, '\0'};
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%s has no option %s%.200s; see nestlog %s --help", argv[0],
                       entry ? "--" : "",
                       entry    ? entry->name
                       : optopt ? letter
                                : argv[optind - 1],
                       argv[0]);
    }
    if (is_faulty)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--%s %s%s", entry->name,
                       entry->value_name ? "needs " : "takes no value", entry->value_name ? entry->kind->expected : "");
    /* In "--spool -- ./app" the value was forgotten. One that does start with two dashes can follow an "=". */
    bool is_next_option = entry->value_name && optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0;
    return (!is_next_option && entry->kind->take(optarg, (char *)request + entry->offset)) ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--%s needs %s, not \"%.200s\"", entry->name, entry->kind->expected,
                   optarg);
}

static bool check_sort_key(const nl_request *request, nl_error *error)
{
    if (request->sort == NL_BY_METRIC && !request->metric)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--sort metric needs --metric, to say which");
    if (request->sort == NL_BY_MAX && (request->flat || request->callers))
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--sort max is for the tree; a table of names has only means");
    return true;
}

bool nl_request_parse(nl_request *request, nl_verb_flag verb, int argc, char **argv, nl_error *error)
{
    *request =
        (nl_request){.threshold = -1, .fail_above = -1, .ignore_below = -1, .unit_ns = -1, .depth = -1, .rank = -1};
    struct option known[OPTIONS + 1] = {0}, *next = known;
    for (int i = 0; i < OPTIONS; i++)
        if (options[i].verbs & verb)
            *next++ = (struct option){options[i].name, options[i].value_name ? required_argument : no_argument, NULL,
                                      FIRST_CODE + i};
    /* The options after a program's name are its own. Other verbs' words come in their order, as IN_ORDER. */
    const char *letters = verb & (NL_RUN | NL_DOCTOR) ? "+:ho:" : "-:ho:";
    request->words = argv + 1; /* each takes the place of an argument that has been read */
    for (int code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        if (code == IN_ORDER) {
            request->words[request->word_count++] = optarg;
            request->has_word_before_baselines |= !request->baselines.count;
        } else if (!take_option(request, verb, code, argv, error)) {
            return false;
        }
    }
    if (request->outputs.failed || request->without.failed || request->baselines.failed ||
        request->debug_folders.failed)
        return nl_fail_memory(error);
    while (optind < argc)
        request->words[request->word_count++] = argv[optind++];
    request->words[request->word_count] = NULL;
    return request->help || check_sort_key(request, error);
}

void nl_request_free(nl_request *request)
{
    free(request->outputs.items);
    free(request->without.items);
    free(request->baselines.items);
    free(request->debug_folders.items);
}

void nl_request_help(nl_verb_flag verb)
{
    NL_EACH (const option, entry, options, OPTIONS) {
        if (!(entry->verbs & verb))
            continue;
        int width = letter_of(entry) ? printf("  -%c, ", letter_of(entry)) : printf("  ");
        width += printf("--%s %s", entry->name, entry->value_name ? entry->value_name : "");
        printf("%*s%s\n", NL_MAX(26 - width, 1), "", entry->help);
    }
}
