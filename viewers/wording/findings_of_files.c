/* The findings about files. */
#include "viewers/wording/files.h"
#include "viewers/wording/sentence.h"
#include "viewers/wording/units.h"

enum { NAME_COLUMNS = 70 };

static void put_file(const nl_sentence *out, const char *words)
{
    nl_put(out, words);
    nl_add_file_name(out->line, out->profile, out->finding->file.row, NAME_COLUMNS);
}

static void put_caller(const nl_sentence *out)
{
    if (out->finding->node)
        nl_put_path(out, ", above all in ", out->finding->node);
}

void nl_word_one_writer(const nl_sentence *out)
{
    nl_put_rank(out, "One rank does all the writing: ", out->finding->rank);
    nl_put_bytes(out, " writes ", out->finding->file.amount);
    nl_put_cost(out, " in ", out->finding->stake_ns);
    put_file(out, ", most of it to ");
    put_caller(out);
    if (out->finding->others[0] != NL_NONE)
        nl_put_path(out, ". The others wait in ", out->finding->others[0]);
    nl_put(out, ". Let all ranks write their part, as with MPI-IO or parallel HDF5, or write less");
}

void nl_word_small_file_calls(const nl_sentence *out)
{
    const nl_file_calls *calls = &out->finding->file.row->of[out->finding->file.op];
    bool reads = out->finding->file.op == NL_FILE_READ;
    nl_put_count(out, reads ? "Very many small reads: " : "Very many small writes: ", (double)calls->calls);
    nl_put_bytes(out, " of ", (double)calls->bytes / (double)calls->calls);
    put_file(out, reads ? " each, from " : " each, to ");
    nl_put_cost(out, ", take ", out->finding->stake_ns);
    put_caller(out);
    nl_put(out, reads ? ". Read large blocks" : ". Gather the data, and write large blocks");
}

void nl_word_opens_or_syncs(const nl_sentence *out)
{
    bool opens = out->finding->file.op == NL_FILE_OPEN;
    nl_put_count(out, opens ? "Opening files is the cost: " : "Syncing is the cost: ",
                 (double)out->finding->file.row->of[out->finding->file.op].calls);
    put_file(out, opens ? " opens of " : " syncs or flushes of ");
    nl_put_cost(out, opens ? " take, with their closes, " : " take ", out->finding->stake_ns);
    put_caller(out);
    nl_put(out, opens ? ". Keep files open, or use fewer" : ". Sync less often, or only at the end");
}

void nl_word_many_files(const nl_sentence *out)
{
    nl_put(out, "A file for every rank and step: ");
    nl_add_calls(out->line, out->finding->file.amount, out->finding->file.row->files.is_estimate);
    put_file(out, " files, such as ");
    nl_put_cost(out, ", take ", out->finding->stake_ns);
    put_caller(out);
    nl_put(out, ". On many ranks that stalls a parallel file system: let the ranks share a file, or append to one");
}

void nl_word_files(const nl_sentence *out)
{
    const nl_file *file = out->finding->file.row;
    nl_put_cost(out, "Files take ", out->finding->stake_ns);
    put_caller(out);
    if (!file) {
        nl_put(out, ". Run it again with --io to see which");
        return;
    }
    nl_file_op op = file->of[NL_FILE_READ].ns > file->of[NL_FILE_WRITE].ns ? NL_FILE_READ : NL_FILE_WRITE;
    put_file(out, ". The costliest is ");
    nl_put_bytes(out, ", with ", (double)file->of[op].bytes);
    nl_put_time(out, op == NL_FILE_READ ? " read in " : " written in ", (double)file->slowest_ns);
    nl_put(out, ". Move less data, do it less often, or use a faster file system");
    nl_put_view(out, "; ", "Files");
    nl_put(out, " has them all");
}
