/* The table of verbs, and the way from a command line to one of them. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/verbs.h"
#include "viewers/outputs/viewers.h"

typedef struct {
    const char *name;
    nl_verb_flag flag;
    nl_verb *act;
    int least_words, most_words;
    const char *usage, *summary, *examples;
} verb;

static const verb verbs[] = {
    {"run", NL_RUN, nl_verb_run, 1, INT_MAX, "[OPTION...] -- PROGRAM [ARG...]",
     "Profile a program, with no change to it",
     "  mpirun -n 4 nestlog run --all -o run.xml -- ./app input.txt\n"
     "  mpirun -n 4 nestlog run --sync -o run.xml,- -- ./app\n"},
    {"show", NL_SHOW, nl_verb_show, 1, 1, "FILE [OPTION...]", "Print a profile, a PETSc nested report or folded stacks",
     "  nestlog show run.xml --findings\n"
     "  nestlog show run.xml --subtree solve --depth 2 --sort self\n"
     "  nestlog show run.xml --flat --filter halo --rank 1\n"
     "  nestlog show job-output.txt\n"},
    {"convert", NL_CONVERT, nl_verb_convert, 1, 1, "FILE -o OUTPUTS [OPTION...]", "Write a profile in other formats",
     "  nestlog convert petsc.xml -o report.html\n"
     "  nestlog convert run.xml -o run.csv,ranks-csv:ranks.csv\n"
     "  nestlog convert run.xml -o run.speedscope.json,run.xml.gz\n"
     "  nestlog convert run.xml --metric flops --sum -o flops.folded\n"},
    {"merge", NL_MERGE, nl_verb_merge, 1, INT_MAX, "FILE... -o OUTPUTS [OPTION...]",
     "Join the profiles of different ranks into one",
     "  nestlog merge node*.xml -o run.xml\n"
     "  nestlog merge ocean.xml air.xml --renumber -o both.xml\n"},
    {"diff", NL_DIFF, nl_verb_diff, 1, INT_MAX, "OLD NEW [OPTION...]", "Compare two runs, path by path",
     "  nestlog diff old.xml new.xml -o diff.html\n"
     "  nestlog diff old.xml new.xml --fail-above 10 --min-change 50ms\n"
     "  nestlog diff --baseline main-*.xml new.xml --fail-above 10 -o comment.md\n"
     "  nestlog diff old.xml new.xml --metric flops --fail-above 0\n"},
    {"scale", NL_SCALE, nl_verb_scale, 1, INT_MAX, "FILE... [OPTION...]",
     "Tell what stops scaling, from runs on different numbers of ranks or threads",
     "  nestlog scale run-*.xml -o -,scaling.html\n"
     "  nestlog scale run-*.xml --weak --subtree solve -o scaling.csv\n"},
    {"symbolize", NL_SYMBOLIZE, nl_verb_symbolize, 1, 1, "FILE --debug-dir DIR [-o OUTPUTS] [OPTION...]",
     "Give names and source lines to a profile that was taken without them",
     "  nestlog symbolize run.xml --debug-dir build -o named.xml\n"
     "  nestlog symbolize run.xml --debug-dir debug --source src -o run.html\n"},
    {"status", NL_STATUS, nl_verb_status, 1, 1, "DIR [OPTION...]",
     "Tell where each rank of a spooled job is, or was last",
     "  mpirun -n 4 nestlog run --spool spool -- ./app &\n"
     "  nestlog status spool --watch\n"},
    {"recover", NL_RECOVER, nl_verb_recover, 1, 1, "DIR [-o OUTPUTS] [OPTION...]",
     "Make the profile of a killed or running job from its spool",
     "  nestlog recover spool\n"
     "  nestlog recover spool -o run.xml,run.folded\n"},
    {"env", NL_ENV, nl_verb_env, 0, 0, "[OPTION...]", "Print shell code, or a module, that profiles every MPI job",
     "  eval \"$(nestlog env -o ~/profiles/)\"\n"
     "  nestlog env --modulefile -o /shared/nestlog/ > /opt/modulefiles/nestlog\n"},
    {"survey", NL_SURVEY, nl_verb_survey, 1, INT_MAX, "DIR... [OPTION...]",
     "Tell which programs and users lose the most core-hours, and to what",
     "  nestlog survey /shared/nestlog --since 2026-01\n"
     "  nestlog survey /shared/nestlog --by account,program -o -,survey.html\n"
     "  nestlog survey nightly -o runs.csv\n"},
    {"doctor", NL_DOCTOR, nl_verb_doctor, 0, INT_MAX, "[-- PROGRAM [ARG...]]",
     "Say what this install can record, and what it would of a program",
     "  nestlog doctor\n"
     "  nestlog doctor -- ./app\n"
     "  nestlog doctor -- python3\n"},
};

static void print_help(void)
{
    puts("usage: nestlog VERB [ARGUMENT...]\n\nnestlog tells where an MPI program's time went, and on which ranks.\n");
    NL_EACH (const verb, entry, verbs, NL_COUNT(verbs))
        printf("  %-11s%s\n", entry->name, entry->summary);
    puts("\nnestlog VERB --help gives options and examples; nestlog --version, the version.\n"
         "Exit status: 0 done, 1 a regression found by diff, 2 an error.");
}

static void print_verb_help(const verb *entry)
{
    printf("usage: nestlog %s %s\n\n%s.\n\n", entry->name, entry->usage, entry->summary);
    nl_request_help(entry->flag);
    if (strstr(entry->examples, " -o ")) {
        nl_string formats = {0};
        nl_viewers_list(&formats, entry->flag == NL_DIFF     ? NL_COMPARISON
                                  : entry->flag == NL_SCALE  ? NL_SCALING
                                  : entry->flag == NL_SURVEY ? NL_SURVEY_OF_RUNS
                                                             : NL_PROFILE);
        printf("\nFormats: %s.\n", nl_string_text(&formats));
        free(formats.items);
    }
    printf("\nExamples:\n%s", entry->examples);
}

static nl_outcome obey(const verb *entry, const nl_request *request, nl_error *error)
{
    if (request->help) {
        print_verb_help(entry);
        return NL_DONE;
    }
    if (request->word_count < entry->least_words || request->word_count > entry->most_words) {
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "too %s arguments; usage: nestlog %s %s",
                request->word_count < entry->least_words ? "few" : "many", entry->name, entry->usage);
        return NL_FAILED;
    }
    if (entry->flag != NL_RUN) { /* the program would inherit this */
        signal(SIGPIPE, SIG_IGN);
        signal(SIGXFSZ, SIG_IGN);
    }
    return entry->act(request, error);
}

static nl_outcome dispatch(int argc, char **argv, nl_error *error)
{
    bool wants_help = strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 || strcmp(argv[0], "help") == 0;
    const char *name = argv[wants_help && argc > 1];
    NL_EACH (const verb, entry, verbs, NL_COUNT(verbs)) {
        if (strcasecmp(entry->name, name) != 0)
            continue;
        nl_request request = {.help = true};
        bool is_understood = wants_help || nl_request_parse(&request, entry->flag, argc, argv, error);
        nl_outcome outcome = is_understood ? obey(entry, &request, error) : NL_FAILED;
        nl_request_free(&request);
        return outcome;
    }
    if (wants_help)
        print_help();
    else if (strcmp(name, "--version") == 0)
        puts("nestlog " NL_VERSION);
    else
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "\"%.200s\" is no verb; see nestlog --help", name);
    return error->status == NESTLOG_OK ? NL_DONE : NL_FAILED;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help();
        return NL_FAILED;
    }
    nl_error error = {0};
    nl_outcome outcome = dispatch(argc - 1, argv + 1, &error);
    if (outcome == NL_FAILED)
        nl_warn("%s", error.text);
    return (int)outcome;
}
