#ifndef NL_CSV_H
#define NL_CSV_H

#include "base/buffer.h"

/* Adds clean text as one field: quoted if need be, and with ' before what a spreadsheet would run as a formula. */
void nl_csv_add_text(nl_string *line, const char *text);

/* 16 hexadecimal digits. */
void nl_add_hash(nl_string *string, uint64_t hash);

#endif
