/* The items of every table, for code that goes through NL_PROFILE_ARRAYS and needs their sizes. */
#pragma once

#include "tables/activities.h"
#include "tables/amounts.h"
#include "tables/cores.h"
#include "tables/files.h"
#include "tables/lines.h"
#include "tables/loops.h"
#include "tables/messages.h"
#include "tables/metadata.h"
#include "tables/occupancy.h"
#include "tables/positions.h"
#include "tables/rows.h"
#include "tables/sizes.h"
#include "tables/steps.h"
#include "tables/teams.h"
#include "tables/timeline.h"
#include "tables/waiters.h"
