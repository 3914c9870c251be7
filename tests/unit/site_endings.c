/* How the ranks of a site's job end, if that is too large for all of them to be recorded. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/site.h"
#include "runtime/owner.h"
#include "runtime/site.h"
#include "support.h"

#define SIZE "1025"
#define IN_SAMPLE "0"
#define LEFT_OUT "1"

static void be_rank(const char *rank, const char *folder)
{
    static nl_owner owner;
    char outputs[PATH_MAX];
    snprintf(outputs, sizeof outputs, "%s/%%j.csv", folder);
    setenv(NL_SITE_OUTPUT, outputs, true);
    setenv("PMI_RANK", rank, true);
    setenv("PMI_SIZE", SIZE, true);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    nl_site_watch();
    nl_owner_start(&owner, &(nl_takeover){.comm = nl_alone, .is_for_site = true}, &(nl_error){0});
}

/* Returns how many there were. */
static size_t remove_matches(const char *folder, const char *pattern)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, pattern);
    glob_t found = {0};
    glob(path, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(remove(found.gl_pathv[i]), 0);
    globfree(&found);
    return count;
}

static size_t saves_after(const char *rank, int signal_number)
{
    char folder[] = "/tmp/nestlog-site-XXXXXX";
    assert_non_null(mkdtemp(folder));
    pid_t child = fork();
    if (child == 0) {
        be_rank(rank, folder);
        raise(signal_number);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
    size_t saves = remove_matches(folder, "/*/*.spool");
    remove_matches(folder, "/*/*");
    remove_matches(folder, "/*");
    remove_matches(folder, "");
    return saves;
}

TEST(only_the_sample_saves_at_a_time_limit)
{
    assert_int_equal(saves_after(IN_SAMPLE, SIGTERM), 1);
    assert_int_equal(saves_after(LEFT_OUT, SIGTERM), 0);
}

TEST(a_rank_that_fails_saves_though_it_is_left_out)
{
    assert_int_equal(saves_after(LEFT_OUT, SIGABRT), 1);
}

int main(void)
{
    clearenv();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_sample_saves_at_a_time_limit),
        cmocka_unit_test(a_rank_that_fails_saves_though_it_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
