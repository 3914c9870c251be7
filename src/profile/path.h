/* Paths as text, and their hashes. */
#pragma once

#include "profile/profile.h"

/* The root continues from NL_HASH_START. docs/formats.md gives the rule, which never changes. */
uint64_t nl_path_hash(uint64_t parent_hash, nl_kind kind, const char *name);

/* 16 hexadecimal digits. */
void nl_path_add_hash(nl_string *string, uint64_t hash);

/* Adds the node's name as it stands in a path: / and \ get a \ before them, and a byte that is not printable is \xNN.
 * If its path would otherwise be another's too, a stage is \[name] and a function \~name. */
void nl_path_add_name(nl_string *string, const nl_profile *profile, const nl_node *node);

/* For a sentence: without the root, and with "..." for the start of a long path and for callers that say nothing. */
void nl_path_describe(nl_string *string, const nl_profile *profile, uint32_t index);

/* The same with at most so many names. */
void nl_path_describe_ending(nl_string *string, const nl_profile *profile, uint32_t index, uint32_t names);

/* For a table: as much of its end as fits. */
void nl_path_describe_within(nl_string *string, const nl_profile *profile, uint32_t index, size_t max_columns);

/* A user may also type a name with no escapes, and a stage as tables show it: [name]. */
typedef enum { NL_AS_IN_CSV, NL_AS_TYPED } nl_spelling;

/* The node at `path`, which may leave out the root; else NL_NONE. An event goes before a stage of its name. */
uint32_t nl_path_find(const nl_profile *profile, const char *path, nl_spelling spelling);

bool nl_name_is_typed_as(const nl_profile *profile, uint32_t name, const char *text);

/* Keeps the full path during a depth-first walk, at the cost of one name a node. */
typedef struct {
    nl_string text;
    nl_indices ends; /* the length of `text` at each depth */
} nl_trail;

/* Cuts the text back to the parent of a node at `depth`, and adds `separator` unless that is the root. The caller then
 * adds the node's name. */
void nl_trail_move_to(nl_trail *trail, uint32_t depth, char separator);

/* Frees it. False if it ran out of memory on the way. */
bool nl_trail_end(nl_trail *trail);
