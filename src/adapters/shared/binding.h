/* Sends each caller of a shim's entries where it would have gone without the shim.
 *
 * A preloaded name wins in every library, but an entry has only one target. Libraries that were loaded privately may
 * each have their own: one the real MPI, and another the stubs of a serial solver. So as a library is loaded, each of
 * its references that the loader would have bound elsewhere is pointed there, past the shim. */
#pragma once

/* Each shim defines it: a text that is in the symbols of the library that it records, and not in those of stubs. */
extern const char nl_shim_hallmark[];

/* The function that the entry of this name leads to, or NULL. Its library stays loaded. */
void *nl_binding_of(const char *name);
