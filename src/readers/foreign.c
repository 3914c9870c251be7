#include "readers/foreign.h"

#include <fnmatch.h>

#define BY_FLAMEGRAPH "with FlameGraph's scripts, this makes folded stacks of it: "
#define BY_HATCHET "Hatchet makes folded stacks of it, given a METRIC of exclusive time: hatchet.GraphFrame."
#define NO_STACKS \
    "it has callers but no whole stacks, so there is no way to folded stacks; try nestlog run --stacks on the program"

/* In protobuf, a message of two small numbers. That is the type of a sample or of the period, and only the time may
 * come before it. The first of these fields has the tag \n, which the reader has skipped as a blank. */
#define VALUE_TYPE "\x04\x08?\x10*"

static const struct {
    const char *name, *way;
    const char *patterns[3]; /* of the shell's kind */
} formats[] = {
    {.name = "perf's recording",
     .way = BY_FLAMEGRAPH "perf script -i FILE | stackcollapse-perf.pl",
     .patterns = {"PERFILE2*"}},
    {.name = "a profile of pprof",
     .way = BY_FLAMEGRAPH "pprof -raw FILE | stackcollapse-go.pl",
     .patterns = {VALUE_TYPE, "Z" VALUE_TYPE, "H?????????\n" VALUE_TYPE}},
    {.name = "a CPU profile of gperftools",
     .way = "gperftools' own pprof makes folded stacks of it: pprof --collapsed PROGRAM FILE",
     .patterns = {"^^^^^^^^\x03^^^^^^^*"}},
    {.name = "a profile of gprof",
     .way = NO_STACKS,
     .patterns = {"gmon\x01^^^*", "Flat profile:*", "Call graph*\ngranularity: *"}},
    {.name = "a profile of callgrind", .way = NO_STACKS, .patterns = {"# callgrind format*", "*\nevents: *\nfn=*"}},
    {.name = "speedscope's JSON",
     .way = "speedscope exports no folded stacks, so ask the profiler that wrote it for those",
     .patterns = {"{*speedscope.app/file-format-schema*"}},
    {.name = "a Chrome trace",
     .way = BY_FLAMEGRAPH "stackcollapse-chrome-tracing.py FILE",
     .patterns = {"{*\"traceEvents\"*"}},
    {.name = "the events of a Chrome trace",
     .way = "put {\"traceEvents\": and } around them; then, " BY_FLAMEGRAPH "stackcollapse-chrome-tracing.py FILE",
     .patterns = {"[[]*{*\"ph\"*"}},
    {.name = "a profile of Caliper",
     .way = BY_HATCHET "from_caliperreader(FILE).to_flamegraph(METRIC)",
     .patterns = {"__rec=*"}},
    {.name = "a profile of TAU",
     .way = BY_HATCHET "from_tau(FOLDER).to_flamegraph(METRIC)",
     .patterns = {"[0-9]* templated_functions*"}},
    /* A time in microseconds, and later a library. It is the loosest, so it comes last. */
    {.name = "the output of perf script",
     .way = BY_FLAMEGRAPH "stackcollapse-perf.pl FILE",
     .patterns = {"*[0-9].[0-9][0-9][0-9][0-9][0-9][0-9]: * ([[/]*)\n*"}},
};

void nl_keep_file_start(nl_file_start *start, const nl_input *input)
{
    size_t length = NL_MIN((size_t)(input->end - input->next), sizeof start->text - 1);
    for (size_t i = 0; i < length; i++)
        start->text[i] = input->next[i] ? input->next[i] : '^';
    start->text[length] = '\0';
}

bool nl_refuse_if_foreign(nl_input *input, const nl_file_start *start)
{
    NL_EACH (const __typeof__(*formats), format, formats, NL_COUNT(formats)) {
        for (size_t i = 0; i < NL_COUNT(format->patterns) && format->patterns[i]; i++) {
            if (fnmatch(format->patterns[i], start->text, 0) != 0)
                continue;
            *input->error = (nl_error){0};
            input->line = 0;
            nl_input_refuse(input, "this is %s; %s", format->name, format->way);
            return true;
        }
    }
    return false;
}
