/* The findings about the pattern of messages. */
#include "viewers/wording/sentence.h"

void nl_word_small_messages(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_count(out, "Very many small messages: a rank sends ", finding->traffic.messages);
    nl_put_bytes(out, " with a mean of ", finding->traffic.bytes / finding->traffic.messages);
    nl_put_cost(out, ". The calls for them take ", finding->stake_ns);
    nl_put_path(out, ", most of all ", finding->node);
    nl_put(out, ". Pack what goes to one peer into one message");
}

void nl_word_hub(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_rank(out, "Everybody sends to ", finding->rank);
    nl_put_percent(out, ": it gets ", finding->traffic.share);
    nl_put_count(out, " of the other ranks' messages, from each ", finding->traffic.messages);
    nl_put_bytes(out, " with ", finding->traffic.bytes);
    nl_put(out, " in all. Its load grows with the job: use a collective such as MPI_Gatherv or MPI_Reduce, or several "
                "such ranks");
}

void nl_word_across_hosts(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_percent(out, "Heavy traffic between hosts: ", finding->traffic.share);
    nl_put_bytes(out, " of the ", finding->traffic.bytes);
    nl_put_cost(out, " that a rank sends leave its host, which takes about ", finding->stake_ns);
    nl_put_path(out, ", most of all in ", finding->node);
    nl_put(out, ". Place ranks that talk to each other on one host");
    nl_put_view(out, "; ", "Messages");
    nl_put(out, " has the pairs");
}
