/* Folded stacks from any tool: frames joined by semicolons, blanks, and the weight of the last frame. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "readers/formats.h"
#include "tables/facts.h"

enum { LONGEST_LINE = 64 << 20 };

typedef struct {
    nl_input *input;
    double weight_ns;
    nl_u128 total_ns;
    uint64_t stacks;
    /* Two weights on a line look like a name that ends in a number. These tell them apart over the whole file. */
    uint64_t numbered_leaves, numbered_callers, callers;
} reader;

/* Where the last word starts. */
static char *last_word(char *text)
{
    char *word = text + strlen(text);
    while (word > text && word[-1] != ' ' && word[-1] != '\t')
        word--;
    return word;
}

static bool is_number(const char *word)
{
    return *word && !word[strspn(word, "0123456789.")];
}

/* Cuts the weight off the line. */
static bool take_weight(reader *stacks, char *line, nl_u128 *ns)
{
    char *word = last_word(line), *end;
    long double weight = strtold(word, &end);
    if (word[strspn(word, "0123456789.eE+-")] || *end) {
        if (strchr(word, ',') && !word[strspn(word, "0123456789.,")])
            return nl_input_refuse(stacks->input, "the weight \"%.40s\" has a comma; write it like 1234.5", word);
        return nl_input_refuse(stacks->input, stacks->stacks ? "this line does not end in a weight"
                                                             : "this is neither XML nor folded stacks: the line does "
                                                               "not end in a weight");
    }
    /* PETSc leaves the rounding of its self times in, which can take them below zero. */
    if (weight < 0 && strncmp(line, NL_ROOT_NAME, strlen(NL_ROOT_NAME)) != 0)
        return nl_input_refuse(stacks->input, "the weight %.40s is negative", word);
    weight = roundl(fmaxl(weight, 0) * stacks->weight_ns);
    if (weight + (long double)stacks->total_ns > 0x1p63L)
        return nl_input_refuse(stacks->input,
                               "the weights add up to more than 290 years; say what they are with --unit");
    stacks->total_ns += *ns = (uint64_t)weight;
    *word = '\0';
    return true;
}

static bool read_line(reader *stacks, char *line)
{
    nl_input *input = stacks->input;
    line = nl_text_trim(line);
    if (!*line || (*line == '#' && (line[1] == ' ' || !is_number(last_word(line)))))
        return true;
    nl_u128 ns = 0;
    if (!take_weight(stacks, line, &ns))
        return false;
    uint32_t node = 0;
    for (bool is_first = true; line; is_first = false) {
        char *frame = nl_text_trim(strsep(&line, ";")), *word = last_word(frame);
        *(line ? &stacks->numbered_callers : &stacks->numbered_leaves) += word != frame && is_number(word);
        stacks->callers += line != NULL;
        if (!*frame || (is_first && strcmp(frame, NL_ROOT_NAME) == 0))
            continue;
        if ((node = nl_input_node(input, node, nl_input_name(input, NL_EVENT, frame, ""))) == NL_NONE)
            return false;
    }
    input->draft.profile->nodes.items[node].over_ranks[NL_SELF].sum += ns;
    stacks->stacks++;
    return true;
}

static bool read_lines(reader *stacks, nl_string *line)
{
    nl_input *input = stacks->input;
    for (char ending = 0; nl_input_fill(input);) {
        size_t length = strcspn(input->next, "\r\n");
        nl_string_add_bytes(line, input->next, length);
        input->next += length;
        if (line->count > LONGEST_LINE)
            return nl_input_refuse(input, "a line is longer than the limit of %d MiB", LONGEST_LINE >> 20);
        if (line->failed)
            return nl_input_refuse(input, "out of memory");
        if (input->next == input->end)
            continue;
        bool completes_crlf = ending == '\r' && *input->next == '\n' && !line->count;
        if (!(ending = *input->next++))
            return nl_input_refuse(input, "this is neither XML nor folded stacks: it holds binary data");
        if (!read_line(stacks, line->items))
            return false;
        nl_string_cut(line, 0);
        input->line += !completes_crlf;
    }
    return input->error->status == NESTLOG_OK && (!line->count || read_line(stacks, line->items));
}

static void add_up(const reader *stacks)
{
    nl_profile *profile = stacks->input->draft.profile;
    for (uint32_t i = profile->nodes.count; i--;) { /* a draft has parents before their children */
        nl_node *node = &profile->nodes.items[i];
        nl_u128 self = node->over_ranks[NL_SELF].sum, time = node->over_ranks[NL_TIME].sum + self;
        node->unknown = NL_UNKNOWN_CALLS | NL_UNKNOWN_EXTREMES | (i ? NL_UNKNOWN_KIND : 0);
        nl_input_set_times(stacks->input, node, (nl_stat){.sum = time}, self);
        if (i)
            profile->nodes.items[node->parent].over_ranks[NL_TIME].sum += time;
    }
    char source[80];
    snprintf(source, sizeof source, "folded stacks, taking a weight of 1 as %g us", stacks->weight_ns / 1000);
    nl_facts_add(profile, NL_FACT_SOURCE, source, "", 0, profile->about.ranks);
}

bool nl_read_folded(nl_input *input)
{
    reader stacks = {.input = input, .weight_ns = input->options.weight_ns > 0 ? input->options.weight_ns : 1000};
    nl_string line = {0};
    bool done = nl_input_start_import(input, 0) && read_lines(&stacks, &line);
    free(line.items);
    input->line = 0;
    if (!done)
        return false;
    if (!stacks.stacks)
        return nl_input_refuse(input, "it holds no stacks");
    if (stacks.stacks > 1 && stacks.numbered_leaves == stacks.stacks && stacks.callers && !stacks.numbered_callers)
        return nl_input_refuse(input, "every line ends in two numbers, as in a comparison of two runs; a profile has "
                                      "one weight a line");
    add_up(&stacks);
    return true;
}
