#include <stdlib.h>
#include <string.h>

#include "base/site.h"
#include "runtime/job.h"
#include "runtime/site.h"
#include "support.h"

static nl_job job_of(int rank, int size)
{
    static nl_settings settings = {.is_for_site = true};
    nl_job job;
    nl_job_of_comm(&job, &(nl_comm){.rank = rank, .size = size}, &settings);
    return job;
}

/* Those that take part must fill every position once, or none of them is the last. */
static void assert_sample(int size, int stride, int count)
{
    int taken = 0;
    for (int rank = 0; rank < size; rank++) {
        nl_job job = job_of(rank, size);
        assert_int_equal(job.is_left_out, rank % stride != 0);
        assert_int_equal(job.size, count);
        if (!job.is_left_out)
            assert_int_equal(job.position, taken++);
    }
    assert_int_equal(taken, count);
}

static void a_large_job_leaves_a_bounded_number_of_files(void **state)
{
    (void)state;
    assert_sample(1024, 1, 1024);
    assert_sample(1025, 3, 342);
    assert_sample(4096, 5, 820);
}

static void ranks_share_a_folder_even_if_only_some_know_the_batch_job(void **state)
{
    (void)state;
    nl_job without = job_of(0, 2);
    setenv("SLURM_JOB_ID", "7", true);
    assert_string_equal(job_of(1, 2).folder, without.folder);
    assert_memory_equal(without.folder, "/site/alice-", strlen("/site/alice-"));
}

int main(void)
{
    clearenv();
    setenv("USER", "alice", true);
    setenv(NL_SITE_OUTPUT, "/site/%u-%j.xml.gz", true);
    nl_site_watch();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_job_leaves_a_bounded_number_of_files),
        cmocka_unit_test(ranks_share_a_folder_even_if_only_some_know_the_batch_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
