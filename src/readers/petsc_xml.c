/* Reads PETSc's nested XML, in the layout of 3.18 or of 3.20 and later. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "readers/formats.h"
#include "readers/petsc_report.h"

typedef struct {
    nl_petsc_report report;
    uint32_t event; /* the innermost open one, or NL_NONE */
    int measure;    /* the open one */
} reader;

static const char *content(nl_xml_input *xml)
{
    return xml->text.count ? nl_text_trim(xml->text.items) : "";
}

static bool read_number(nl_xml_input *xml, double *value)
{
    return nl_text_to_real(content(xml), value) ||
           nl_input_refuse(xml->input, "<%s> holds \"%.40s\", which is not a number like 1234.5", xml->element->name,
                           content(xml));
}

static bool keep_text(nl_xml_input *xml, uint32_t *at)
{
    nl_string *texts = &((reader *)xml->state)->report.texts;
    const char *text = content(xml);
    *at = texts->count;
    nl_string_add_bytes(texts, text, strlen(text) + 1);
    return !texts->failed || nl_input_refuse(xml->input, "out of memory");
}

static nl_petsc_event *open_event(const nl_xml_input *xml)
{
    const reader *state = xml->state;
    return &state->report.events.items[state->event];
}

static void set_unknown(double *figures, size_t count)
{
    while (count--)
        figures[count] = NAN;
}

static bool start_root(nl_xml_input *xml)
{
    reader *state = xml->state;
    state->event = NL_NONE;
    set_unknown(state->report.figures, NL_PETSC_FIGURES);
    return keep_text(xml, &(uint32_t){0});
}

static bool end_root(nl_xml_input *xml)
{
    const nl_petsc_report *report = &((reader *)xml->state)->report;
    if (isnan(report->figures[NL_PETSC_SECONDS]))
        return nl_input_refuse(xml->input, "this is not PETSc's nested log: it has no <timertree> with a <totaltime>");
    return nl_petsc_import(xml->input, report);
}

static bool end_label(nl_xml_input *xml)
{
    return keep_text(xml, &((reader *)xml->state)->report.labels_at[xml->element->tag]);
}

static bool end_figure(nl_xml_input *xml)
{
    double *figure = &((reader *)xml->state)->report.figures[xml->element->tag];
    double most = xml->element->tag == NL_PETSC_RANKS     ? NL_MAX_RANKS
                  : xml->element->tag == NL_PETSC_SECONDS ? 1e9
                                                          : 1e30;
    return read_number(xml, figure) &&
           ((*figure >= 0 && *figure <= most) ||
            nl_input_refuse(xml->input, "<%s> cannot be %.40s", xml->element->name, content(xml)));
}

static bool start_event(nl_xml_input *xml)
{
    reader *state = xml->state;
    const char *kind = nl_xml_input_attribute(xml, "kind", &xml->text); /* our viewer's addition */
    nl_petsc_event event = {
        .parent = state->event, .line = xml->input->line, .is_stage = kind && strcmp(kind, "stage") == 0};
    for (int i = 0; i < NL_PETSC_MEASURES; i++)
        set_unknown(event.measures[i], NL_PETSC_PARTS);
    if (state->event != NL_NONE)
        open_event(xml)->has_children = true;
    if (state->report.events.count >= 2 * NL_MAX_READ_PATHS) /* each path may bring a `self` */
        return nl_input_refuse(xml->input, "it has more paths than the limit of %d", NL_MAX_READ_PATHS);
    state->event = state->report.events.count;
    NL_APPEND(&state->report.events, event);
    return !state->report.events.failed || nl_input_refuse(xml->input, "out of memory");
}

static bool end_event(nl_xml_input *xml)
{
    const nl_petsc_event *event = open_event(xml);
    ((reader *)xml->state)->event = event->parent;
    return (event->name_at && !isnan(event->measures[NL_PETSC_TIME][NL_PETSC_MEAN])) ||
           nl_input_refuse(xml->input, "an <event> has no %s", event->name_at ? "<time>" : "<name>");
}

static bool end_name(nl_xml_input *xml)
{
    return keep_text(xml, &open_event(xml)->name_at);
}

static bool start_measure(nl_xml_input *xml)
{
    ((reader *)xml->state)->measure = xml->element->tag;
    return true;
}

