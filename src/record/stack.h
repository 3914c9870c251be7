#ifndef NL_STACK_H
#define NL_STACK_H

#include "record/handler.h"

/* Closes what a thread that is ending has left open. */
void nl_stack_unwind(nl_handler *handler);

#endif
