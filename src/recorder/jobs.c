#include "recorder/jobs.h"

#include "recorder/event_stack.h"
#include "recorder/thread.h"

nl_job_end *nestlog_private_join_job(uint64_t job)
{
    const nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    if (!handler || handler->number == 0)
        return NULL;
    atomic_store_explicit(nl_job_end_of(handler), job, memory_order_release);
    return nl_job_end_of(handler);
}

void nestlog_private_end_job(uint64_t job, nl_job_end *_Atomic const *workers, size_t count)
{
    const nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    if (!handler)
        return;
    uint64_t ended = NL_JOB_ENDED | nl_clock_read(&handler->shared.clock);
    for (size_t i = 0; i < count; i++) {
        nl_job_end *worker = atomic_load_explicit(&workers[i], memory_order_acquire);
        if (worker)
            atomic_compare_exchange_strong(worker, &(uint64_t){job}, ended);
    }
}

bool nestlog_private_leave_ended_job(void)
{
    if (nl_process.is_retired || !nl_handler_is_idle(nl_this_handler))
        return false;
    nl_handler *handler = nl_handler_if_any();
    nl_job_end *own = nl_job_end_of(handler);
    uint64_t job_end = *own;
    if (job_end == NL_JOB_WAS_RESET)
        nl_event_stack_drop_all(handler);
    else
        nl_event_stack_end_all_at(handler, job_end & ~NL_JOB_ENDED);
    atomic_store_explicit(own, NL_NO_JOB, memory_order_release);
    nl_handler_choose_mode(handler);
    return true;
}

void nl_jobs_forget_ended(void)
{
    for (const nl_handler *handler = nl_handler_first(); handler; handler = handler->next) {
        uint64_t job_end = nl_handler_is_idle(handler) ? *nl_job_end_of(handler) : NL_NO_JOB;
        if (job_end & NL_JOB_ENDED)
            atomic_compare_exchange_strong(nl_job_end_of(handler), &job_end, NL_JOB_WAS_RESET);
    }
}
