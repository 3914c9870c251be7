/* What is worth saying about a profile. docs/findings.md gives the rules; they are no part of the format or the ABI. */
#ifndef NL_FINDINGS_H
#define NL_FINDINGS_H

#include "profile/profile.h"

#define NL_TYPICAL_PAIR_NS 30 /* for a begin and its end, without built-in metrics */

/* On a tie in the time at stake, they come in this order. */
typedef enum { NL_FOUND_IMBALANCE, NL_FOUND_WAITING, NL_FOUND_SHORT_CALLS, NL_FOUND_SELF_TIME } nl_finding_kind;

typedef struct {
    nl_finding_kind kind;
    double stake_ns;
    uint32_t node;
    /* For imbalance, the path below that has the most of it. For self time, the next largest. Else NL_NONE. */
    uint32_t others[2];
    int32_t rank; /* the one that holds the others up, or -1 */
} nl_finding;

typedef NL_ARRAY(nl_finding) nl_findings;

/* The greatest stake first. */
nl_findings nl_findings_make(const nl_profile *profile);

/* Whether any event is of the category `mpi` or `wait`. If none is, waiting cannot be told from work. */
bool nl_profile_knows_mpi(const nl_profile *profile);

/* What a begin and its end cost: as measured on the rank where it was most, or else what is typical. */
double nl_profile_pair_ns(const nl_profile *profile);

/* The mean time in MPI as a share of the run. NaN if it is unknown. */
double nl_profile_mpi_share(const nl_profile *profile);

/* A node's time outside MPI; or all its time, if its source could not tell. */
nl_spread nl_node_work(const nl_profile *profile, const nl_node *node);

/* Fractions. The third is the product of the other two. */
typedef struct {
    double load_balance, communication, parallel;
} nl_efficiency;

/* False for a node that is no stage or root, or where they are unknown or mean nothing. */
bool nl_node_efficiency(const nl_profile *profile, const nl_node *node, nl_efficiency *efficiency);

#endif
