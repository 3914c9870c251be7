/* A thread that lives for a few milliseconds would end before the sampler found it. So each reports itself. */
#pragma once

/* Needs NL_LIFECYCLE_LOCK. */
void nl_watch_new_threads(void);
