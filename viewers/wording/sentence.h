/* The words of one finding, and what the files that write them share. */
#pragma once

#include "analysis/finding.h"

/* A part of a sentence that is a path. */
typedef struct {
    nl_span bytes;
    uint32_t node;
} nl_mention;

typedef NL_ARRAY(nl_mention) nl_mentions;

typedef struct {
    nl_string *line;
    nl_mentions *mentions; /* NULL unless it is for the page */
    const nl_profile *profile;
    const nl_finding *finding;
    const nl_ranges *ranges; /* of the findings */
    const nl_own_code *code;
} nl_sentence;

/* Each leaves out the last full stop. */
typedef void nl_wording(const nl_sentence *out);

nl_wording nl_word_late, nl_word_idle, nl_word_uneven, nl_word_turns, nl_word_rotation, nl_word_polling,
    nl_word_imbalance, nl_word_waiting;
nl_wording nl_word_one_writer, nl_word_small_file_calls, nl_word_opens_or_syncs, nl_word_many_files, nl_word_files;
nl_wording nl_word_threads, nl_word_own_cost, nl_word_no_core, nl_word_blocked, nl_word_slowdown, nl_word_spikes;
nl_wording nl_word_growth, nl_word_large_rank, nl_word_full_host;
nl_wording nl_word_io, nl_word_library_work;
nl_wording nl_word_small_messages, nl_word_hub, nl_word_across_hosts;
nl_wording nl_word_mpi_call, nl_word_short_calls, nl_word_numbered_names, nl_word_unmarked, nl_word_self_times;

/* Each of these adds `words`, and then its subject. */
void nl_put(const nl_sentence *out, const char *words);
void nl_put_path(const nl_sentence *out, const char *words, uint32_t node);
void nl_put_name(const nl_sentence *out, const char *words, uint32_t name);
void nl_put_name_of(const nl_sentence *out, const char *words, uint32_t node); /* which stands for its path */
void nl_put_time(const nl_sentence *out, const char *words, double ns);
void nl_put_count(const nl_sentence *out, const char *words, double count);
void nl_put_percent(const nl_sentence *out, const char *words, double fraction);
void nl_put_bytes(const nl_sentence *out, const char *words, double bytes);

/* "1.20 s (24.0% of the run)" */
void nl_put_cost(const nl_sentence *out, const char *words, double ns);

/* ", mostly allocating memory"; or nothing, if most of the path is the program's own work. */
void nl_put_main_work(const nl_sentence *out, uint32_t node);

/* "show --steps" or "the Steps tab", for the title "Steps". */
void nl_put_view(const nl_sentence *out, const char *words, const char *title);

/* "rank 3 on node7" */
void nl_put_rank(const nl_sentence *out, const char *words, int32_t rank);

/* " in solve/assemble", or " outside all events". */
void nl_put_place(const nl_sentence *out, const char *words, uint32_t node);

/* Whether the node is the time outside all events, or has most of its time there. */
bool nl_is_outside_events(const nl_profile *profile, uint32_t node);