static bool end_part(nl_xml_input *xml)
{
    const reader *state = xml->state;
    if (state->event == NL_NONE) /* <time> is in <globalperformance> too */
        return true;
    double value;
    bool is_time = state->measure == NL_PETSC_TIME;
    if (!is_time && !nl_text_to_real(content(xml), &value) && strpbrk(content(xml), "nN"))
        return true; /* a rate over no time is inf or nan */
    if (!read_number(xml, &value))
        return false;
    if (is_time && xml->element->tag <= NL_PETSC_MAX && (value < -1 || value > 1000))
        return nl_input_refuse(xml->input, "a time cannot be %.40s percent of the run", content(xml));
    /* Differences that PETSc takes can fall just below zero. */
    open_event(xml)->measures[state->measure][xml->element->tag] = fmin(fmax(value, 0), 1e30);
    return true;
}

static bool start_self_times(nl_xml_input *xml)
{
    ((reader *)xml->state)->report.is_old_layout = true;
    return true;
}

static void free_state(void *state)
{
    free(((reader *)state)->report.texts.items);
    free(((reader *)state)->report.events.items);
}

#define TEXT(parent_name, own_name, handler, own_tag)                                             \
    {                                                                                             \
        .parent = parent_name, .name = own_name, .end = handler, .tag = own_tag, .has_text = true \
    }
#define MEASURE(element, measure)                                                                             \
    {.parent = "event", .name = element, .start = start_measure, .tag = measure},                             \
        TEXT(element, "value", end_part, NL_PETSC_MEAN), TEXT(element, "avgvalue", end_part, NL_PETSC_MEAN),  \
        TEXT(element, "minvalue", end_part, NL_PETSC_MIN), TEXT(element, "maxvalue", end_part, NL_PETSC_MAX), \
        TEXT(element, "minloc", end_part, NL_PETSC_MIN_RANK), TEXT(element, "maxloc", end_part, NL_PETSC_MAX_RANK)

static const nl_element elements[] = {
    {.parent = "events", .name = "event", .start = start_event, .end = end_event},
    {.parent = "event", .name = "events"},
    TEXT("event", "name", end_name, 0),
    MEASURE("time", NL_PETSC_TIME),
    MEASURE("ncalls", NL_PETSC_CALLS),
    MEASURE("mflops", NL_PETSC_MFLOP_RATE),
    MEASURE("mbps", NL_PETSC_MIB_RATE),
    MEASURE("nreductsps", NL_PETSC_REDUCTION_RATE),
    {.parent = "root", .name = "petscroot"},
    {.parent = "petscroot", .name = "timertree"},
    {.parent = "timertree", .name = "event", .start = start_event, .end = end_event},
    TEXT("timertree", "totaltime", end_figure, NL_PETSC_SECONDS),
    TEXT("timertree", "timethreshold", end_figure, NL_PETSC_THRESHOLD),
    {.parent = "petscroot", .name = "selftimertable", .start = start_self_times},
    {.parent = "petscroot", .name = "runspecification"},
    TEXT("runspecification", "executable", end_label, NL_PETSC_PROGRAM),
    TEXT("runspecification", "hostname", end_label, NL_PETSC_HOST),
    TEXT("runspecification", "date", end_label, NL_PETSC_DATE),
    TEXT("runspecification", "petscrelease", end_label, NL_PETSC_RELEASE),
    TEXT("runspecification", "nprocesses", end_figure, NL_PETSC_RANKS),
    {.parent = "petscroot", .name = "globalperformance"},
    {.parent = "globalperformance", .name = "time"},
    {.parent = "globalperformance", .name = "mflop"},
    {.parent = "globalperformance", .name = "messagevolume"},
    {.parent = "globalperformance", .name = "reductions"},
    TEXT("time", "maxrank", end_figure, NL_PETSC_LONGEST_RANK),
    TEXT("time", "ratio", end_figure, NL_PETSC_SECONDS_RATIO),
    TEXT("time", "average", end_figure, NL_PETSC_MEAN_SECONDS),
    TEXT("time", "max", end_figure, NL_PETSC_MAX_SECONDS),
    TEXT("mflop", "total", end_figure, NL_PETSC_TOTAL_MFLOP),
    TEXT("messagevolume", "total", end_figure, NL_PETSC_TOTAL_MIB),
    TEXT("reductions", "total", end_figure, NL_PETSC_TOTAL_REDUCTIONS),
    TEXT("reductions", "max", end_figure, NL_PETSC_MAX_REDUCTIONS),
    TEXT("reductions", "ratio", end_figure, NL_PETSC_REDUCTIONS_RATIO),
    {0},
};

static const nl_element *find(const char *parent, const char *name)
{
    return nl_element_find(elements, parent, name);
}

const nl_dialect nl_petsc_dialect = {
    .root = {.name = "root", .start = start_root, .end = end_root},
    .find = find,
    .state_bytes = sizeof(reader),
    .free_state = free_state,
    .report = "<petscroot",
    .malformed_hint =
        "; PETSc does not escape < or & in a name, so read its folded file instead (-log_view :FILE:ascii_flamegraph)"};
