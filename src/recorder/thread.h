/* A handler's life: made for a thread, kept up with what the process shares, and handed on when the thread ends. */
#ifndef NL_RECORDER_THREAD_H
#define NL_RECORDER_THREAD_H

#include "recorder/handler.h"

/* Never NULL: a thread without a handler has one whose fast paths never run. */
extern NL_HIDDEN _Thread_local nl_handler *nl_this_handler __attribute__((tls_model("initial-exec")));

/* This thread's, made if need be and brought up to date. The first one made opens the root. NULL if out of memory.
 * The main thread is the process's first, unless another gets its handler from this call, with `true`, before it. */
nl_handler *nl_handler_start(bool may_be_main);

static inline nl_handler *nl_handler_get(void)
{
    return nl_this_handler->seen_epoch == nl_epoch ? nl_this_handler : nl_handler_start(false);
}

/* This thread's, brought up to date; or NULL if it has none. */
nl_handler *nl_handler_if_any(void);

/* Decides whether the fast paths may run, after a slow one has changed the handler. */
void nl_handler_choose_mode(nl_handler *handler);

#endif
