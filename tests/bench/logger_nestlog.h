/* nestlog, as side_by_side.c drives a logger. */
#include <nestlog.h>
#include <stdlib.h>

typedef nestlog_id logger_event;

static inline int logger_start(void)
{
    setenv("NESTLOG_OUTPUT", "none", 1);
    return MPI_Init(NULL, NULL) || nestlog_init(MPI_COMM_WORLD) || nestlog_set_threshold(0);
}

static inline logger_event logger_register(const char *name)
{
    return nestlog_event(name);
}

#define logger_begin nestlog_begin
#define logger_end nestlog_end

static inline int logger_write_xml(const char *path)
{
    return nestlog_view(MPI_COMM_WORLD, path);
}

static inline int logger_stop(void)
{
    return MPI_Finalize();
}
