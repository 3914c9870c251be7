#include "viewers/wording/findings.h"

void nl_add_finding(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_findings *findings,
                    uint32_t index)
{
    static nl_wording *const wordings[NL_FINDING_KINDS] = {
        [NL_FOUND_OWN_COST] = nl_word_own_cost,
        [NL_FOUND_NO_CORE] = nl_word_no_core,
        [NL_FOUND_LATE] = nl_word_late,
        [NL_FOUND_IDLE] = nl_word_idle,
        [NL_FOUND_UNEVEN] = nl_word_uneven,
        [NL_FOUND_TURNS] = nl_word_turns,
        [NL_FOUND_ROTATION] = nl_word_rotation,
        [NL_FOUND_POLLING] = nl_word_polling,
        [NL_FOUND_IMBALANCE] = nl_word_imbalance,
        [NL_FOUND_WAITING] = nl_word_waiting,
        [NL_FOUND_THREADS] = nl_word_threads,
        [NL_FOUND_ONE_WRITER] = nl_word_one_writer,
        [NL_FOUND_SMALL_FILE_CALLS] = nl_word_small_file_calls,
        [NL_FOUND_OPENS_OR_SYNCS] = nl_word_opens_or_syncs,
        [NL_FOUND_MANY_FILES] = nl_word_many_files,
        [NL_FOUND_FILES] = nl_word_files,
        [NL_FOUND_IO] = nl_word_io,
        [NL_FOUND_MEMORY_WORK] = nl_word_library_work,
        [NL_FOUND_BLOCKED] = nl_word_blocked,
        [NL_FOUND_SLOWDOWN] = nl_word_slowdown,
        [NL_FOUND_SPIKES] = nl_word_spikes,
        [NL_FOUND_SMALL_MESSAGES] = nl_word_small_messages,
        [NL_FOUND_HUB] = nl_word_hub,
        [NL_FOUND_ACROSS_HOSTS] = nl_word_across_hosts,
        [NL_FOUND_MPI_CALL] = nl_word_mpi_call,
        [NL_FOUND_SHORT_CALLS] = nl_word_short_calls,
        [NL_FOUND_FULL_HOST] = nl_word_full_host,
        [NL_FOUND_GROWTH] = nl_word_growth,
        [NL_FOUND_LARGE_RANK] = nl_word_large_rank,
        [NL_FOUND_NUMBERED_NAMES] = nl_word_numbered_names,
        [NL_FOUND_UNMARKED] = nl_word_unmarked,
        [NL_FOUND_LIBRARY] = nl_word_library_work,
        [NL_FOUND_SELF_TIME] = nl_word_self_times,
    };
    const nl_finding *finding = &findings->list.items[index];
    wordings[finding->kind](&(nl_sentence){.line = line,
                                           .mentions = mentions,
                                           .profile = profile,
                                           .finding = finding,
                                           .ranges = &findings->ranges,
                                           .code = &findings->code});
    nl_string_add_char(line, '.');
}
