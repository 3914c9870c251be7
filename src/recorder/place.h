/* Where a worker's outermost events go. The worker copies the path of that place into its own tree, as nodes that
 * have no calls (NL_STAND_IN). So its tree starts at the root like any other, and it never writes to another thread's.
 */
#pragma once

#include "recorder/handler.h"

/* Whether it came from nestlog_here in this process. */
bool nl_is_place(nestlog_place place);

/* On the main thread, after a stage has begun or ended. */
void nl_place_publish_stage(nl_handler *handler);

/* Moves a worker's first level to where it should be: now, or when its open events have ended. */
void nl_place_follow(nl_handler *handler);
