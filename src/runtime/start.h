/* Turns on what the settings of a new owner ask for. Both calls are collective. */
#pragma once

#include "runtime/job.h"
#include "runtime/settings.h"

/* `may_be_main` is as in nl_capture_start. */
void nl_start_recording(const nl_comm *comm, const nl_job *job, const nl_settings *settings, bool may_be_main,
                        nl_error *error);

/* `on_first_work` is as in nl_sampler_set. */
void nl_start_sampling(const nl_comm *comm, const nl_settings *settings, void (*on_first_work)(void), nl_error *error);
