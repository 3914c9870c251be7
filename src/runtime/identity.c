#include "runtime/identity.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/batch.h"
#include "base/launch.h"
#include "base/lookup.h"
#include "base/text.h"
#include "recorder/capture.h"
#include "reduce/program_mpi.h"

/* What MPI said while it ran. Until it has been asked, the launcher's variables tell. */
static _Atomic int world_rank = -1, world_size;
static _Atomic bool is_helper;

void nl_world_learn(void)
{
    const nl_mpi_ops *ops = world_rank < 0 ? nl_mpi_ops_if_running() : NULL;
    if (!ops)
        return;
    int rank, size;
    ops->locate(ops->world(), &rank, &size);
    world_size = size;
    world_rank = rank;
}

bool nl_world_is_learnt(void)
{
    return world_rank >= 0;
}

void nl_world_ignore_launcher(void)
{
    is_helper = true;
}

int nl_world_rank(void)
{
    return world_rank >= 0 ? world_rank : is_helper ? 0 : nl_launched_rank();
}

int nl_world_size(void)
{
    return world_rank >= 0 ? world_size : is_helper ? 1 : nl_launched_size();
}

static const char *next_word(const char *word)
{
    return word + strlen(word) + 1;
}

/* The file or module that Python's arguments name, from `word` on; mpi4py runs the one that follows it. What comes
 * after that may be a secret, so any option that is not known ends the search. */
static const char *find_script(const char *word, const char *end)
{
    for (; word < end && *word == '-'; word = next_word(word)) {
        const char *option = word + 1 + strspn(word + 1, "bBdEiIOPqRsSuvx");
        if (!*option && word[1])
            continue;
        if (!*option || !strchr("mWX", *option))
            return NULL;
        const char *value = option[1] ? option + 1 : (word = next_word(word));
        if (*option == 'm' && value < end && strcmp(value, "mpi4py") != 0 && strcmp(value, "mpi4py.futures") != 0)
            return value;
    }
    return word < end ? basename(word) : NULL;
}

static void record_program(bool keeps_arguments)
{
    char line[1024] = "";
    FILE *file = fopen("/proc/self/cmdline", "re");
    size_t length = file ? fread(line, 1, sizeof line - 1, file) : 0;
    if (file)
        fclose(file);
    bool is_python = nl_text_starts(program_invocation_short_name, "python");
    const char *script = is_python ? find_script(next_word(line), line + length) : NULL;
    if (script && *script)
        nl_capture_metadata(NL_META_SCRIPT, script, "");
    for (size_t i = 0; i + 1 < length; i++)
        if (!line[i])
            line[i] = ' ';
    nl_capture_metadata(NL_META_PROGRAM, program_invocation_short_name, keeps_arguments ? line : "");
}

static void record_job(void)
{
    nl_string user = {0};
    nl_add_user(&user);
    if (!user.failed)
        nl_capture_metadata(NL_META_LOGIN, user.items, "");
    free(user.items);
    const char *job = nl_batch_job(), *step = nl_batch_step(), *account = nl_batch_account();
    if (job)
        nl_capture_metadata(NL_META_JOB, job, step ? step : "");
    if (account)
        nl_capture_metadata(NL_META_ACCOUNT, account, "");
}

/* A set of processors is spelled as one of ranks is. */
static void record_processors(void)
{
    cpu_set_t allowed[8]; /* for 8,192 */
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return;
    nl_ranges ranges = {0};
    nl_span set = {0};
    for (int cpu = 0; cpu < (int)(8 * sizeof allowed); cpu++)
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed))
            nl_ranks_extend(&ranges, &set, (nl_range){.first = cpu, .count = 1, .stride = 1});
    nl_string text = {0};
    nl_ranks_format(&text, nl_ranks_in(&ranges, set));
    if (!ranges.failed && !text.failed)
        nl_capture_metadata(NL_META_CPUS, nl_string_text(&text), "");
    free(ranges.items);
    free(text.items);
}

/* The first of a list is for the outermost regions. */
static void record_threads(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    char text[24];
    snprintf(text, sizeof text, "%ld", count);
    if (count > 0)
        nl_capture_metadata(NL_META_THREADS, text, "");
}

uint64_t nl_host_hash(void)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    return nl_hash_bytes(NL_HASH_START, host, sizeof host);
}

void nl_identity_record(bool keeps_arguments)
{
    record_program(keeps_arguments);
    record_job();
    record_processors();
    record_threads();
    char host[256] = "";
    if (gethostname(host, sizeof host - 1) == 0)
        nl_capture_metadata(NL_META_HOST, host, "");
    if (nl_mpi_ops_if_running())
        nl_capture_metadata(NL_META_MPI, nl_mpi_version(), "");
}

const char *nestlog_version(void)
{
    return NL_VERSION;
}
