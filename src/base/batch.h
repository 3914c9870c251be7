/* Whose process this is, and what a batch system says of its job. */
#pragma once

#include "base/buffer.h"

/* Each is NULL if there is none. A job's id can be part of a file's name. */
const char *nl_batch_job(void);
const char *nl_batch_step(void);
const char *nl_batch_account(void);

/* The login name, or else the number. It can be part of a file's name too. */
void nl_add_user(nl_string *string);
