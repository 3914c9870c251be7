/* Whether PAPI can count the named event here, asked without nestlog. If not, prints why. */
#include <papi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int set = PAPI_NULL, status = PAPI_library_init(PAPI_VER_CURRENT);
    if (argc == 2 && status == PAPI_VER_CURRENT && (status = PAPI_create_eventset(&set)) == PAPI_OK &&
        (status = PAPI_add_named_event(set, argv[1])) == PAPI_OK)
        status = PAPI_start(set);
    if (status != PAPI_OK)
        puts(status < 0 ? PAPI_strerror(status) : "no event was named");
    return status != PAPI_OK;
}
