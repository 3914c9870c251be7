#include "readers/folded.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tables/metadata.h"

#define DEFAULT_WEIGHT_NS 1000

static double weight_ns(const nl_input *input)
{
    return input->options.weight_ns > 0 ? input->options.weight_ns : DEFAULT_WEIGHT_NS;
}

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
    char *end;
    return *word && !word[strspn(word, "0123456789.eE+-")] && (strtold(word, &end), !*end);
}

static bool ends_in_number(char *frame)
{
    const char *word = last_word(frame);
    return word != frame && is_number(word);
}

NL_PRINTF(2) static void complain(nl_folded *stacks, const char *format, ...)
{
    if (stacks->complaint_line)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stacks->complaint, sizeof stacks->complaint, format, arguments);
    va_end(arguments);
    stacks->complaint_line = stacks->input->line;
}

static uint64_t weigh(nl_folded *stacks, const char *stack, const char *word)
{
    long double weight = strtold(word, NULL);
    /* PETSc leaves the rounding of its self times in, which can take them below zero. */
    if (weight < 0 && !nl_text_starts(stack, NL_ROOT_NAME))
        complain(stacks, "the weight %.40s is negative", word);
    weight = roundl(fmaxl(weight, 0) * weight_ns(stacks->input));
    if (weight + (long double)stacks->total_ns > 0x1p63L)
        complain(stacks, "the weights add up to more than 290 years; say what they are with --unit");
    return stacks->complaint_line ? 0 : (uint64_t)weight;
}

static void add_stack(nl_folded *stacks, char *stack, uint64_t ns)
{
    nl_input *input = stacks->input;
    uint32_t node = 0;
    for (bool is_first = true; stack; is_first = false) {
        char *frame = nl_text_trim(strsep(&stack, ";"));
        stacks->callers += stack != NULL;
        stacks->numbered_callers += stack && ends_in_number(frame);
        if (!*frame || (is_first && strcmp(frame, NL_ROOT_NAME) == 0))
            continue;
        if ((node = nl_input_node(input, node, nl_input_name(input, NL_EVENT, frame, ""))) == NL_NONE)
            return;
    }
    input->builder.profile->nodes.items[node].over_ranks[NL_SELF].sum += ns;
    stacks->total_ns += ns;
}

/* `stack` ends in the old run's weight. A run has no line for a path that it lacks. */
static void keep_pair(nl_folded *stacks, char *stack, const char *new_weight)
{
    const char *weights[] = {last_word(stack), new_weight};
    size_t length = (size_t)(weights[0] - stack);
    for (int side = 0; side < 2; side++) {
        if (!stacks->sides[side].count)
            nl_string_add(&stacks->sides[side], NL_ROOT_NAME " 0\n");
        if (strtold(weights[side], NULL) == 0)
            continue;
        nl_string_add_bytes(&stacks->sides[side], stack, length);
        nl_string_format(&stacks->sides[side], "%s\n", weights[side]);
    }
    NL_APPEND(&stacks->prefixes, nl_hash_bytes(NL_HASH_START, stack, length));
    stacks->pairs++;
}

bool nl_folded_take(nl_folded *stacks, char *line)
{
    char *word = last_word(line);
    if (!*line || (*line == '#' && (line[1] == ' ' || !is_number(word))))
        return true;
    bool has_comma = word != line && strchr(word, ',') && !word[strspn(word, "0123456789.,")];
    if (!has_comma && !is_number(word)) {
        stacks->first_skipped_line = stacks->skipped++ ? stacks->first_skipped_line : stacks->input->line;
        return false;
    }
    if (has_comma)
        complain(stacks, "the weight \"%.40s\" has a comma; write it like 1234.5", word);
    stacks->nested += strchr(line, ';') != NULL;
    int weights = stacks->input->options.weights;
    uint64_t ns = weigh(stacks, line, word);
    *(word == line ? word : word - 1) = '\0';
    char *stack = nl_text_trim(line);
    if (weights != 1 && stacks->pairs == stacks->stacks && ends_in_number(stack))
        keep_pair(stacks, stack, word);
    else if (weights == 2)
        complain(stacks, "this line does not end in two weights");
    stacks->stacks++;
    if (!stacks->complaint_line && weights != 2)
        add_stack(stacks, stack, ns);
    return true;
}

