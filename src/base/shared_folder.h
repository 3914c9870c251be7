/* Files in a folder that other users can write too. All of this is safe in a signal handler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* A link is *planted* if it stands in a folder that others can write, and is neither ours, root's nor the folder's
 * owner's. A group counts as others only for a site: anywhere else, it is the user's own team. */
typedef enum { NL_AMONG_COLLEAGUES = S_IWOTH, NL_AMONG_STRANGERS = S_IWOTH | S_IWGRP } nl_company;

/* The length of the first part of `path` that is a planted link; or 0. */
size_t nl_find_planted_link(const char *path, nl_company company);

/* Leaves the open file or folder at `path` to its owner and to the group of the folder that it is in, which may read
 * it. Where it cannot have that group, no group may. Returns 0 or an errno. */
int nl_keep_from_strangers(int descriptor, const char *path);

/* Makes each folder in `path` whose closing slash comes after its first `fixed_bytes`, and keeps it from strangers.
 * Fails on a planted link, and on such a folder that a stranger has made. For a moment this changes the umask, so call
 * it through nl_call_within. Returns 0 or an errno. */
int nl_make_private_folders(const char *path, size_t fixed_bytes);
