/* Passes of loops, and the routes that they take. */
#pragma once

#include "recorder/handler.h"

/* The top level is a loop, and a pass of it starts. */
void nl_loop_start_pass(nl_handler *handler);

/* `id` runs inside `parent`, which is a loop, and so joins the pass's route. */
void nl_loop_saw_child(nl_handler *handler, const nl_level *parent, nestlog_id id);

/* The loop in the top level is ending. */
void nl_loop_end_call(nl_handler *handler, uint64_t now);
