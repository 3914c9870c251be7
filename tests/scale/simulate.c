/* `simulate RANKS PATHS SHAPE OUTPUTS [EXTRAS]` takes an imagined job through the library's own snapshot,
 * reduction and viewers, and prints the longest chain and the first rank's peak memory as JSON. */
#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "network.h"
#include "reduce/reduce.h"
#include "snapshot/snapshot.h"
#include "transform/detail_policy.h"
#include "viewers/outputs/outputs.h"

static nl_error error;

static nl_profile *run_rank(const job *plan, int rank)
{
    const nl_recording *recording = job_recording(plan, rank);
    nl_snapshot_options options = {.rank = rank, .keeps_rows = true, .is_final = true};
    network_become(rank);
    nl_profile *own = nl_snapshot(recording, options, &error);
    if (nl_default_detail_policy(rank, plan->ranks) == NL_DETAILED_IF_OUTLIER)
        nl_outlier_ranks_offer(own);
    return nl_reduce(&(nl_comm){.ops = &simulated_network, .rank = rank, .size = plan->ranks}, own, &error);
}

static long peak_resident_bytes(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/status", "r");
    if (!file)
        abort();
    while (fgets(line, sizeof line, file) && strncmp(line, "VmHWM:", 6) != 0)
        continue;
    fclose(file);
    return 1024 * strtol(line + 6, NULL, 10);
}

/* Gives back what the other ranks freed, so that the first starts as cold as a process of its own, and lowers the peak
 * to what is resident now. False if the kernel does not allow that. */
static bool forget_peak(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    return file && (fputs("5", file), fclose(file) == 0);
}

static job_shape shape_named(const char *name)
{
    static const char *const names[SHAPES] = {"equal", "own", "alternate", "irregular"};
    job_shape shape = 0;
    while (shape < SHAPES && strcmp(names[shape], name) != 0)
        shape++;
    return shape;
}

int main(int argc, char **argv)
{
    job plan = argc >= 5 ? (job){atoi(argv[1]), atoi(argv[2]), shape_named(argv[3])} : (job){0};
    if (plan.ranks < 1 || plan.paths < 1 || plan.shape == SHAPES) {
        fputs("usage: simulate RANKS PATHS equal|own|alternate|irregular OUTPUTS [timeline,messages]\n", stderr);
        return 2;
    }
    plan.has_timeline = argc > 5 && strstr(argv[5], "timeline");
    plan.has_messages = argc > 5 && strstr(argv[5], "messages");
    network_start(plan.ranks);
    for (int rank = plan.ranks - 1; rank > 0; rank--)
        run_rank(&plan, rank);

    bool knows_peak = forget_peak();
    long bytes_before = peak_resident_bytes();
    nl_profile *profile = run_rank(&plan, 0);
    double reduced_ns = network_chain().cpu_ns;
    nl_outputs outputs = nl_outputs_parse(argv[4], "", nl_writer_as(0));
    NL_EACH (const nl_output, output, outputs.items, profile ? outputs.count : 0)
        nl_output_write(output, (nl_view){.profile = profile}, &error);
    chain longest = network_chain();
    if (error.status != NESTLOG_OK) {
        fprintf(stderr, "simulate: %s\n", error.text);
        return 1;
    }
    printf("{\"rounds\": %" PRIu64 ", \"messages\": %" PRIu64 ", \"bytes\": %" PRIu64
           ", \"reduce_ns\": %.0f, \"write_ns\": %.0f, \"peak_bytes\": %ld}\n",
           longest.rounds, longest.messages, longest.bytes, reduced_ns, longest.cpu_ns - reduced_ns,
           knows_peak ? peak_resident_bytes() - bytes_before : 0);
    nl_outputs_free(&outputs);
    nestlog_profile_free(profile);
    return 0;
}
