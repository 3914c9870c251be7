/* Work against time in MPI, and against the cost of timing it. */
#pragma once

#include "profile/profile.h"

/* The mean time in MPI as a share of the run. NaN if it is unknown. */
double nl_profile_mpi_share(const nl_profile *profile);

/* A node's time outside MPI; or all its time, if its source could not tell. */
nl_spread nl_node_work(const nl_profile *profile, const nl_node *node);

/* Fractions. The parallel efficiency is the product of the first two, and communication is that of the last two, which
 * are NaN without a timeline. */
typedef struct {
    double load_balance, communication, parallel, serialisation, transfer;
} nl_efficiency;

/* False for a node that is no stage or root, or where they are unknown or mean nothing. */
bool nl_node_efficiency(const nl_profile *profile, const nl_node *node, nl_efficiency *efficiency);

/* Whether the ranks spent much of the time for which they wanted a core in waiting for one. */
bool nl_profile_is_crowded(const nl_profile *profile);

/* The efficiencies count all time outside MPI as useful. This says whether so much of it was blocked, or without a
 * core, that they would flatter the run. */
bool nl_efficiencies_mislead(const nl_profile *profile);

#define NL_TYPICAL_PAIR_NS 30 /* for a begin and its end, without built-in metrics */

/* What a begin and its end cost: as measured on the rank where it was most, or else what is typical. */
double nl_profile_pair_ns(const nl_profile *profile);
