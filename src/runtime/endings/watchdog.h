/* Ends a job whose ranks have all stood still for the time in NESTLOG_WATCHDOG, and says why. It ends none unless every
 * rank has said so itself. */
#pragma once

#include "runtime/job.h"

/* Does nothing without that setting. The settings must stay valid, and endings must be armed. */
void nl_watchdog_start(const nl_job *job, const nl_settings *settings);
void nl_watchdog_stop(void);
