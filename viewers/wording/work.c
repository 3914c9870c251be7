#include "viewers/wording/work.h"

const char *const nl_work_phrases[NL_WORKS] = {
    [NL_OWN_WORK] = "",
    [NL_FORMATTING] = "formatting numbers as text",
    [NL_WRITING] = "writing to files",
    [NL_PARSING] = "reading numbers from text",
    [NL_READING] = "reading from files",
    [NL_HANDLING_FILES] = "opening, closing and managing files",
    [NL_ALLOCATING] = "allocating memory",
    [NL_COPYING] = "copying or clearing memory",
    [NL_MATHS] = "in the maths library",
    [NL_LINEAR_ALGEBRA] = "in BLAS and LAPACK",
    [NL_FOURIER] = "in FFTW",
};

const char *const nl_task_labels[NL_TASKS] = {"", "output", "input", "formatting"};

const char *nl_work_label(const nl_own_code *code, uint32_t owner)
{
    static const char *const labels[NL_WORKS] = {
        [NL_OWN_WORK] = "",           [NL_ALLOCATING] = "allocating", [NL_COPYING] = "copying",
        [NL_MATHS] = "maths library", [NL_LINEAR_ALGEBRA] = "BLAS",   [NL_FOURIER] = "FFTW"};
    nl_task task = nl_task_at(code, owner);
    if (task)
        return nl_task_labels[task];
    nl_work work = nl_main_work(code, owner);
    return nl_is_io(work) ? "files" : labels[work];
}

const char *nl_task_prefix(const nl_study *study, uint32_t node)
{
    static const char *const prefixes[NL_TASKS] = {"", "output in ", "input in ", "formatting in "};
    return prefixes[nl_study_task_of(study, study->shape->nodes.items[node].hash)];
}
