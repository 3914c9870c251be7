#include "runtime/endings/roll_call.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/fixed_text.h"

static nl_fixed_text path_of(const nl_job *job)
{
    nl_fixed_text path = {0};
    snprintf(path.text, sizeof path.text, "%s/%s.watchdog", job->folder, job->shared.name);
    return path;
}

void nl_roll_write(const nl_job *job, int place, nl_roll_word word)
{
    if (nl_job_make_folder(job) != 0)
        return;
    nl_held_file file = {0};
    if (nl_held_open(&file, path_of(job).text, O_WRONLY | O_CREAT | O_NOFOLLOW))
        nl_write_at(file.descriptor, (uint64_t)place * sizeof word, &word, sizeof word);
    nl_held_close(&file);
}

bool nl_roll_read(const nl_job *job, nl_roll_word *words, int count)
{
    size_t bytes = (size_t)count * sizeof *words;
    memset(words, 0, bytes);
    nl_held_file file = {0};
    bool is_read = nl_held_open(&file, path_of(job).text, O_RDONLY) && pread(file.descriptor, words, bytes, 0) >= 0;
    nl_held_close(&file);
    return is_read;
}

void nl_roll_remove(const nl_job *job)
{
    unlink(path_of(job).text);
    rmdir(job->folder);
}
