#pragma once

/* An entry point whose name another library has chosen. */
#define NL_EXPORT __attribute__((visibility("default")))
