/* Prints, as JSON, where the fields that the tests damage lie in a spool file. */
#include <stdio.h>

#include "rawdata/spool_file.h"

#define AT(field) offsetof(nl_spool_header, field)

int main(void)
{
    printf("{\"version\": [%zu], \"first_block\": [%zu], \"ns_per_tick\": [%zu, %zu], \"heard\": [%zu, %zu]}\n",
           AT(version), AT(first_block), AT(beats[0].ns_per_tick), AT(beats[1].ns_per_tick), AT(beats[0].heard),
           AT(beats[1].heard));
    return 0;
}
