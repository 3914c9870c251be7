/* Makes profiles of the spools that workers (workers.h) have left. */
#pragma once

#include "runtime/settings.h"

/* It takes nothing from the heap. */
bool nl_has_workers_to_report(void);

/* For all of this run that have ended on this host. `settings` is NULL if the program has had no init. The caller is
 * inside nl_guest_enter. */
void nl_report_workers(const nl_settings *settings, bool is_last_chance);
