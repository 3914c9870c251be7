/* The recorder's side of rawdata/jobs.h. */
#pragma once

/* For a reset. Needs the lock. */
void nl_jobs_forget_ended(void);
