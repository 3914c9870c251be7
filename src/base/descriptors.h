/* Descriptors belong to the program, which may close any of them and get its number again for a file of its own. So we
 * use one only after checking that it still leads where it did. This file needs only the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    bool is_open;
    int descriptor;
    dev_t device;
    ino_t inode;
} nl_held_file;

/* Has the kernel grow its table of descriptors to the numbers that we use, which lasts through an exec. Call it before
 * MPI starts its threads: with threads, that waits for a grace period of the kernel's, some 20 ms. */
void nl_held_make_room(void);

/* Opens a file to keep, far from the numbers that the program is about to get. False with errno. */
bool nl_held_open(nl_held_file *held, const char *path, int flags);
bool nl_held_is_ours(const nl_held_file *held);

/* The descriptor. If the program has closed it, the same file is opened again; -1, with errno, if that fails. */
int nl_held_descriptor(nl_held_file *held, const char *path, int flags);
void nl_held_close(nl_held_file *held);

/* Whether standard output or error still is that, and not a file that the program opened after closing it. It is if it
 * leads where it did at the start, to a terminal, or where the other one does. */
bool nl_stream_is_safe(int descriptor);

/* Makes it unsafe, for a stream that another process is reading as this one's output; or lifts that. Returns whether it
 * was spared before. */
bool nl_stream_spare(int descriptor, bool is_spared);

enum { NL_FOR_EVER = -1 };

/* Writes all of it, in spite of signals and of a descriptor that does not block. Gives up if such a one takes nothing
 * for `patience_ms`. Returns 0 or an errno. */
int nl_write_all(int descriptor, const char *bytes, size_t size, int patience_ms);

/* The same at this place of a file. */
int nl_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size);

/* fsync, where the file is of a kind that has it. Returns 0 or an errno. */
int nl_flush_to_disk(int descriptor);

/* Writes "nestlog: ", the text and a line end to standard error, if that is safe. A control character becomes "?".
 * Safe in a signal handler. */
void nl_write_line(const char *text);
