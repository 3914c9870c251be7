#include "runtime/ownership.h"
#include "support.h"

/* The state after each event, as a letter: "!" before one marks an event that was refused. */
static const char *play(const nl_ownership_event *events, size_t count)
{
    static const char letters[NL_OWNERSHIP_STATES + 1] = "-vuampwre";
    static char states[64];
    char *end = states;
    nl_ownership ownership = {0};
    for (size_t i = 0; i < count; i++) {
        if (!nl_ownership_apply(&ownership, events[i]))
            *end++ = '!';
        *end++ = letters[ownership.state];
    }
    *end = '\0';
    return states;
}

#define assert_states(expected, ...)                                   \
    do {                                                               \
        const nl_ownership_event events[] = {__VA_ARGS__};             \
        assert_string_equal(play(events, NL_COUNT(events)), expected); \
    } while (0)

TEST(only_the_owners_finalize_writes)
{
    assert_states("pppwr!r", NL_PROGRAM_TAKES_OVER, NL_PROGRAM_JOINS, NL_FINALIZE, NL_FINALIZE, NL_REPORT_IS_WRITTEN,
                  NL_FINALIZE);
}

TEST(an_adapter_leaves_no_init_open)
{
    assert_states("apwr!r", NL_ADAPTER_TAKES_OVER, NL_PROGRAM_TAKES_OVER, NL_FINALIZE, NL_REPORT_IS_WRITTEN,
                  NL_FINALIZE);
    assert_states("ppw", NL_PROGRAM_TAKES_OVER, NL_ADAPTER_JOINS, NL_FINALIZE);
}

TEST(the_mpi_adapter_keeps_the_report_until_a_finalize_pairs_with_no_other_init)
{
    assert_states("mmmw", NL_MPI_ADAPTER_TAKES_OVER, NL_PROGRAM_JOINS, NL_FINALIZE, NL_FINALIZE);
}

TEST(the_end_of_mpi_closes_all_and_forgives_late_finalizes)
{
    assert_states("ppwreee", NL_PROGRAM_TAKES_OVER, NL_PROGRAM_JOINS, NL_FINALIZE_ALL, NL_REPORT_IS_WRITTEN,
                  NL_MPI_ENDS, NL_FINALIZE, NL_FINALIZE);
}

TEST(a_rank_without_an_owner_is_still_unreported_when_mpi_ends)
{
    assert_states("uuuu", NL_PROGRAM_JOINS, NL_FINALIZE_ALL, NL_MPI_ENDS, NL_FINALIZE);
}

TEST(a_view_counts_only_before_any_init)
{
    assert_states("v!vpp", NL_VIEW, NL_FINALIZE, NL_PROGRAM_TAKES_OVER, NL_VIEW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_owners_finalize_writes),
        cmocka_unit_test(an_adapter_leaves_no_init_open),
        cmocka_unit_test(the_mpi_adapter_keeps_the_report_until_a_finalize_pairs_with_no_other_init),
        cmocka_unit_test(the_end_of_mpi_closes_all_and_forgives_late_finalizes),
        cmocka_unit_test(a_rank_without_an_owner_is_still_unreported_when_mpi_ends),
        cmocka_unit_test(a_view_counts_only_before_any_init),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
