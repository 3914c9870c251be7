/* What /proc says of the processes that started this one, and of those that it started. Without /proc, there are none.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The launcher's process on this host: the nearest ancestor that is no part of this rank. Or 0. */
pid_t nl_launchers_process(void);

bool nl_process_is_running(pid_t process);
bool nl_process_descends_from(pid_t process, pid_t ancestor);

/* In nanoseconds since 1970; 0 if it is not known. */
int64_t nl_process_start_ns(pid_t process);

/* Copies the word that follows `option` on its command line, or else an empty one. */
void nl_process_option(pid_t process, const char *option, char *value, size_t size);

/* Whether it was started with the value that this process has for the variable. */
bool nl_process_shares(pid_t process, const char *variable);

/* Whether its descriptor of this number leads where ours does. */
bool nl_process_shares_file(pid_t process, int descriptor);

/* The processor time of all that descend from this one and have not been waited for, to a hundredth of a second. */
uint64_t nl_descendants_cpu_ns(void);

/* A *helper* is a process that one which records has started, within the same rank or the same `nestlog run`. It has
 * inherited the settings and the rank, but they were not meant for it. The first call lets helpers find this process.
 * The second gives the outermost that this one is a helper of, or 0. */
void nl_show_recording_to_helpers(void);
pid_t nl_recording_ancestor(void);

/* What this process is to Python's multiprocessing, by its arguments. It has no role unless its parent has loaded our
 * library. A server forks workers, or tidies up after them. */
typedef enum { NL_NO_ROLE, NL_PYTHON_WORKER, NL_PYTHON_SERVER } nl_python_role;
nl_python_role nl_python_role_of(int count, char **words);
