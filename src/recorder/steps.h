/* The main thread's steps: the passes of its outermost loops, and the calls of one event. */
#pragma once

#include "recorder/handler.h"

/* The top level has just begun, as a call of the event whose calls are steps. */
void nl_steps_begin_call(nl_handler *handler, uint64_t now);

/* A pass of the top level starts. */
void nl_steps_begin_pass(nl_handler *handler, uint64_t now);

/* A level that has steps is ending. */
void nl_steps_end(const nl_level *level, uint64_t now);

/* A child of such a level is ending after `ticks`. */
void nl_steps_add_child(const nl_level *parent, nestlog_id id, uint64_t ticks);

/* Forgets the steps. One that is under way starts again at the reset, as step 0. */
void nl_steps_reset(const nl_handler *handler);
