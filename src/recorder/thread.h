/* The life of a handler: it is made for a thread, follows the shared settings, and is reused when the thread has ended.
 */
#pragma once

#include "recorder/handler.h"

/* Never NULL. A thread that has not recorded yet points at a dummy, whose epoch sends every call to the slow path. */
extern NL_HIDDEN _Thread_local nl_handler *nl_this_handler __attribute__((tls_model("initial-exec")));

/* This thread's handler, made if need be and brought up to date; NULL if out of memory. The first one made opens the
 * root. The main thread is the process's first, unless another thread passes `may_be_main` before that has recorded. */
nl_handler *nl_handler_start(bool may_be_main);

static inline nl_handler *nl_handler_get(void)
{
    return nl_this_handler->seen_epoch == nl_epoch ? nl_this_handler : nl_handler_start(false);
}

/* This thread's, brought up to date; or NULL if it has none. */
nl_handler *nl_handler_if_any(void);

/* Sets the epochs that allow the fast path. Call it whenever the slow path has changed the handler. */
void nl_handler_choose_mode(nl_handler *handler);

/* In a forked child, under the lock. No thread has a handler afterwards, and no event is open. */
void nl_handlers_forget_threads(void);
