/* The holders of the heap, as amounts of its metrics. The heap is the whole process's, so all are the main thread's. */
#pragma once

#include "snapshot/decode/decoded.h"

/* Fills `heap` and `holders`, each of which is at the root so far. */
bool nl_decode_holders(nl_decoded *decoded);

/* Once they have their nodes. */
bool nl_add_heap_amounts(nl_decoded *decoded);
