#ifndef NL_ADAPTERS_EXPORT_H
#define NL_ADAPTERS_EXPORT_H

/* An entry point whose name another library has chosen. */
#define NL_EXPORT __attribute__((visibility("default")))

#endif
