/* Sets of ranks. The random ones are checked against the bits of a word. */
#include "support.h"

#include <stdlib.h>

enum { ROUNDS = 2000 };

/* Runs with strides, which overlap, so that the sets are neither noise nor plain ranges. */
static uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = 0;
    for (uint32_t ranges = random_below(seed, 5); ranges--;) {
        uint32_t stride = 1 + random_below(seed, 4), count = 1 + random_below(seed, 12);
        for (uint32_t rank = random_below(seed, 64); rank < 64 && count--; rank += stride)
            bits |= UINT64_C(1) << rank;
    }
    return bits;
}

static nl_ranks set_of(uint64_t bits, nl_range room[64])
{
    nl_ranges ranges = {room, 0, 64};
    nl_span set = {0};
    for (int rank = 0; rank < 64; rank++)
        if (bits >> rank & 1)
            nl_ranks_extend(&ranges, &set, (nl_range){rank, 1, 1});
    return nl_ranks_in(&ranges, set);
}

#define SET(bits) set_of(bits, (nl_range[64]){{0}})

static int lowest(uint64_t bits)
{
    return bits ? __builtin_ctzll(bits) : -1;
}

static void assert_spelling(const char *typed, const char *expected)
{
    nl_ranges ranges = {0};
    nl_span set;
    nl_string text = {0};
    assert_true(nl_ranks_parse(&ranges, typed, &set));
    nl_ranks_format(&text, nl_ranks_in(&ranges, set));
    assert_string_equal(nl_string_text(&text), expected);
    free(ranges.items);
    free(text.items);
}

TEST(a_set_has_one_spelling)
{
    assert_spelling("3, 2,1 ,0", "0-3");
    assert_spelling("0-10,5-20", "0-20");
    assert_spelling("0,2,4,6", "0-6:2");
    assert_spelling("0,5,6,7", "0,5-7");
    assert_spelling("1-65535:2,0-65534:2", "0-65535");
}

TEST(what_is_no_set_is_refused)
{
    const char *const texts[] = {"a", "-1", "3-1", "0-", "0-4:0", "1.5", "16777216", "99999999999999999999999"};
    nl_ranges ranges = {0};
    for (size_t i = 0; i < NL_COUNT(texts); i++)
        assert_false(nl_ranks_parse(&ranges, texts[i], &(nl_span){0}));
    free(ranges.items);
}

TEST(members_are_found_and_counted)
{
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        uint64_t a = random_bits(&seed), b = random_bits(&seed);
        assert_int_equal(nl_ranks_count(SET(a | b)), __builtin_popcountll(a | b));
        for (int rank = 0; rank < 64; rank++)
            assert_int_equal(nl_ranks_has(SET(a), rank), a >> rank & 1);
    }
}

TEST(a_union_or_a_difference_is_spelled_as_if_built_rank_by_rank)
{
    nl_ranges ranges = {0};
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        uint64_t a = random_bits(&seed), b = random_bits(&seed);
        assert_true(nl_ranks_equal(nl_ranks_in(&ranges, nl_ranks_union(&ranges, SET(a), SET(b))), SET(a | b)));
        assert_true(nl_ranks_equal(nl_ranks_in(&ranges, nl_ranks_without(&ranges, SET(a), SET(b))), SET(a & ~b)));
    }
    free(ranges.items);
}

TEST(the_first_shared_and_the_first_missing_rank_are_found)
{
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++) {
        uint64_t a = random_bits(&seed), b = random_bits(&seed);
        assert_int_equal(nl_ranks_first_shared(SET(a), SET(b)), lowest(a & b));
        assert_int_equal(nl_ranks_first_missing(SET(a | b), SET(b)), lowest(a & ~b));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_has_one_spelling),
        cmocka_unit_test(what_is_no_set_is_refused),
        cmocka_unit_test(members_are_found_and_counted),
        cmocka_unit_test(a_union_or_a_difference_is_spelled_as_if_built_rank_by_rank),
        cmocka_unit_test(the_first_shared_and_the_first_missing_rank_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
