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

const char *nl_work_label(const nl_own_code *code, uint32_t owner)
{
    static const char *const labels[NL_WORKS] = {
        [NL_OWN_WORK] = "",           [NL_ALLOCATING] = "allocating", [NL_COPYING] = "copying",
        [NL_MATHS] = "maths library", [NL_LINEAR_ALGEBRA] = "BLAS",   [NL_FOURIER] = "FFTW"};
    nl_task task = nl_task_at(code, owner);
    if (task)
        return task == NL_OUTPUT ? "output" : "input";
    nl_work work = nl_main_work(code, owner);
    return nl_is_io(work) ? "files" : labels[work];
}

const char *nl_task_prefix(const nl_study *study, uint32_t node)
{
    nl_task task = nl_study_task_of(study, study->shape->nodes.items[node].hash);
    return task == NL_OUTPUT ? "output in " : task == NL_INPUT ? "input in " : "";
}
