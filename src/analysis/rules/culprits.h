/* What more can be said of ranks that delay the others, or that have too little to do. */
#pragma once

#include "analysis/rules/rules.h"

/* Sets the finding's node to the path in which its ranks work longer than the other kept ranks, their times there, and
 * the activity. If none of its ranks is kept, or all that are kept are its own, the node stays and the times are NaN.
 */
void nl_find_extra_work(nl_rule_context *context, nl_finding *finding);

/* Sets its node to the path in which its ranks work less, and the times to all their work and all that of the others.
 */
void nl_find_missing_work(nl_rule_context *context, nl_finding *finding);

/* If its ranks are those of some hosts, as far as the kept ranks tell, they become all the ranks of those hosts. */
void nl_find_hosts(nl_rule_context *context, nl_finding *finding);

/* If its ranks kept the others waiting in one part of the run, says in which. */
void nl_find_when_late(nl_rule_context *context, nl_finding *finding);
