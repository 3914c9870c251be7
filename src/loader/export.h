#ifndef NL_LOADER_EXPORT_H
#define NL_LOADER_EXPORT_H

/* An entry point whose name another library has chosen. */
#define NL_EXPORT __attribute__((visibility("default")))

#endif
