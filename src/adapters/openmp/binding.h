/* A program of GCC's that runs on LLVM's runtime still loads its own. With OMP_PROC_BIND, that binds the first thread
 * to one place as it loads, and LLVM's would take this place for all that the process may use. */
#pragma once

/* Gives the calling thread all the places again, if that has happened. Call it before LLVM's runtime looks. */
void nl_undo_gccs_binding(void);
