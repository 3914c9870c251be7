/* A list of outputs as the user types it, and the writing of one. Shared by the library and the command. */
#pragma once

#include "viewers/outputs/staging.h"
#include "viewers/outputs/viewers.h"

typedef struct {
    const nl_viewer *viewer; /* NULL if the item names no format; checking or writing it then says so */
    const char *name;        /* for messages */
    char *path;
    size_t fixed_bytes; /* of the path, before anything that a % stood for */
    FILE *stream;       /* in place of a path */
    nl_subject subject;
    bool is_compressed;
    bool may_be_cut;  /* a reader that closes the pipe is no error, and one that is slow is waited for */
    bool is_for_site; /* a new file, among those of strangers (base/shared_folder.h) */
    nl_sparing spares;
} nl_output;

typedef NL_ARRAY(nl_output) nl_outputs;

/* What %r and %p stand for. */
typedef struct {
    int rank;
    long process;
} nl_writer;

/* This process. */
nl_writer nl_writer_as(int rank);

/* Relative paths go in `folder`, unless that is empty. */
nl_outputs nl_outputs_parse(const char *list, const char *folder, nl_writer writer);
void nl_outputs_free(nl_outputs *outputs);

/* run.xml becomes run.PID.xml, and so does every other file. */
void nl_outputs_add_process_id(nl_outputs *outputs, long process);

/* Adds `pattern` with %j, %p, %r, %u and %% replaced. Returns whether it has %j, %p or %u. */
bool nl_outputs_expand(nl_string *path, const char *pattern, nl_writer writer);

/* Announces a run (base/launch.h) that will write the outputs in NESTLOG_OUTPUT. False if out of memory. */
bool nl_outputs_announce(long first_process);

/* Whether the list asks for nothing, which an empty one does not. */
bool nl_outputs_say_none(const char *list);

/* A pipe, a terminal, /dev/null: written to as it is, and never replaced. */
bool nl_output_is_device(const nl_output *output);

/* The first that is a file; or NULL. */
const nl_output *nl_outputs_first_file(const nl_outputs *outputs);

/* STEM.spool, for the output at `path`. False if that is too long. */
bool nl_spool_folder_of(char folder[PATH_MAX], const char *path);

/* Whether this build can write its subject in its format. It looks at no file. */
bool nl_output_has_format(const nl_output *output, nl_error *error);

/* Whether it could be written now. Leaves nothing behind. */
bool nl_output_check(const nl_output *output, nl_error *error);

/* A file appears whole or not at all, and is on the disk when this returns. */
bool nl_output_write(const nl_output *output, nl_view view, nl_error *error);
