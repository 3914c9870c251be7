/* The values of JSON. */
#pragma once

#include "base/buffer.h"

/* Each adds `before` as it is, and then the value. A byte that is not printable UTF-8 is shown as \xNN. */
void nl_json_text(nl_string *json, const char *before, const char *text);

/* What is unknown is null. */
void nl_json_number(nl_string *json, const char *before, double value);
