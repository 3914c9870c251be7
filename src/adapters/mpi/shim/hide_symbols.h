/* A program may ask dlsym whether its MPI has a function, and go another way if not. Our entry for such a function
 * would be taken for the real one. A weak reference that tests the same is left to adapters/shared/binding.h. */
#pragma once

/* From now on it is as if we had no entry for each C function that `library` lacks. */
void nl_hide_missing_symbols(void *library);
