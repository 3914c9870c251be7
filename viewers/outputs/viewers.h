/* The table of formats. */
#pragma once

#include "viewers/options/view.h"

typedef enum { NL_PROFILE, NL_COMPARISON, NL_SCALING, NL_SURVEY_OF_RUNS, NL_SUBJECTS } nl_subject;
extern const char *const nl_subject_words[NL_SUBJECTS];

typedef struct {
    const char *name, *extension;
    nl_write *write[NL_SUBJECTS]; /* NULL for what the format cannot hold */
    bool needs_libxml2;
} nl_viewer;

/* In any case; NULL if there is none. */
const nl_viewer *nl_viewer_named(const char *name);
const nl_viewer *nl_viewer_for_path(const char *path);

/* "xml, html, ...": those that can hold the subject. */
void nl_viewers_list(nl_string *string, nl_subject subject);

bool nl_path_is_compressed(const char *path);

/* Where the part of a file's name starts that tells its format, such as .xml.gz; else its last dot, or its end. */
const char *nl_extension_of(const char *path);
