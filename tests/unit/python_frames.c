/* What Python's frames must survive, without a Python. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "sampling/python/line_table.h"
#include "sampling/python/mixed_stack.h"

TEST(no_word_of_a_broken_stack_is_taken_for_a_python_frame)
{
    static nl_mixed_stack without_python;
    uintptr_t frames[NL_MOST_FRAMES];
    nl_frame_list list = {.frames = frames};
    nl_mixed_add_native(&without_python, &list, UINTPTR_MAX);
    nl_mixed_add_native(&without_python, &list, 4096);
    assert_int_equal(list.count, 2);
    assert_false(nl_is_python_frame(frames[0]));
    assert_int_equal(frames[1], 4096);
}

static void assert_lines(int minor, const uint8_t *table, size_t bytes, const int32_t *lines, uint32_t count)
{
    for (uint32_t instruction = 0; instruction < count; instruction++)
        assert_int_equal(nl_python_line_offset(minor, table, bytes, instruction), lines[instruction]);
}

TEST(pairs_give_lines_that_go_back_jump_far_or_are_missing)
{
    const uint8_t table[] = {4, 1, 0, 127, 2, 73, 2, 0x80, 2, 0xfe};
    const int32_t lines[] = {1, 1, 201, 201, 199, 199};
    assert_lines(10, table, sizeof table, lines, NL_COUNT(lines));
}

#define ENTRY(form, instructions) (0x80 | (form) << 3 | ((instructions)-1))

TEST(every_form_of_location_gives_its_line)
{
    const uint8_t table[] = {
        ENTRY(3, 1),  0x12,                /* the same line */
        ENTRY(12, 2), 4,    9,             /* two on */
        ENTRY(13, 1), 0x50, 6,             /* 200 on, in two bytes */
        ENTRY(15, 1),                      /* none */
        ENTRY(14, 1), 7,    0x41, 2, 1, 1, /* three back, and columns */
    };
    const int32_t lines[] = {0, 2, 2, 202, 202, 199, 199};
    assert_lines(11, table, sizeof table, lines, NL_COUNT(lines));
}

/* Each is on the heap, where a sanitizer sees a read past its end. */
TEST(a_table_that_is_cut_short_gives_the_lines_that_it_has)
{
    const uint8_t whole[] = {ENTRY(11, 1), 0, 0, ENTRY(13, 1), 0x42, 0x40, 0x40};
    const int32_t lines[] = {1, 1, 1, 1, 2, 2, 2};
    for (size_t bytes = 1; bytes <= sizeof whole; bytes++) {
        uint8_t *table = malloc(bytes);
        memcpy(table, whole, bytes);
        assert_int_equal(nl_python_line_offset(11, table, bytes, 5), lines[bytes - 1]);
        free(table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_word_of_a_broken_stack_is_taken_for_a_python_frame),
        cmocka_unit_test(pairs_give_lines_that_go_back_jump_far_or_are_missing),
        cmocka_unit_test(every_form_of_location_gives_its_line),
        cmocka_unit_test(a_table_that_is_cut_short_gives_the_lines_that_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