static void add_up(const nl_folded *stacks)
{
    nl_profile *profile = stacks->input->builder.profile;
    for (uint32_t i = profile->nodes.count; i--;) { /* a builder has parents before their children */
        nl_node *node = &profile->nodes.items[i];
        nl_u128 self = node->over_ranks[NL_SELF].sum, time = node->over_ranks[NL_TIME].sum + self;
        node->unknown = NL_UNKNOWN_CALLS | NL_UNKNOWN_EXTREMES | (i ? NL_UNKNOWN_KIND : 0);
        nl_input_set_times(stacks->input, node, (nl_stat){.sum = time}, self);
        if (i)
            profile->nodes.items[node->parent].over_ranks[NL_TIME].sum += time;
    }
    char source[80];
    snprintf(source, sizeof source, "folded stacks, taking a weight of 1 as %g us", weight_ns(stacks->input) / 1000);
    nl_metadata_add(profile, NL_META_SOURCE, source, "", 0, profile->about.ranks);
}

static int compare_hashes(const void *a, const void *b)
{
    return NL_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* A comparison has each stack once. */
static bool repeats_a_prefix(nl_folded *stacks)
{
    nl_sort(stacks->prefixes.items, stacks->prefixes.count, sizeof(uint64_t), compare_hashes);
    for (uint32_t i = 1; i < stacks->prefixes.count; i++)
        if (stacks->prefixes.items[i] == stacks->prefixes.items[i - 1])
            return true;
    return false;
}

static bool has_two_weights(const nl_folded *stacks)
{
    int weights = stacks->input->options.weights;
    return weights
               ? weights == 2
               : stacks->stacks > 1 && stacks->pairs == stacks->stacks && stacks->callers && !stacks->numbered_callers;
}

static bool hand_over_sides(nl_folded *stacks)
{
    nl_input *input = stacks->input;
    if (stacks->sides[0].failed || stacks->sides[1].failed || stacks->prefixes.failed)
        return nl_input_refuse(input, "out of memory");
    if (!input->options.weights && repeats_a_prefix(stacks))
        return nl_input_refuse(input, "every line ends in two numbers; add --weights 1 if the first is part of a "
                                      "name, or --weights 2 if this compares two runs");
    for (int side = 0; side < 2; side++) {
        input->sides[side] = stacks->sides[side];
        stacks->sides[side] = (nl_string){0};
    }
    return true;
}

bool nl_folded_finish(nl_folded *stacks)
{
    nl_input *input = stacks->input;
    /* Without a semicolon, lines that end in a number are more likely a job's output, cut short before its log. */
    if (stacks->skipped > stacks->stacks || (stacks->skipped && !stacks->nested)) {
        input->line = stacks->first_skipped_line;
        return nl_input_refuse(input, "this is neither XML nor folded stacks: %s not end in a weight",
                               stacks->skipped == 1 ? "the line does" : "this line and others do");
    }
    input->line = stacks->complaint_line;
    if (stacks->complaint_line)
        return nl_input_refuse(input, "%s", stacks->complaint);
    if (!stacks->stacks)
        return nl_input_refuse(input, "it holds no stacks");
    bool is_comparison = has_two_weights(stacks);
    if (is_comparison && !hand_over_sides(stacks))
        return false;
    if (stacks->skipped == 1)
        nl_input_warn(input, "skipped line %llu, which has no weight", (unsigned long long)stacks->first_skipped_line);
    else if (stacks->skipped)
        nl_input_warn(input, "skipped %llu lines that have no weight; the first is line %llu",
                      (unsigned long long)stacks->skipped, (unsigned long long)stacks->first_skipped_line);
    if (input->options.weight_ns <= 0 && stacks->total_ns && stacks->total_ns < DEFAULT_WEIGHT_NS * stacks->stacks)
        nl_input_warn(input, "its weights are fractions, taken as microseconds; if they are seconds, add --unit s");
    if (!is_comparison && !input->options.weights && stacks->pairs == stacks->stacks)
        nl_input_warn(input, "every line ends in two numbers; if it compares two runs, add --weights 2");
    if (!is_comparison)
        add_up(stacks);
    return true;
}

void nl_folded_free(nl_folded *stacks)
{
    free(stacks->sides[0].items);
    free(stacks->sides[1].items);
    free(stacks->prefixes.items);
}
