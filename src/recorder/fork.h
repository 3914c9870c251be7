/* A forked child records nothing, unless its parent has said that it will be a worker. Such a child keeps the names and
 * the paths, and starts as after a reset, with no event open, no spool and no thread of ours. */
#pragma once

/* For the calling thread's next fork. */
void nl_expect_worker(void);
