/* The one place where a meaning is read from a name or a category. All other code, the page included, goes by the
 * result. */
#pragma once

#include "profile/name.h"

nl_meaning nl_classify(nl_kind kind, const char *name, const char *category);
