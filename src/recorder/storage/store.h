/* The memory that recordings lie in. It is never given back, and never moves. The calls need the process's lock, unless
 * they say otherwise. */
#pragma once

#include "rawdata/spool_file.h"
#include "rawdata/texts.h"

/* A zeroed block with room for `entry_bytes`, or NULL. */
nl_block *nl_store_block(nl_block_kind kind, uint32_t thread, size_t entry_bytes, uint32_t generation);

/* The entry of a kind that has a block for each, zeroed; or NULL. Snapshots see it once it has been published, which
 * needs no lock, and is done again after each reset. */
void *nl_store_single(nl_block_kind kind, uint32_t generation);
void nl_store_publish_single(void *entry, uint32_t generation);

/* Appends a record, with `spare_bytes` to grow into. A NULL text is empty. NULL if out of memory. */
nl_text_record *nl_store_texts(nl_text_type type, int32_t id, const char *const texts[NL_TEXTS_IN_RECORD],
                               size_t spare_bytes);

/* Lists every block with its present count. Since appends hold the lock, no entry refers to one that is left out. */
void nl_store_list(nl_recording *recording);

/* Writes every block to a file, from the header's `first_block` on, and sets its sizes. Needs no lock, and is safe in a
 * signal handler. Returns 0 or an errno. */
int nl_store_write(int file, nl_spool_header *header);

/* The most that this would write. Needs no lock either. */
uint64_t nl_store_bytes(void);

/* Reserves a stretch of a file, so that a full disk is an error now and not SIGBUS later, and maps it. NULL on failure,
 * with errno. Needs nl_guest_enter, and no lock. */
void *nl_store_map_file(int file, uint64_t offset, size_t bytes);

/* Puts every block, now and later, in the file, and keeps its sizes in the header. If the file cannot grow, the store
 * sets the header's fault and leaves. `descriptor` is asked before each use of the file, and may fail with -1. Returns
 * 0, or an errno, after which the caller must leave. */
int nl_store_enter_file(int (*descriptor)(void), nl_spool_header *header);

/* Goes on in memory. The file keeps what it has. */
void nl_store_leave_file(void);

/* Around the fork of a child that is to have a store of its own, and under the lock: before it, in the parent, and in
 * the child. False if out of memory. */
bool nl_store_copy_for_child(void);
void nl_store_drop_copy(void);
bool nl_store_adopt_copy(void);
