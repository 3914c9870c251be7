/* Names and their ids: events, stages and metrics. Ids are dense, and are never taken back. */
#pragma once

#include "profile/name.h"
#include "rawdata/cells.h"

#define NL_MAX_NAMES 4000000 /* events, and as many stages */
#define NL_FLOPS 1           /* the metric */

/* Registers the root and flops, unless that is done. Needs the lock. False if out of memory. */
bool nl_registry_start(void);

/* An id for a place in the code, among those of events. Needs the lock. 0 on failure. */
nestlog_id nl_register_address(const char *text);

/* The calls of the event or stage of this name are steps, whether it is registered already or later. The name's case
 * counts only if two differ in nothing else. */
void nl_registry_choose_step(const char *name);

/* The main thread has begun that event or stage. */
void nl_registry_note_step(void);

/* Names that match an item of this comma list, and are not registered yet, are never recorded. Lists add up. False if
 * out of memory. */
bool nl_registry_exclude(const char *patterns);

/* From now on, the recording warns of each such item that has left nothing out, and perhaps of a step that has never
 * begun. False if out of memory. */
bool nl_registry_expect_matches(bool of_step_too);

/* The ids of all such events and stages: far above any other, and unlike a stray value. */
enum { NL_EXCLUDED_EVENT = 0x4e4c4558, NL_EXCLUDED_STAGE = -NL_EXCLUDED_EVENT };

bool nl_id_is_known(nestlog_id id);
bool nl_metric_is_known(nestlog_metric metric);

/* The id or the metric must be known. */
const char *nl_id_name(nestlog_id id);
nl_meaning nl_id_meaning(nestlog_id id);
const char *nl_metric_path(nestlog_metric metric);
