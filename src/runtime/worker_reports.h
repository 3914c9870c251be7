/* Makes profiles of the spools that workers (workers.h) have left. */
#pragma once

#include "runtime/settings.h"

/* For all of this run that have ended on this host, as the program exits. `settings` is NULL if it has had no init. The
 * caller is inside nl_guest_enter. */
void nl_report_workers(const nl_settings *settings);
