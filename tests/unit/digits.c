/* Whole numbers as text. */
#include "support.h"

#include <stdlib.h>

static void assert_digits(nl_u128 value, const char *expected)
{
    nl_string string = {0};
    nl_string_add_integer(&string, value);
    assert_string_equal(nl_string_text(&string), expected);
    free(string.items);
}

TEST(every_length_keeps_its_zeros_and_nines)
{
    char nines[40] = "", power_of_ten[40] = "1";
    nl_u128 power = 1;
    for (int length = 1; length <= 38; length++) {
        nines[length - 1] = '9';
        power_of_ten[length] = '0';
        power *= 10;
        assert_digits(power - 1, nines);
        assert_digits(power, power_of_ten);
    }
}

TEST(every_pair_of_digits_is_as_printf_has_it)
{
    for (unsigned value = 0; value < 20000; value++) {
        char expected[8];
        snprintf(expected, sizeof expected, "%u", value);
        assert_digits(value, expected);
    }
}

TEST(the_ends_of_64_and_128_bits)
{
    assert_digits(UINT64_MAX, "18446744073709551615");
    assert_digits((nl_u128)UINT64_MAX + 1, "18446744073709551616");
    assert_digits(~(nl_u128)0, "340282366920938463463374607431768211455");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_keeps_its_zeros_and_nines),
        cmocka_unit_test(every_pair_of_digits_is_as_printf_has_it),
        cmocka_unit_test(the_ends_of_64_and_128_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
