/* Makes every public call, to be built with NESTLOG_DISABLE and without the library. Arguments must still be
 * evaluated, and no warning may appear. */
#include <nestlog.h>

static uint64_t read_clock(void *context)
{
    return context != NULL;
}

static int read_back(void)
{
    nestlog_profile *profile;
    nestlog_reduce(MPI_COMM_NULL, NULL);
    nestlog_reduce(MPI_COMM_NULL, &profile);
    int64_t node = nestlog_profile_find(profile, "solve");
    const char *name = nestlog_node_name(profile, node), *category = nestlog_node_category(profile, node);
    double sum = nestlog_node_value(profile, node, NESTLOG_CALLS, NESTLOG_SUM) +
                 nestlog_node_metric(profile, node, "flops", NESTLOG_SUM) +
                 nestlog_node_on_rank(profile, node, NESTLOG_CALLS, 0);
    int is_empty = !nestlog_profile_nodes(profile) && node == -1 && !*name && !*category && sum != sum &&
                   !nestlog_node_hash(profile, node) && nestlog_node_property(profile, node, NESTLOG_DEPTH) == -1;
    nestlog_profile_free(profile);
    return is_empty;
}

int main(void)
{
    int evaluated = 0;
    nestlog_set_clock(read_clock, NULL);
    nestlog_set_fence(NULL, NULL);
    nestlog_init(MPI_COMM_NULL);
    nestlog_id stage = nestlog_stage("solve"), event = nestlog_register(NESTLOG_EVENT, "halo", 4, "mpi");
    nestlog_metric sent = nestlog_counter("sent", "B"), held = nestlog_gauge("held", NULL);
    nestlog_describe(sent, "Sent", NULL);
    nestlog_begin(stage);
    NESTLOG_SCOPE("scope");
    nestlog_iteration();
    nestlog_add(held, evaluated++);
    nestlog_flops(evaluated++);
    nestlog_attach(nestlog_here());
    nestlog_pause();
    nestlog_resume();
    nestlog_reset();
    nestlog_end(nestlog_event("halo"));
    nestlog_set_metadata("version", nestlog_version());
    nestlog_set_threshold(1);
    if (!nestlog_sync_is_wanted())
        nestlog_sync(MPI_COMM_NULL);
    nestlog_view(MPI_COMM_NULL, "view.xml");
    return nestlog_finalize() != NESTLOG_OK || nestlog_elapsed_ns(event) || *nestlog_last_error() || !read_back() ||
           evaluated != 2;
}
