/* The *version* of a source file is a word that tells later whether the file is still what was compiled. Debug
 * information does not say so. It is a checksum, if the file could be read and was no newer than the build; and else
 * the time of the build. */
#pragma once

#include "base/buffer.h"

enum { NL_MOST_SOURCE_BYTES = 16 << 20 };

typedef struct {
    nl_string text; /* with \n for any line end, and no byte order mark */
    uint64_t modified_ns;
} nl_source_text;

/* False unless it is a regular file within the limit. The caller frees the text either way. */
bool nl_source_read(nl_source_text *source, const char *path);

/* `path` is NULL if the file is not to be read. */
void nl_add_source_version(nl_string *version, const char *path, uint64_t built_ns);

/* The time of the build in a text that holds a version; 0 if it has none. */
uint64_t nl_build_time_in(const char *text);

typedef enum { NL_AS_BUILT, NL_NEWER_THAN_BUILD, NL_CHANGED } nl_source_state;

/* An empty version gives no cause for doubt. */
nl_source_state nl_source_compare(const nl_source_text *source, const char *version);
