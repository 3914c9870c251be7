/* Stack samples on their way from the signal handler, which must ask libunwind nothing. */
#include "support.h"

#include "sampling/buffer.h"
#include "sampling/unwind/cfi.h"

static void need_unwinder(void)
{
    if (nl_cfi_start())
        skip();
    nl_libraries_refresh();
}

static nl_sample_buffer buffer;

/* As the signal handler and then the library's thread would. */
__attribute__((noinline)) static bool needs_learning(nl_stack_sample *finished)
{
    ucontext_t context;
    size_t room;
    getcontext(&context);
    nl_stack_sample *sample = nl_buffer_reserve(&buffer, &room);
    static nl_mixed_stack without_python;
    assert_true(nl_sample_unwind(sample, room, &context, &without_python, NULL));
    nl_sample_finish(finished, sample);
    return sample->has_rest;
}

TEST(new_code_is_unwound_from_a_copy_to_the_same_frames)
{
    need_unwinder();
    static nl_stack_sample samples[2];
    for (volatile int i = 0; i < 2; i++)
        assert_int_equal(needs_learning(&samples[i]), i == 0);
    assert_true(samples[0].is_whole && samples[1].is_whole && samples[0].frame_count >= 3);
    assert_int_equal(samples[0].frame_count, samples[1].frame_count);
    assert_memory_equal(samples[0].frames, samples[1].frames, samples[0].frame_count * sizeof(uintptr_t));
}

TEST(a_row_that_was_learnt_at_a_neighbour_is_right)
{
    need_unwinder();
    const nl_library *library = nl_library_of((uintptr_t)nl_cfi_start);
    int inherited = 0;
    for (uintptr_t address = library->code_start; address < library->code_end; address += 53) {
        nl_cfi_row cached, asked = nl_cfi_query(library, address, NULL);
        inherited += nl_cfi_cached_row(address, &cached);
        nl_cfi_learn_around(address);
        cached = nl_cfi_row_at(address);
        assert_memory_equal(&cached, &asked, sizeof asked);
    }
    assert_true(inherited > 100);
}

static nl_stack_sample *start_sample(uint64_t ns)
{
    nl_stack_sample *sample = nl_buffer_reserve(&buffer, &(size_t){0});
    if (sample)
        *sample = (nl_stack_sample){.ns = ns, .bytes = sizeof *sample};
    return sample;
}

TEST(a_sample_survives_an_emptying_of_the_buffer_while_it_is_built)
{
    nl_buffer_put(&buffer, start_sample(1));
    nl_stack_sample *second = start_sample(2);
    assert_int_equal(nl_buffer_take(&buffer)->ns, 1);
    assert_null(nl_buffer_take(&buffer));
    nl_buffer_put(&buffer, second);
    assert_int_equal(nl_buffer_take(&buffer)->ns, 2);
    assert_null(nl_buffer_take(&buffer));
}

TEST(a_full_buffer_refuses_and_loses_nothing)
{
    uint64_t count = 0;
    for (nl_stack_sample *sample; (sample = start_sample(count)); count++)
        nl_buffer_put(&buffer, sample);
    assert_int_equal(count, NL_BUFFER_BYTES / sizeof(nl_stack_sample));
    for (uint64_t i = 0; i < count; i++)
        assert_int_equal(nl_buffer_take(&buffer)->ns, i);
    assert_null(nl_buffer_take(&buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_code_is_unwound_from_a_copy_to_the_same_frames),
        cmocka_unit_test(a_row_that_was_learnt_at_a_neighbour_is_right),
        cmocka_unit_test(a_sample_survives_an_emptying_of_the_buffer_while_it_is_built),
        cmocka_unit_test(a_full_buffer_refuses_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
