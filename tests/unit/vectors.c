/* Holds the terminal's units, shortened names, filters and sets of ranks to support/vectors.tsv, as the page is. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/filter.h"
#include "profile/short_name.h"
#include "support.h"
#include "tables/all.h"
#include "viewers/wording/units.h"

/* `word` is an event, a [stage] or a ~function, with | for a slash. */
static uint32_t add_name(nl_builder *builder, char *word)
{
    for (char *bar; (bar = strchr(word, '|'));)
        *bar = '/';
    nl_kind kind = *word == '[' ? NL_STAGE : *word == '~' ? NL_FUNCTION_KIND : NL_EVENT;
    if (kind == NL_STAGE)
        word[strlen(word) - 1] = '\0';
    return nl_builder_name(builder, kind, word + (kind != NL_EVENT), "");
}

/* A profile of one path, whose names are separated by slashes. */
static nl_profile *profile_of(char *path)
{
    nl_builder builder;
    assert_true(nl_builder_start(&builder));
    uint32_t node = nl_builder_node(&builder, NL_NONE, nl_builder_name(&builder, NL_STAGE, ROOT, ""));
    for (char *word; (word = strsep(&path, "/"));)
        node = nl_builder_node(&builder, node, add_name(&builder, word));
    return nl_builder_finish(&builder);
}

static void add_short_name(nl_string *result, char **fields)
{
    char both[256];
    snprintf(both, sizeof both, "%s/%s", fields[2], fields[3]);
    nl_profile *names = profile_of(both);
    nl_name_show(result, names, fields[2], strtoul(fields[1], NULL, 10));
    nestlog_profile_free(names);
}

static void add_match(nl_string *result, char **fields)
{
    nl_profile *path = profile_of(fields[2]);
    bool *matches = nl_path_matches(path, fields[1]);
    nl_string_add(result, matches[path->nodes.count - 1] ? "yes" : "no");
    free(matches);
    nestlog_profile_free(path);
}

static void add_ranks(nl_string *result, const char *text)
{
    nl_ranges ranges = {0};
    nl_span set;
    assert_true(nl_ranks_parse(&ranges, text, &set));
    nl_ranks_describe(result, nl_ranks_in(&ranges, set));
    free(ranges.items);
}

static void add_result(nl_string *result, char **fields)
{
    double value = strtod(fields[1], NULL);
    if (strcmp(fields[0], "duration") == 0)
        nl_add_duration(result, value);
    else if (strcmp(fields[0], "count") == 0)
        nl_add_count(result, value);
    else if (strcmp(fields[0], "amount") == 0)
        nl_add_amount(result, value, fields[2]);
    else if (strcmp(fields[0], "rate") == 0)
        nl_add_rate(result, value, fields[2]);
    else if (strcmp(fields[0], "percent") == 0)
        nl_add_percent(result, value);
    else if (strcmp(fields[0], "name") == 0)
        add_short_name(result, fields);
    else if (strcmp(fields[0], "filter") == 0)
        add_match(result, fields);
    else if (strcmp(fields[0], "ranks") == 0)
        add_ranks(result, fields[1]);
}

TEST(every_vector_gives_its_result)
{
    FILE *file = fopen(VECTORS, "r");
    assert_non_null(file);
    int vectors = 0, wrong = 0;
    char line[256];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        if (*line == '#' || *line == '\n')
            continue;
        char *rest = line, *fields[5] = {"", "", "", "", ""};
        size_t count = 0;
        line[strcspn(line, "\n")] = '\0';
        while (rest && count < NL_COUNT(fields))
            fields[count++] = strsep(&rest, "\t");
        nl_string result = {0};
        add_result(&result, fields);
        if (strcmp(nl_string_text(&result), fields[count - 1]) != 0) {
            print_error("line %d gives \"%s\"\n", number, nl_string_text(&result));
            wrong++;
        }
        free(result.items);
        vectors++;
    }
    fclose(file);
    assert_int_not_equal(vectors, 0);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_vector_gives_its_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
